/* C's conversions and operators on one component. A half is its bits, and is computed as a float.
 */
#include "front/lower.h"

#include <math.h>

const char *const rounding_suffixes[ROUND_DOWN + 1] = {"", "_rte", "_rtz", "_rtp", "_rtn"};

scalar scalar_working(scalar s) {
    return s == SCALAR_HALF ? SCALAR_FLOAT : s;
}

ir_node *scalar_bits(lowering *l, ir_node *x) {
    return ir_convert(l->b, IR_BITCAST, ir_int_kind(ir_kind_bytes(x->type.kind)), x);
}

static bool is_extended_bool(const ir_node *x, ir_op extension) {
    return x->op == extension && ir_arg(x, 0)->type.kind == IR_BOOL;
}

ir_node *scalar_sign_bit(lowering *l, ir_node *x) {
    if (is_extended_bool(x, IR_SEXT))
        return ir_arg(x, 0);
    return ir_binary_const(l->b, IR_SLT, scalar_bits(l, x), 0);
}

ir_node *scalar_truth(lowering *l, ir_node *condition, const type *t) {
    return ir_resize(l->b, scalars[t->scalar].kind, condition, type_is_vector(t));
}

/* Makes the float's rounding one to odd, so that rounding twice gives what rounding once would. */
ir_node *scalar_half_from_rounded(lowering *l, ir_node *nearest, ir_node *is_inexact,
                                  ir_node *grew) {
    ir_builder *b = l->b;
    ir_node *bits = scalar_bits(l, nearest);
    bits = ir_binary(b, IR_SUB, bits, ir_resize(b, IR_I32, grew, false));
    bits = ir_binary(b, IR_OR, bits, ir_resize(b, IR_I32, is_inexact, false));
    return ir_convert(b, IR_TO_HALF, IR_I16, ir_convert(b, IR_BITCAST, IR_F32, bits));
}

static ir_node *half_from_double(lowering *l, ir_node *x) {
    ir_builder *b = l->b;
    ir_node *nearest = ir_convert(b, IR_F_TO_F, IR_F32, x);
    ir_node *back = ir_convert(b, IR_F_TO_F, IR_F64, nearest);
    ir_node *size = ir_unary(b, IR_ABS, x);
    ir_node *grew = ir_binary(b, IR_FLT, size, ir_unary(b, IR_ABS, back));
    return scalar_half_from_rounded(l, nearest, ir_binary(b, IR_NE, x, back), grew);
}

ir_node *scalar_convert(lowering *l, ir_node *x, scalar from, scalar to) {
    ir_builder *b = l->b;
    ir_kind kind = scalars[to].kind;
    if (from == to)
        return x;
    if (from == SCALAR_HALF)
        return scalar_convert(l, ir_convert(b, IR_FROM_HALF, IR_F32, x), SCALAR_FLOAT, to);
    if (to == SCALAR_HALF && from == SCALAR_DOUBLE)
        return half_from_double(l, x);
    if (to == SCALAR_HALF)
        return ir_convert(b, IR_TO_HALF, kind, scalar_convert(l, x, from, SCALAR_FLOAT));
    if (to == SCALAR_BOOL && (is_extended_bool(x, IR_ZEXT) || is_extended_bool(x, IR_SEXT)))
        return ir_arg(x, 0);
    if (to == SCALAR_BOOL)
        return ir_binary_const(b, IR_NE, x, 0);
    if (!scalar_is_float(from) && !scalar_is_float(to))
        return ir_resize(b, kind, x, scalars[from].is_signed);
    if (scalar_is_float(from) && scalar_is_float(to))
        return ir_convert(b, IR_F_TO_F, kind, x);
    /* Narrow integers go through int, which is what hardware converts. */
    if (from < SCALAR_INT || to < SCALAR_INT)
        return scalar_convert(l, scalar_convert(l, x, from, SCALAR_INT), SCALAR_INT, to);
    if (scalar_is_float(to))
        return ir_convert(b, scalars[from].is_signed ? IR_S_TO_F : IR_U_TO_F, kind, x);
    return ir_convert(b, scalars[to].is_signed ? IR_F_TO_S : IR_F_TO_U, kind, x);
}

/* Of an integer's magnitude, or of a float's significand. */
static uint32_t value_bits(scalar s) {
    if (scalar_is_float(s))
        return s == SCALAR_DOUBLE ? 53 : 24;
    return 8 * scalars[s].bytes - scalars[s].is_signed;
}

static int64_t highest(scalar s) {
    return (int64_t)(UINT64_MAX >> (64 - value_bits(s)));
}

static int64_t lowest(scalar s) {
    return scalars[s].is_signed ? -highest(s) - 1 : 0;
}

static ir_node *saturate_integer(lowering *l, ir_node *x, scalar from, scalar to) {
    bool is_signed = scalars[from].is_signed;
    if (is_signed && lowest(to) > lowest(from))
        x = ir_binary_const(l->b, IR_SMAX, x, lowest(to));
    if (value_bits(to) < value_bits(from))
        x = ir_binary_const(l->b, is_signed ? IR_SMIN : IR_UMIN, x, highest(to));
    return scalar_convert(l, x, from, to);
}

/* NaN gives 0. */
static ir_node *at_least_lowest(ir_builder *b, ir_node *x, scalar to) {
    if (scalars[to].is_signed)
        x = ir_ternary(b, IR_SELECT, ir_binary(b, IR_EQ, x, x), x, ir_float(b, x->type.kind, 0));
    return ir_binary(b, IR_FMAX, x, ir_float(b, x->type.kind, (double)lowest(to)));
}

/* Adding 1.5 * 2^23 rounds a float and leaves the integer in the low bits. A GPU adds eight times
 * as fast as it rounds or converts. */
static ir_node *saturate_to_nearest_short(ir_builder *b, ir_node *x, scalar to) {
    x = ir_binary(b, IR_FMIN, at_least_lowest(b, x, to), ir_float(b, IR_F32, (double)highest(to)));
    x = ir_binary(b, IR_ADD, x, ir_float(b, IR_F32, 0x1.8p23));
    return ir_resize(b, scalars[to].kind, ir_convert(b, IR_BITCAST, IR_I32, x), false);
}

static ir_node *saturate_float(lowering *l, ir_node *x, scalar from, scalar to) {
    ir_builder *b = l->b;
    ir_kind kind = x->type.kind;
    x = at_least_lowest(b, x, to);
    double beyond = ldexp(1, (int)value_bits(to));
    if (value_bits(to) <= value_bits(from))
        return scalar_convert(l, ir_binary(b, IR_FMIN, x, ir_float(b, kind, beyond - 1)), from, to);
    ir_node *fits = ir_binary(b, IR_FLT, x, ir_float(b, kind, beyond));
    return ir_ternary(b, IR_SELECT, fits, scalar_convert(l, x, from, to),
                      ir_int(b, scalars[to].kind, highest(to)));
}

static ir_node *round_to_float(lowering *l, ir_node *x, scalar from, scalar to, rounding mode) {
    if (from == to || mode <= ROUND_NEAREST ||
        (to != SCALAR_HALF && value_bits(from) <= value_bits(to)))
        return scalar_convert(l, x, from, to);
    const char *suffix = rounding_suffixes[mode];
    if (to == SCALAR_HALF && !scalar_is_float(from))
        return round_to_float(l, round_to_float(l, x, from, SCALAR_FLOAT, mode), SCALAR_FLOAT, to,
                              mode);
    const char *name = to == SCALAR_HALF
                           ? arena_printf(l->memory, "to_half_%s%s", scalars[from].suffix, suffix)
                           : arena_printf(l->memory, "convert_%s_%s%s", scalars[to].suffix,
                                          scalars[from].suffix, suffix);
    return lower_library_call(l, name, IR_LIST(x), scalars[to].kind, 1).items[0];
}

ir_node *scalar_convert_as(lowering *l, ir_node *x, scalar from, scalar to, rounding mode,
                           bool saturates) {
    static const ir_op roundings[] = {
        [ROUND_NEAREST] = IR_RINT, [ROUND_UP] = IR_CEIL, [ROUND_DOWN] = IR_FLOOR};
    if (scalar_is_float(to))
        return round_to_float(l, x, from, to, mode);
    if (!scalar_is_float(from))
        return saturates ? saturate_integer(l, x, from, to) : scalar_convert(l, x, from, to);
    x = scalar_convert(l, x, from, scalar_working(from));
    from = scalar_working(from);
    if (saturates && mode == ROUND_NEAREST && from == SCALAR_FLOAT && scalars[to].kind <= IR_I16)
        return saturate_to_nearest_short(l->b, x, to);
    if (mode != ROUND_DEFAULT && mode != ROUND_TO_ZERO)
        x = ir_unary(l->b, roundings[mode], x);
    return saturates ? saturate_float(l, x, from, to) : scalar_convert(l, x, from, to);
}

ir_node *scalar_unary(lowering *l, token_kind op, scalar s, ir_node *x) {
    if (op == TOKEN_PLUS)
        return x;
    if (s == SCALAR_HALF)
        return ir_binary_const(l->b, IR_XOR, x, INT16_MIN);
    return ir_unary(l->b, op == TOKEN_MINUS ? IR_NEG : IR_NOT, x);
}

static const struct binary_ops {
    ir_op if_signed, if_unsigned, if_float;
    bool swaps;
} binary_ops[TOKEN_KIND_COUNT] = {
    [TOKEN_PLUS] = {IR_ADD, IR_ADD, IR_ADD, false},
    [TOKEN_MINUS] = {IR_SUB, IR_SUB, IR_SUB, false},
    [TOKEN_STAR] = {IR_MUL, IR_MUL, IR_MUL, false},
    [TOKEN_SLASH] = {IR_SDIV, IR_UDIV, IR_FDIV, false},
    [TOKEN_PERCENT] = {.if_signed = IR_SREM, .if_unsigned = IR_UREM},
    [TOKEN_AND] = {.if_signed = IR_AND, .if_unsigned = IR_AND},
    [TOKEN_OR] = {.if_signed = IR_OR, .if_unsigned = IR_OR},
    [TOKEN_XOR] = {.if_signed = IR_XOR, .if_unsigned = IR_XOR},
    [TOKEN_SHIFT_LEFT] = {.if_signed = IR_SHL, .if_unsigned = IR_SHL},
    [TOKEN_SHIFT_RIGHT] = {.if_signed = IR_SSHR, .if_unsigned = IR_USHR},
    [TOKEN_EQUAL] = {IR_EQ, IR_EQ, IR_EQ, false},
    [TOKEN_NOT_EQUAL] = {IR_NE, IR_NE, IR_NE, false},
    [TOKEN_LESS] = {IR_SLT, IR_ULT, IR_FLT, false},
    [TOKEN_LESS_EQUAL] = {IR_SLE, IR_ULE, IR_FLE, false},
    [TOKEN_GREATER] = {IR_SLT, IR_ULT, IR_FLT, true},
    [TOKEN_GREATER_EQUAL] = {IR_SLE, IR_ULE, IR_FLE, true},
};

ir_node *scalar_binary(lowering *l, token_kind op, scalar s, ir_node *x, ir_node *y) {
    const struct binary_ops *ops = &binary_ops[op];
    scalar working = scalar_working(s);
    x = scalar_convert(l, x, s, working);
    y = scalar_convert(l, y, s, working);
    ir_op chosen = scalar_is_float(s)     ? ops->if_float
                   : scalars[s].is_signed ? ops->if_signed
                                          : ops->if_unsigned;
    ir_node *result = ir_binary(l->b, chosen, ops->swaps ? y : x, ops->swaps ? x : y);
    return result->type.kind == IR_BOOL ? result : scalar_convert(l, result, working, s);
}
