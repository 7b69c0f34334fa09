/* Unrolls a counted loop whose loads move along with its counter, so that several trips' loads can
 * be joined, or be under way together. The original loop follows, for the trips that are left. */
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

/* `for (counter = ...; counter < end; counter += step)`, with no other break. */
typedef struct count {
    ir_op stops_at; /* SLE or ULE */
    ir_node *end, *counter, *step;
} count;

/* Its counter is null if the loop is not that. */
static count count_of(const ir_node *loop) {
    const ir_node *stop = NULL;
    IR_EACH (node, loop->blocks) {
        if (stop ? node->op == IR_BREAK_IF : node->op != IR_BREAK_IF && !ir_has_flag(node, IR_PURE))
            return (count){0};
        stop = node->op == IR_BREAK_IF ? node : stop;
    }
    const ir_node *condition = stop ? ir_arg(stop, 0) : loop;
    if (condition->op != IR_SLE && condition->op != IR_ULE)
        return (count){0};
    ir_node *end = ir_arg(condition, 0), *counter = ir_arg(condition, 1);
    if (end->depth > loop->depth || counter->op != IR_PARAM || counter->part.owner != loop)
        return (count){0};
    const ir_node *next = loop->blocks->yields.items[counter->part.index];
    return next->op == IR_ADD && ir_arg(next, 0) == counter && ir_arg(next, 1)->depth <= loop->depth
               ? (count){condition->op, end, counter, ir_arg(next, 1)}
               : (count){0};
}

static bool only_reads(const ir_node *loop) {
    IR_EACH (node, loop->blocks)
        if (!ir_has_flag(node, IR_PURE) && node->op != IR_LOAD && node->op != IR_BREAK_IF)
            return false;
    return true;
}

/* Items may part ways between the batches and the rest, so they must not wait for each other. */
static bool can_overlap_loads(const ir_node *loop) {
    bool has_load = false;
    IR_EACH_NESTED (node, loop->blocks) {
        if (node->op == IR_BARRIER || node->op == IR_FENCE || node->op == IR_LOOP ||
            ir_has_flag(node, IR_CONVERGENT) || (ir_is_access(node) && node->access.is_volatile))
            return false;
        has_load |= node->op == IR_LOAD && node->parent == loop->blocks &&
                    node->access.space == IR_GLOBAL && ir_arg(node, IR_OFFSET)->depth > loop->depth;
    }
    return has_load;
}

static bool should_unroll(const walker *w, const ir_node *node) {
    const count c = node->op == IR_LOOP ? count_of(node) : (count){0};
    if (!c.counter || ir_block_cost(node->blocks) > MAX_BODY_COST)
        return false;
    if (w->rules.aim == BATCH_STRIDES)
        return !ir_is_const(c.step, 1) && !node->unroll && can_overlap_loads(node);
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
    const count c = count_of(old);
    ir_node *end = rewrite_value(r, c.end), *reach = reach_of(b, rewrite_value(r, c.step), trips);
    ir_list state = ir_begin_loop(b, rewrite_values(r, old->args))->blocks->params;
    ir_node *counter = state.items[c.counter->part.index];
    ir_node *are_few_left = ir_binary(b, IR_ULE, ir_binary(b, IR_SUB, end, counter), reach);
    ir_break_if(b, ir_binary(b, IR_OR, ir_binary(b, c.stops_at, end, counter), are_few_left),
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
