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

void invocation_init(struct invocation *invocation, const struct tuning *tuning,
                     const struct candidate *candidate, char *const *command) {
    *invocation = (struct invocation){0};
    for (size_t i = 0; i < tuning->setting_count; i++) {
        if (!candidate->values[i])
            continue;
        if (tuning->settings[i]->variable) {
            set_variable(invocation, tuning->settings[i], candidate->values[i]);
            continue;
        }
        if (!invocation->words)
            append_words(&invocation->words, tuning->runtime->arguments_open);
        append_words(&invocation->words, candidate->values[i]);
    }
    if (invocation->words)
        append_words(&invocation->words, tuning->runtime->arguments_close);

    size_t count = 0;
    while (command[count])
        count++;
    invocation->argv = allocate(count + gcs_text_of(invocation->words).length + 1, sizeof(char *));
    invocation->argv[0] = command[0];
    for (char *rest = invocation->words, *word = NULL; (word = strsep(&rest, " ")) != NULL;)
        if (word[0])
            invocation->argv[++invocation->inserted] = word;
    memcpy(invocation->argv + 1 + invocation->inserted, command + 1, (count - 1) * sizeof(char *));
}

void invocation_free(struct invocation *invocation) {
    for (char **variable = invocation->variables; *variable; variable++)
        free(*variable);
    free(invocation->argv);
    free(invocation->words);
}
