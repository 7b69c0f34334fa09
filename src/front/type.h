/* The types of OpenCL C and their layout. Types never change once made, but a record is completed
 * in place. */
#ifndef RUNNEL_FRONT_TYPE_H
#define RUNNEL_FRONT_TYPE_H

#include "front/token.h"
#include "ir/kernel.h"

/* Before the name of an OpenCL type or function, this makes it visible in CUDA too. */
#define OPENCL_PREFIX "__cl_"

enum {
    MAX_COMPONENTS = 16
};

/* In order of rank: two operands are converted to the later of their types. */
typedef enum scalar {
    SCALAR_BOOL,
    SCALAR_CHAR,
    SCALAR_UCHAR,
    SCALAR_SHORT,
    SCALAR_USHORT,
    SCALAR_INT,
    SCALAR_UINT,
    SCALAR_LONG,
    SCALAR_ULONG,
    SCALAR_HALF,
    SCALAR_FLOAT,
    SCALAR_DOUBLE,
    SCALAR_COUNT
} scalar;

typedef struct scalar_info {
    const char *name;
    const char *suffix; /* in the names of the built-in library */
    uint32_t bytes;
    ir_kind kind; /* as a value; a half is its bits */
    kernel_scalar element;
    bool is_signed; /* of integers */
} scalar_info;

extern const scalar_info scalars[SCALAR_COUNT];

typedef enum type_kind {
    TYPE_VOID,
    TYPE_NUMBER, /* a scalar, a vector or an enum */
    TYPE_POINTER,
    TYPE_ARRAY,
    TYPE_RECORD,
    TYPE_IMAGE,
    TYPE_SAMPLER,
    TYPE_EVENT,
} type_kind;

enum qualifier {
    QUALIFIER_CONST = 1 << 0,
    QUALIFIER_VOLATILE = 1 << 1,
    QUALIFIER_RESTRICT = 1 << 2,
    QUALIFIER_READ_ONLY = 1 << 3,
    QUALIFIER_WRITE_ONLY = 1 << 4,
    QUALIFIER_READ_WRITE = 1 << 5,
    QUALIFIER_PRIVATE = 1 << 6,
    QUALIFIER_LOCAL = 1 << 7,
    QUALIFIER_GLOBAL = 1 << 8,
    QUALIFIER_CONSTANT = 1 << 9,
    QUALIFIER_GENERIC = 1 << 10, /* what every CUDA pointer points at */
    QUALIFIER_SPACES = QUALIFIER_GENERIC | QUALIFIER_PRIVATE | QUALIFIER_LOCAL | QUALIFIER_GLOBAL |
                       QUALIFIER_CONSTANT,
};

typedef struct type type;

typedef struct member {
    const token *at;
    const symbol *name; /* null for an anonymous struct or union */
    const type *type;
    uint32_t offset_bytes;
    uint32_t least_align_bytes; /* from its `aligned` attribute, or 0 */
    bool is_packed;
} member;

typedef struct record {
    const symbol *tag; /* may be null */
    bool is_union, is_complete, is_being_defined;
    bool is_named_by_tag; /* as in C++ */
    bool is_plain_data;   /* known to be fit for a stream */
    VEC(member) members;
    uint32_t name_count; /* with those of anonymous members */
    uint32_t size_bytes, align_bytes, depth;
    const type *as_vector;                /* if its members lie as a vector's components do */
    const struct cuda_instance *instance; /* if a template made it */
    VEC(const struct binding *) declared; /* C++: its typedefs and constants */
} record;

struct type {
    type_kind kind;
    uint32_t qualifiers; /* an array has those of its elements */
    scalar scalar;
    uint32_t count; /* a number's components, or an array's elements */
    bool is_unsized;
    bool is_reference; /* a pointer that C++ makes and follows by itself */
    bool is_rvalue_reference;
    bool is_auto; /* void, until it is deduced */
    kernel_texture_shape shape;
    uint32_t size_bytes, depth; /* of arrays; depth of pointers too */
    uint32_t align_bytes;       /* if not the natural one */
    const type *base;
    record *record;
    const char *alias; /* the typedef's or enum's name */
};

extern const type type_void, type_sampler, type_event;

/* `count` is 1, 2, 3, 4, 8 or 16. */
const type *type_vector(scalar element, uint32_t count);
const type *type_scalar(scalar element);
bool type_is_vector_size(uint64_t count);
/* The built-in type with this name, such as "uint4" or "image2d_t", or null. */
const type *type_named(const char *name);
/* A number type whose name starts `*name`, which is moved past it; or null. */
const type *type_read_number(const char **name);
/* Likewise for a vector size; 1 if there is none. */
uint32_t type_read_count(const char **name);

type *type_copy(arena *memory, const type *original);
const type *type_qualified(arena *memory, const type *t, uint32_t qualifiers);
const type *type_unqualified(arena *memory, const type *t);
/* With another address space qualifier, or with 0 none. */
const type *type_in_space(arena *memory, const type *t, uint32_t space);
/* These fail at `at` if the type would be invalid or past a limit. */
const type *type_pointer(arena *memory, const token *at, const type *base);
const type *type_array(arena *memory, const token *at, const type *element, uint64_t count);
const type *type_element(arena *memory, const type *array);
void record_complete(arena *memory, const token *at, record *r, bool is_packed,
                     uint32_t least_align_bytes);
/* The member that has this name or, being anonymous, holds it; or null. */
const member *record_find(const record *r, const symbol *name);

uint32_t type_size(const type *t);
uint32_t type_align(const type *t);
ir_space type_space(const type *t);
bool type_is_complete(const type *t);
/* Apart from the outermost qualifiers. */
bool type_same(const type *a, const type *b);

/* For messages, and without qualifiers for a kernel's signature. */
const char *type_spell(arena *memory, const type *t);
const char *type_spell_plain(arena *memory, const type *t);

static inline bool scalar_is_float(scalar s) {
    return s >= SCALAR_HALF;
}

/* The integer of this size. */
scalar scalar_integer(uint32_t bytes, bool is_signed);

static inline bool type_is_vector(const type *t) {
    return t->kind == TYPE_NUMBER && t->count > 1;
}

static inline bool type_is_scalar_number(const type *t) {
    return t->kind == TYPE_NUMBER && t->count == 1;
}

static inline bool type_is_scalar_integer(const type *t) {
    return type_is_scalar_number(t) && !scalar_is_float(t->scalar);
}

static inline bool type_is_aggregate(const type *t) {
    return t->kind == TYPE_ARRAY || t->kind == TYPE_RECORD;
}

static inline uint64_t align_up(uint64_t bytes, uint32_t align_bytes) {
    return (bytes + align_bytes - 1) / align_bytes * align_bytes;
}

#endif
