#include "runtimes/jvm/notice.h"

#include "runtimes/scan.h"

/*!include:re2c "runtimes/scan.rules" */

// Words in brackets, the heap's sizes and a duration, any of which may be missing.
static void read_rest(struct jvm_notice *notice, const char *cursor) {
    for (;;) {
        const char *marker, *first, *second;
        /*!stags:re2c:rest format = "SCAN_TAG(@@);"; */
        /*!local:re2c:rest
            share = ("(" whole "%)")?;

            " (" @first ([^\n()] | "()")+ @second ")" {
                if (notice->cause.length == 0)
                    notice->cause = gcs_text_between(first, second);
                continue;
            }
            " " @first size share "->" @second size share {
                notice->before = scan_size(first);
                notice->after = scan_size(second);
                continue;
            }
            "(" @first size ")" { notice->committed = scan_size(first); continue; }
            " " @first duration "\n" {
                notice->elapsed = scan_duration(first);
                notice->is_end = true;
                return;
            }
            " Aborted" { notice->aborted = true; continue; }
            "\n" { return; }
            * { continue; }
        */
    }
}

static const char *read_pause_kind(enum jvm_kind *kind, const char *cursor) {
    const char *marker;
    /*!local:re2c
        young_type = "Normal" | "Concurrent Start" | "Prepare Mixed" | "Concurrent End";

        "Young" (" (" young_type ")")? { *kind = JVM_YOUNG; return cursor; }
        "Young (Mixed)" | "Mixed" { *kind = JVM_MIXED; return cursor; }
        // G1's, in JDK 9 and 10. That of CMS has no cause.
        "Initial Mark" / " (" { *kind = JVM_YOUNG; return cursor; }
        "Initial Mark" { *kind = JVM_INITIAL_MARK; return cursor; }
        "Full" { *kind = JVM_FULL; return cursor; }
        "Degenerated" { *kind = JVM_DEGENERATED; return cursor; }
        "Remark" { *kind = JVM_REMARK; return cursor; }
        "Cleanup" { *kind = JVM_CLEANUP; return cursor; }
        * { return cursor - 1; }
    */
}

// Returns where the subject ends, or NULL if nothing that follows is of use.
static const char *read_subject(struct jvm_notice *notice, const char *cursor) {
    const char *marker, *first, *second;
    /*!stags:re2c:subject format = "SCAN_TAG(@@);"; */
    /*!local:re2c:subject
        generation = ([yYO] ": ")?;

        generation "Pause " {
            notice->subject = JVM_ABOUT_PAUSE;
            return read_pause_kind(&notice->kind, cursor);
        }
        @first ("Garbage" | "Minor" | "Major") " Collection" {
            notice->subject = JVM_ABOUT_CYCLE;
            notice->kind = first[0] == 'G' ? JVM_CYCLE : first[1] == 'i' ? JVM_MINOR : JVM_MAJOR;
            return cursor;
        }
        generation "Concurrent " @first [A-Za-z-]+ (" " [A-Za-z-]+)* @second {
            notice->subject = JVM_ABOUT_CONCURRENT_PHASE;
            notice->phase = gcs_text_between(first, second);
            return cursor;
        }
        ("Allocation" | "Relocation") " Stall" {
            notice->subject = JVM_ABOUT_STALL;
            return cursor;
        }
        " "* @first whole " messages dropped" {
            notice->subject = JVM_ABOUT_DROPPED_LINES;
            notice->dropped = scan_whole(first);
            return NULL;
        }
        * { return NULL; }
    */
}

// Returns where the subject starts, or NULL.
static const char *read_prefix(struct jvm_notice *notice, const char *cursor) {
    const char *marker, *time, *id;
    /*!stags:re2c:prefix format = "SCAN_TAG(@@);"; */
    /*!local:re2c:prefix
        "[" @time whole "ns" " "* "] " ("GC(" @id whole ") ")? {
            notice->time = scan_whole(time);
            notice->id = scan_whole(id);
            return cursor;
        }
        * { return NULL; }
    */
}

struct jvm_notice jvm_blank_notice(enum jvm_subject subject) {
    return (struct jvm_notice){.subject = subject,
                               .time = GCS_UNKNOWN,
                               .id = GCS_UNKNOWN,
                               .elapsed = GCS_UNKNOWN,
                               .before = GCS_UNKNOWN,
                               .after = GCS_UNKNOWN,
                               .committed = GCS_UNKNOWN,
                               .dropped = GCS_UNKNOWN};
}

struct jvm_notice jvm_read_notice(const char *line) {
    struct jvm_notice notice = jvm_blank_notice(JVM_ABOUT_NOTHING);
    const char *cursor = read_prefix(&notice, line);
    if (cursor)
        cursor = read_subject(&notice, cursor);
    if (cursor)
        read_rest(&notice, cursor);
    return notice;
}
