/* Rewrites a work-item's queries in terms of those that the device answers. Each gets its range,
 * and goes through 32 bits where it fits, so that the arithmetic on it narrows as well. */
#include "ir/fold.h"
#include "passes/passes.h"
#include "passes/rewrite.h"

typedef struct id_pass {
    rewriter r;
    const id_rules *rules;
} id_pass;

static ir_node *ask_within(id_pass *p, ir_query what, uint32_t axis, int64_t low, int64_t high) {
    ir_builder *b = &p->r.b;
    if (!high)
        return ir_ask(b, what, axis);
    ir_node model = {
        .op = IR_QUERY, .type = ir_scalar(IR_I32), .query = {what, axis}, .facts = {low, high, 0}};
    if (what == IR_GLOBAL_SIZE && !axis && p->rules->has_round_rows)
        model.facts.trailing_zeros = (uint32_t)__builtin_ctz(KERNEL_ROUND_MULTIPLE);
    return ir_resize(b, IR_I64, ir_emit(b, &model), false);
}

static ir_node *local_size(id_pass *p, uint32_t axis) {
    const id_rules *rules = p->rules;
    if (rules->local_size[axis] || (rules->rank && axis >= rules->rank))
        return ir_int(&p->r.b, IR_I64, rules->local_size[axis] ? rules->local_size[axis] : 1);
    return ask_within(p, IR_LOCAL_SIZE, axis, 1, rules->max_group_items);
}

static ir_node *local_id(id_pass *p, uint32_t axis) {
    ir_builder *b = &p->r.b;
    const id_rules *rules = p->rules;
    if (rules->local_size[axis] == 1)
        return ir_int(b, IR_I64, 0);
    /* Disabled lanes past the end of a row count on. */
    int64_t items = rules->local_size[axis] && !rules->is_flat ? rules->local_size[axis]
                                                               : rules->max_group_items;
    if (!rules->is_flat)
        return ask_within(p, IR_LOCAL_ID, axis, 0,
                          (axis ? items : (items + MAX_LANES - 1) / MAX_LANES * MAX_LANES) - 1);
    ir_node *id = ir_resize(b, IR_I32, ask_within(p, IR_LOCAL_ID, 0, 0, items - 1), false);
    for (uint32_t inner = 0; inner < axis; inner++)
        id = ir_binary(b, IR_UDIV, id, ir_resize(b, IR_I32, local_size(p, inner), false));
    if (axis + 1 < (rules->rank ? rules->rank : 3))
        id = ir_binary(b, IR_UREM, id, ir_resize(b, IR_I32, local_size(p, axis), false));
    return ir_resize(b, IR_I64, id, false);
}

static ir_node *answer(id_pass *p, ir_query what, uint32_t axis);

static ir_node *global_id(id_pass *p, uint32_t axis) {
    ir_builder *b = &p->r.b;
    if (!p->rules->has_groups)
        return ask_within(p, IR_GLOBAL_ID, axis, 0,
                          p->rules->max_id ? p->rules->max_id + MAX_LANES : 0);
    ir_node *first = ir_binary(b, IR_MUL, answer(p, IR_GROUP_ID, axis), local_size(p, axis));
    first = ir_binary(b, IR_ADD, first, answer(p, IR_GLOBAL_OFFSET, axis));
    if (!p->rules->max_id)
        return ir_binary(b, IR_ADD, first, local_id(p, axis));
    /* The mask changes nothing, but gives the sum a range. */
    first = ir_binary_const(b, IR_AND, ir_resize(b, IR_I32, first, false), p->rules->max_id);
    ir_node *id = ir_binary(b, IR_ADD, first, ir_resize(b, IR_I32, local_id(p, axis), false));
    return ir_resize(b, IR_I64, id, true);
}

static ir_node *answer(id_pass *p, ir_query what, uint32_t axis) {
    ir_builder *b = &p->r.b;
    const id_rules *rules = p->rules;
    bool is_size = what == IR_GLOBAL_SIZE || what == IR_LOCAL_SIZE || what == IR_GROUP_COUNT;
    if (rules->rank && axis >= rules->rank)
        return ir_int(b, IR_I64, is_size);
    switch (what) {
    case IR_GLOBAL_ID: return global_id(p, axis);
    case IR_LOCAL_ID: return local_id(p, axis);
    case IR_LOCAL_SIZE: return local_size(p, axis);
    case IR_GROUP_ID:
        return ask_within(p, what, axis, 0,
                          rules->max_id / (rules->local_size[axis] ? rules->local_size[axis] : 1));
    case IR_GLOBAL_SIZE:
    case IR_GROUP_COUNT: return ask_within(p, what, axis, 1, rules->max_id ? rules->max_id + 1 : 0);
    case IR_GLOBAL_OFFSET:
        return rules->has_no_offset ? ir_int(b, IR_I64, 0)
                                    : ask_within(p, what, axis, 0, rules->max_id);
    case IR_WORK_DIM:
        return rules->rank ? ir_int(b, IR_I64, rules->rank) : ask_within(p, what, 0, 1, 3);
    case IR_SUBGROUP_SIZE: return ir_int(b, IR_I64, rules->subgroup_items);
    default: return ir_ask(b, what, axis);
    }
}

static bool visit(rewriter *r, ir_node *old) {
    if (old->op == IR_QUERY)
        rewrite_bind(r, old, answer((id_pass *)r, old->query.what, old->query.axis));
    return old->op == IR_QUERY;
}

ir_function *pass_ids(arena *memory, const ir_function *function, const id_rules *rules) {
    id_pass p = {.r.visit = visit, .rules = rules};
    return rewrite_function(&p.r, memory, function);
}
