#include "cli/documents.h"

#include <string.h>

static bool check_distinct(const struct destination *files, size_t index, struct problem *problem) {
    for (size_t i = 0; i < index; i++)
        if (files[i].file && (files[i].file == files[index].file ||
                              destination_is_file(&files[i], &files[index].status)))
            return fail(problem, "two outputs would go to %s", files[index].path);
    return true;
}

bool documents_open(struct destination *files, const char *const *options, size_t count,
                    const struct arguments *arguments, struct problem *problem) {
    memset(files, 0, count * sizeof *files);
    FILE *text = stdout;
    for (size_t i = 0; i < count; i++) {
        const char *path = option_value(arguments, options[i]);
        if (!path)
            continue;
        if (!destination_open(&files[i], path, false, problem) ||
            !destination_spares(&files[i], arguments->operands, problem) ||
            !check_distinct(files, i, problem))
            return false;
        text = files[i].file == stdout ? stderr : text;
    }
    if (!files[0].file && !option_given(arguments, "quiet"))
        destination_use_standard(&files[0], text);
    return true;
}

void documents_close(struct destination *files, size_t count, struct problem *problem) {
    for (size_t i = 0; i < count; i++)
        destination_close(&files[i], problem);
}
