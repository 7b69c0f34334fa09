/* The widen pass: makes one thread run a block for several consecutive work-items, one in each
 * lane. Uniform values stay scalar; linear ones are a scalar and a stride, so that their accesses
 * are contiguous; the rest get lanes, and divergent control flow gets masks.
 *
 * A device's own pass drives it, usually twice for a block: once for the common case, in which all
 * lanes are enabled and every test that can be made beforehand has passed, and once for the rest.
 */
#ifndef RUNNEL_PASSES_WIDEN_H
#define RUNNEL_PASSES_WIDEN_H

#include "passes/flatten.h"

typedef struct widener {
    flattener f;
    const ir_function *old;
    /* The lanes will be a GPU thread's scalars: any access can be made lane by lane, but a mask
     * costs as much as the work under it. */
    bool is_for_threads;
    /* The map holds a linear value's lane 0. By id: */
    ir_node **vectors; /* all its lanes, once built */
    ir_node **guards;  /* whether a guarded value is linear after all */
    ir_node *rows;     /* a slot in which scattered accesses are made dense */
} widener;

/* Starts the new function. The caller rewrites all that is outside the widened blocks. */
void widen_begin(widener *w, arena *memory, const ir_function *old, lane_id lane);

/* Gives a query its value; for the lane id, that of lane 0. */
void widen_answer(widener *w, ir_query what, uint32_t axis, ir_node *value);

/* Analyses `block`. With `assumes`, builds and returns the tests that widen_block() then takes as
 * passed; else returns true. */
ir_node *widen_prepare(widener *w, const ir_block *block, uint32_t lanes, bool assumes);
/* `mask` enables some lane. */
void widen_block(widener *w, const ir_block *block, ir_node *mask);

/* A loop's one break, if it comes first and all lanes agree on it except at an edge, as in
 * `for (i = id; i < n; i += size)`. Else null. */
const ir_node *widen_edge_of(const uniformity *shapes, const ir_node *loop);

/* Between the files of this pass. */
bool widen_edge_loop(widener *w, const ir_node *old);
ir_node *widen_vector(widener *w, ir_node *old);
ir_node *widen_first(widener *w, ir_node *old);
void widen_access(widener *w, const ir_node *old);
void widen_shuffle(widener *w, const ir_node *old);
/* Null unless it is such a store. Otherwise it is made if the result is true. */
ir_node *widen_packed_store(widener *w, const ir_node *old);

#endif
