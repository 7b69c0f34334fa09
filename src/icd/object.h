/* What all of the OpenCL driver's objects share: the loader's dispatch table, a kind and a
 * reference count; and the conventions of OpenCL's calls for errors and queries.
 *
 * The driver uses Runnel's public API only. Its cl* functions are hidden, and reached through the
 * dispatch table. */
#ifndef RUNNEL_ICD_OBJECT_H
#define RUNNEL_ICD_OBJECT_H

#include <CL/cl_icd.h>
#include <pthread.h>
#include <runnel/runnel.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* Values that stray memory is unlikely to hold. */
typedef enum object_kind {
    OBJECT_DEAD = 0,
    OBJECT_PLATFORM = 0x726e6301,
    OBJECT_DEVICE,
    OBJECT_CONTEXT,
    OBJECT_QUEUE,
    OBJECT_EVENT,
    OBJECT_MEMORY,
    OBJECT_SAMPLER,
    OBJECT_PROGRAM,
    OBJECT_KERNEL,
} object_kind;

/* The first member of everything that a handle points at. */
typedef struct icd_object {
    const cl_icd_dispatch *dispatch;
    volatile object_kind kind; /* volatile keeps the store just before free() */
    atomic_uint references;
} icd_object;

extern const cl_icd_dispatch dispatch_table;

static inline bool object_is(const void *handle, object_kind kind) {
    return handle && ((const icd_object *)handle)->kind == kind;
}

/* Zeroed memory that starts with an icd_object with one reference, or null. */
void *object_create(object_kind kind, size_t size_bytes);

/* False if the handle is not of that kind. */
bool object_retain(void *handle, object_kind kind);

/* True if that was the last reference: the caller then destroys the object. */
bool object_drop(icd_object *object);

/* For calls that return a handle: stores `error`, and gives `handle`. */
void *object_result(void *handle, cl_int error, cl_int *errcode);

/* Returns early with the error, if there is one. */
#define TRY(call)                                                                                  \
    do {                                                                                           \
        cl_int try_error = (call);                                                                 \
        if (try_error != CL_SUCCESS)                                                               \
            return try_error;                                                                      \
    } while (0)

/* Where a clGet*Info call wants its answer. */
typedef struct icd_query {
    size_t size_bytes;
    void *value;
    size_t *size_ret;
} icd_query;

icd_query query_make(size_t size_bytes, void *value, size_t *size_ret);

/* Checks the room and gives the size, for a caller that writes the answer itself. */
cl_int query_reserve(icd_query query, size_t size_bytes);
cl_int query_bytes(icd_query query, const void *bytes, size_t size_bytes);
cl_int query_string(icd_query query, const char *string);

/* Answers with one or more values of type T. */
#define ANSWER(query, T, ...) query_bytes(query, (T[]){__VA_ARGS__}, sizeof((T[]){__VA_ARGS__}))

/* Arithmetic on sizes that callers give. A result past SIZE_MAX stays there, and so fails any test
 * of bounds. */
size_t size_add(size_t a, size_t b);
size_t size_multiply(size_t a, size_t b);

#endif
