/* Lowers a stream kernel's body, which is a function like any other. */
#include "front/stream.h"

static ir_list receive_numbers(lowering *l, ir_kind kind, uint32_t count) {
    ir_list numbers = ir_list_new(l->memory, count);
    for (uint32_t i = 0; i < count; i++)
        numbers.items[i] = ir_add_param(l->b, kind, NULL);
    return numbers;
}

void stream_receive(lowering *l, const variable *v) {
    ir_list *passed = &l->streams[v->index];
    if (v->stream == STREAM_IN) {
        *passed = receive_numbers(l, IR_I32, l->function->uses_position ? STREAM_MAX_RANK : 0);
        return;
    }
    ir_node *pointer = ir_add_param(l->b, IR_PTR, v->name);
    ir_list sizes = receive_numbers(l, IR_I64, v->gather_rank ? 2 * v->gather_rank - 1 : 0);
    *passed = lower_join(l, (ir_list[]){IR_LIST(pointer), sizes}, 2);
    if (!stream_is_result(v))
        return;
    location given = location_at(v->type, pointer, IR_PRIVATE);
    location_copy(l, lower_variable(l, v), v->stream == STREAM_REDUCE ? &given : NULL);
}

void stream_receive_instance(lowering *l) {
    l->instance = receive_numbers(l, IR_I32, l->function->uses_position ? STREAM_MAX_RANK : 0);
}

void stream_give_results(lowering *l) {
    for (uint32_t i = 0; i < l->function->params.count; i++) {
        const variable *v = l->function->params.items[i];
        if (!stream_is_result(v))
            continue;
        location given = location_at(v->type, l->streams[v->index].items[0], IR_PRIVATE);
        lower_at(l, v->at);
        location_copy(l, &given, lower_variable(l, v));
    }
}

ir_list stream_position(lowering *l, const expr *e) {
    bool is_input = e && e->kind == EXPR_VARIABLE && e->variable->stream == STREAM_IN;
    return is_input ? l->streams[e->variable->index] : l->instance;
}

ir_list stream_lower_position(lowering *l, const expr *e) {
    ir_list position = stream_position(l, e->count ? e->operands[0] : NULL);
    ir_list result = ir_list_new(l->memory, STREAM_MAX_RANK);
    lower_at(l, e->at);
    for (uint32_t i = 0; i < result.count; i++)
        result.items[i] = scalar_convert(l, position.items[i], SCALAR_INT, e->type->scalar);
    return result;
}

typedef struct subscript {
    ir_node *value; /* I32 or I64 */
    bool is_signed;
} subscript;

/* A float is rounded down, and is -1 if it is negative or NaN. */
static subscript as_subscript(lowering *l, ir_node *x, scalar s) {
    if (!scalar_is_float(s)) {
        scalar wide = s < SCALAR_INT ? SCALAR_INT : s;
        return (subscript){scalar_convert(l, x, s, wide), scalars[wide].is_signed};
    }
    ir_builder *b = l->b;
    x = ir_unary(b, IR_FLOOR, scalar_convert(l, x, s, scalar_working(s)));
    x = ir_binary(b, IR_GREATER, x, ir_float(b, x->type.kind, -1));
    x = ir_binary(b, IR_LESSER, x, ir_float(b, x->type.kind, 0x7fffff80));
    return (subscript){ir_convert(b, IR_F_TO_S, IR_I32, x), true};
}

/* The last index in the subscript's own type. */
static ir_node *last_for(ir_builder *b, subscript index, ir_node *last) {
    if (index.value->type.kind == IR_I64)
        return last;
    last = ir_binary_const(b, IR_UMIN, last, index.is_signed ? INT32_MAX : UINT32_MAX);
    return ir_resize(b, IR_I32, last, false);
}

static ir_node *clamped(ir_builder *b, subscript index, ir_node *last) {
    ir_node *x = index.is_signed
                     ? ir_binary(b, IR_SMIN, ir_binary_const(b, IR_SMAX, index.value, 0), last)
                     : ir_binary(b, IR_UMIN, index.value, last);
    return ir_resize(b, IR_I64, x, index.is_signed);
}

ir_node *stream_clamp_index(lowering *l, ir_node *index, uint32_t count) {
    return clamped(l->b, (subscript){index, true}, ir_int(l->b, IR_I64, count - 1));
}

static subscript *lower_subscripts(lowering *l, const expr *e) {
    subscript *by_axis = ARENA_ARRAY(l->memory, subscript, STREAM_MAX_RANK);
    for (uint32_t i = 0; i < e->count; i++) {
        ir_list values = lower_value(l, e->operands[i]);
        for (uint32_t c = 0; c < values.count && c < e->variable->gather_rank; c++)
            by_axis[e->count - 1 - i + c] =
                as_subscript(l, values.items[c], e->operands[i]->type->scalar);
    }
    return by_axis;
}

location stream_lower_element(lowering *l, const expr *e) {
    const variable *v = e->variable;
    ir_builder *b = l->b;
    const subscript *indices = lower_subscripts(l, e);
    lower_at(l, e->at);
    ir_node **passed = l->streams[v->index].items;
    ir_node *offset = ir_int(b, IR_I64, 0), *is_inside = ir_int(b, IR_BOOL, 1);
    for (uint32_t axis = v->gather_rank; axis--;) {
        ir_node *last = last_for(b, indices[axis], passed[1 + axis]);
        ir_node *step =
            axis ? passed[v->gather_rank + axis] : ir_int(b, IR_I64, type_size(v->type));
        offset = ir_binary(b, IR_ADD, offset,
                           ir_binary(b, IR_MUL, clamped(b, indices[axis], last), step));
        is_inside =
            ir_binary(b, IR_AND, is_inside, ir_binary(b, IR_ULE, indices[axis].value, last));
    }
    location element = stream_element_at(e->type, ir_binary(b, IR_PTR_ADD, passed[0], offset));
    element.is_in_stream = is_inside;
    return element;
}
