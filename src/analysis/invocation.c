#include "analysis/invocation.h"

#include <stdlib.h>

#include "system/memory.h"

static void set_variable(struct invocation *invocation, const struct setting *setting,
                         const char *value) {
    size_t length = strlen(setting->variable);
    char **slot = invocation->variables;
    while (*slot && !(strncmp(*slot, setting->variable, length) == 0 && (*slot)[length] == '='))
        slot++;
    const char *before = *slot ? *slot + length + 1 : getenv(setting->variable);
    bool appends = setting->separator && before && before[0];
    char *assignment = format_text("%s=%s%s%s", setting->variable, appends ? before : "",
                                   appends ? setting->separator : "", value);
    free(*slot);
    *slot = assignment;
}

static void append_words(char **words, const char *more) {
    char *longer = format_text("%s %s", *words ? *words : "", more ? more : "");
    free(*words);
    *words = longer;
}

// Where the user's own block of settings ends; 0 if there is none. Not every runtime reads two.
static size_t end_of_own_block(const struct runtime *runtime, char *const *command) {
    if (!runtime || !runtime->arguments_open || !command[1] ||
        strcmp(command[1], runtime->arguments_open) != 0)
        return 0;
    size_t end = 2;
    while (command[end] && strcmp(command[end], runtime->arguments_close) != 0)
        end++;
    return end;
}

void invocation_init(struct invocation *invocation, const struct tuning *tuning,
                     const struct candidate *candidate, char *const *command) {
    size_t own_end = end_of_own_block(tuning->runtime, command);
    *invocation = (struct invocation){.first_inserted = own_end ? own_end : 1};
    for (size_t i = 0; i < tuning->setting_count; i++) {
        if (!candidate->values[i])
            continue;
        if (tuning->settings[i]->variable) {
            set_variable(invocation, tuning->settings[i], candidate->values[i]);
            continue;
        }
        if (!invocation->words && !own_end)
            append_words(&invocation->words, tuning->runtime->arguments_open);
        append_words(&invocation->words, candidate->values[i]);
    }
    if (invocation->words && !own_end)
        append_words(&invocation->words, tuning->runtime->arguments_close);

    size_t count = 0;
    while (command[count])
        count++;
    size_t first = invocation->first_inserted;
    char **argv = allocate(count + gcs_text_of(invocation->words).length + 1, sizeof *argv);
    memcpy(argv, command, first * sizeof *argv);
    for (char *rest = invocation->words, *word = NULL; (word = strsep(&rest, " ")) != NULL;)
        if (word[0])
            argv[first + invocation->inserted++] = word;
    memcpy(argv + first + invocation->inserted, command + first, (count - first) * sizeof *argv);
    invocation->argv = argv;
}

void invocation_free(struct invocation *invocation) {
    for (char **variable = invocation->variables; *variable; variable++)
        free(*variable);
    free(invocation->argv);
    free(invocation->words);
}
