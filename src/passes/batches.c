/* Unrolls a counted loop whose loads move along with its counter, so that several trips' loads can
 * be joined, or be under way together. The original loop follows, for the trips that are left. */
#include "passes/loop_count.h"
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

static bool only_reads(const ir_node *loop) {
    IR_EACH (node, loop->blocks)
        if (!ir_has_flag(node, IR_PURE) && node->op != IR_LOAD && node->op != IR_BREAK_IF)
            return false;
    return true;
}

static bool has_moving_load(const ir_node *loop) {
    IR_EACH (node, loop->blocks)
        if (node->op == IR_LOAD && node->access.space == IR_GLOBAL &&
            ir_arg(node, IR_OFFSET)->depth > loop->depth)
            return true;
    return false;
}

static bool should_unroll(const walker *w, const ir_node *node) {
    const loop_count c = loop_count_of(node);
    if (!c.counter || c.has_other_breaks || ir_block_cost(node->blocks) > MAX_BODY_COST)
        return false;
    if (w->rules.aim == BATCH_STRIDES)
        return !ir_is_const(c.step, 1) && !node->unroll && loop_is_solitary(node) &&
               has_moving_load(node);
    return ir_is_const(c.step, 1) && only_reads(node) && !uniformity_diverges(&w->shapes, node) &&
           uniformity_walks(&w->shapes, node, w->rules.aim == BATCH_OWN_ROWS);
}

/* How far the counter moves from a batch's first trip to its last; if that wraps, the most. */
static ir_node *reach_of(ir_builder *b, ir_node *step, uint32_t trips) {
    ir_node *longest = ir_const(b, step->type, ir_kind_mask(step->type.kind) / trips);
    return ir_ternary(b, IR_SELECT, ir_binary(b, IR_ULE, step, longest),
                      ir_binary_const(b, IR_MUL, step, trips - 1),
                      ir_const(b, step->type, UINT64_MAX));
}

static ir_list run_whole_batches(rewriter *r, const ir_node *old, uint32_t trips) {
    ir_builder *b = &r->b;
    const ir_block *body = old->blocks;
    const loop_count c = loop_count_of(old);
    ir_node *end = rewrite_value(r, c.end), *reach = reach_of(b, rewrite_value(r, c.step), trips);
    ir_list state = ir_begin_loop(b, rewrite_values(r, old->args))->blocks->params;
    ir_node *counter = state.items[c.counter->part.index];
    ir_node *are_few_left = ir_binary(b, IR_ULE, ir_binary(b, IR_SUB, end, counter), reach);
    ir_break_if(
        b, ir_binary(b, IR_OR, ir_binary(b, ir_arg(c.stop, 0)->op, end, counter), are_few_left),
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
