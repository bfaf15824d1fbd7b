// Usage: describe bash|zsh|fish|figures|manual [COMMAND]
#include "describe.h"

int main(int argc, char **argv) {
    static const struct {
        const char *name;
        void (*write)(void);
    } writers[] = {
        {"bash", write_bash}, {"zsh", write_zsh}, {"fish", write_fish}, {"figures", write_figures}};
    for (size_t i = 0; argc == 2 && i < GCS_COUNT_OF(writers); i++)
        if (strcmp(argv[1], writers[i].name) == 0) {
            writers[i].write();
            return 0;
        }
    if (argc == 3 && strcmp(argv[1], "manual") == 0 && command_named(argv[2])) {
        write_manual(command_named(argv[2]));
        return 0;
    }
    fputs("usage: describe bash|zsh|fish|figures|manual [COMMAND]\n", stderr);
    return 2;
}
