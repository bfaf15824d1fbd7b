#include "runtimes/ruby/probe_api.h"

#include "preload/dynamic.h"
#include "preload/probe.h"

struct ruby_api ruby;

bool ruby_find_api(void) {
    const struct wanted_symbol symbols[] = {
        {"ruby_api_version", &ruby.api_version},
        {"ruby_version", &ruby.version},
        {"rb_mGC", &ruby.gc_module},
        {"rb_intern", &ruby.intern},
        {"rb_id2sym", &ruby.id_to_symbol},
        {"rb_const_defined", &ruby.const_defined},
        {"rb_const_get", &ruby.const_get},
        {"rb_hash_new", &ruby.hash_new},
        {"rb_hash_lookup2", &ruby.hash_lookup},
        {"rb_data_typed_object_wrap", &ruby.wrap_data},
        {"rb_gc_register_address", &ruby.register_root},
        {"rb_gc_count", &ruby.gc_count},
        {"rb_gc_stat", &ruby.gc_stat},
        {"rb_gc_latest_gc_info", &ruby.latest_gc_info},
        {"rb_during_gc", &ruby.during_gc},
        {"ruby_thread_has_gvl_p", &ruby.thread_has_lock},
        {"rb_add_event_hook", &ruby.add_event_hook},
        {"rb_postponed_job_register_one", &ruby.postpone},
        {"rb_set_end_proc", &ruby.set_end_proc},
    };
    return find_symbols(symbols, GCS_COUNT_OF(symbols));
}

const char *ruby_object(void) { return object_holding((void *)ruby.gc_stat); }

// How a row of Ruby's tables of primitives starts. The tables are not exported, but they hold
// addresses, so they lie in the small segment that the loader has just relocated.
struct primitive {
    void *function;
    int argument_count;
    int index;
    const char *name;
};

static bool is_code(const struct dl_phdr_info *object, const void *address) {
    const ElfW(Phdr) *segment = object_contains(object, address);
    return segment && segment->p_flags & PF_X;
}

// `text` may point anywhere.
static bool is_string(const struct dl_phdr_info *object, const char *text, const char *wanted) {
    const ElfW(Phdr) *segment = object_contains(object, text);
    return segment && segment == object_contains(object, text + strlen(wanted)) &&
           strcmp(text, wanted) == 0;
}

static int search_for_primitive(struct dl_phdr_info *object, size_t size, void *request) {
    (void)size;
    struct primitive *wanted = request;
    const ElfW(Phdr) *segment = object_segment(object, PT_GNU_RELRO);
    if (!segment || !is_code(object, (void *)ruby.gc_stat))
        return 0;
    const char *bytes = object_address(object, segment->p_vaddr);
    for (size_t at = -segment->p_vaddr % sizeof(void *); at + sizeof *wanted <= segment->p_filesz;
         at += sizeof(void *)) {
        const struct primitive *row = (const void *)(bytes + at);
        if (row->argument_count == wanted->argument_count && is_code(object, row->function) &&
            is_string(object, row->name, wanted->name)) {
            wanted->function = row->function;
            break;
        }
    }
    return 1;
}

void *ruby_find_primitive(const char *name, int argument_count) {
    struct primitive wanted = {.argument_count = argument_count, .name = name};
    dl_iterate_phdr(search_for_primitive, &wanted);
    return wanted.function;
}
