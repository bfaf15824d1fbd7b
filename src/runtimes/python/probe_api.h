// The part of Python's C API that the probe uses. It is found by name, so one binary serves every
// version, and free-threaded builds too.
#ifndef RUNTIMES_PYTHON_PROBE_API_H
#define RUNTIMES_PYTHON_PROBE_API_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

typedef struct python_object python_object;

// The form of a vector call, and of a method with PYTHON_FAST_CALL.
typedef python_object *python_call(python_object *self, python_object *const *arguments,
                                   size_t count, python_object *keywords);

enum { PYTHON_NO_ARGUMENTS = 0x04, PYTHON_FAST_CALL = 0x82 };

// A PyMethodDef.
struct python_method {
    const char *name;
    void *function;
    int flags;
    const char *doc;
};

struct python_api {
    python_object *none, *object_type, *function_type, *module_definition_type;
    void (*hold)(python_object *object);
    void (*release)(python_object *object); // takes NULL too
    void (*untrack)(python_object *object);
    void (*clear_error)(void);
    void (*write_unraisable)(python_object *culprit);
    python_object *(*type_of)(python_object *object);
    python_object *(*get_attribute)(python_object *object, const char *name);
    int (*set_attribute)(python_object *object, const char *name, python_object *value);
    python_object *(*call)(python_object *callable, ...); // NULL ends the arguments
    python_object *(*new_function)(struct python_method *method, python_object *self,
                                   python_object *module);
    python_object *(*self_of_function)(python_object *function);
    python_object *(*new_module)(const char *name);
    int (*run_module_definition)(python_object *module, python_object *definition);
    python_object *(*new_list)(ssize_t length);
    ssize_t (*list_length)(python_object *list);
    int (*append)(python_object *list, python_object *item);
    python_object *(*item_at)(python_object *sequence, ssize_t index);
    python_object *(*peek_in_dict)(python_object *dict, const char *key);
    int (*put_in_dict)(python_object *dict, const char *key, python_object *value);
    python_object *(*peek_at_interpreter_dict)(void *interpreter);
    python_object *(*peek_at_thread_dict)(void);
    long long (*to_integer)(python_object *number);
    int (*compare_with_ascii)(python_object *string, const char *ascii);
    int (*holds_lock)(void);
    void *(*current_interpreter)(void);
    int64_t (*interpreter_id)(void *interpreter);
    int (*is_finalizing)(void);
    void (*format_unraisable)(const char *format, ...); // NULL before 3.13
    struct python_builtin {
        const char *name;
        python_object *(*define)(void);
    } *const *builtin_modules;
};

extern struct python_api python;

// Fills `python`. False if anything is missing.
bool python_find_api(void);

// The bytes that every object starts with, or -1. A free-threaded build has more of them.
ssize_t python_header_size(void);

// -1 if there is no such entry.
int64_t python_integer_in(python_object *dict, const char *key);

// A function that Python calls without checking the depth of recursion first, or NULL. Its first
// parameter is the function itself.
python_object *python_new_unchecked_function(struct python_method *method, python_object *self);

#endif
