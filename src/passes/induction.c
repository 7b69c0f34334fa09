/* Splits a loop's counters and moving pointers into their first value and the distance covered.
 * The distance is usually the same for all items, so the sum stays linear in the item's id and a
 * pointer keeps its root. */
#include "passes/passes.h"
#include "passes/rewrite.h"

/* What each trip adds to a parameter, or null. */
static ir_node *step_of(const ir_node *loop, uint32_t index) {
    const ir_node *param = loop->blocks->params.items[index];
    const ir_node *next = loop->blocks->yields.items[index];
    bool adds = next->op == IR_PTR_ADD || (next->op == IR_ADD && ir_is_int(next->type.kind));
    if (!adds || ir_arg(loop, index)->op == IR_CONST || ir_arg(next, 0) == ir_arg(next, 1))
        return NULL;
    return ir_arg(next, 0) == param   ? ir_arg(next, 1)
           : ir_arg(next, 1) == param ? ir_arg(next, 0)
                                      : NULL;
}

static bool visit(rewriter *r, ir_node *old) {
    if (old->op != IR_LOOP)
        return false;
    ir_builder *b = &r->b;
    const ir_block *body = old->blocks;
    ir_list first = rewrite_values(r, old->args);
    ir_list start = rewrite_values(r, old->args);
    for (uint32_t i = 0; i < start.count; i++)
        if (step_of(old, i))
            start.items[i] = ir_const(b, step_of(old, i)->type, 0);

    ir_node *loop = ir_begin_loop(b, start);
    ir_node **params = loop->blocks->params.items;
    loop->unroll = old->unroll;
    for (uint32_t i = 0; i < start.count; i++)
        rewrite_bind(r, body->params.items[i],
                     step_of(old, i)
                         ? ir_binary(b, body->yields.items[i]->op, first.items[i], params[i])
                         : params[i]);
    rewrite_block(r, body);
    ir_list next = rewrite_values(r, body->yields);
    for (uint32_t i = 0; i < next.count; i++)
        if (step_of(old, i))
            next.items[i] = ir_binary(b, IR_ADD, params[i], rewrite_value(r, step_of(old, i)));
    rewrite_bind_all(r, old->results, ir_end_loop(b, next));
    return true;
}

ir_function *pass_induction(arena *memory, const ir_function *function) {
    return rewrite_function(&(rewriter){.visit = visit}, memory, function);
}
