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
    for (const struct command *const *command = commands; argc == 3 && *command; command++)
        if (strcmp(argv[1], "manual") == 0 && strcmp(argv[2], (*command)->name) == 0) {
            write_manual(*command);
            return 0;
        }
    fputs("usage: describe bash|zsh|fish|figures|manual [COMMAND]\n", stderr);
    return 2;
}
