#include "source/log/wrapper.h"

#include <stdlib.h>

#include "runtimes/scan.h"

/*!include:re2c "runtimes/scan.rules" */

enum { PREFIXES_MAX = 3 };

static const char *named(struct unwrapped *result, const char *begin, const char *end,
                         const char *rest) {
    if (result->speaker.length == 0)
        result->speaker = gcs_text_between(begin, end);
    return rest;
}

// What follows one prefix, or NULL.
static const char *after_prefix(const char *cursor, struct unwrapped *result) {
    const char *marker, *name, *name_end, *stream, *tag;
    /*!stags:re2c format = "SCAN_TAG(@@);"; */
    /*!re2c
        word = [^ \n]+;
        label = [A-Za-z0-9] [A-Za-z0-9_.@/-]*;
        colour = "\x1b[" [0-9;]* [mK];
        clock = digit{2} ":" digit{2} ":" digit{2} ([.,] whole)?;
        journal_time = [A-Za-z]{3} spaces digit{1,2} " " clock
                     | calendar
                     | [A-Z][a-z]{2} " " calendar " " [A-Z0-9+-]+
                     | "[" " "* whole "." digit{6} "]"
                     | digit{10} "." digit{6};
        priority = "<" whole ">";

        // Kubernetes
        calendar " " @stream ("stdout" | "stderr") " " @tag [FP] " "? {
            result->from_stderr = stream[3] == 'e';
            result->continues = *tag == 'P';
            return cursor;
        }
        "[" @name "pod/" label @name_end "] " { return named(result, name, name_end, cursor); }

        // journald and syslog
        priority? journal_time " " @name (label " ")? label "[" label "]" @name_end ":" " "? {
            return named(result, name, name_end, cursor);
        }
        priority? [A-Za-z]{3} spaces digit{1,2} " " clock " " @name label " " label @name_end ": " {
            return named(result, name, name_end, cursor);
        }
        priority "1 " word " " @name word " " word " " word @name_end " " word " - " {
            return named(result, name, name_end, cursor);
        }

        // The --timestamps of docker and kubectl
        digit{4} "-" digit{2} "-" digit{2} "T" clock ("Z" | [+-] digit{2} ":" digit{2}) " " {
            return cursor;
        }

        // The Java Service Wrapper
        [A-Z]+ " "* "| " @name label (" " [ 0-9]*)? @name_end "| " [0-9/-]+ " " clock " |" " "? {
            return named(result, name, name_end, cursor);
        }

        // docker compose and foreman
        bar = spaces "|" (colour+ " " | " " colour*);
        colour* @name label @name_end bar { return named(result, name, name_end, cursor); }
        colour* clock " " @name label @name_end bar {
            return named(result, name, name_end, cursor);
        }

        * { return NULL; }
    */
}

// The value of the member that holds the line, in Docker's or journald's JSON; or NULL.
static const char *json_message(const char *line, const char *end) {
    static const struct gcs_text keys[] = {{"\"log\":", 6}, {"\"MESSAGE\":", 10}};
    for (size_t i = 0; *line == '{' && i < GCS_COUNT_OF(keys); i++) {
        const char *value = scan_find(line, end, keys[i]);
        if (!value)
            continue;
        value += keys[i].length;
        value += *value == ' ';
        if (*value == '"')
            return value + 1;
    }
    return NULL;
}

// No decoder reads anything but ASCII, so the rest need not survive.
static char escaped_character(const char *digits) {
    long code = strtol((char[]){digits[0], digits[1], digits[2], digits[3], '\0'}, NULL, 16);
    return code > 0 && code < 0x80 && code != '\n' && code != '\r' ? (char)code : '?';
}

// Jansson would take twenty times as long. Returns whether the string ended in a newline.
static bool add_json_string(struct buffer *text, const char *cursor) {
    for (bool ended = false;;) {
        const char *marker, *start = cursor;
        char character = '\0';
        /*!re2c
            [^"\\\n]+ {
                buffer_add(text, gcs_text_between(start, cursor));
                ended = false;
                continue;
            }
            "\\n" { ended = true; continue; }
            "\\r" { continue; }
            "\\t" { character = '\t'; goto add; }
            "\\u" hex{4} { character = escaped_character(start + 2); goto add; }
            "\\" any { character = start[1]; goto add; }
            * { return ended; }
        */
    add:
        buffer_add(text, (struct gcs_text){&character, 1});
    }
}

bool unwrap(struct gcs_text line, struct buffer *scratch, struct unwrapped *result) {
    const char *text = line.bytes;
    const char *end = text + line.length - 1;
    *result = (struct unwrapped){0};
    const char *message = json_message(text, end);
    if (message) {
        scratch->length = 0;
        bool ended = add_json_string(scratch, message);
        const char *stream = scan_find(message, end, GCS_TEXT("\"std"));
        result->continues = !ended && stream;
        result->from_stderr = stream && end - stream > 4 && stream[4] == 'e';
        buffer_add(scratch, GCS_TEXT("\n"));
        text = scratch->bytes;
        end = text + scratch->length - 1;
    }
    const char *rest = NULL;
    for (int i = 0; i < PREFIXES_MAX && (rest = after_prefix(text, result)); i++)
        text = rest;
    result->text = gcs_text_between(text, end);
    return text != line.bytes;
}
