/* Rules for vector loads and stores, atomics, fences, barriers and work-group copies. */
#include "front/builtin.h"

/* The values of the predefined macros. */
enum {
    FENCE_LOCAL = 1,
    ORDER_RELAXED = 0,
    ORDER_ACQUIRE = 2,
    ORDER_RELEASE = 3,
    ORDER_SEQUENTIAL = 5,
    SCOPE_ITEM = 0,
    SCOPE_GROUP = 1,
    SCOPE_DEVICE = 2,
    SCOPE_SUBGROUP = 4,
};

static ir_node *argument(const builtin_call *c, uint32_t index) {
    return c->args[index].items[0];
}

static location pointed(const builtin_call *c, uint32_t index) {
    return location_pointed(c->e->operands[index]->type, argument(c, index));
}

/* An argument that is absent, or not a constant, counts as `safe`. */
static uint64_t constant_argument(const builtin_call *c, uint32_t index, uint64_t safe) {
    bool is_known = index < c->e->count && argument(c, index)->op == IR_CONST;
    return is_known ? argument(c, index)->bits : safe;
}

/* The last two arguments are an index and a pointer. */
static location vector_location(const builtin_call *c) {
    location at = pointed(c, c->e->count - 1);
    uint32_t step_bytes = c->name->count * type_size(at.type);
    at.type = type_vector(at.type->scalar, c->name->count);
    if (c->code)
        at.access.align_bytes = step_bytes = type_size(at.type);
    at.pointer = lower_step(c->l, at.pointer, argument(c, c->e->count - 2), step_bytes);
    return at;
}

ir_list builtin_vload(const builtin_call *c) {
    location from = vector_location(c);
    ir_list values = location_load(c->l, &from);
    for (uint32_t i = 0; i < values.count; i++)
        values.items[i] =
            scalar_convert(c->l, values.items[i], from.type->scalar, c->e->type->scalar);
    return values;
}

ir_list builtin_vstore(const builtin_call *c) {
    location to = vector_location(c);
    ir_list values = lower_join(c->l, c->args, 1);
    for (uint32_t i = 0; i < values.count; i++)
        values.items[i] = scalar_convert_as(c->l, values.items[i], c->generic->scalar,
                                            to.type->scalar, c->name->rounding, false);
    location_store(c->l, &to, values);
    return IR_NONE;
}

static ir_node *access(const builtin_call *c, ir_atomic op, ir_node *value, ir_node *expected) {
    location at = pointed(c, 0);
    at.access.atomic = op;
    at.access.align_bytes = type_size(at.type);
    at.access.is_volatile = false;
    return ir_atomic_access(c->b, at.access, at.pointer, value, expected);
}

static ir_node *has_same_bits(lowering *l, ir_node *x, ir_node *y) {
    x = scalar_bits(l, x);
    return ir_binary(l->b, IR_EQ, x, scalar_bits(l, y));
}

/* Retries until nobody else has written in between. */
static ir_node *update_by_exchange(const builtin_call *c, ir_op op, ir_node *value) {
    ir_builder *b = c->b;
    ir_node *seen = ir_var(b, value->type, NULL);
    ir_set(b, seen, access(c, IR_ATOMIC_LOAD, value, NULL));
    ir_node *loop = ir_begin_loop(b, IR_NONE);
    ir_node *expected = ir_get(b, seen);
    ir_node *old =
        access(c, IR_ATOMIC_COMPARE_EXCHANGE, ir_binary(b, op, expected, value), expected);
    ir_set(b, seen, old);
    ir_begin_if(b, has_same_bits(c->l, old, expected));
    ir_exit(b, loop);
    ir_end_if(b, IR_NONE);
    ir_end_loop(b, IR_NONE);
    return ir_get(b, seen);
}

/* Of the pointer and the values; the order and the scope follow them. */
static uint32_t required_arguments(const builtin_call *c) {
    return (uint32_t)strcspn(c->name->entry->signature + 1, "?");
}

static ir_node *relaxed_atomic(const builtin_call *c) {
    ir_builder *b = c->b;
    ir_kind kind = lower_kind(c->generic);
    ir_node *value = required_arguments(c) > 1 ? argument(c, 1) : ir_int(b, kind, 0);
    switch (c->code) {
    case ATOMIC_SUBTRACT: return access(c, IR_ATOMIC_ADD, ir_unary(b, IR_NEG, value), NULL);
    case ATOMIC_INCREMENT: return access(c, IR_ATOMIC_ADD, ir_int(b, kind, 1), NULL);
    case ATOMIC_DECREMENT: return access(c, IR_ATOMIC_ADD, ir_int(b, kind, -1), NULL);
    case ATOMIC_FLOAT_MIN: return update_by_exchange(c, IR_FMIN, value);
    case ATOMIC_FLOAT_MAX: return update_by_exchange(c, IR_FMAX, value);
    case ATOMIC_SET_FLAG:
        return ir_binary_const(b, IR_NE, access(c, IR_ATOMIC_EXCHANGE, ir_int(b, kind, 1), NULL),
                               0);
    case IR_ATOMIC_COMPARE_EXCHANGE:
        return access(c, IR_ATOMIC_COMPARE_EXCHANGE, argument(c, 2), value);
    default: return access(c, (ir_atomic)c->code, value, NULL);
    }
}

ir_list builtin_atomic(const builtin_call *c) {
    ir_node *old = relaxed_atomic(c);
    return c->e->type->kind == TYPE_VOID ? IR_NONE : lower_single(c->l, old);
}

static void add_fence(const builtin_call *c, uint64_t scope, bool is_local) {
    if (scope == SCOPE_ITEM)
        return;
    bool is_within_group = is_local || scope == SCOPE_GROUP || scope == SCOPE_SUBGROUP;
    ir_add_fence(c->b, is_within_group ? IR_FENCE_GROUP : IR_FENCE_DEVICE);
}

/* A release is a fence before the access, and an acquire one after it. The scope comes last. */
static void fence_unless(const builtin_call *c, uint64_t order, uint64_t other_side,
                         uint32_t scope_index) {
    if (order != ORDER_RELAXED && order != other_side)
        add_fence(c, constant_argument(c, scope_index, SCOPE_DEVICE),
                  type_space(c->e->operands[0]->type->base) == IR_LOCAL);
}

ir_list builtin_ordered_atomic(const builtin_call *c) {
    uint32_t order_index = required_arguments(c);
    uint64_t order = constant_argument(c, order_index, ORDER_SEQUENTIAL);
    fence_unless(c, order, ORDER_ACQUIRE, order_index + 1);
    ir_list result = builtin_atomic(c);
    fence_unless(c, order, ORDER_RELEASE, order_index + 1);
    return result;
}

ir_list builtin_compare_exchange(const builtin_call *c) {
    uint32_t order_index = required_arguments(c);
    uint64_t order = constant_argument(c, order_index, ORDER_SEQUENTIAL);
    uint64_t failure_order = constant_argument(c, order_index + 1, ORDER_SEQUENTIAL);
    location home = pointed(c, 1);
    ir_node *expected = location_load(c->l, &home).items[0];
    fence_unless(c, order, ORDER_ACQUIRE, order_index + 2);
    ir_node *old = access(c, IR_ATOMIC_COMPARE_EXCHANGE, argument(c, 2), expected);
    fence_unless(c, failure_order == ORDER_RELAXED ? order : ORDER_ACQUIRE, ORDER_RELEASE,
                 order_index + 2);
    ir_node *succeeded = has_same_bits(c->l, old, expected);
    ir_begin_if(c->b, ir_unary(c->b, IR_NOT, succeeded));
    location_store(c->l, &home, IR_LIST(old));
    ir_end_if(c->b, IR_NONE);
    return lower_single(c->l, succeeded);
}

static bool fences_only_local(const builtin_call *c) {
    return constant_argument(c, 0, 0) == FENCE_LOCAL;
}

ir_list builtin_fence(const builtin_call *c) {
    add_fence(c, SCOPE_DEVICE, fences_only_local(c));
    return IR_NONE;
}

ir_list builtin_ordered_fence(const builtin_call *c) {
    if (constant_argument(c, 1, ORDER_SEQUENTIAL) != ORDER_RELAXED)
        add_fence(c, constant_argument(c, 2, SCOPE_DEVICE), fences_only_local(c));
    return IR_NONE;
}

/* The code says who meets. A scope, if there is one, may ask for more than a barrier gives. */
ir_list builtin_barrier(const builtin_call *c) {
    bool has_scope = c->e->count == 2 && c->e->operands[1]->type->kind == TYPE_NUMBER;
    uint64_t scope = has_scope ? constant_argument(c, 1, SCOPE_DEVICE) : SCOPE_ITEM;
    if (scope == SCOPE_SUBGROUP || (scope == SCOPE_GROUP && c->code == IR_FENCE_GROUP))
        scope = SCOPE_ITEM;
    add_fence(c, scope, fences_only_local(c));
    if (c->code == IR_FENCE_SUBGROUP)
        ir_add_fence(c->b, IR_FENCE_SUBGROUP);
    else if (c->e->count == 1 && fences_only_local(c))
        ir_local_barrier(c->b);
    else
        ir_barrier(c->b);
    add_fence(c, scope, fences_only_local(c));
    return IR_NONE;
}

/* The items share the copy and finish it at once, so waiting for it is a barrier. A stride applies
 * to the side that is not local. */
ir_list builtin_async_copy(const builtin_call *c) {
    lowering *l = c->l;
    ir_node *stride = c->e->count == 5 ? argument(c, 3) : ir_int(c->b, IR_I64, 1);
    const type *t = type_vector(c->generic->scalar, c->generic->count == 3 ? 4 : c->generic->count);
    ir_node *first = builtin_linear_id(c->b, IR_LOCAL_ID, IR_LOCAL_SIZE);
    counted_loop count = lower_begin_count(l, first, argument(c, 2));
    location sides[2];
    for (uint32_t i = 0; i < COUNT_OF(sides); i++) {
        location start = pointed(c, i);
        ir_node *index = start.access.space == IR_LOCAL
                             ? count.index
                             : ir_binary(c->b, IR_MUL, count.index, stride);
        sides[i] = location_element(l, &start, t, index);
    }
    location_copy(l, &sides[0], &sides[1]);
    lower_end_count(l, count, builtin_group_items(c->b));
    return c->args[c->e->count - 1];
}

/* The address goes as a number, so that the pointer does not count as escaping. */
ir_list builtin_prefetch(const builtin_call *c) {
    const type *element = c->e->operands[0]->type->base;
    ir_node *size_bytes = ir_binary_const(c->b, IR_MUL, argument(c, 1), type_size(element));
    ir_node *address = ir_convert(c->b, IR_BITCAST, IR_I64, argument(c, 0));
    lower_library_call(c->l, "prefetch_bytes", IR_LIST(address, size_bytes), IR_VOID, 0);
    return IR_NONE;
}
