#include "passes/loop_count.h"

loop_count loop_count_of(const ir_node *loop) {
    const ir_node *stop = loop->op == IR_LOOP ? loop->blocks->first : NULL;
    while (stop && ir_has_flag(stop, IR_PURE))
        stop = stop->next;
    const ir_node *condition = stop && stop->op == IR_BREAK_IF ? ir_arg(stop, 0) : NULL;
    if (!condition || (condition->op != IR_SLE && condition->op != IR_ULE))
        return (loop_count){0};
    ir_node *end = ir_arg(condition, 0), *counter = ir_arg(condition, 1);
    if (end->depth > loop->depth || counter->op != IR_PARAM || counter->part.owner != loop)
        return (loop_count){0};
    const ir_node *next = loop->blocks->yields.items[counter->part.index];
    if (next->op != IR_ADD || ir_arg(next, 0) != counter || ir_arg(next, 1)->depth > loop->depth)
        return (loop_count){0};
    loop_count count = {counter, end, ir_arg(next, 1), stop, false};
    for (const ir_node *node = stop->next; node; node = node->next)
        count.has_other_breaks |= node->op == IR_BREAK_IF;
    return count;
}

bool loop_is_solitary(const ir_node *loop) {
    IR_EACH_NESTED (node, loop->blocks)
        if (node->op == IR_BARRIER || node->op == IR_FENCE || node->op == IR_LOOP ||
            ir_has_flag(node, IR_CONVERGENT) || (ir_is_access(node) && node->access.is_volatile))
            return false;
    return true;
}
