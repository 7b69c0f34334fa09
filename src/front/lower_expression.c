/* Lowers expressions to lists of scalars. Operands run from left to right, but the right side of an
 * assignment runs first. */
#include "front/builtin.h"
#include "front/stream.h"

void lower_at(lowering *l, const token *at) {
    l->b->place = &at->place;
    l->b->may_contract = at->may_contract;
}

ir_list lower_single(lowering *l, ir_node *x) {
    ir_list list = ir_list_new(l->memory, 1);
    list.items[0] = x;
    return list;
}

ir_node *lower_scalar(lowering *l, const expr *e) {
    return lower_value(l, e).items[0];
}

void lower_discard(lowering *l, const expr *e) {
    if (type_is_aggregate(e->type))
        lower_location(l, e);
    else
        lower_value(l, e);
}

void lower_into(lowering *l, const location *target, const expr *e) {
    if (type_is_aggregate(target->type)) {
        location source = lower_location(l, e);
        location_copy(l, target, &source);
    } else {
        location_store(l, target, lower_value(l, e));
    }
}

ir_node *lower_index(lowering *l, const expr *e) {
    return scalar_convert(l, lower_scalar(l, e), e->type->scalar, SCALAR_LONG);
}

ir_node *lower_step(lowering *l, ir_node *pointer, ir_node *index, uint32_t size_bytes) {
    return ir_binary(l->b, IR_PTR_ADD, pointer, ir_binary_const(l->b, IR_MUL, index, size_bytes));
}

static ir_list new_value(lowering *l, const expr *e) {
    lower_at(l, e->at);
    return ir_list_new(l->memory, lower_count(e->type));
}

static ir_list lower_known(lowering *l, const expr *e, const uint64_t *bits) {
    ir_list result = new_value(l, e);
    for (uint32_t i = 0; i < result.count; i++)
        result.items[i] = ir_const(l->b, ir_scalar(lower_kind(e->type)), bits[i]);
    return result;
}

static ir_list lower_object(lowering *l, const expr *e) {
    location from = lower_location(l, e);
    lower_at(l, e->at);
    return location_load(l, &from);
}

static ir_list lower_swizzle(lowering *l, const expr *e) {
    if (e->is_lvalue && !e->is_constant)
        return lower_object(l, e);
    ir_list whole = lower_value(l, e->operands[0]);
    ir_list result = new_value(l, e);
    for (uint32_t i = 0; i < result.count; i++)
        result.items[i] = e->components[i] < whole.count ? whole.items[e->components[i]]
                                                         : ir_int(l->b, lower_kind(e->type), 0);
    return result;
}

static ir_list lower_address(lowering *l, const expr *e) {
    const expr *object = e->operands[0];
    if (object->is_lvalue)
        return lower_single(l, lower_location(l, object).pointer);
    location copy = location_in_slot(l, object->type, NULL);
    lower_into(l, &copy, object);
    return lower_single(l, copy.pointer);
}

/* The integer that holds a pointer or a handle. */
static scalar held_as(const type *t) {
    return t->kind == TYPE_NUMBER ? t->scalar : scalar_integer(type_size(t), false);
}

static ir_node *convert_component(lowering *l, ir_node *x, const type *from, const type *to) {
    if (from->kind == to->kind && from->kind != TYPE_NUMBER)
        return x;
    if (from->kind == TYPE_POINTER)
        x = ir_convert(l->b, IR_BITCAST, IR_I64, x);
    x = scalar_convert(l, x, held_as(from), held_as(to));
    return to->kind == TYPE_POINTER ? ir_convert(l->b, IR_BITCAST, IR_PTR, x) : x;
}

static ir_list lower_conversion(lowering *l, const expr *e) {
    const expr *operand = e->operands[0];
    if (e->type->kind == TYPE_VOID) {
        lower_discard(l, operand);
        return IR_NONE;
    }
    ir_list x = lower_value(l, operand);
    ir_list result = new_value(l, e);
    for (uint32_t i = 0; i < result.count; i++)
        result.items[i] = i < x.count ? convert_component(l, x.items[i], operand->type, e->type)
                                      : result.items[0];
    return result;
}

static ir_list lower_vector(lowering *l, const expr *e) {
    ir_list result = new_value(l, e);
    uint32_t count = 0;
    for (uint32_t i = 0; i < e->count; i++) {
        ir_list part = lower_value(l, e->operands[i]);
        for (uint32_t j = 0; j < part.count; j++)
            result.items[count++] = part.items[j];
    }
    while (count < result.count)
        result.items[count++] = ir_int(l->b, lower_kind(e->type), 0);
    return result;
}

static ir_list lower_unary(lowering *l, const expr *e) {
    ir_list x = lower_value(l, e->operands[0]);
    ir_list result = new_value(l, e);
    for (uint32_t i = 0; i < result.count; i++)
        result.items[i] = scalar_unary(l, e->op, e->type->scalar, x.items[i]);
    return result;
}

static ir_list lower_binary(lowering *l, const expr *e) {
    ir_list x = lower_value(l, e->operands[0]);
    ir_list y = lower_value(l, e->operands[1]);
    ir_list result = new_value(l, e);
    for (uint32_t i = 0; i < result.count; i++) {
        ir_node *z = scalar_binary(l, e->op, e->operands[0]->type->scalar, x.items[i], y.items[i]);
        result.items[i] = z->type.kind == IR_BOOL ? scalar_truth(l, z, e->type) : z;
    }
    return result;
}

static ir_list lower_logical(lowering *l, const expr *e) {
    bool is_and = e->op == TOKEN_AND_AND;
    ir_node *left = lower_scalar(l, e->operands[0]);
    if (left->op == IR_CONST)
        return left->bits == is_and ? lower_value(l, e->operands[1]) : lower_single(l, left);
    if (e->operands[1]->is_cheap) {
        ir_node *right = lower_scalar(l, e->operands[1]);
        return lower_single(l, ir_binary(l->b, is_and ? IR_AND : IR_OR, left, right));
    }
    ir_node *result = ir_var(l->b, ir_scalar(IR_BOOL), NULL);
    ir_set(l->b, result, ir_int(l->b, IR_BOOL, !is_and));
    ir_begin_if(l->b, is_and ? left : ir_unary(l->b, IR_NOT, left));
    ir_set(l->b, result, lower_scalar(l, e->operands[1]));
    ir_end_if(l->b, IR_NONE);
    return lower_single(l, ir_get(l->b, result));
}

static ir_list lower_pointer_step(lowering *l, const expr *e) {
    ir_node *pointer = lower_scalar(l, e->operands[0]);
    ir_node *index = lower_index(l, e->operands[1]);
    lower_at(l, e->at);
    if (e->op == TOKEN_MINUS)
        index = ir_unary(l->b, IR_NEG, index);
    return lower_single(l, lower_step(l, pointer, index, type_size(e->type->base)));
}

static ir_list lower_pointer_difference(lowering *l, const expr *e) {
    ir_node *x = scalar_bits(l, lower_scalar(l, e->operands[0]));
    ir_node *y = scalar_bits(l, lower_scalar(l, e->operands[1]));
    uint32_t size_bytes = type_size(e->operands[0]->type->base);
    ir_node *bytes = ir_binary(l->b, IR_SUB, x, y);
    if (__builtin_popcount(size_bytes) == 1)
        return lower_single(l, ir_binary_const(l->b, IR_SSHR, bytes, __builtin_ctz(size_bytes)));
    return lower_single(l, ir_binary_const(l->b, IR_SDIV, bytes, size_bytes));
}

static ir_list lower_branches(lowering *l, const expr *e, ir_node *condition) {
    location result = location_in_vars(l, e->type, NULL);
    ir_begin_if(l->b, condition);
    lower_into(l, &result, e->operands[1]);
    ir_else(l->b, IR_NONE);
    lower_into(l, &result, e->operands[2]);
    ir_end_if(l->b, IR_NONE);
    return location_load(l, &result);
}

static ir_list lower_conditional(lowering *l, const expr *e) {
    ir_list choice = lower_value(l, e->operands[0]);
    if (choice.count == 1 && choice.items[0]->op == IR_CONST)
        return lower_value(l, e->operands[choice.items[0]->bits ? 1 : 2]);
    if (choice.count == 1 && !(e->operands[1]->is_cheap && e->operands[2]->is_cheap))
        return lower_branches(l, e, choice.items[0]);
    ir_list x = lower_value(l, e->operands[1]);
    ir_list y = lower_value(l, e->operands[2]);
    ir_list result = new_value(l, e);
    for (uint32_t i = 0; i < result.count; i++) {
        ir_node *chooses =
            choice.count == 1 ? choice.items[0] : scalar_sign_bit(l, choice.items[i]);
        result.items[i] = ir_ternary(l->b, IR_SELECT, chooses, x.items[i], y.items[i]);
    }
    return result;
}

static ir_list lower_assignment(lowering *l, const expr *e) {
    ir_list value = lower_value(l, e->operands[1]);
    location target = lower_location(l, e->operands[0]);
    lower_at(l, e->at);
    if (e->kind == EXPR_ASSIGN) {
        location_store(l, &target, value);
        return value;
    }
    l->right_side = value;
    l->old_value = location_load(l, &target);
    value = lower_value(l, e->operands[2]);
    lower_at(l, e->at);
    location_store(l, &target, value);
    return e->gives_old_value ? l->old_value : value;
}

static ir_list lower_constant(lowering *l, const expr *e) {
    return lower_known(l, e, &e->bits);
}

static ir_list lower_named(lowering *l, const expr *e) {
    return e->is_constant ? lower_known(l, e, e->variable->known_bits) : lower_object(l, e);
}

static ir_list lower_comma(lowering *l, const expr *e) {
    lower_discard(l, e->operands[0]);
    return lower_value(l, e->operands[1]);
}

static ir_list lower_block(lowering *l, const expr *e) {
    lower_statements(l, e->statements);
    return e->count ? lower_value(l, e->operands[0]) : IR_NONE;
}

static ir_list lower_placeholder(lowering *l, const expr *e) {
    return e->kind == EXPR_OLD_VALUE ? l->old_value : l->right_side;
}

/* A table, unlike a switch, keeps each rule's locals out of the others' stack frames. */
ir_list lower_value(lowering *l, const expr *e) {
    static ir_list (*const rules[])(lowering *, const expr *) = {
        [EXPR_CONSTANT] = lower_constant,
        [EXPR_VARIABLE] = lower_named,
        [EXPR_COMPOUND_LITERAL] = lower_object,
        [EXPR_DEREFERENCE] = lower_object,
        [EXPR_MEMBER] = lower_object,
        [EXPR_ELEMENT] = lower_object,
        [EXPR_SWIZZLE] = lower_swizzle,
        [EXPR_ADDRESS] = lower_address,
        [EXPR_CONVERT] = lower_conversion,
        [EXPR_VECTOR] = lower_vector,
        [EXPR_UNARY] = lower_unary,
        [EXPR_BINARY] = lower_binary,
        [EXPR_LOGICAL] = lower_logical,
        [EXPR_POINTER_STEP] = lower_pointer_step,
        [EXPR_POINTER_DIFFERENCE] = lower_pointer_difference,
        [EXPR_CONDITIONAL] = lower_conditional,
        [EXPR_COMMA] = lower_comma,
        [EXPR_BLOCK] = lower_block,
        [EXPR_ASSIGN] = lower_assignment,
        [EXPR_UPDATE] = lower_assignment,
        [EXPR_OLD_VALUE] = lower_placeholder,
        [EXPR_RIGHT_SIDE] = lower_placeholder,
        [EXPR_CALL] = lower_call,
        [EXPR_BUILTIN] = builtin_lower,
        [EXPR_STREAM_ELEMENT] = lower_object,
        [EXPR_POSITION] = stream_lower_position,
    };
    return rules[e->kind](l, e);
}
