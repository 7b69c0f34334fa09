/* Finds the objects that each pointer may point into, for targets whose memory is separate arrays.
 *
 * Objects are numbered: the kernel's parameters first, then the fixed ones below, then slots and
 * constant data. */
#ifndef RUNNEL_PASSES_ORIGINS_H
#define RUNNEL_PASSES_ORIGINS_H

#include "ir/kernel.h"
#include "passes/shader/shader.h"

typedef enum origin_fixed {
    ORIGIN_PRINTF_BUFFER,
    ORIGIN_STATUS_WORD,
    ORIGIN_BLOCK, /* holds the by-value arguments */
    ORIGIN_DYNAMIC_LOCAL,
    ORIGIN_MEMORY, /* all that the target reaches by address */
    ORIGIN_FIXED_COUNT
} origin_fixed;

typedef struct origin {
    const ir_node *node; /* a PARAM, SLOT or DATA; null for a fixed object */
    ir_space space;
    bool escapes; /* a pointer from memory or from an integer may point into it */
} origin;

typedef struct origins {
    arena *memory;
    const kernel_signature *signature;
    bool has_addresses; /* every buffer is part of ORIGIN_MEMORY */
    VEC(origin) objects;
    uint64_t **sets; /* by pointer: a bit for each object, then one for all that escape */
    bool has_changed;
} origins;

/* Needs the first three fields. */
void origins_analyse(origins *o, const ir_function *function);

static inline uint32_t origins_fixed(const origins *o, origin_fixed which) {
    return o->signature->param_count + which;
}

/* The object that a pointer parameter, a slot, data or a query points into. */
uint32_t origins_of_root(const origins *o, const ir_node *root);

/* Whether it may have come from memory or from an integer. */
bool origins_is_unknown(const origins *o, const ir_node *pointer);

/* The first object from `first` on that the access may touch; the count of objects if none. */
uint32_t origins_next(const origins *o, const ir_node *access, uint32_t first);

#endif
