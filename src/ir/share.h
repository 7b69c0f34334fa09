/* The builder's table of equal values: pure nodes, and loads with no write between them. */
#ifndef RUNNEL_IR_SHARE_H
#define RUNNEL_IR_SHARE_H

#include "ir/build.h"

/* Where the visible node equal to `model` is kept. If it holds null, the caller stores the new
 * node there before it builds anything else. */
ir_node **ir_share_place(ir_builder *b, const ir_node *model);

/* Notes that memory may have changed: in one space, or in all. */
void ir_share_clobber(ir_builder *b, ir_space space);
void ir_share_clobber_all(ir_builder *b);

#endif
