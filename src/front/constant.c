/* Constant expressions and constant data. An expression is lowered like any other, and is constant
 * if the IR builder folds it, so its arithmetic is exactly that of running code. */
#include "front/bounds.h"
#include "front/lower.h"

#include <string.h>

enum {
    SCRATCH_NODES = 1 << 14 /* after which the scratch function is started afresh */
};

lowering constant_begin(front_unit *unit) {
    if (!unit->scratch.function || unit->scratch.function->node_count > SCRATCH_NODES ||
        unit->scratch.open.count != 1)
        unit->scratch = ir_begin_function(unit->memory, "a constant");
    return (lowering){.unit = unit, .memory = unit->memory, .b = &unit->scratch};
}

bool constant_evaluate(front_unit *unit, const expr *e, uint64_t bits[MAX_COMPONENTS]) {
    if (e->kind == EXPR_CONSTANT) {
        bits[0] = e->bits;
        return true;
    }
    if (!e->is_constant || type_is_aggregate(e->type))
        return false;
    lowering l = constant_begin(unit);
    ir_list values = lower_value(&l, e);
    for (uint32_t i = 0; i < values.count; i++) {
        if (values.items[i]->op != IR_CONST)
            return false;
        bits[i] = values.items[i]->bits;
    }
    return true;
}

bool constant_integer(front_unit *unit, const expr *e, int64_t *value) {
    uint64_t bits[MAX_COMPONENTS] = {0};
    if (!type_is_scalar_integer(e->type) || !constant_evaluate(unit, e, bits))
        return false;
    const scalar_info *info = &scalars[e->type->scalar];
    *value = info->is_signed ? ir_sign_extend(info->kind, bits[0]) : (int64_t)bits[0];
    return true;
}

void constant_count_data(front_unit *unit, const variable *v) {
    unit->data_bytes += type_size(v->type);
    if (unit->data_bytes > (size_t)MAX_DATA_MIB << 20)
        FAIL_AT(unit->memory, v->at, "the constant data is larger than the limit of %d MiB",
                MAX_DATA_MIB);
}

/* Constant data is plain bytes, so a pointer in it is a code: the target's number in the high half,
 * under a mark that no real address has, and the offset in the low half. Every load of a pointer to
 * the constant space decodes it, in programs that have such data. */
static uint64_t target_code(const variable *target) {
    return (uint64_t)(0xa5000000U + target->target_number) << 32;
}

ir_node *constant_decode_address(lowering *l, ir_node *stored) {
    ir_builder *b = l->b;
    ir_node *pointer = stored;
    for (uint32_t i = 0; i < l->unit->address_targets.count; i++) {
        const variable *target = l->unit->address_targets.items[i];
        ir_node *offset =
            ir_binary_const(b, IR_SUB, scalar_bits(l, stored), (int64_t)target_code(target));
        ir_node *is_inside = ir_binary_const(b, IR_ULE, offset, target->data->size_bytes);
        ir_node *meant = ir_binary(b, IR_PTR_ADD, ir_data_address(b, target->data), offset);
        pointer = ir_ternary(b, IR_SELECT, is_inside, meant, pointer);
    }
    return pointer;
}

static bool add_step(front_unit *unit, const expr *e, uint64_t *offset_bytes) {
    int64_t index = 0;
    if (!constant_integer(unit, e->operands[1], &index))
        return false;
    bool is_element = e->kind == EXPR_ELEMENT;
    uint64_t bytes = (uint64_t)index * type_size(is_element ? e->type : e->type->base);
    *offset_bytes += !is_element && e->op == TOKEN_MINUS ? 0 - bytes : bytes;
    return true;
}

/* The constant data that a pointer has a fixed offset in, or null. */
static variable *fixed_target(front_unit *unit, const expr *e, uint64_t *offset_bytes) {
    for (bool is_object = false;; e = e->operands[0]) {
        bool is_part = e->kind == EXPR_MEMBER || e->kind == EXPR_ELEMENT;
        if (is_object && e->kind == EXPR_VARIABLE)
            return e->variable;
        bool is_step = e->kind == EXPR_ELEMENT || e->kind == EXPR_POINTER_STEP;
        if (e->kind == (is_object ? EXPR_DEREFERENCE : EXPR_ADDRESS))
            is_object = !is_object;
        else if ((is_object ? !is_part : e->kind != EXPR_CONVERT && e->kind != EXPR_POINTER_STEP) ||
                 (is_step && !add_step(unit, e, offset_bytes)))
            return NULL;
        else if (e->kind == EXPR_MEMBER)
            *offset_bytes += e->offset_bytes;
    }
}

static bool encode_address(front_unit *unit, const expr *e, uint64_t *code) {
    uint64_t offset_bytes = 0;
    bool is_possible = e->type->kind == TYPE_POINTER && type_space(e->type->base) == IR_CONSTANT;
    variable *target = is_possible ? fixed_target(unit, e, &offset_bytes) : NULL;
    if (!target || type_space(target->type) != IR_CONSTANT ||
        !(target->data || target->initializer) || offset_bytes > type_size(target->type))
        return false;
    if (!target->target_number) {
        VEC_PUSH(unit->memory, &unit->address_targets, target);
        target->target_number = unit->address_targets.count;
    }
    *code = target_code(target) + offset_bytes;
    return true;
}

static bool write_scalars(front_unit *unit, const variable *v, uint8_t *bytes, const expr *e) {
    uint64_t bits[MAX_COMPONENTS] = {0};
    /* A private table comes here during lowering, too late to add a target. */
    if (!constant_evaluate(unit, e, bits) &&
        !(type_space(v->type) == IR_CONSTANT && encode_address(unit, e, bits)))
        return false;
    uint32_t width =
        e->type->kind == TYPE_NUMBER ? scalars[e->type->scalar].bytes : type_size(e->type);
    for (uint32_t i = 0; i < lower_count(e->type) * width; i++)
        bytes[i] = (uint8_t)(bits[i / width] >> (8 * (i % width)));
    return true;
}

/* Gives the piece that is no constant, or null. */
static const expr *write_values(front_unit *unit, const variable *v, uint8_t *bytes,
                                const initializer *given) {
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
            culprit = write_values(unit, v, at, e->variable->initializer);
        else if (e->kind == EXPR_VARIABLE && e->variable->data)
            memcpy(at, e->variable->data->bytes, type_size(piece->type));
        else if (!write_scalars(unit, v, at, e))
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
    *culprit = write_values(unit, v, bytes, v->initializer);
    if (*culprit)
        return NULL;
    ir_data *data = ARENA_NEW(unit->memory, ir_data);
    *data = (ir_data){v->name, bytes, size_bytes, type_align(v->type)};
    return data;
}
