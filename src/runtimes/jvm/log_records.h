// Puts together the records of a log of JDK 8 or earlier, from their tokens.
#ifndef RUNTIMES_JVM_LOG_RECORDS_H
#define RUNTIMES_JVM_LOG_RECORDS_H

#include "runtimes/jvm/log_run.h"

enum area { OTHER_AREA, YOUNG_AREA, OLD_AREA };

struct legacy_decoder {
    struct log_run run;
    const char *calendar, *uptime; // the latest stamps on this line, most of which are never read
    struct log_moment now;         // their values, as of legacy_enter
    int64_t id;

    struct log_pause record;
    int depth;            // of brackets; 0 between records
    enum area area;       // what the bracket at depth 2 is about
    bool scavenging;      // a young collection is open inside a remark
    struct gcs_name step; // the name of Shenandoah's open record, if it is part of a cycle
    bool steps_announced; // a step's stamp is then that of its end
    bool marked;          // CMS's initial mark has been seen, and its remark has not
    bool rotating;        // the banner that follows is a repeat
    bool at_start;        // the banner has been seen, and no time since
    const char *line;
};

// The run, brought up to the stamps of this line.
struct log_run *legacy_enter(struct legacy_decoder *decoder);

// The line that names the JVM. `rest` follows its "JRE (".
void legacy_banner(struct legacy_decoder *decoder, const char *rest, const char *end);

void legacy_open_record(struct legacy_decoder *decoder, enum jvm_kind kind);

// Each of these does nothing between records.
void legacy_set_kind(struct legacy_decoder *decoder, enum jvm_kind kind,
                     enum jvm_collector collector);
void legacy_open_bracket(struct legacy_decoder *decoder, enum area area,
                         enum jvm_collector collector);
void legacy_add_sizes(struct legacy_decoder *decoder, const char *before, const char *after,
                      const char *capacity);
// A bracket closes with a duration. `outermost` says that it is the record's, whatever the depth.
void legacy_close_timed(struct legacy_decoder *decoder, const char *time, bool outermost);

// For the record that has just closed.
void legacy_add_cpu(struct legacy_decoder *decoder, int64_t user, int64_t system);

#endif
