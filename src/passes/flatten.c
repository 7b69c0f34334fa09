#include "passes/flatten.h"

enum {
    MAX_UNTESTED_COST = 24
};

ir_node *flatten_any(flattener *f, ir_node *mask) {
    return ir_apply(&f->r.b, f->vote, ir_scalar(IR_BOOL), mask);
}

/* Whether running it for no item is harmless, and cheaper than finding that out. */
static bool needs_no_test(const flattener *f, const ir_block *arm) {
    IR_EACH (node, arm) /* a divergent branch in it makes its own test */
        if (!ir_has_flag(node, IR_PURE) &&
            !(node->op == IR_IF && uniformity_diverges(&f->shapes, node)))
            return false;
    return ir_block_cost(arm) <= MAX_UNTESTED_COST;
}

static ir_list zeros_like(flattener *f, ir_list old) {
    ir_list zeros = ir_list_new(f->r.b.memory, old.count);
    for (uint32_t i = 0; i < old.count; i++)
        zeros.items[i] = ir_const(&f->r.b, (ir_type){old.items[i]->type.kind, f->lanes}, 0);
    return zeros;
}

static ir_list blend(flattener *f, ir_node *where, ir_list values, ir_list others) {
    for (uint32_t i = 0; i < values.count; i++)
        values.items[i] = ir_ternary(&f->r.b, IR_SELECT, where, values.items[i], others.items[i]);
    return values;
}

/* Gives the arm's values where it is `taken`. Elsewhere: `others`, or anything if there are none.
 */
static ir_list flatten_arm(flattener *f, const ir_block *arm, ir_node *taken,
                           const ir_list *others) {
    ir_builder *b = &f->r.b;
    ir_node *outer_mask = f->mask;
    bool is_tested = !needs_no_test(f, arm);
    f->mask = ir_binary(b, IR_AND, outer_mask, taken);
    if (is_tested)
        ir_begin_if(b, flatten_any(f, f->mask));
    rewrite_block(&f->r, arm);
    ir_list values = rewrite_values_into(&f->r, arm->yields, arm->owner->results);
    if (others)
        blend(f, taken, values, *others);
    f->mask = outer_mask;
    if (!is_tested)
        return values;
    ir_else(b, values);
    return ir_end_if(b, others ? *others : zeros_like(f, arm->yields));
}

static void flatten_if(flattener *f, const ir_node *old) {
    ir_node *condition = rewrite_value(&f->r, ir_arg(old, 0));
    ir_node *taken[2] = {condition, ir_unary(&f->r.b, IR_NOT, condition)};
    uint32_t first = needs_no_test(f, &old->blocks[1]);
    ir_list values = flatten_arm(f, &old->blocks[first], taken[first], NULL);
    rewrite_bind_all(&f->r, old->results,
                     flatten_arm(f, &old->blocks[1 - first], taken[1 - first], &values));
}

/* A flattened loop carries the old parameters, the results so far and the mask. */
static ir_list loop_state(flattener *f, ir_list params, ir_list results) {
    ir_list state = ir_list_new(f->r.b.memory, params.count + results.count + 1);

    for (uint32_t i = 0; i + 1 < state.count; i++)
        state.items[i] = i < params.count ? params.items[i] : results.items[i - params.count];
    state.items[state.count - 1] = ir_splat(&f->r.b, f->mask, f->lanes);
    return state;
}

static ir_list flatten_break(flattener *f, const ir_node *old, ir_list results) {
    ir_builder *b = &f->r.b;
    ir_node *condition = rewrite_value(&f->r, ir_arg(old, 0));
    results = blend(f, f->mask, rewrite_values(&f->r, ir_list_from(old->args, 1)), results);
    if (uniformity_diverges(&f->shapes, old)) {
        f->mask = ir_binary(b, IR_AND, f->mask, ir_unary(b, IR_NOT, condition));
        condition = ir_unary(b, IR_NOT, flatten_any(f, f->mask));
    }
    ir_break_if(b, condition, results);
    return results;
}

ir_list flatten_loop(flattener *f, const ir_node *old, ir_list first) {
    const ir_block *body = old->blocks;
    ir_node *outer_mask = f->mask;
    ir_list state =
        ir_begin_loop(&f->r.b, loop_state(f, first, zeros_like(f, old->results)))->blocks->params;
    ir_list results = {state.items + body->params.count, old->results.count};
    rewrite_bind_all(&f->r, body->params, state);
    f->mask = state.items[state.count - 1];
    IR_EACH (node, body) {
        if (node->op == IR_BREAK_IF)
            results = flatten_break(f, node, results);
        else
            rewrite_node(&f->r, node);
    }
    results = ir_end_loop(
        &f->r.b, loop_state(f, rewrite_values_into(&f->r, body->yields, body->params), results));
    f->mask = outer_mask;
    return results;
}

bool flatten_construct(flattener *f, const ir_node *old) {
    if ((old->op != IR_IF && old->op != IR_LOOP) || !uniformity_diverges(&f->shapes, old))
        return false;
    if (old->op == IR_IF)
        flatten_if(f, old);
    else
        rewrite_bind_all(
            &f->r, old->results,
            flatten_loop(f, old, rewrite_values_into(&f->r, old->args, old->blocks->params)));
    return true;
}
