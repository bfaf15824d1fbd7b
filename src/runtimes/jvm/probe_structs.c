#include "runtimes/jvm/probe_structs.h"

#include "preload/hook.h"

// The rows of the three tables. A row whose first word is NULL ends a table.
struct field_row {
    const char *type, *name, *declared_as;
    int32_t is_static;
    uint64_t offset;
    void *address;
};

struct type_row {
    const char *name, *superclass;
    int32_t is_oop, is_integer, is_unsigned;
    uint64_t size;
};

struct constant_row {
    const char *name;
    int32_t value;
};

static const struct field_row *const *field_table;
static const struct type_row *const *type_table;
static const struct constant_row *const *constant_table;

bool vm_find_tables(void) {
    const uint64_t *field_stride, *type_stride, *constant_stride, *address_offset, *size_offset;
    const struct wanted_symbol wanted[] = {
        {"gHotSpotVMStructs", &field_table},
        {"gHotSpotVMTypes", &type_table},
        {"gHotSpotVMIntConstants", &constant_table},
        {"gHotSpotVMStructEntryArrayStride", &field_stride},
        {"gHotSpotVMTypeEntryArrayStride", &type_stride},
        {"gHotSpotVMIntConstantEntryArrayStride", &constant_stride},
        {"gHotSpotVMStructEntryAddressOffset", &address_offset},
        {"gHotSpotVMTypeEntrySizeOffset", &size_offset},
    };
    return find_symbols_in(JVM_LIBRARY, wanted, GCS_COUNT_OF(wanted)) && *field_table &&
           *type_table && *constant_table && *field_stride == sizeof(struct field_row) &&
           *type_stride == sizeof(struct type_row) &&
           *constant_stride == sizeof(struct constant_row) &&
           *address_offset == offsetof(struct field_row, address) &&
           *size_offset == offsetof(struct type_row, size);
}

static bool is_among(const char *word, const char *list) {
    size_t length = strlen(word);
    for (const char *at = list; (at = strstr(at, word)) != NULL && length > 0; at += length)
        if ((at == list || at[-1] == ' ') && (at[length] == ' ' || at[length] == '\0'))
            return true;
    return false;
}

// The rows of a type stand together, and share one copy of its name.
static const struct field_row *find_field(const char *types, const char *fields) {
    const char *other_type = NULL;
    for (const struct field_row *row = *field_table; row->type; row++) {
        if (row->type == other_type || !is_among(row->type, types))
            other_type = row->type;
        else if (is_among(row->name, fields))
            return row;
    }
    return NULL;
}

int64_t vm_offset(const char *types, const char *fields) {
    const struct field_row *row = find_field(types, fields);
    return row && !row->is_static ? (int64_t)row->offset : -1;
}

void *vm_static(const char *types, const char *fields) {
    const struct field_row *row = find_field(types, fields);
    return row && row->is_static ? row->address : NULL;
}

static const void *address_in(const void *object, const struct field_row *row) {
    if (!object || !row)
        return NULL;
    return row->is_static ? row->address : (const char *)object + row->offset;
}

const void *vm_field(const void *object, const char *types, const char *fields) {
    return address_in(object, find_field(types, fields));
}

const void *vm_part(const void *object, const char *types, const char *fields) {
    const struct field_row *row = find_field(types, fields);
    const void *address = address_in(object, row);
    return address && row->declared_as && strchr(row->declared_as, '*') ? vm_follow(address)
                                                                        : address;
}

int64_t vm_constant(const char *names) {
    for (const struct constant_row *row = *constant_table; row->name; row++)
        if (is_among(row->name, names))
            return row->value;
    return -1;
}

static size_t size_of_type(const char *types) {
    for (const struct type_row *row = *type_table; row->name; row++)
        if (is_among(row->name, types))
            return row->size;
    return 0;
}

bool vm_flag(const char *name) {
    static const char type[] = "JVMFlag Flag";
    const char *flag = vm_follow(vm_static(type, "flags"));
    const size_t *count = vm_static(type, "numFlags");
    int64_t name_offset = vm_offset(type, "_name name");
    int64_t value_offset = vm_offset(type, "_addr addr");
    size_t size = size_of_type(type);
    if (!flag || !count || name_offset < 0 || value_offset < 0)
        return false;
    for (size_t i = 0; i < *count; i++, flag += size) {
        const char *found = vm_follow(flag + name_offset);
        if (found && strcmp(found, name) == 0)
            return *(const bool *)vm_follow(flag + value_offset);
    }
    return false;
}

struct gcs_text vm_counters(void) {
    const char *start = vm_follow(vm_static("PerfMemory", "_start"));
    const char *top = vm_follow(vm_static("PerfMemory", "_top"));
    return start && top ? gcs_text_between(start, top) : GCS_TEXT("");
}
