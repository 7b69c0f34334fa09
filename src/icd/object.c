/* Reference counts, and answers to queries. */
#include "object.h"

void *object_create(object_kind kind, size_t size_bytes) {
    icd_object *object = calloc(1, size_bytes);
    if (object) {
        object->dispatch = &dispatch_table;
        object->kind = kind;
        atomic_init(&object->references, 1);
    }
    return object;
}

bool object_retain(void *handle, object_kind kind) {
    if (!object_is(handle, kind))
        return false;
    atomic_fetch_add_explicit(&((icd_object *)handle)->references, 1, memory_order_relaxed);
    return true;
}

bool object_drop(icd_object *object) {
    if (atomic_fetch_sub_explicit(&object->references, 1, memory_order_acq_rel) != 1)
        return false;
    object->kind = OBJECT_DEAD;
    return true;
}

void *object_result(void *handle, cl_int error, cl_int *errcode) {
    if (errcode)
        *errcode = error;
    return handle;
}

icd_query query_make(size_t size_bytes, void *value, size_t *size_ret) {
    return (icd_query){size_bytes, value, size_ret};
}

cl_int query_reserve(icd_query query, size_t size_bytes) {
    if (query.value && query.size_bytes < size_bytes)
        return CL_INVALID_VALUE;
    if (query.size_ret)
        *query.size_ret = size_bytes;
    return CL_SUCCESS;
}

cl_int query_bytes(icd_query query, const void *bytes, size_t size_bytes) {
    TRY(query_reserve(query, size_bytes));
    if (query.value && size_bytes)
        memcpy(query.value, bytes, size_bytes);
    return CL_SUCCESS;
}

cl_int query_string(icd_query query, const char *string) {
    return query_bytes(query, string ? string : "", string ? strlen(string) + 1 : 1);
}

size_t size_add(size_t a, size_t b) {
    return b > SIZE_MAX - a ? SIZE_MAX : a + b;
}

size_t size_multiply(size_t a, size_t b) {
    size_t product;
    return __builtin_mul_overflow(a, b, &product) ? SIZE_MAX : product;
}
