/* Unrolls a counted loop whose loads move along with its counter, so that several trips' loads can
 * be joined. The original loop follows, for the trips that are left. */
#include "passes/rewrite.h"
#include "passes/uniformity.h"

enum {
    MAX_BODY_COST = 60,
};

typedef struct walker {
    rewriter r;
    uniformity shapes;
    batch_rules rules;
} walker;

/* The only break of `for (k = ...; k < end; k++)`, if the loop is that and only reads; else null.
 */
static const ir_node *counted_break(const ir_node *loop) {
    const ir_node *stop = NULL;
    IR_EACH (node, loop->blocks) {
        if (node->op == IR_BREAK_IF && !stop)
            stop = node;
        else if (!ir_has_flag(node, IR_PURE) && !(node->op == IR_LOAD && stop))
            return NULL;
    }
    const ir_node *condition = stop ? ir_arg(stop, 0) : loop;
    if (condition->op != IR_SLE && condition->op != IR_ULE)
        return NULL;
    const ir_node *counter = ir_arg(condition, 1);
    if (ir_arg(condition, 0)->depth > loop->depth || counter->op != IR_PARAM ||
        counter->part.owner != loop)
        return NULL;
    const ir_node *next = loop->blocks->yields.items[counter->part.index];
    return next->op == IR_ADD && ir_arg(next, 0) == counter && ir_is_const(ir_arg(next, 1), 1)
               ? stop
               : NULL;
}

static bool should_unroll(const walker *w, const ir_node *node) {
    return node->op == IR_LOOP && counted_break(node) && !uniformity_diverges(&w->shapes, node) &&
           ir_block_cost(node->blocks) <= MAX_BODY_COST &&
           uniformity_walks(&w->shapes, node, w->rules.is_for_gathers);
}

static ir_list run_whole_batches(rewriter *r, const ir_node *old, uint32_t trips) {
    ir_builder *b = &r->b;
    const ir_block *body = old->blocks;
    const ir_node *condition = ir_arg(counted_break(old), 0);
    ir_list state = ir_begin_loop(b, rewrite_values(r, old->args))->blocks->params;
    ir_node *end = rewrite_value(r, ir_arg(condition, 0)),
            *counter = state.items[ir_arg(condition, 1)->part.index];
    ir_node *are_few_left = ir_binary_const(b, IR_ULT, ir_binary(b, IR_SUB, end, counter), trips);
    ir_break_if(b, ir_binary(b, IR_OR, ir_binary(b, condition->op, end, counter), are_few_left),
                state);
    for (uint32_t trip = 0; trip < trips; trip++) {
        rewrite_bind_all(r, body->params, state);
        IR_EACH (node, body)
            if (node->op != IR_BREAK_IF)
                rewrite_node(r, node);
        state = rewrite_values(r, body->yields);
    }
    return ir_end_loop(b, state);
}

static bool visit(rewriter *r, ir_node *old) {
    if (!should_unroll((walker *)r, old))
        return false;
    rewrite_bind_all(r, old->blocks->params,
                     ir_begin_loop(&r->b, run_whole_batches(r, old, ((walker *)r)->rules.trips))
                         ->blocks->params);
    rewrite_block(r, old->blocks);
    rewrite_bind_all(r, old->results, ir_end_loop(&r->b, rewrite_values(r, old->blocks->yields)));
    return true;
}

ir_function *pass_batches(arena *memory, const ir_function *function, batch_rules rules) {
    walker w = {.r.visit = visit, .shapes.lane = rules.lane, .rules = rules};
    uniformity_begin(&w.shapes, memory, function);
    uniformity_analyse(&w.shapes, &function->body);
    IR_EACH_NESTED (node, &function->body)
        if (should_unroll(&w, node))
            return rewrite_function(&w.r, memory, function);
    return NULL;
}
