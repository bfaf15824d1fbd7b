// What the ids of OCaml's spans mean. They were renumbered in 5.3, and the file does not say which
// numbering it has.
#ifndef RUNTIMES_OCAML_SPANS_H
#define RUNTIMES_OCAML_SPANS_H

enum ocaml_numbering { OCAML_NUMBERING_UNKNOWN, OCAML_BEFORE_5_3, OCAML_SINCE_5_3 };

enum ocaml_role {
    OCAML_STEP,        // collector work that needs no special treatment
    OCAML_STOP,        // a way into a stop of all domains
    OCAML_CALL,        // a function of the Gc module, in which finalisers may run too
    OCAML_FORCED_CALL, // one that the runtime counts as a forced major collection
    OCAML_MINOR,
    OCAML_AUTOMATIC_SLICE,
    OCAML_MAJOR_WORK,
    OCAML_FINISH_MARKING,
    OCAML_CYCLE_END,
    OCAML_COMPACTION,
    OCAML_WAIT, // Condition.wait: not the collector's at all
};

struct ocaml_span {
    const char *name;
    enum ocaml_role role;
};

// Never NULL. While the numbering is unknown, this knows the spans that can stand outermost before
// the first minor collection.
const struct ocaml_span *ocaml_span(enum ocaml_numbering numbering, unsigned id);

// The numbering in which a minor collection has this id.
enum ocaml_numbering ocaml_numbering_with_minor(unsigned id);

#endif
