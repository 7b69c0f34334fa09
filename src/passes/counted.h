/* Loops over a range of integers, for passes that add loops of their own. */
#ifndef RUNNEL_PASSES_COUNTED_H
#define RUNNEL_PASSES_COUNTED_H

#include "ir/build.h"

/* Opens a loop from `begin` to just before `end`, read as unsigned, and gives its counter. */
static inline ir_node *counted_begin(ir_builder *b, ir_node *begin, ir_node *end,
                                     const char *name) {
    ir_node *counter = ir_begin_loop(b, IR_LIST(begin))->blocks->params.items[0];
    ir_name(counter, name);
    ir_break_if(b, ir_binary(b, IR_ULE, end, counter), IR_NONE);
    return counter;
}

static inline void counted_end(ir_builder *b, ir_node *counter) {
    ir_end_loop(b, IR_LIST(ir_binary_const(b, IR_ADD, counter, 1)));
}

#endif
