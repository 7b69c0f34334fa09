/* Rules for what a work-item asks about itself, and for subgroups, which are built from the IR's
 * ballot and shuffle. A subgroup has a power of two of items, at most 64; the last may be short. */
#include "front/builtin.h"

#include <math.h>

ir_list builtin_query(const builtin_call *c) {
    ir_builder *b = c->b;
    ir_query what = (ir_query)c->code;
    if (!c->e->count)
        return lower_single(c->l, ir_resize(b, IR_I32, ir_ask(b, what, 0), false));
    ir_node *axis = c->args[0].items[0];
    bool is_size = what == IR_GLOBAL_SIZE || what == IR_LOCAL_SIZE || what == IR_GROUP_COUNT;
    ir_node *answer = ir_int(b, IR_I64, is_size);
    for (uint32_t i = 0; i < 3; i++) {
        ir_node *is_asked = ir_binary_const(b, IR_EQ, axis, i);
        if (!ir_is_const(is_asked, 0))
            answer = ir_ternary(b, IR_SELECT, is_asked, ir_ask(b, what, i), answer);
    }
    return lower_single(c->l, answer);
}

ir_node *builtin_linear_id(ir_builder *b, ir_query id, ir_query size) {
    ir_node *linear = ir_int(b, IR_I64, 0);
    for (uint32_t axis = 3; axis--;) {
        linear = ir_binary(b, IR_MUL, linear, ir_ask(b, size, axis));
        linear = ir_binary(b, IR_ADD, linear, ir_ask(b, id, axis));
        if (id == IR_GLOBAL_ID)
            linear = ir_binary(b, IR_SUB, linear, ir_ask(b, IR_GLOBAL_OFFSET, axis));
    }
    return linear;
}

ir_node *builtin_group_items(ir_builder *b) {
    ir_node *items = ir_ask(b, IR_LOCAL_SIZE, 0);
    for (uint32_t axis = 1; axis < 3; axis++)
        items = ir_binary(b, IR_MUL, items, ir_ask(b, IR_LOCAL_SIZE, axis));
    return items;
}

ir_list builtin_linear_query(const builtin_call *c) {
    ir_query size = c->code == IR_GLOBAL_ID ? IR_GLOBAL_SIZE : IR_LOCAL_SIZE;
    return lower_single(c->l, builtin_linear_id(c->b, (ir_query)c->code, size));
}

static ir_node *narrow(ir_builder *b, ir_node *x) {
    return ir_resize(b, IR_I32, x, false);
}

static ir_node *subgroup_width(ir_builder *b) {
    return narrow(b, ir_ask(b, IR_SUBGROUP_SIZE, 0));
}

static ir_node *place_in_group(ir_builder *b) {
    return narrow(b, builtin_linear_id(b, IR_LOCAL_ID, IR_LOCAL_SIZE));
}

/* The library has a function for each pair of spaces, which also takes the item's place among 32.
 */
ir_list builtin_matrix_mad(const builtin_call *c) {
    const char *spaces[2] = {0};
    for (size_t i = 0; i < 2; i++)
        spaces[i] = type_space(c->e->operands[2 * i]->type->base) == IR_LOCAL ? "local" : "global";
    const char *name = arena_printf(c->l->memory, "matrix_mad_%s_%s_%s",
                                    scalars[c->generic->scalar].suffix, spaces[0], spaces[1]);
    ir_list parts[] = {lower_join(c->l, c->args, c->e->count),
                       lower_single(c->l, ir_binary_const(c->b, IR_AND, place_in_group(c->b), 31))};
    return lower_library_call(c->l, name, lower_join(c->l, parts, 2), lower_kind(c->e->type), 8);
}

static ir_node *wrapped(ir_builder *b, ir_node *item) {
    return ir_binary(b, IR_AND, item, ir_binary_const(b, IR_SUB, subgroup_width(b), 1));
}

static ir_node *own_item(ir_builder *b) {
    return wrapped(b, place_in_group(b));
}

static ir_node *subgroup_fact(ir_builder *b, subgroup_code what) {
    ir_node *width = subgroup_width(b);
    if (what == SUBGROUP_MAX_SIZE)
        return width;
    if (what == SUBGROUP_LOCAL_ID)
        return own_item(b);
    if (what == SUBGROUP_ID)
        return ir_binary(b, IR_UDIV, place_in_group(b), width);
    ir_node *items = narrow(b, builtin_group_items(b));
    if (what == SUBGROUP_COUNT) {
        ir_node *last = ir_binary_const(b, IR_SUB, items, 1);
        return ir_binary_const(b, IR_ADD, ir_binary(b, IR_UDIV, last, width), 1);
    }
    ir_node *place = place_in_group(b);
    ir_node *start = ir_binary(b, IR_AND, place, ir_unary(b, IR_NEG, width));
    return ir_binary(b, IR_UMIN, ir_binary(b, IR_SUB, items, start), width);
}

ir_list builtin_subgroup_query(const builtin_call *c) {
    return lower_single(c->l, subgroup_fact(c->b, (subgroup_code)c->code));
}

static ir_node *bit_at(ir_builder *b, ir_node *item) {
    return ir_binary(b, IR_SHL, ir_int(b, IR_I64, 1), ir_resize(b, IR_I64, item, false));
}

static ir_node *bits_through(ir_builder *b, ir_node *item) {
    return ir_binary_const(b, IR_SUB, ir_binary_const(b, IR_SHL, bit_at(b, item), 1), 1);
}

static ir_node *item_mask(ir_builder *b, subgroup_code which) {
    if (which == SUBGROUP_EQUAL)
        return bit_at(b, own_item(b));
    if (which == SUBGROUP_BELOW)
        return ir_binary_const(b, IR_SUB, bit_at(b, own_item(b)), 1);
    if (which == SUBGROUP_NOT_ABOVE)
        return bits_through(b, own_item(b));
    ir_node *all = bits_through(b, ir_binary_const(b, IR_SUB, subgroup_fact(b, SUBGROUP_SIZE), 1));
    if (which == SUBGROUP_EVERY)
        return all;
    return ir_binary(b, IR_XOR, all,
                     item_mask(b, which == SUBGROUP_ABOVE ? SUBGROUP_NOT_ABOVE : SUBGROUP_BELOW));
}

/* As the uint4 or ulong that the function gives. */
static ir_list mask_result(const builtin_call *c, ir_node *mask) {
    ir_list result = builtin_result(c);
    if (result.count == 1)
        return lower_single(c->l, mask);
    result.items[0] = narrow(c->b, mask);
    result.items[1] = narrow(c->b, ir_binary_const(c->b, IR_USHR, mask, 32));
    result.items[2] = result.items[3] = ir_int(c->b, IR_I32, 0);
    return result;
}

ir_list builtin_subgroup_mask(const builtin_call *c) {
    return mask_result(c, item_mask(c->b, (subgroup_code)c->code));
}

ir_list builtin_ballot(const builtin_call *c) {
    return mask_result(c, ir_ballot(c->b, c->args[0].items[0]));
}

static ir_node *lowest_item(ir_builder *b, ir_node *mask) {
    return narrow(b, builtin_trailing_zeros(b, mask));
}

static ir_node *highest_item(ir_builder *b, ir_node *mask) {
    return ir_binary(b, IR_SUB, ir_int(b, IR_I32, 63), narrow(b, ir_unary(b, IR_CLZ, mask)));
}

static ir_node *active_items(ir_builder *b) {
    return ir_ballot(b, ir_int(b, IR_BOOL, 1));
}

/* But for the ends, each query counts the bits under some mask. */
ir_list builtin_ballot_query(const builtin_call *c) {
    ir_builder *b = c->b;
    ir_node *high =
        ir_binary_const(b, IR_SHL, ir_resize(b, IR_I64, c->args[0].items[1], false), 32);
    ir_node *mask = ir_binary(b, IR_OR, high, ir_resize(b, IR_I64, c->args[0].items[0], false));
    bool is_end = c->code == SUBGROUP_FIRST || c->code == SUBGROUP_LAST;
    ir_node *counted = c->code == SUBGROUP_GIVEN
                           ? bit_at(b, c->args[1].items[0])
                           : item_mask(b, is_end ? SUBGROUP_EVERY : (subgroup_code)c->code);
    mask = ir_binary(b, IR_AND, mask, counted);
    return lower_single(c->l, c->code == SUBGROUP_FIRST ? lowest_item(b, mask)
                              : c->code == SUBGROUP_LAST
                                  ? highest_item(b, mask)
                                  : narrow(b, ir_unary(b, IR_POPCOUNT, mask)));
}

ir_list builtin_vote(const builtin_call *c) {
    ir_builder *b = c->b;
    ir_node *holds = NULL;
    if (c->code == SUBGROUP_FIRST) {
        ir_node *first = lowest_item(b, active_items(b));
        holds = ir_binary(b, IR_EQ, first, own_item(b));
    } else if (c->code == SUBGROUP_ANY) {
        holds = ir_binary_const(b, IR_NE, ir_ballot(b, c->args[0].items[0]), 0);
    } else {
        ir_node *dissent = ir_ballot(b, ir_unary(b, IR_NOT, c->args[0].items[0]));
        holds = ir_binary_const(b, IR_EQ, dissent, 0);
    }
    return lower_single(c->l, scalar_truth(c->l, holds, c->e->type));
}

ir_node *builtin_exchange(const builtin_call *c, scalar s, ir_node *const *x) {
    (void)s;
    ir_builder *b = c->b;
    if (c->code == SUBGROUP_FIRST)
        return ir_shuffle(b, x[0], lowest_item(b, active_items(b)));
    ir_op op = c->code == SUBGROUP_XOR ? IR_XOR : c->code == SUBGROUP_BELOW ? IR_SUB : IR_ADD;
    ir_node *item = c->code == SUBGROUP_GIVEN ? x[1] : ir_binary(b, op, own_item(b), x[1]);
    return ir_shuffle(b, x[0], wrapped(b, item));
}

static ir_node *from_below(ir_builder *b, ir_node *value, ir_node *distance) {
    return ir_shuffle(b, value, wrapped(b, ir_binary(b, IR_SUB, own_item(b), distance)));
}

/* Each turn doubles the run of items that a value covers. */
ir_node *builtin_inclusive_scan(const builtin_call *c, scalar s, ir_node *const *x) {
    (void)s;
    ir_builder *b = c->b;
    b->may_contract = false;
    ir_node *total = ir_var(b, x[0]->type, NULL);
    ir_set(b, total, x[0]);
    counted_loop distance = lower_begin_count(c->l, ir_int(b, IR_I32, 1), subgroup_width(b));
    distance.loop->unroll = IR_UNROLL_FULLY;
    ir_node *own = ir_get(b, total);
    ir_node *joined = ir_binary(b, (ir_op)c->code, from_below(b, own, distance.index), own);
    ir_node *has_source = ir_binary(b, IR_ULE, distance.index, own_item(b));
    ir_set(b, total, ir_ternary(b, IR_SELECT, has_source, joined, own));
    lower_end_count(c->l, distance, distance.index);
    return ir_get(b, total);
}

ir_node *builtin_reduce(const builtin_call *c, scalar s, ir_node *const *x) {
    ir_node *totals = builtin_inclusive_scan(c, s, x);
    return ir_shuffle(c->b, totals, highest_item(c->b, active_items(c->b)));
}

static ir_node *identity(ir_builder *b, ir_op op, ir_kind kind) {
    switch (op) {
    case IR_FMIN: return ir_float(b, kind, INFINITY);
    case IR_FMAX: return ir_float(b, kind, -INFINITY);
    case IR_UMIN: return ir_int(b, kind, -1);
    case IR_SMIN: return ir_const(b, ir_scalar(kind), ir_kind_mask(kind) >> 1);
    case IR_SMAX: return ir_const(b, ir_scalar(kind), ~(ir_kind_mask(kind) >> 1));
    default: return ir_int(b, kind, 0);
    }
}

ir_node *builtin_exclusive_scan(const builtin_call *c, scalar s, ir_node *const *x) {
    ir_builder *b = c->b;
    ir_node *before = from_below(b, builtin_inclusive_scan(c, s, x), ir_int(b, IR_I32, 1));
    return ir_ternary(b, IR_SELECT, ir_binary_const(b, IR_EQ, own_item(b), 0),
                      identity(b, (ir_op)c->code, scalars[s].kind), before);
}
