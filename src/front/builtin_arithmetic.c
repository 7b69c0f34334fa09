/* Rules for built-in functions that are a few operations on one component. */
#include "front/builtin.h"

#include <float.h>
#include <math.h>

ir_node *builtin_operation(const builtin_call *c, scalar s, ir_node *const *x) {
    (void)s;
    ir_op op = (ir_op)c->code;
    switch (ir_ops[op].form) {
    case IR_FORM_UNARY: return ir_unary(c->b, op, x[0]);
    case IR_FORM_BINARY: return ir_binary(c->b, op, x[0], x[1]);
    default: return ir_ternary(c->b, op, x[0], x[1], x[2]);
    }
}

static ir_node *smaller(ir_builder *b, scalar s, ir_node *x, ir_node *y) {
    return ir_binary(b,
                     scalar_is_float(s)     ? IR_FMIN
                     : scalars[s].is_signed ? IR_SMIN
                                            : IR_UMIN,
                     x, y);
}

static ir_node *larger(ir_builder *b, scalar s, ir_node *x, ir_node *y) {
    return ir_binary(b,
                     scalar_is_float(s)     ? IR_FMAX
                     : scalars[s].is_signed ? IR_SMAX
                                            : IR_UMAX,
                     x, y);
}

ir_node *builtin_clamp(const builtin_call *c, scalar s, ir_node *const *x) {
    return smaller(c->b, s, larger(c->b, s, x[0], x[1]), x[2]);
}

ir_node *builtin_abs(const builtin_call *c, scalar s, ir_node *const *x) {
    return scalars[s].is_signed ? ir_unary(c->b, IR_ABS, x[0]) : x[0];
}

ir_node *builtin_abs_diff(const builtin_call *c, scalar s, ir_node *const *x) {
    ir_node *high = larger(c->b, s, x[0], x[1]);
    return ir_binary(c->b, IR_SUB, high, smaller(c->b, s, x[0], x[1]));
}

/* x + y is 2 (x & y) + (x ^ y), and also 2 (x | y) - (x ^ y). */
ir_node *builtin_half_add(const builtin_call *c, scalar s, ir_node *const *x) {
    ir_node *whole = ir_binary(c->b, (ir_op)c->code, x[0], x[1]);
    ir_node *half = ir_binary_const(c->b, scalars[s].is_signed ? IR_SSHR : IR_USHR,
                                    ir_binary(c->b, IR_XOR, x[0], x[1]), 1);
    return ir_binary(c->b, c->code == IR_AND ? IR_ADD : IR_SUB, whole, half);
}

ir_node *builtin_trailing_zeros(ir_builder *b, ir_node *x) {
    ir_node *below = ir_binary_const(b, IR_SUB, x, 1);
    return ir_unary(b, IR_POPCOUNT, ir_binary(b, IR_AND, below, ir_unary(b, IR_NOT, x)));
}

ir_node *builtin_ctz(const builtin_call *c, scalar s, ir_node *const *x) {
    (void)s;
    return builtin_trailing_zeros(c->b, x[0]);
}

/* The code is the multiplication. */
ir_node *builtin_integer_mad(const builtin_call *c, scalar s, ir_node *const *x) {
    return ir_binary(c->b, IR_ADD, builtin_operation(c, s, x), x[2]);
}

/* The code has a bit for each signed operand. Flipping a byte's top bit moves it by 128 into the
 * other range, which a second product takes back. */
ir_list builtin_packed_dot(const builtin_call *c) {
    ir_builder *b = c->b;
    ir_node *x = c->args[0].items[0], *y = c->args[1].items[0];
    ir_node *zero = ir_int(b, IR_I32, 0), *tops = ir_int(b, IR_I32, 0x80808080);
    ir_node *left = c->code == 1 ? y : c->code == 3 ? ir_binary(b, IR_XOR, x, tops) : x;
    ir_node *right = c->code == 1 ? x : c->code == 0 ? ir_binary(b, IR_XOR, y, tops) : y;
    ir_node *excess = c->code == 0   ? ir_ternary(b, IR_DOT4, x, tops, zero)
                      : c->code == 3 ? ir_ternary(b, IR_DOT4, tops, y, zero)
                                     : zero;
    ir_list result = builtin_result(c);
    result.items[0] = ir_binary(b, IR_SUB, ir_ternary(b, IR_DOT4, left, right, zero), excess);
    return result;
}

ir_node *builtin_upsample(const builtin_call *c, scalar s, ir_node *const *x) {
    ir_kind kind = lower_kind(c->e->type);
    ir_node *high =
        ir_binary_const(c->b, IR_SHL, ir_resize(c->b, kind, x[0], false), 8 * scalars[s].bytes);
    return ir_binary(c->b, IR_OR, high, ir_resize(c->b, kind, x[1], false));
}

/* A product of halves is exact as a float. The sum's error is found too, to round it only once. */
ir_node *builtin_fma(const builtin_call *c, scalar s, ir_node *const *x) {
    ir_builder *b = c->b;
    if (s != SCALAR_HALF)
        return ir_ternary(b, IR_FMA, x[0], x[1], x[2]);
    ir_node *y[3];
    for (uint32_t i = 0; i < COUNT_OF(y); i++)
        y[i] = scalar_convert(c->l, x[i], s, SCALAR_FLOAT);
    b->may_contract = false;
    ir_node *product = ir_binary(b, IR_MUL, y[0], y[1]);
    ir_node *sum = ir_binary(b, IR_ADD, product, y[2]);
    ir_node *added = ir_binary(b, IR_SUB, sum, product);
    ir_node *lost = ir_binary(b, IR_SUB, product, ir_binary(b, IR_SUB, sum, added));
    lost = ir_binary(b, IR_ADD, lost, ir_binary(b, IR_SUB, y[2], added));
    ir_node *is_inexact = ir_binary(b, IR_FLT, ir_float(b, IR_F32, 0), ir_unary(b, IR_ABS, lost));
    ir_node *is_negative = scalar_sign_bit(c->l, sum);
    ir_node *grew = ir_binary(b, IR_XOR, is_negative, scalar_sign_bit(c->l, lost));
    return scalar_half_from_rounded(c->l, sum, is_inexact, ir_binary(b, IR_AND, is_inexact, grew));
}

ir_node *builtin_recip(const builtin_call *c, scalar s, ir_node *const *x) {
    return ir_binary(c->b, IR_FDIV, ir_float(c->b, scalars[s].kind, 1), x[0]);
}

/* The bits of `x`, but those of `y` where the mask is set. */
static ir_node *merge_bits(lowering *l, ir_node *x, ir_node *y, ir_node *mask) {
    ir_builder *b = l->b;
    ir_node *kept = ir_binary(b, IR_AND, scalar_bits(l, x), ir_unary(b, IR_NOT, mask));
    ir_node *taken = ir_binary(b, IR_AND, scalar_bits(l, y), mask);
    return ir_convert(b, IR_BITCAST, x->type.kind, ir_binary(b, IR_OR, kept, taken));
}

ir_node *builtin_copysign(const builtin_call *c, scalar s, ir_node *const *x) {
    uint32_t bytes = scalars[s].bytes;
    ir_node *sign = ir_const(c->b, ir_scalar(ir_int_kind(bytes)), (uint64_t)1 << (8 * bytes - 1));
    return merge_bits(c->l, x[0], x[1], sign);
}

ir_node *builtin_bitselect(const builtin_call *c, scalar s, ir_node *const *x) {
    (void)s;
    return merge_bits(c->l, x[0], x[1], scalar_bits(c->l, x[2]));
}

ir_node *builtin_select(const builtin_call *c, scalar s, ir_node *const *x) {
    (void)s;
    ir_node *takes_second = x[2]->type.kind == IR_BOOL ? x[2] : scalar_sign_bit(c->l, x[2]);
    return ir_ternary(c->b, IR_SELECT, takes_second, x[1], x[0]);
}

ir_node *builtin_mix(const builtin_call *c, scalar s, ir_node *const *x) {
    (void)s;
    return ir_ternary(c->b, IR_MAD, ir_binary(c->b, IR_SUB, x[1], x[0]), x[2], x[0]);
}

ir_node *builtin_frac(const builtin_call *c, scalar s, ir_node *const *x) {
    (void)s;
    return ir_binary(c->b, IR_SUB, x[0], ir_unary(c->b, IR_FLOOR, x[0]));
}

ir_node *builtin_step(const builtin_call *c, scalar s, ir_node *const *x) {
    ir_kind kind = scalars[s].kind;
    return ir_ternary(c->b, IR_SELECT, ir_binary(c->b, IR_FLT, x[1], x[0]), ir_float(c->b, kind, 0),
                      ir_float(c->b, kind, 1));
}

/* The code says whether the result is in degrees. */
ir_node *builtin_angle(const builtin_call *c, scalar s, ir_node *const *x) {
    return ir_binary(c->b, IR_MUL, x[0],
                     ir_float(c->b, scalars[s].kind, c->code ? 180 / M_PI : M_PI / 180));
}

static ir_node *is_unordered(ir_builder *b, ir_node *x, ir_node *y) {
    ir_node *x_is_nan = ir_binary(b, IR_NE, x, x);
    return ir_binary(b, IR_OR, x_is_nan, ir_binary(b, IR_NE, y, y));
}

/* The library has no halves, and a float's neighbour is not a half's. */
ir_node *builtin_nextafter(const builtin_call *c, scalar s, ir_node *const *x) {
    if (s != SCALAR_HALF)
        return builtin_library(c, s, x);
    ir_builder *b = c->b;
    ir_node *from = scalar_convert(c->l, x[0], s, SCALAR_FLOAT);
    ir_node *to = scalar_convert(c->l, x[1], s, SCALAR_FLOAT);
    ir_node *rises = ir_binary(b, IR_FLT, from, to);
    ir_node *grows = ir_binary(b, IR_XOR, rises, scalar_sign_bit(c->l, x[0]));
    ir_node *step = ir_ternary(b, IR_SELECT, grows, ir_int(b, IR_I16, 1), ir_int(b, IR_I16, -1));
    ir_node *next = ir_binary(b, IR_ADD, x[0], step);
    ir_node *least = ir_binary_const(b, IR_OR, ir_binary_const(b, IR_AND, x[1], INT16_MIN), 1);
    next = ir_ternary(b, IR_SELECT, ir_binary_const(b, IR_EQ, from, 0), least, next);
    next = ir_ternary(b, IR_SELECT, ir_binary(b, IR_EQ, from, to), x[1], next);
    return ir_ternary(b, IR_SELECT, is_unordered(b, from, to), ir_int(b, IR_I16, INT16_MAX), next);
}

ir_node *builtin_compare(const builtin_call *c, scalar s, ir_node *const *x) {
    return scalar_binary(c->l, (token_kind)c->code, s, x[0], x[1]);
}

static ir_node *is_of_magnitude(const builtin_call *c, ir_node *x) {
    ir_builder *b = c->b;
    ir_node *size = ir_unary(b, IR_ABS, x);
    ir_node *infinity = ir_float(b, x->type.kind, INFINITY);
    ir_node *compared = ir_binary(b, c->code == CLASS_INFINITE ? IR_EQ : IR_FLT, size, infinity);
    if (c->code != CLASS_NORMAL)
        return compared;
    scalar s = c->generic->scalar;
    double least = s == SCALAR_HALF ? 0x1p-14 : s == SCALAR_FLOAT ? FLT_MIN : DBL_MIN;
    return ir_binary(b, IR_AND, compared,
                     ir_binary(b, IR_FLE, ir_float(b, x->type.kind, least), size));
}

ir_node *builtin_classify(const builtin_call *c, scalar s, ir_node *const *x) {
    (void)s;
    ir_builder *b = c->b;
    switch (c->code) {
    case CLASS_NAN: return ir_binary(b, IR_NE, x[0], x[0]);
    case CLASS_NEGATIVE: return scalar_sign_bit(c->l, x[0]);
    case CLASS_UNORDERED: return is_unordered(b, x[0], x[1]);
    case CLASS_ORDERED: return ir_unary(b, IR_NOT, is_unordered(b, x[0], x[1]));
    case CLASS_LESS_OR_GREATER: {
        ir_node *is_less = ir_binary(b, IR_FLT, x[0], x[1]);
        return ir_binary(b, IR_OR, is_less, ir_binary(b, IR_FLT, x[1], x[0]));
    }
    default: return is_of_magnitude(c, x[0]);
    }
}
