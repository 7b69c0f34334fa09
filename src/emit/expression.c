/* Spells constants and operations. */
#include "emit/printer.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

const char *printer_type(const emitter *e, ir_type type) {
    return prelude_type_name(e->spellings, type);
}

spelling printer_spell(emitter *e, const char *name, const spelling *operands, uint32_t count) {
    return prelude_spell(e->spellings, name, operands, count);
}

spelling printer_spell_typed(emitter *e, const char *operation, ir_type type,
                             const spelling *operands, uint32_t count) {
    return printer_spell(e, arena_printf(e->memory, "%s_%s", operation, printer_type(e, type)),
                         operands, count);
}

static spelling spell_int(emitter *e, ir_kind kind, uint64_t bits) {
    const char *before = e->language->literals[kind].before,
               *after = e->language->literals[kind].after;
    if (kind == IR_BOOL)
        return (spelling){bits ? after : before, true};
    int64_t value = ir_sign_extend(kind, bits);
    if (value < 0 && value > -65536)
        return (spelling){arena_printf(e->memory, "%s%" PRId64 "%s", before, value, after), false};
    bits &= ir_kind_mask(kind);
    return (spelling){arena_printf(e->memory, bits >> 16 ? "%s0x%" PRIx64 "%s" : "%s%" PRIu64 "%s",
                                   before, bits, after),
                      *before != '('};
}

static spelling spell_float(emitter *e, const ir_node *constant) {
    bool is_single = constant->type.kind == IR_F32;
    double value = ir_const_float(constant);
    /* GLSL compilers may read a subnormal literal as zero. */
    if (value != 0 && !(is_single ? isnormal((float)value) : isnormal(value))) {
        spelling bits = spell_int(e, is_single ? IR_I32 : IR_I64, constant->bits);
        return printer_spell(e, is_single ? "bitcast_f32_u32" : "bitcast_f64_u64", &bits, 1);
    }
    /* The caller's locale decides the decimal point, so the digits around it are put together here.
     */
    const char *digits = arena_printf(e->memory, "%.*g", is_single ? 9 : 17, value);
    size_t whole = strspn(digits, "-0123456789");
    const char *rest = digits + whole + strcspn(digits + whole, "0123456789e");
    bool has_fraction = *rest && *rest != 'e';
    return (spelling){arena_printf(e->memory, "%.*s.%s%s%s", (int)whole, digits,
                                   has_fraction ? "" : "0", rest,
                                   e->language->literals[constant->type.kind].after),
                      !signbit(value)};
}

static spelling spell_scalar(emitter *e, const ir_node *constant) {
    return ir_is_float(constant->type.kind) ? spell_float(e, constant)
                                            : spell_int(e, constant->type.kind, constant->bits);
}

spelling printer_value(emitter *e, const ir_node *value) {
    printed *known = &e->values[value->id];
    if (value->op == IR_CONST && !known->value.text) {
        known->value = spell_scalar(e, value);
        if (value->type.lanes > 1)
            known->value = printer_spell_typed(e, "splat", value->type, &known->value, 1);
    }
    return known->value;
}

static spelling spell_ramp(emitter *e, const ir_node *ramp) {
    text list = {.memory = e->memory};
    text_printf(&list, "(%s){", printer_type(e, ramp->type));
    for (uint32_t i = 0; i < ramp->type.lanes; i++) {
        uint64_t bits = (uint64_t)ramp->ramp.start + (uint64_t)ramp->ramp.step * i;
        text_printf(&list, i ? ", %" PRIu64 "u" : "%" PRIu64 "u",
                    bits & ir_kind_mask(ramp->type.kind));
    }
    text_add(&list, "}");
    return (spelling){text_string(&list), false};
}

static spelling spell_picks(emitter *e, const ir_node *permute) {
    text list = {.memory = e->memory};
    for (uint32_t i = 0; i < permute->type.lanes; i++)
        text_printf(&list, i ? ", %u" : "%u", permute->picks[i]);
    return (spelling){text_string(&list), true};
}

static spelling spell_query(emitter *e, const ir_node *node) {
    static const char *const names[] = {[IR_LOCAL_ID] = "local_id",
                                        [IR_GROUP_ID] = "group_id",
                                        [IR_GLOBAL_SIZE] = "global_size",
                                        [IR_LOCAL_SIZE] = "local_size",
                                        [IR_GROUP_COUNT] = "group_count",
                                        [IR_GLOBAL_OFFSET] = "global_offset",
                                        [IR_WORK_DIM] = "rank",
                                        [IR_BOX_BEGIN] = "begin",
                                        [IR_BOX_END] = "end",

                                        [IR_THREAD_ID] = "thread_id",
                                        [IR_LANE] = "lane",
                                        [IR_PRINTF_BUFFER] = "printf_buffer"};
    static const spelling axes[][2] = {
        {{"0", true}, {"x", true}}, {{"1", true}, {"y", true}}, {{"2", true}, {"z", true}}};
    return printer_spell_typed(e, names[node->query.what], node->type, axes[node->query.axis], 2);
}

/* Some operations have a shorter spelling when their second operand is a suitable constant. */
static bool is_by_constant(const ir_node *node) {
    bool divides =
        node->op == IR_SDIV || node->op == IR_UDIV || node->op == IR_SREM || node->op == IR_UREM;
    bool shifts =
        node->op == IR_SHL || node->op == IR_SSHR || node->op == IR_USHR || node->op == IR_ROTATE;
    return (divides || shifts) && ir_arg(node, 1)->op == IR_CONST && ir_arg(node, 1)->facts.low > 0;
}

static const char *operation_name(emitter *e, const ir_node *node) {
    const char *name = ir_ops[node->op].spelling;
    const char *result = printer_type(e, node->type);
    const char *operand = printer_type(e, ir_arg(node, 0)->type);
    if (node->op == IR_CONVERT_LOW)
        return arena_printf(e->memory, "low_%s_%s_%s", ir_ops[node->conversion].spelling, result,
                            operand);
    if (ir_ops[node->op].form == IR_FORM_CONVERT)
        return arena_printf(e->memory, "%s_%s_%s", name, result, operand);
    bool is_by_operand = ir_ops[node->op].form == IR_FORM_COMPARE || node->op == IR_ANY_LANE ||
                         node->op == IR_MASK_BITS;
    return arena_printf(e->memory, "%s%s_%s", name, is_by_constant(node) ? "_const" : "",
                        is_by_operand ? operand : result);
}

spelling printer_expression(emitter *e, const ir_node *node) {
    switch (node->op) {
    case IR_RAMP: return spell_ramp(e, node);
    case IR_QUERY: return spell_query(e, node);
    case IR_DATA: return printer_data(e, node->data);
    default: break;
    }
    spelling operands[3] = {{0}};
    for (uint32_t i = 0; i < node->args.count; i++)
        operands[i] =
            i == 1 && is_by_constant(node)
                ? (spelling){arena_printf(e->memory, "%" PRIu64, ir_arg(node, 1)->bits), true}
                : printer_value(e, ir_arg(node, i));
    if (node->op == IR_PERMUTE)
        operands[2] = spell_picks(e, node);
    return printer_spell(e, operation_name(e, node), operands, node->args.count);
}
