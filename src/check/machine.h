/* Between the checker's files: the state of one launch. Groups run one after another, and in a
 * group each item runs until it has to wait. A kernel without groups has groups of one item. */
#ifndef RUNNEL_CHECK_MACHINE_H
#define RUNNEL_CHECK_MACHINE_H

#include "backends/backend.h"

/* What is known of a kernel before it runs. */
typedef struct check_code {
    backend_code base;
    compiler_function lowered;
    source_place *places; /* by id: the user's line, also for what the built-in library does */
    uint32_t *order;      /* by id: the place in the program */
    uint32_t grain_bytes; /* no two items share a smaller piece of memory */
    bool has_fences;
} check_code;

/* What a pointer may point into. */
typedef struct object {
    const char *name;
    uint64_t start, size_bytes;
    ir_space space;
    bool is_watched; /* something may write it */
} object;

typedef struct value {
    uint64_t bits;        /* a loop's own: its trips so far */
    const object *origin; /* null unless it is a pointer that has not been through memory */
} value;

typedef enum item_state {
    ITEM_READY,
    ITEM_AT_SUBGROUP, /* an operation that it makes together with its subgroup */
    ITEM_AT_BARRIER,
    ITEM_DONE,
} item_state;

typedef struct item {
    uint64_t serial; /* by group, and then within it; the first is 1 */
    item_state state;
    const ir_block *block;
    const ir_node *next; /* null at the block's end */
    value *values;       /* by id */
} item;

typedef struct shadow_page shadow_page;

typedef struct machine {
    arena memory;
    const check_code *code;
    const backend_launch *launch;
    uint64_t local_size[3], group_count[3];
    uint32_t group_items;
    item *items;
    VEC(const object *) objects;
    const object *printf_buffer;
    /* Each meeting of items moves the clock on. */
    uint64_t clock, barrier_time,
        subgroup_times[COMPILER_MAX_GROUP_ITEMS / COMPILER_SUBGROUP_ITEMS];
    shadow_page **shadow;
} machine;

static inline value item_value(const item *self, const ir_node *node) {
    return node->op == IR_CONST ? (value){node->bits, NULL} : self->values[node->id];
}

/* items.c */

uint64_t item_query(const machine *m, uint64_t serial, ir_query what, uint32_t axis);
/* "work-item (3, 7)" */
const char *item_name(machine *m, uint64_t serial);
/* Runs it until it has to wait, or has given others a turn. */
void item_run(machine *m, item *self);
/* Runs the operation at which these items of one subgroup wait, a bit for each. */
void items_meet(machine *m, item *subgroup, uint32_t members);

/* objects.c: makes the items, and everything that they can point at. */
void objects_create(machine *m);
/* Makes the access, after checking it. */
void objects_access(machine *m, item *self, const ir_node *access);

/* shadow.c */

typedef struct touch {
    const ir_node *access;
    const object *target;
    uint64_t address;
    uint32_t size_bytes;
    bool writes, changes;
} touch;
/* Checks it against earlier ones, and records it. */
void shadow_touch(machine *m, const item *self, touch now);

#endif
