/* What the builder knows about pure operations. */
#ifndef RUNNEL_IR_FOLD_H
#define RUNNEL_IR_FOLD_H

#include "ir/build.h"

/* The bits of `node` when its operands have the bits `operands`. False for an operation that only
 * a device can do. */
bool ir_evaluate(const ir_node *node, const uint64_t *operands, uint64_t *bits);
uint64_t ir_float_bits(ir_kind kind, double value);

/* Derives a pure node's facts from its operands'. */
ir_facts ir_derive_facts(const ir_node *node);
ir_facts ir_no_facts(ir_kind kind);
ir_facts ir_join_facts(ir_facts a, ir_facts b);
/* Whether `value`, read as signed, always lies within a narrower integer. */
bool ir_fits(const ir_node *value, ir_kind kind, bool is_signed);

/* The I32 that a float surely equals, or null. */
ir_node *ir_whole_number(ir_builder *b, ir_node *x);

/* A simpler value equal to the pure node `model`, or null. */
ir_node *ir_simplify(ir_builder *b, const ir_node *model);

#endif
