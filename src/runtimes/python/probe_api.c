#include "runtimes/python/probe_api.h"

#include "preload/probe.h"

struct python_api python;

bool python_find_api(void) {
    const struct wanted_symbol before_3_13[] = {{"_Py_IsFinalizing", &python.is_finalizing}};
    const struct wanted_symbol since_3_13[] = {
        {"Py_IsFinalizing", &python.is_finalizing},
        {"PyErr_FormatUnraisable", &python.format_unraisable},
    };
    const struct wanted_symbol always[] = {
        {"_Py_NoneStruct", &python.none},
        {"PyBaseObject_Type", &python.object_type},
        {"PyCFunction_Type", &python.function_type},
        {"PyModuleDef_Type", &python.module_definition_type},
        {"Py_IncRef", &python.hold},
        {"Py_DecRef", &python.release},
        {"PyObject_GC_UnTrack", &python.untrack},
        {"PyErr_Clear", &python.clear_error},
        {"PyErr_WriteUnraisable", &python.write_unraisable},
        {"PyObject_Type", &python.type_of},
        {"PyObject_GetAttrString", &python.get_attribute},
        {"PyObject_SetAttrString", &python.set_attribute},
        {"PyObject_CallFunctionObjArgs", &python.call},
        {"PyCFunction_NewEx", &python.new_function},
        {"PyCFunction_GetSelf", &python.self_of_function},
        {"PyModule_New", &python.new_module},
        {"PyModule_ExecDef", &python.run_module_definition},
        {"PyList_New", &python.new_list},
        {"PyList_Size", &python.list_length},
        {"PyList_Append", &python.append},
        {"PySequence_GetItem", &python.item_at},
        {"PyDict_GetItemString", &python.peek_in_dict},
        {"PyDict_SetItemString", &python.put_in_dict},
        {"PyInterpreterState_GetDict", &python.peek_at_interpreter_dict},
        {"PyThreadState_GetDict", &python.peek_at_thread_dict},
        {"PyLong_AsLongLong", &python.to_integer},
        {"PyUnicode_CompareWithASCIIString", &python.compare_with_ascii},
        {"PyGILState_Check", &python.holds_lock},
        {"PyInterpreterState_Get", &python.current_interpreter},
        {"PyInterpreterState_GetID", &python.interpreter_id},
        {"PyImport_Inittab", &python.builtin_modules},
    };
    return find_symbols(always, GCS_COUNT_OF(always)) &&
           (find_symbols(since_3_13, GCS_COUNT_OF(since_3_13)) ||
            find_symbols(before_3_13, GCS_COUNT_OF(before_3_13)));
}

ssize_t python_header_size(void) {
    python_object *size = python.get_attribute(python.object_type, "__basicsize__");
    ssize_t bytes = size ? python.to_integer(size) : -1;
    python.release(size);
    return bytes;
}

int64_t python_integer_in(python_object *dict, const char *key) {
    python_object *number = python.peek_in_dict(dict, key);
    return number ? python.to_integer(number) : -1;
}

// How a PyTypeObject goes on after its header.
struct type_start {
    ssize_t item_count;
    const char *name;
    ssize_t basic_size, item_size;
    void *deallocate;
    ssize_t vector_call_offset;
};

// A collection can fall at the very limit of recursion. An ordinary function would not be called
// there, and the collection would go uncounted.
python_object *python_new_unchecked_function(struct python_method *method, python_object *self) {
    ssize_t header_size = python_header_size();
    if (header_size < 0)
        return NULL;
    const struct type_start *type = (const void *)((char *)python.function_type + header_size);
    if (type->vector_call_offset < header_size ||
        type->vector_call_offset + (ssize_t)sizeof(void *) > type->basic_size)
        return NULL;
    python_object *function = python.new_function(method, self, NULL);
    if (function)
        memcpy((char *)function + type->vector_call_offset, &method->function, sizeof(void *));
    return function;
}
