// Joins the probe's readings into pauses and collections.
#ifndef RUNTIMES_RUBY_OBSERVER_H
#define RUNTIMES_RUBY_OBSERVER_H

#include "runtimes/runtime.h"

struct observer *ruby_accompany(const struct target *target);

#endif
