/* Lowers a call of a built-in function by its rule, and has the rules that call the library or move
 * components about. */
#include "front/builtin.h"

#include <string.h>

enum {
    MAX_COMPONENT_ARGUMENTS = 3
};

ir_list builtin_result(const builtin_call *c) {
    return ir_list_new(c->l->memory, lower_count(c->e->type));
}

static ir_node *widened(const builtin_call *c, ir_node *x) {
    return scalar_convert(c->l, x, c->generic->scalar, scalar_working(c->generic->scalar));
}

static ir_node *narrowed(const builtin_call *c, ir_node *x) {
    return scalar_convert(c->l, x, scalar_working(c->generic->scalar), c->generic->scalar);
}

static ir_list lower_each(const builtin_call *c) {
    const builtin *entry = c->name->entry;
    bool is_raw = entry->flags & BUILTIN_RAW;
    scalar s = is_raw ? c->generic->scalar : scalar_working(c->generic->scalar);
    ir_list result = builtin_result(c);
    for (uint32_t i = 0; i < result.count; i++) {
        ir_node *x[MAX_COMPONENT_ARGUMENTS] = {0};
        for (uint32_t j = 0; j < c->e->count; j++) {
            x[j] = c->args[j].items[c->args[j].count > 1 ? i : 0];
            if (entry->signature[j + 1] == 'g' && !is_raw)
                x[j] = widened(c, x[j]);
        }
        ir_node *y = entry->component_rule(c, s, x);
        if (entry->signature[0] == 'r')
            y = scalar_truth(c->l, y, c->e->type);
        result.items[i] = entry->signature[0] == 'g' && !is_raw ? narrowed(c, y) : y;
    }
    return result;
}

ir_list builtin_lower(lowering *l, const expr *e) {
    ir_list *args = ARENA_ARRAY(l->memory, ir_list, e->count);
    for (uint32_t i = 0; i < e->count; i++)
        args[i] = lower_value(l, e->operands[i]);
    lower_at(l, e->at);
    const builtin *entry = e->builtin.name->entry;
    scalar s = e->builtin.generic->scalar;
    int code = entry->codes[scalar_is_float(s) ? 2 : !scalars[s].is_signed];
    builtin_call c = {
        l, l->b, e, e->builtin.name, e->builtin.generic, args, code ? code : entry->codes[0]};
    return entry->rule ? entry->rule(&c) : lower_each(&c);
}

/* A half_ function is served by the full one. */
static const char *library_name(const builtin_call *c, scalar s) {
    const char *name = c->name->entry->name;
    skip_prefix(&name, "half_");
    bool is_native = (c->name->entry->flags & BUILTIN_NATIVE) && s == SCALAR_FLOAT &&
                     c->l->function->uses_fast_math;
    return arena_printf(c->l->memory, "%s%s_%s", is_native ? "native_" : "", name,
                        scalars[s].suffix);
}

ir_node *builtin_library(const builtin_call *c, scalar s, ir_node *const *x) {
    ir_node *args[MAX_COMPONENT_ARGUMENTS] = {x[0], x[1], x[2]};
    ir_kind kind = scalars[scalar_working(c->e->type->scalar)].kind;
    return lower_library_call(c->l, library_name(c, s), (ir_list){args, c->e->count}, kind, 1)
        .items[0];
}

/* The code says that the result must stay below 1, which rounding it to a half might undo. */
ir_list builtin_library_with_output(const builtin_call *c) {
    lowering *l = c->l;
    uint32_t last = c->e->count - 1;
    location target = location_pointed(c->e->operands[last]->type, c->args[last].items[0]);
    scalar output = target.type->scalar;
    scalar s = scalar_working(c->generic->scalar);
    location slot = location_in_slot(l, type_scalar(scalar_working(output)), NULL);
    ir_list result = builtin_result(c);
    ir_list outputs = builtin_result(c);
    for (uint32_t i = 0; i < result.count; i++) {
        ir_node *x[MAX_COMPONENT_ARGUMENTS] = {0};
        for (uint32_t j = 0; j < last; j++)
            x[j] = widened(c, c->args[j].items[i]);
        x[last] = slot.pointer;
        ir_node *y = builtin_library(c, s, x);
        if (c->code && c->generic->scalar == SCALAR_HALF) {
            ir_node *limit = ir_float(c->b, IR_F32, 0x1.ffcp-1);
            y = ir_ternary(c->b, IR_SELECT, ir_binary(c->b, IR_FLT, limit, y), limit, y);
        }
        result.items[i] = narrowed(c, y);
        outputs.items[i] =
            scalar_convert(l, location_load(l, &slot).items[0], slot.type->scalar, output);
    }
    location_store(l, &target, outputs);
    return result;
}

ir_list builtin_geometric(const builtin_call *c) {
    scalar s = scalar_working(c->generic->scalar);
    ir_list args = lower_join(c->l, c->args, c->e->count);
    for (uint32_t i = 0; i < args.count; i++)
        args.items[i] = widened(c, args.items[i]);
    const char *name = arena_printf(c->l->memory, "%sx%u", library_name(c, s), c->generic->count);
    ir_list result = lower_library_call(c->l, name, args, scalars[s].kind, c->e->type->count);
    for (uint32_t i = 0; i < result.count; i++)
        result.items[i] = narrowed(c, result.items[i]);
    return result;
}

ir_list builtin_convert(const builtin_call *c) {
    ir_list result = builtin_result(c);
    for (uint32_t i = 0; i < result.count; i++)
        result.items[i] =
            scalar_convert_as(c->l, c->args[0].items[i], c->generic->scalar, c->e->type->scalar,
                              c->name->rounding, c->name->saturates);
    return result;
}

/* The `bytes` at `offset_bytes` in a little-endian vector, as an integer. Padding reads as zero. */
static ir_node *extract_bytes(const builtin_call *c, ir_list from, uint32_t offset_bytes,
                              uint32_t bytes) {
    ir_builder *b = c->b;
    uint32_t from_bytes = scalars[c->generic->scalar].bytes;
    ir_kind kind = ir_int_kind(bytes);
    ir_node *result = ir_int(b, kind, 0);
    for (uint32_t done = 0; done < bytes; done += from_bytes) {
        uint32_t index = (offset_bytes + done) / from_bytes;
        if (index >= from.count)
            break;
        ir_node *piece = scalar_bits(c->l, from.items[index]);
        if (offset_bytes % from_bytes)
            piece = ir_binary_const(b, IR_USHR, piece, 8 * (offset_bytes % from_bytes));
        piece = ir_resize(b, kind, piece, false);
        result =
            done ? ir_binary(b, IR_OR, result, ir_binary_const(b, IR_SHL, piece, 8 * done)) : piece;
    }
    return result;
}

ir_list builtin_reinterpret(const builtin_call *c) {
    const scalar_info *to = &scalars[c->e->type->scalar];
    ir_list result = builtin_result(c);
    for (uint32_t i = 0; i < result.count; i++) {
        bool is_same = to->kind == lower_kind(c->generic) && i < c->args[0].count;
        ir_node *bits =
            is_same ? c->args[0].items[i] : extract_bytes(c, c->args[0], i * to->bytes, to->bytes);
        result.items[i] = ir_convert(c->b, IR_BITCAST, to->kind, bits);
    }
    return result;
}

ir_list builtin_any_or_all(const builtin_call *c) {
    ir_node *holds = scalar_sign_bit(c->l, c->args[0].items[0]);
    for (uint32_t i = 1; i < c->args[0].count; i++)
        holds = ir_binary(c->b, (ir_op)c->code, holds, scalar_sign_bit(c->l, c->args[0].items[i]));
    return lower_single(c->l, scalar_truth(c->l, holds, c->e->type));
}

/* Chooses among a power of two of values by the low bits of `index`. */
static ir_node *pick(ir_builder *b, ir_list values, ir_node *index) {
    if (values.count == 1)
        return values.items[0];
    if (index->op == IR_CONST)
        return values.items[index->bits & (values.count - 1)];
    uint32_t half = values.count / 2;
    ir_node *low = pick(b, (ir_list){values.items, half}, index);
    ir_node *high = pick(b, ir_list_from(values, half), index);
    ir_node *is_low = ir_binary_const(b, IR_EQ, ir_binary_const(b, IR_AND, index, half), 0);
    return ir_ternary(b, IR_SELECT, is_low, low, high);
}

ir_list builtin_shuffle(const builtin_call *c) {
    uint32_t last = c->e->count - 1;
    ir_list values = lower_join(c->l, c->args, last);
    ir_list result = builtin_result(c);
    for (uint32_t i = 0; i < result.count; i++)
        result.items[i] = pick(c->b, values, c->args[last].items[i]);
    return result;
}
