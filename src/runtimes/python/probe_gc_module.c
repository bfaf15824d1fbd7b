#include "runtimes/python/probe_gc_module.h"

#include <string.h>

#include "core/text.h"
#include "runtimes/python/probe_version.h"

enum { EXEC_STEP = 2 };

// A PyModuleDef_Slot.
struct module_step {
    int kind;
    void *value;
};

// How a PyModuleDef goes on after its header.
struct module_definition {
    void *initialise;
    ssize_t index;
    void *copy;
    const char *name, *doc;
    ssize_t state_size;
    struct python_method *methods;
    struct module_step *steps;
};

static const struct gc_listener *listener;
static python_object *definition;
static python_call *real_collect;
static python_object *(*get_stats)(python_object *module, python_object *unused);

static _Thread_local bool collect_was_called;

static python_object *note_call_of_collect(python_object *module, python_object *const *arguments,
                                           size_t count, python_object *keywords) {
    // A finalizer may call it again.
    bool outer = collect_was_called;
    collect_was_called = true;
    python_object *result = real_collect(module, arguments, count, keywords);
    collect_was_called = outer;
    return result;
}

static void report_failure_of(python_object *callback) {
    if (python_is_at_least(3, 14))
        python.format_unraisable("Exception ignored while calling GC callback %R", callback);
    else
        python.write_unraisable(callback);
}

static void call_programs_callbacks(python_object *list, python_object *phase,
                                    python_object *info) {
    for (ssize_t i = 0; i < python.list_length(list); i++) {
        python_object *callback = python.item_at(list, i);
        if (!callback) { // another thread has shortened the list
            python.clear_error();
            return;
        }
        python_object *result = python.call(callback, phase, info, NULL);
        if (!result)
            report_failure_of(callback);
        python.release(result);
        python.release(callback);
    }
}

static python_object *hear_collector(python_object *function, python_object *const *arguments,
                                     size_t count, python_object *keywords) {
    (void)count;
    (void)keywords;
    python_object *phase = arguments[0];
    python_object *info = arguments[1];
    bool starts = python.compare_with_ascii(phase, "start") == 0;
    if (!starts)
        listener->stopped(info, collect_was_called);
    call_programs_callbacks(python.self_of_function(function), phase, info);
    if (starts)
        listener->starting();
    python.hold(python.none);
    return python.none;
}

// The last step of each import of gc. In an interpreter without the probe it changes nothing.
static int show_programs_list(python_object *module) {
    python_object *own_list = python.get_attribute(module, "callbacks");
    python_object *function = own_list ? python.item_at(own_list, 0) : NULL;
    python_object *programs_list = function ? python.self_of_function(function) : NULL;
    if (programs_list)
        python.set_attribute(module, "callbacks", programs_list);
    python.release(function);
    python.release(own_list);
    python.clear_error();
    return 0;
}

// The module's own tables may be read-only, so these two make copies. NULL if they cannot.
static struct python_method *adapt_methods(const struct python_method *methods) {
    static struct python_method copy[64];
    for (size_t i = 0; methods[i].name; i++) {
        if (i + 2 > GCS_COUNT_OF(copy))
            return NULL;
        copy[i] = methods[i];
        if (strcmp(copy[i].name, "get_stats") == 0 && copy[i].flags == PYTHON_NO_ARGUMENTS)
            get_stats = copy[i].function;
        if (strcmp(copy[i].name, "collect") == 0 && copy[i].flags == PYTHON_FAST_CALL) {
            real_collect = copy[i].function;
            copy[i].function = (void *)note_call_of_collect;
        }
    }
    return get_stats && real_collect ? copy : NULL;
}

static struct module_step *adapt_steps(const struct module_step *steps) {
    static struct module_step copy[16];
    size_t count = 0;
    for (; steps[count].kind != 0; count++) {
        if (count + 3 > GCS_COUNT_OF(copy))
            return NULL;
        copy[count] = steps[count];
    }
    copy[count] = (struct module_step){EXEC_STEP, (void *)show_programs_list};
    return copy;
}

static python_object *find_definition(void) {
    for (const struct python_builtin *row = *python.builtin_modules; row->name; row++)
        if (strcmp(row->name, "gc") == 0 && row->define)
            return row->define();
    return NULL;
}

static bool is_module_definition(python_object *object) {
    python_object *type = python.type_of(object);
    python.release(type);
    return type == python.module_definition_type;
}

// All interpreters share the definition, and the first is made before any other.
static bool adapt_definition(void) {
    python_object *found = find_definition();
    ssize_t header_size = python_header_size();
    if (!found || header_size < 0 || !is_module_definition(found))
        return false;
    struct module_definition *parts = (void *)((char *)found + header_size);
    struct python_method *methods = parts->methods ? adapt_methods(parts->methods) : NULL;
    struct module_step *steps = parts->steps ? adapt_steps(parts->steps) : NULL;
    if (!methods || !steps)
        return false;
    parts->methods = methods;
    parts->steps = steps;
    definition = found;
    return true;
}

// A module of our own gives the list, and leaves sys.modules as it is.
static python_object *find_interpreters_list(void) {
    python_object *module = python.new_module("gc");
    python_object *list = module && python.run_module_definition(module, definition) == 0
                              ? python.get_attribute(module, "callbacks")
                              : NULL;
    python.release(module);
    return list;
}

static bool add_callback(python_object *own_list) {
    static struct python_method method = {"gcstats", (void *)hear_collector, PYTHON_FAST_CALL,
                                          NULL};
    python_object *programs_list = python.new_list(0);
    python_object *function =
        programs_list ? python_new_unchecked_function(&method, programs_list) : NULL;
    bool added = function && python.append(own_list, function) == 0;
    // This keeps it out of gc.get_objects().
    if (added)
        python.untrack(own_list);
    python.release(function);
    python.release(programs_list);
    return added;
}

bool gc_module_listen(const struct gc_listener *new_listener) {
    listener = new_listener;
    python_object *own_list = definition || adapt_definition() ? find_interpreters_list() : NULL;
    bool listening = own_list && python.list_length(own_list) == 0 && add_callback(own_list);
    python.release(own_list);
    python.clear_error();
    return listening;
}

python_object *gc_module_stats(void) {
    python_object *stats = get_stats(NULL, NULL);
    python.clear_error();
    return stats;
}
