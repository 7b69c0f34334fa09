/* Finds where variables and expressions are, and initialises variables. */
#include "front/stream.h"

static location data_location(lowering *l, const type *t, const ir_data *data) {
    return location_at(t, ir_data_address(l->b, data), IR_CONSTANT);
}

/* Nobody can tell a private table that never changes from constant data, which costs nothing to
 * initialise. */
static const ir_data *as_constant_data(lowering *l, const variable *v) {
    if (l->interpreter || !type_is_aggregate(v->type) || !v->initializer || v->is_assigned ||
        v->is_addressed)
        return NULL;
    const expr *culprit = NULL;
    return constant_data(l->unit, v, &culprit);
}

static location allocate(lowering *l, const variable *v) {
    if (type_space(v->type) == IR_LOCAL && v->type->kind != TYPE_IMAGE)
        return location_in_local_slot(l, v->type, v->name);
    if (!type_is_aggregate(v->type) && !v->is_addressed)
        return location_in_vars(l, v->type, v->name);
    const ir_data *data = as_constant_data(l, v);
    return data ? data_location(l, v->type, data) : location_in_slot(l, v->type, v->name);
}

location *lower_variable(lowering *l, const variable *v) {
    location *home = &l->variables[v->index];
    if (!home->type)
        *home = allocate(l, v);
    return home;
}

void lower_initialize(lowering *l, const variable *v) {
    const location *home = lower_variable(l, v);
    const initializer *given = v->initializer;
    if (home->pointer && home->access.space != IR_PRIVATE)
        return;
    /* Without this, a variable in a loop would seem to live on from the previous turn. */
    if (given ? given->leaves_gaps : !home->pointer)
        location_copy(l, home, NULL);
    for (uint32_t i = 0; given && i < given->values.count; i++) {
        const initial_value *piece = &given->values.items[i];
        location part =
            home->pointer ? location_part(l, home, piece->type, piece->offset_bytes) : *home;
        if (piece->value)
            lower_into(l, &part, piece->value);
        else
            location_copy(l, &part, NULL);
    }
}

static location spill(lowering *l, const type *t, ir_list values) {
    location slot = location_in_slot(l, t, NULL);
    location_store(l, &slot, values);
    return slot;
}

static location element_location(lowering *l, const expr *e) {
    const expr *base = e->operands[0];
    location whole = lower_location(l, base);
    ir_node *index = lower_index(l, e->operands[1]);
    if (type_is_vector(base->type)) {
        if (whole.is_swizzled || !whole.pointer)
            whole = spill(l, base->type, location_load(l, &whole));
        index =
            ir_binary_const(l->b, IR_AND, index, type_size(base->type) / type_size(e->type) - 1);
    } else if (whole.is_in_stream) {
        index = stream_clamp_index(l, index, base->type->count);
    }
    lower_at(l, e->at);
    return location_element(l, &whole, e->type, index);
}

static location swizzle_location(lowering *l, const expr *e) {
    location whole = lower_location(l, e->operands[0]);
    location part = whole;
    part.type = e->type;
    part.is_swizzled = true;
    for (uint32_t i = 0; i < e->type->count; i++) {
        uint8_t c = e->components[i];
        part.components[i] = c >= whole.type->count ? NO_COMPONENT
                             : whole.is_swizzled    ? whole.components[c]
                                                    : c;
    }
    return part;
}

static location chosen_struct(lowering *l, const expr *e) {
    location result = location_in_slot(l, e->type, NULL);
    ir_begin_if(l->b, lower_scalar(l, e->operands[0]));
    lower_into(l, &result, e->operands[1]);
    ir_else(l->b, IR_NONE);
    lower_into(l, &result, e->operands[2]);
    ir_end_if(l->b, IR_NONE);
    return result;
}

static location assigned_struct(lowering *l, const expr *e) {
    location source = lower_location(l, e->operands[1]);
    location target = lower_location(l, e->operands[0]);
    lower_at(l, e->at);
    location_copy(l, &target, &source);
    return source;
}

static location struct_value(lowering *l, const expr *e) {
    switch (e->kind) {
    case EXPR_CALL: return lower_struct_call(l, e);
    case EXPR_CONDITIONAL: return chosen_struct(l, e);
    case EXPR_ASSIGN: return assigned_struct(l, e);
    case EXPR_COMMA: lower_discard(l, e->operands[0]); return lower_location(l, e->operands[1]);
    case EXPR_BLOCK: lower_statements(l, e->statements); return lower_location(l, e->operands[0]);
    default: return lower_location(l, e->operands[0]); /* a cast to its own type */
    }
}

static location member_location(lowering *l, const expr *e) {
    location whole = lower_location(l, e->operands[0]);
    return location_part(l, &whole, e->type, e->offset_bytes);
}

location lower_location(lowering *l, const expr *e) {
    switch (e->kind) {
    case EXPR_VARIABLE:
        if (e->variable->provision)
            return location_at(e->type, lower_provided(l, e->variable), type_space(e->type));
        return e->variable->data ? data_location(l, e->type, e->variable->data)
                                 : *lower_variable(l, e->variable);
    case EXPR_COMPOUND_LITERAL:
        lower_initialize(l, e->variable);
        return *lower_variable(l, e->variable);
    case EXPR_DEREFERENCE:
        return location_pointed(e->operands[0]->type, lower_scalar(l, e->operands[0]));
    case EXPR_MEMBER: return member_location(l, e);
    case EXPR_ELEMENT: return element_location(l, e);
    case EXPR_SWIZZLE: return swizzle_location(l, e);
    case EXPR_STREAM_ELEMENT: return stream_lower_element(l, e);
    default:
        return type_is_aggregate(e->type) ? struct_value(l, e)
                                          : spill(l, e->type, lower_value(l, e));
    }
}
