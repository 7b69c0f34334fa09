/* Runs control flow that items take differently as control flow that they all take, each item
 * enabled or not by a mask. The widen pass does this across lanes, the converge pass across a
 * group. Code with effects only ever runs with some item enabled. */
#ifndef RUNNEL_PASSES_FLATTEN_H
#define RUNNEL_PASSES_FLATTEN_H

#include "passes/rewrite.h"
#include "passes/uniformity.h"

typedef struct flattener {
    rewriter r;
    uniformity shapes;
    uint32_t lanes;
    ir_node *mask;
    ir_op vote; /* gives whether a mask enables any item */
} flattener;

ir_node *flatten_any(flattener *f, ir_node *mask);
/* Rewrites an `if` or a loop if it diverges, and says whether it did. */
bool flatten_construct(flattener *f, const ir_node *old);

/* Flattens a loop from these new values of its parameters on, and gives its results. */
ir_list flatten_loop(flattener *f, const ir_node *old, ir_list first);

#endif
