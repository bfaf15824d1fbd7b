// Reads the events file of a running OCaml 5 process.
#ifndef RUNTIMES_OCAML_OBSERVER_H
#define RUNTIMES_OCAML_OBSERVER_H

#include "runtimes/runtime.h"

struct observer *ocaml_accompany(const struct target *target);
struct observer *ocaml_prepare(const struct target *target, struct launch_plan *plan);
struct observer *ocaml_follow(const struct target *target);
struct observer *ocaml_attach(const struct target *target, struct problem *problem);

#endif
