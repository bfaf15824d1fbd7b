// The part of Ruby's C API that the probe uses. It is found by name, and no layout or special
// constant is compiled in but those that every version shares, so one binary serves them all.
#ifndef RUNTIMES_RUBY_PROBE_API_H
#define RUNTIMES_RUBY_PROBE_API_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef uintptr_t ruby_value;

enum { RUBY_FALSE = 0 };

// The start of an rb_data_type_t, and room for the rest, where zeros mean "none".
struct ruby_data_type {
    const char *name;
    void (*mark)(void *data);
    void *rest[16];
};

struct ruby_api {
    const int *api_version; // major, minor
    const char *version;
    const ruby_value *gc_module;
    uintptr_t (*intern)(const char *name);
    ruby_value (*id_to_symbol)(uintptr_t id);
    int (*const_defined)(ruby_value module, uintptr_t id);
    ruby_value (*const_get)(ruby_value module, uintptr_t id);
    ruby_value (*hash_new)(void);
    ruby_value (*hash_lookup)(ruby_value hash, ruby_value key, ruby_value otherwise);
    ruby_value (*wrap_data)(ruby_value class, void *data, const struct ruby_data_type *type);
    void (*register_root)(ruby_value *address);
    size_t (*gc_count)(void);
    size_t (*gc_stat)(ruby_value key_or_hash);
    ruby_value (*latest_gc_info)(ruby_value key_or_hash);
    int (*during_gc)(void);
    int (*thread_has_lock)(void);
    void (*add_event_hook)(void (*hook)(uint32_t event), uint32_t events, ruby_value data);
    int (*postpone)(unsigned flags, void (*job)(void *data), void *data);
    void (*set_end_proc)(void (*proc)(ruby_value data), ruby_value data);
};

extern struct ruby_api ruby;

// Fills `ruby`. False if anything is missing.
bool ruby_find_api(void);

// The loaded object that holds the interpreter, as hook_import names it.
const char *ruby_object(void);

// The C function behind a `Primitive.NAME` in Ruby's own library, or NULL.
void *ruby_find_primitive(const char *name, int argument_count);

static inline bool ruby_is_at_least(int major, int minor) {
    return ruby.api_version[0] != major ? ruby.api_version[0] > major
                                        : ruby.api_version[1] >= minor;
}

static inline ruby_value ruby_symbol(const char *name) {
    return ruby.id_to_symbol(ruby.intern(name));
}

static inline ruby_value ruby_from_integer(size_t number) { return number << 1 | 1; }

// Negative for anything but a small integer.
static inline int64_t ruby_to_integer(ruby_value value) {
    return value & 1 ? (int64_t)value >> 1 : -1;
}

#endif
