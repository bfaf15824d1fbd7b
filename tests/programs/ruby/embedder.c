// Runs Ruby as an editor or a web server does: without ruby_options or ruby_run_node.
#include <stdint.h>

void ruby_init_stack(volatile void *start);
void ruby_init(void);
void ruby_init_loadpath(void);
uintptr_t rb_eval_string(const char *code);
int ruby_cleanup(int status);

int main(int argc, char **argv) {
    volatile uintptr_t stack_start = 0;
    ruby_init_stack(&stack_start);
    ruby_init();
    ruby_init_loadpath();
    for (int i = 1; i < argc; i++)
        rb_eval_string(argv[i]);
    return ruby_cleanup(0);
}
