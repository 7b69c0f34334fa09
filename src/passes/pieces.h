/* What the passes that cut lanes into registers or scalars share: a value with lanes becomes a list
 * of pieces, and control flow carries all of them. */
#ifndef RUNNEL_PASSES_PIECES_H
#define RUNNEL_PASSES_PIECES_H

#include "passes/rewrite.h"

typedef struct cutter cutter;

struct cutter {
    rewriter r;      /* its map holds the values that have no lanes */
    ir_list *pieces; /* by id */
    /* The type and number of the pieces in which control flow carries a value with lanes. */
    ir_type (*piece_type)(const cutter *c, ir_kind kind);
    /* The pieces of a value with lanes, of that type. */
    ir_list (*pieces_of)(cutter *c, ir_node *old);
    /* For passes that cut by kind, in place of `piece_type`: 0 for a value that is not cut. */
    uint32_t (*count_of)(const ir_node *old);
};

uint32_t pieces_count(ir_type whole, ir_type piece);
/* The pieces of a constant, a splat or a ramp; none for any other node. */
ir_list pieces_generate(cutter *c, ir_node *old, ir_type piece);
/* Rewrites an `if`, a loop or a `break_if`, and says whether it was one. */
bool pieces_control(cutter *c, const ir_node *old);
/* Whether it makes, takes or gives lanes. */
bool pieces_has_lanes(const ir_node *node);
/* Whether its value or an operand is cut. */
bool pieces_are_involved(const cutter *c, const ir_node *node);
ir_function *pieces_rewrite(cutter *c, arena *memory, const ir_function *function);

#endif
