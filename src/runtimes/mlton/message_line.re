#include "runtimes/mlton/messages.h"
#include "runtimes/scan.h"

/*!include:re2c "runtimes/scan.rules" */

static struct mlton_message message_of(enum mlton_message_type type, const char *number) {
    int64_t amount = number ? scan_grouped(number) : 0;
    if (type == MLTON_PAUSE_ENDS)
        amount = scan_multiply(amount, GCS_MILLISECOND);
    return (struct mlton_message){.type = amount < 0 ? MLTON_MESSAGE_GARBLED : type,
                                  .amount = amount};
}

static struct mlton_message collection_of(enum mlton_kind kind, const char *survivors) {
    struct mlton_message message = message_of(MLTON_COLLECTED, survivors);
    message.kind = kind;
    return message;
}

struct mlton_message mlton_read_message(const char *text) {
    const char *cursor = text, *marker, *n;
    while (*cursor == ' ' || *cursor == '\t')
        cursor++;
    /*!stags:re2c format = "SCAN_TAG(@@);"; */
    /*!local:re2c
        bytes = @n grouped " bytes";
        sized = " at " [0-9a-fA-Fx]+ " of size " bytes;
        copy = " Cheney-copy; copied " bytes;
        compaction = " mark-compact; mark compacted " bytes;
        time = "; time " @n grouped " ms";
        growth = ("of size " grouped " bytes ")? "to size " bytes;

        "Found " bytes " of RAM"                   { return message_of(MLTON_RUNTIME_STARTS, n); }
        "Starting gc #" @n grouped ";"             { return message_of(MLTON_PAUSE_STARTS, n); }
        "Finished gc #" grouped time               { return message_of(MLTON_PAUSE_ENDS, n); }
        "Finished minor" copy                      { return collection_of(MLTON_MINOR, n); }
        "Finished major" copy                      { return collection_of(MLTON_COPYING, n); }
        "Finished major" compaction                { return collection_of(MLTON_MARK_COMPACT, n); }
        ("Created " | "to ")? "heap" sized         { return message_of(MLTON_HEAP_SIZE, n); }
        ("with" | "and") " old-gen of size " bytes { return message_of(MLTON_OLD_SIZE, n); }
        "and nursery using " bytes                 { return message_of(MLTON_NURSERY_USED, n); }
        "from nursery" sized                       { return message_of(MLTON_MINOR_NURSERY, n); }
        "Growing stack " growth                    { return message_of(MLTON_STACK_GROWS, n); }
        "hash-consed " bytes                       { return message_of(MLTON_SHARED, n); }
        "Starting gc" | "Finished " { return message_of(MLTON_MESSAGE_GARBLED, NULL); }
        *                           { return message_of(MLTON_MESSAGE_IGNORED, NULL); }
    */
}
