/* Constant expressions and constant data. An expression is lowered like any other, and is constant
 * if the IR builder folds it, so its arithmetic is exactly that of running code. */
#include "front/bounds.h"
#include "front/lower.h"

#include <string.h>

enum {
    SCRATCH_NODES = 1 << 14 /* after which the scratch function is started afresh */
};

bool constant_evaluate(front_unit *unit, const expr *e, uint64_t bits[MAX_COMPONENTS]) {
    if (e->kind == EXPR_CONSTANT) {
        bits[0] = e->bits;
        return true;
    }
    if (!e->is_constant || type_is_aggregate(e->type))
        return false;
    if (!unit->scratch.function || unit->scratch.function->node_count > SCRATCH_NODES)
        unit->scratch = ir_begin_function(unit->memory, "a constant");
    lowering l = {.unit = unit, .memory = unit->memory, .b = &unit->scratch};
    ir_list values = lower_value(&l, e);
    for (uint32_t i = 0; i < values.count; i++) {
        if (values.items[i]->op != IR_CONST)
            return false;
        bits[i] = values.items[i]->bits;
    }
    return true;
}

void constant_count_data(front_unit *unit, const variable *v) {
    unit->data_bytes += type_size(v->type);
    if (unit->data_bytes > (size_t)MAX_DATA_MIB << 20)
        FAIL_AT(unit->memory, v->at, "the constant data is larger than the limit of %d MiB",
                MAX_DATA_MIB);
}

static bool write_number(front_unit *unit, uint8_t *bytes, const expr *e) {
    uint64_t bits[MAX_COMPONENTS] = {0};
    if (!constant_evaluate(unit, e, bits))
        return false;
    uint32_t width =
        e->type->kind == TYPE_NUMBER ? scalars[e->type->scalar].bytes : type_size(e->type);
    for (uint32_t i = 0; i < lower_count(e->type) * width; i++)
        bytes[i] = (uint8_t)(bits[i / width] >> (8 * (i % width)));
    return true;
}

/* Gives the piece that is no constant, or null. */
static const expr *write_values(front_unit *unit, uint8_t *bytes, const initializer *given) {
    for (uint32_t i = 0; i < given->values.count; i++) {
        const initial_value *piece = &given->values.items[i];
        const expr *e = piece->value;
        uint8_t *at = bytes + piece->offset_bytes;
        const expr *culprit = NULL;
        if (!e || e->kind == EXPR_COMPOUND_LITERAL)
            memset(at, 0, type_size(piece->type));
        if (!e)
            continue;
        if (e->kind == EXPR_COMPOUND_LITERAL)
            culprit = write_values(unit, at, e->variable->initializer);
        else if (e->kind == EXPR_VARIABLE && e->variable->data)
            memcpy(at, e->variable->data->bytes, type_size(piece->type));
        else if (!write_number(unit, at, e))
            culprit = e;
        if (culprit)
            return culprit;
    }
    return NULL;
}

const ir_data *constant_data(front_unit *unit, const variable *v, const expr **culprit) {
    uint32_t size_bytes = type_size(v->type) ? type_size(v->type) : 1;
    constant_count_data(unit, v);
    uint8_t *bytes = ARENA_ARRAY(unit->memory, uint8_t, size_bytes);
    *culprit = write_values(unit, bytes, v->initializer);
    if (*culprit)
        return NULL;
    ir_data *data = ARENA_NEW(unit->memory, ir_data);
    *data = (ir_data){v->name, bytes, size_bytes, type_align(v->type)};
    return data;
}
