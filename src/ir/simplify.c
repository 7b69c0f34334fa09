/* Algebraic rules, applied as nodes are built. Each keeps every bit of the result. Constants stand
 * on the right of operations that commute. */
#include "ir/fold.h"

#include <math.h>
#include <stdlib.h>

static bool is_const(const ir_node *node) {
    return node->op == IR_CONST;
}

static bool is_power_of_two(const ir_node *node) {
    return is_const(node) && __builtin_popcountll(node->bits) == 1;
}

static bool is_natural(const ir_node *node) {
    return node->facts.low >= 0;
}

static bool is_extension(const ir_node *node) {
    return (node->op == IR_ZEXT || node->op == IR_SEXT) && ir_arg(node, 0)->type.kind != IR_BOOL;
}

static bool is_widened_bool(const ir_node *node) {
    return (node->op == IR_ZEXT || node->op == IR_SEXT) && !is_extension(node);
}

static bool has_const_operand(const ir_node *node, ir_op op) {
    return node->op == op && is_const(ir_arg(node, 1));
}

/* Whether it is `y` under NOT, or in the form that simplify_not() gives an ordering. */
static bool negates(const ir_node *x, const ir_node *y) {
    if ((x->op == IR_SLE && y->op == IR_SLT) || (x->op == IR_ULE && y->op == IR_ULT))
        return ir_arg(x, 0) == ir_arg(y, 1) && ir_arg(x, 1) == ir_arg(y, 0);
    return x->op == IR_NOT && ir_arg(x, 0) == y;
}

/* A value as `base + rest`, where the constant `rest` lies below the base's lowest set bit, and
 * below bit `zeros`. A GPU thread's items are like that. */
typedef struct aligned_sum {
    ir_node *base;
    uint64_t rest;
} aligned_sum;

static aligned_sum as_aligned(ir_node *x, uint32_t zeros) {
    if (has_const_operand(x, IR_ADD) && x->type.lanes == 1) {
        uint32_t own = ir_arg(x, 0)->facts.trailing_zeros;
        uint64_t rest = ir_arg(x, 1)->bits;
        if (!(rest >> (own < zeros ? own : zeros) % 64) && own < ir_kind_bits(x->type.kind) &&
            zeros < ir_kind_bits(x->type.kind))
            return (aligned_sum){ir_arg(x, 0), rest};
    }
    return (aligned_sum){x, 0};
}

/* Does the operation on the base and on the rest, neither of which can affect the other's bits. */
static ir_node *by_parts(ir_builder *b, ir_op op, ir_node *x, ir_node *y) {
    aligned_sum parts = as_aligned(x, ir_kind_bits(x->type.kind) - 1);
    if (!parts.rest || !is_const(y))
        return NULL;
    return ir_binary(b, IR_ADD, ir_binary(b, op, parts.base, y),
                     ir_binary(b, op, ir_const(b, x->type, parts.rest), y));
}

/* A value that is `word`, moved left by `shift` (right if that is negative), under a mask. */
typedef struct field {
    ir_node *word;
    int64_t shift;
    uint64_t mask;
} field;

static field field_of(ir_node *x, uint32_t depth) {
    uint64_t all = ir_kind_mask(x->type.kind);
    if (!depth || !(has_const_operand(x, IR_AND) || has_const_operand(x, IR_SHL) ||
                    has_const_operand(x, IR_USHR)))
        return (field){x, 0, all};
    field inner = field_of(ir_arg(x, 0), depth - 1);
    uint64_t by = ir_arg(x, 1)->bits;
    if (x->op == IR_AND)
        return (field){inner.word, inner.shift, inner.mask & by};
    return x->op == IR_SHL ? (field){inner.word, inner.shift + (int64_t)by, inner.mask << by & all}
                           : (field){inner.word, inner.shift - (int64_t)by, inner.mask >> by};
}

/* Two parts of a word that are put together as they were, as by as_uint() of loaded bytes. */
static ir_node *rejoin_fields(ir_builder *b, ir_node *x, ir_node *y) {
    field first = field_of(x, 4), second = field_of(y, 4);
    if (first.word != second.word || first.shift != second.shift)
        return NULL;
    ir_node *moved =
        ir_binary_const(b, first.shift < 0 ? IR_USHR : IR_SHL, first.word, llabs(first.shift));
    return ir_binary(b, IR_AND, moved, ir_const(b, x->type, first.mask | second.mask));
}

static ir_node *simplify_bitwise(ir_builder *b, ir_op op, ir_node *x, ir_node *y) {
    if (x == y)
        return op == IR_XOR ? ir_const(b, x->type, 0) : x;
    if (negates(x, y) || negates(y, x))
        return ir_const(b, x->type, op == IR_AND ? 0 : UINT64_MAX);
    if (ir_is_const(y, 0))
        return op == IR_AND ? y : x;
    if (ir_is_const(y, -1))
        return op == IR_AND ? x : op == IR_OR ? y : ir_unary(b, IR_NOT, x);
    if (x->op == y->op && is_widened_bool(x) && is_widened_bool(y))
        return ir_convert(b, x->op, x->type.kind, ir_binary(b, op, ir_arg(x, 0), ir_arg(y, 0)));
    if (is_widened_bool(x) && ir_is_const(y, 1) && x->op == IR_ZEXT && op == IR_XOR)
        return ir_convert(b, IR_ZEXT, x->type.kind, ir_unary(b, IR_NOT, ir_arg(x, 0)));
    bool is_low_mask = is_const(y) && is_natural(y) && !(y->bits & (y->bits + 1));
    if (op == IR_AND && is_low_mask && is_natural(x) && x->facts.high <= y->facts.low)
        return x;
    if (op == IR_AND && is_const(y) && x->facts.trailing_zeros < 64 &&
        !(y->bits >> x->facts.trailing_zeros))
        return ir_const(b, x->type, 0);
    if (op == IR_AND)
        return by_parts(b, op, x, y);
    return op == IR_OR && x->type.kind != IR_BOOL ? rejoin_fields(b, x, y) : NULL;
}

static ir_node *simplify_division(ir_builder *b, ir_op op, ir_node *x, ir_node *y) {
    bool is_remainder = op == IR_SREM || op == IR_UREM;
    if (ir_is_const(y, 1))
        return is_remainder ? ir_const(b, x->type, 0) : x;
    if (is_remainder && is_natural(x) && x->facts.high < y->facts.low)
        return x;
    if (op == IR_SDIV || op == IR_SREM)
        return is_natural(x) && is_natural(y) ? ir_binary(b, is_remainder ? IR_UREM : IR_UDIV, x, y)
                                              : NULL;
    aligned_sum parts = as_aligned(x, y->facts.trailing_zeros);
    if (parts.rest)
        return ir_binary_const(b, IR_ADD, ir_binary(b, op, parts.base, y),
                               is_remainder ? (int64_t)parts.rest : 0);
    if (!is_power_of_two(y))
        return NULL;
    return is_remainder ? ir_binary_const(b, IR_AND, x, (int64_t)(y->bits - 1))
                        : ir_binary_const(b, IR_USHR, x, __builtin_ctzll(y->bits));
}

static ir_node *simplify_shift(ir_builder *b, ir_op op, ir_node *x, ir_node *y) {
    uint64_t count_mask = ir_kind_bits(x->type.kind) - 1;
    if (is_const(y) && y->bits > count_mask)
        return ir_binary_const(b, op, x, (int64_t)(y->bits & count_mask));
    if (has_const_operand(y, IR_AND) && (ir_arg(y, 1)->bits & count_mask) == count_mask)
        return ir_binary(b, op, x, ir_arg(y, 0));
    if (ir_is_const(y, 0))
        return x;
    if (op == IR_SSHR && is_natural(x))
        return ir_binary(b, IR_USHR, x, y);
    return op == IR_SSHR || op == IR_USHR ? by_parts(b, op, x, y) : NULL;
}

static ir_node *simplify_extreme(ir_op op, ir_node *x, ir_node *y) {
    bool is_min = op == IR_SMIN || op == IR_UMIN;
    if (x == y)
        return x;
    if (!(ir_ops[op].flags & IR_SIGNED) && !(is_natural(x) && is_natural(y)))
        return NULL;
    if (x->facts.high <= y->facts.low)
        return is_min ? x : y;
    if (y->facts.high <= x->facts.low)
        return is_min ? y : x;
    return NULL;
}

/* One whose sum starts from zero. */
static bool is_bare_dot(const ir_node *x) {
    return (x->op == IR_DOT4 || x->op == IR_DOT4_SIGNED || x->op == IR_DOT4_UNSIGNED) &&
           ir_is_const(ir_arg(x, 2), 0);
}

static ir_node *simplify_subtraction(ir_builder *b, ir_node *x, ir_node *y) {
    if (x == y)
        return ir_const(b, x->type, 0);
    if (is_const(y))
        return ir_binary(b, IR_ADD, x, ir_unary(b, IR_NEG, y));
    if (x->op == IR_ADD && (ir_arg(x, 0) == y || ir_arg(x, 1) == y))
        return ir_arg(x, ir_arg(x, 0) == y);
    if (is_bare_dot(y) && x->op == y->op && ir_arg(x, 0) == ir_arg(y, 0) &&
        ir_arg(x, 1) == ir_arg(y, 1))
        return ir_arg(x, 2);
    return NULL;
}

/* x + (y - x), also with a term between. */
static ir_node *cancelled_sum(ir_builder *b, ir_node *x, ir_node *difference) {
    if (difference->op != IR_SUB)
        return NULL;
    ir_node *kept = ir_arg(difference, 0), *gone = ir_arg(difference, 1);
    if (x->op == IR_ADD && (ir_arg(x, 0) == gone || ir_arg(x, 1) == gone))
        return ir_binary(b, IR_ADD, kept, ir_arg(x, ir_arg(x, 0) == gone));
    return x == gone ? kept : NULL;
}

static ir_node *simplify_sum(ir_builder *b, ir_node *x, ir_node *y) {
    if (ir_is_const(y, 0))
        return x;
    ir_node *dot = is_bare_dot(y) ? y : x;
    if (is_bare_dot(dot))
        return ir_ternary(b, dot->op, ir_arg(dot, 0), ir_arg(dot, 1), dot == y ? x : y);
    ir_node *sum = cancelled_sum(b, x, y);
    return sum ? sum : cancelled_sum(b, y, x);
}

static bool is_zero_or_one(const ir_node *x) {
    return x->op == IR_ZEXT && is_widened_bool(x);
}

static ir_node *simplify_product(ir_builder *b, ir_node *x, ir_node *y) {
    if (ir_is_const(y, 1))
        return x;
    if (is_zero_or_one(x) == is_zero_or_one(y))
        return is_zero_or_one(x) ? ir_binary(b, IR_AND, x, y) : NULL;
    ir_node *flag = is_zero_or_one(x) ? x : y;
    return ir_ternary(b, IR_SELECT, ir_arg(flag, 0), flag == x ? y : x, ir_const(b, x->type, 0));
}

static ir_node *simplify_int_binary(ir_builder *b, ir_op op, ir_node *x, ir_node *y) {
    bool associates = op == IR_ADD || op == IR_MUL || op == IR_AND || op == IR_OR || op == IR_XOR;
    if (associates && is_const(y) && has_const_operand(x, op))
        return ir_binary(b, op, ir_arg(x, 0), ir_binary(b, op, ir_arg(x, 1), y));
    switch (op) {
    case IR_ADD: return simplify_sum(b, x, y);
    case IR_SUB: return simplify_subtraction(b, x, y);
    case IR_MUL: return simplify_product(b, x, y);
    case IR_AND:
    case IR_OR:
    case IR_XOR: return simplify_bitwise(b, op, x, y);
    case IR_SDIV:
    case IR_UDIV:
    case IR_SREM:
    case IR_UREM: return simplify_division(b, op, x, y);
    case IR_SHL:
    case IR_SSHR:
    case IR_USHR:
    case IR_ROTATE: return simplify_shift(b, op, x, y);
    case IR_SMIN:
    case IR_SMAX:
    case IR_UMIN:
    case IR_UMAX: return simplify_extreme(op, x, y);
    default: return NULL;
    }
}

static ir_node *simplify_float_binary(ir_builder *b, ir_op op, ir_node *x, ir_node *y) {
    if (!is_const(y))
        return NULL;
    double value = ir_const_float(y);
    int exponent = 0;
    if ((op == IR_MUL && value == 1) || (op == IR_ADD && value == 0 && signbit(value)))
        return x;
    if (op == IR_FDIV && fabs(frexp(value, &exponent)) == 0.5 && exponent > -120 && exponent < 120)
        return ir_binary(b, IR_MUL, x, ir_float(b, x->type.kind, 1 / value));
    return NULL;
}

/* Whether the low 32 bits of an I64 can be had without computing the rest. */
static bool truncates_freely(const ir_node *x, uint32_t depth) {
    if (is_const(x) || is_extension(x))
        return true;
    return depth > 0 && (x->op == IR_ADD || x->op == IR_SUB || x->op == IR_MUL) &&
           truncates_freely(ir_arg(x, 0), depth - 1) && truncates_freely(ir_arg(x, 1), depth - 1);
}

static bool is_really_int32(const ir_node *x) {
    return x->type.kind == IR_I64 && ir_fits(x, IR_I32, true) && truncates_freely(x, 3);
}

static ir_node *decide_by_range(ir_builder *b, const ir_node *model, ir_facts x, ir_facts y) {
    bool is_strict = model->op == IR_SLT || model->op == IR_ULT;
    if (model->op == IR_EQ || model->op == IR_NE)
        return x.high < y.low || y.high < x.low ? ir_const(b, model->type, model->op == IR_NE)
                                                : NULL;
    if (!ir_has_flag(model, IR_SIGNED) && (x.low < 0 || y.low < 0))
        return NULL;
    if (is_strict ? x.high < y.low : x.high <= y.low)
        return ir_const(b, model->type, 1);
    if (is_strict ? x.low >= y.high : x.low > y.high)
        return ir_const(b, model->type, 0);
    return NULL;
}

static ir_node *simplify_int_compare(ir_builder *b, const ir_node *model, ir_node *x, ir_node *y) {
    ir_op op = model->op;
    if (x == y)
        return ir_const(b, model->type, op == IR_EQ || op == IR_SLE || op == IR_ULE);
    ir_node *decided = decide_by_range(b, model, x->facts, y->facts);
    if (decided)
        return decided;
    if (is_widened_bool(x) && is_const(y)) {
        /* A widened BOOL has two values: compare each. */
        ir_node *if_true =
            ir_binary(b, op, ir_const(b, x->type, x->op == IR_ZEXT ? 1 : UINT64_MAX), y);
        return ir_ternary(b, IR_SELECT, ir_arg(x, 0), if_true,
                          ir_binary(b, op, ir_const(b, x->type, 0), y));
    }
    /* Adding the rest cannot reach the next multiple, so it changes neither x < y nor y <= x. */
    if (op == IR_SLT || op == IR_ULT) {
        aligned_sum left = as_aligned(x, y->facts.trailing_zeros);
        if (left.rest)
            return ir_binary(b, op, left.base, y);
    } else if (op == IR_SLE || op == IR_ULE) {
        aligned_sum right = as_aligned(y, x->facts.trailing_zeros);
        if (right.rest)
            return ir_binary(b, op, x, right.base);
    }
    /* Sign extension keeps both the signed and the unsigned order. */
    if (is_really_int32(x) && is_really_int32(y) && x->type.lanes == 1)
        return ir_binary(b, op, ir_resize(b, IR_I32, x, true), ir_resize(b, IR_I32, y, true));
    /* Before AVX-512, x86 vectors only compare as signed. */
    if ((op == IR_ULT || op == IR_ULE) && is_natural(x) && is_natural(y))
        return ir_binary(b, op == IR_ULT ? IR_SLT : IR_SLE, x, y);
    return NULL;
}

static ir_node *simplify_not(ir_builder *b, ir_node *x) {
    if (ir_ops[x->op].form != IR_FORM_COMPARE)
        return NULL;
    ir_node *left = ir_arg(x, 0), *right = ir_arg(x, 1);
    switch (x->op) {
    case IR_EQ: return ir_binary(b, IR_NE, left, right);
    case IR_NE: return ir_binary(b, IR_EQ, left, right);
    case IR_SLT: return ir_binary(b, IR_SLE, right, left);
    case IR_SLE: return ir_binary(b, IR_SLT, right, left);
    case IR_ULT: return ir_binary(b, IR_ULE, right, left);
    case IR_ULE: return ir_binary(b, IR_ULT, right, left);
    default: return NULL;
    }
}

static ir_node *simplify_unary(ir_builder *b, ir_op op, ir_node *x) {
    if ((op == IR_NOT || op == IR_NEG) && x->op == op)
        return ir_arg(x, 0);
    if (op == IR_ABS && ir_is_int(x->type.kind) && is_natural(x))
        return x;
    if (op == IR_UNLIKELY && is_const(x))
        return x;
    return op == IR_NOT ? simplify_not(b, x) : NULL;
}

static ir_node *simplify_extension(ir_builder *b, ir_op op, ir_kind to, ir_node *x) {
    if (x->type.kind == IR_BOOL)
        return NULL;
    if (op == IR_SEXT && is_natural(x))
        return ir_convert(b, IR_ZEXT, to, x);
    if (x->op == op)
        return ir_convert(b, op, to, ir_arg(x, 0));
    if (x->op != IR_TRUNC)
        return NULL;
    ir_node *whole = ir_arg(x, 0);
    if (whole->type.kind <= to && ir_fits(whole, x->type.kind, op == IR_SEXT))
        return ir_resize(b, to, whole, true);
    if (whole->type.kind == to && op == IR_ZEXT && to == IR_I32)
        return ir_binary_const(b, IR_AND, whole, (int64_t)ir_kind_mask(x->type.kind));
    return NULL;
}

static ir_node *simplify_truncation(ir_builder *b, ir_kind to, ir_node *x) {
    if (x->op == IR_TRUNC || is_extension(x))
        return ir_resize(b, to, ir_arg(x, 0), x->op == IR_SEXT);
    if (x->op == IR_ZEXT || x->op == IR_SEXT)
        return ir_convert(b, x->op, to, ir_arg(x, 0));
    if (to == IR_I32 && truncates_freely(x, 4))
        return ir_binary(b, x->op, ir_resize(b, to, ir_arg(x, 0), false),
                         ir_resize(b, to, ir_arg(x, 1), false));
    return NULL;
}

static ir_node *simplify_conversion(ir_builder *b, ir_op op, ir_kind to, ir_node *x) {
    switch (op) {
    case IR_ZEXT:
    case IR_SEXT: return simplify_extension(b, op, to, x);
    case IR_TRUNC: return simplify_truncation(b, to, x);
    case IR_U_TO_F: return is_natural(x) ? ir_convert(b, IR_S_TO_F, to, x) : NULL;
    case IR_S_TO_F:
        return is_really_int32(x) ? ir_convert(b, op, to, ir_resize(b, IR_I32, x, true)) : NULL;
    case IR_F_TO_S: return to == IR_I32 ? ir_whole_number(b, x) : NULL;
    case IR_BITCAST: return x->op == op ? ir_convert(b, op, to, ir_arg(x, 0)) : NULL;
    case IR_F_TO_F: return x->op == op && to == IR_F32 ? ir_arg(x, 0) : NULL;
    default: return NULL;
    }
}

static ir_node *select_as_extreme(ir_builder *b, ir_node *condition, ir_node *x, ir_node *y) {
    ir_op op = condition->op;
    if (op != IR_SLT && op != IR_SLE && op != IR_ULT && op != IR_ULE && op != IR_FLT)
        return NULL;
    bool is_signed = ir_has_flag(condition, IR_SIGNED);
    ir_node *small = ir_arg(condition, 0), *large = ir_arg(condition, 1);
    if (small == x && large == y)
        return ir_binary(b, op == IR_FLT ? IR_LESSER : is_signed ? IR_SMIN : IR_UMIN, x, y);
    if (small == y && large == x)
        return ir_binary(b, op == IR_FLT ? IR_GREATER : is_signed ? IR_SMAX : IR_UMAX, x, y);
    return NULL;
}

static ir_node *select_as_logic(ir_builder *b, ir_node *condition, ir_node *x, ir_node *y) {
    if (ir_is_const(x, 1) || x == condition)
        return ir_binary(b, IR_OR, condition, y);
    if (ir_is_const(y, 0) || y == condition)
        return ir_binary(b, IR_AND, condition, x);
    ir_node *otherwise = ir_unary(b, IR_NOT, condition);
    if (ir_is_const(y, 1))
        return ir_binary(b, IR_OR, otherwise, x);
    return ir_binary(b, IR_OR, ir_binary(b, IR_AND, condition, x),
                     ir_binary(b, IR_AND, otherwise, y));
}

static ir_node *base_of(ir_node *pointer) {
    return pointer->op == IR_PTR_ADD ? ir_arg(pointer, 0) : pointer;
}

static ir_node *offset_of(ir_builder *b, ir_node *pointer) {
    return pointer->op == IR_PTR_ADD ? ir_arg(pointer, 1) : ir_int(b, IR_I64, 0);
}

static ir_node *simplify_select(ir_builder *b, ir_node *condition, ir_node *x, ir_node *y) {
    if (is_const(condition) || x == y)
        return ir_is_const(condition, 0) ? y : x;
    if (x->type.kind == IR_BOOL)
        return select_as_logic(b, condition, x, y);
    if (condition->op == IR_NOT)
        return ir_ternary(b, IR_SELECT, ir_arg(condition, 0), y, x);
    if (x->op == IR_SELECT && ir_arg(x, 0) == condition)
        return ir_ternary(b, IR_SELECT, condition, ir_arg(x, 1), y);
    if (y->op == IR_SELECT && ir_arg(y, 0) == condition)
        return ir_ternary(b, IR_SELECT, condition, x, ir_arg(y, 2));
    if (ir_is_int(x->type.kind) && x->type.lanes == 1 && ir_is_const(x, 1) && ir_is_const(y, 0))
        return ir_convert(b, IR_ZEXT, x->type.kind, condition);
    if (x->type.kind == IR_PTR && base_of(x) == base_of(y))
        return ir_binary(b, IR_PTR_ADD, base_of(x),
                         ir_ternary(b, IR_SELECT, condition, offset_of(b, x), offset_of(b, y)));
    return select_as_extreme(b, condition, x, y);
}

static ir_node *simplify_ptr_add(ir_builder *b, ir_node *pointer, ir_node *offset) {
    if (ir_is_const(offset, 0))
        return pointer;
    if (pointer->op == IR_PTR_ADD)
        return ir_binary(b, IR_PTR_ADD, base_of(pointer),
                         ir_binary(b, IR_ADD, ir_arg(pointer, 1), offset));
    return NULL;
}

static ir_node *simplify_special(ir_builder *b, const ir_node *model, ir_node *x) {
    switch (model->op) {
    case IR_SELECT: return simplify_select(b, x, ir_arg(model, 1), ir_arg(model, 2));
    case IR_PTR_ADD: return simplify_ptr_add(b, x, ir_arg(model, 1));
    case IR_SPLAT: return is_const(x) ? ir_const(b, model->type, x->bits) : NULL;
    case IR_ANY_LANE:
        if (x->op == IR_SPLAT || x->type.lanes == 1)
            return x->op == IR_SPLAT ? ir_arg(x, 0) : x;
        return is_const(x) ? ir_const(b, model->type, x->bits) : NULL;
    case IR_MASK_BITS:
        return is_const(x) ? ir_const(b, model->type, -x->bits >> (64 - x->type.lanes)) : NULL;
    case IR_BITS_MASK: {
        uint64_t all = UINT64_MAX >> (64 - model->type.lanes);
        bool is_even = is_const(x) && ((x->bits & all) == 0 || (x->bits & all) == all);
        return is_even ? ir_const(b, model->type, x->bits) : NULL;
    }
    case IR_REINTERPRET:
        if (ir_same_type(x->type, model->type))
            return x;
        return x->op == IR_REINTERPRET ? ir_apply(b, IR_REINTERPRET, model->type, ir_arg(x, 0))
                                       : NULL;
    default: return NULL;
    }
}

ir_node *ir_simplify(ir_builder *b, const ir_node *model) {
    if (!model->args.count)
        return NULL;
    ir_node *x = ir_arg(model, 0), *y = ir_arg(model, model->args.count - 1);
    bool is_float = ir_is_float(x->type.kind);
    switch (ir_ops[model->op].form) {
    case IR_FORM_UNARY: return simplify_unary(b, model->op, x);
    case IR_FORM_BINARY:
        return is_float ? simplify_float_binary(b, model->op, x, y)
                        : simplify_int_binary(b, model->op, x, y);
    case IR_FORM_COMPARE: return is_float ? NULL : simplify_int_compare(b, model, x, y);
    case IR_FORM_CONVERT: return simplify_conversion(b, model->op, model->type.kind, x);
    case IR_FORM_SPECIAL: return simplify_special(b, model, x);
    default: return NULL;
    }
}
