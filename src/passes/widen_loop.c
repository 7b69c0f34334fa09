/* Widens a loop that its lanes leave together except at an edge. It runs without a mask for as long
 * as they agree, and a masked copy takes over if they come to differ. */
#include "passes/widen.h"

const ir_node *widen_edge_of(const uniformity *shapes, const ir_node *loop) {
    const ir_node *edge = loop->blocks->first;
    while (edge && ir_has_flag(edge, IR_PURE))
        edge = edge->next;
    if (!edge || edge->op != IR_BREAK_IF || !uniformity_shape(shapes, ir_arg(edge, 0)).is_guarded)
        return NULL;
    for (const ir_node *node = edge->next; node; node = node->next)
        if (node->op == IR_BREAK_IF)
            return NULL;
    return edge;
}

bool widen_edge_loop(widener *w, const ir_node *old) {
    const ir_node *edge = widen_edge_of(&w->f.shapes, old);
    if (!edge)
        return false;
    rewriter *r = &w->f.r;
    const ir_block *body = old->blocks;
    ir_node *loop = ir_begin_loop(&r->b, rewrite_values_into(r, old->args, body->params));
    ir_list params = loop->blocks->params;
    rewrite_bind_params(r, old, params);
    for (ir_node *node = body->first; node != edge; node = node->next)
        rewrite_node(r, node);

    /* It gives its parameters, the old results, and whether the lanes differ. */
    ir_node *differ = ir_unary(&r->b, IR_NOT, w->guards[ir_arg(edge, 0)->id]);
    ir_list results = rewrite_values_into(r, ir_list_from(edge->args, 1), old->results);
    ir_list state = ir_list_new(r->b.memory, params.count + results.count + 1);
    for (uint32_t i = 0; i + 1 < state.count; i++)
        state.items[i] = i < params.count ? params.items[i] : results.items[i - params.count];
    state.items[state.count - 1] = differ;
    ir_break_if(&r->b, ir_binary(&r->b, IR_OR, differ, widen_first(w, ir_arg(edge, 0))), state);
    for (ir_node *node = edge->next; node; node = node->next)
        rewrite_node(r, node);
    state = ir_end_loop(&r->b, rewrite_values_into(r, body->yields, body->params));

    results.items = state.items + params.count;
    if (!ir_is_const(differ, 0)) {
        ir_begin_if(&r->b, ir_unary(&r->b, IR_UNLIKELY, state.items[state.count - 1]));
        ir_else(&r->b, flatten_loop(&w->f, old, (ir_list){state.items, params.count}));
        results = ir_end_if(&r->b, results);
    }
    rewrite_bind_all(r, old->results, results);
    return true;
}
