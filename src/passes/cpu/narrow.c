/* Chooses cheaper arithmetic for lanes, where ranges show that the result is the same. C promotes
 * bytes to int, which would take four registers for each; and vectors cannot divide integers. */
#include "ir/fold.h"
#include "passes/cpu/cpu.h"
#include "passes/rewrite.h"

#include <math.h>

typedef struct narrower {
    rewriter r;
    uint32_t register_bytes;
} narrower;

/* Whether the low bits of its result depend only on the low bits of its operands. */
static bool keeps_low_bits(const ir_node *node, ir_kind kind) {
    switch (node->op) {
    case IR_ADD:
    case IR_SUB:
    case IR_NEG:
    case IR_AND:
    case IR_OR:
    case IR_XOR:
    case IR_NOT:
    case IR_SELECT: return true;
    case IR_MUL: return kind > IR_I8; /* no instruction multiplies or shifts bytes */
    case IR_SHL:
        return kind > IR_I8 && ir_arg(node, 1)->op == IR_CONST &&
               ir_arg(node, 1)->bits < ir_kind_bits(kind);
    default: return false;
    }
}

static bool is_widened_from(const ir_node *x, ir_kind kind) {
    return (x->op == IR_ZEXT || x->op == IR_SEXT) && ir_arg(x, 0)->type.kind <= kind;
}

static bool narrows_freely(const ir_node *x, ir_kind kind, uint32_t depth) {
    if (x->type.kind == IR_BOOL || x->op == IR_CONST || x->op == IR_SPLAT || x->op == IR_RAMP ||
        is_widened_from(x, kind))
        return true;
    if (!depth || !keeps_low_bits(x, kind))
        return false;
    for (uint32_t i = 0; i < x->args.count; i++)
        if (!narrows_freely(ir_arg(x, i), kind, depth - 1))
            return false;
    return true;
}

static ir_node *low_bits(ir_builder *b, ir_node *x, ir_kind kind);

static ir_node *apply_narrow(ir_builder *b, ir_op op, ir_list wide, ir_kind kind) {
    ir_node *args[3] = {0};
    for (uint32_t i = 0; i < wide.count; i++)
        args[i] = low_bits(b, wide.items[i], kind);
    ir_kind result = ir_ops[op].form == IR_FORM_COMPARE ? IR_BOOL : kind;
    return ir_emit(b, &(ir_node){.op = op, .type = ir_scalar(result), .args = {args, wide.count}});
}

/* For a value that narrows freely. */
static ir_node *low_bits(ir_builder *b, ir_node *x, ir_kind kind) {
    if (x->type.kind == IR_BOOL)
        return x;
    if (x->op == IR_SPLAT)
        return ir_splat(b, ir_resize(b, kind, ir_arg(x, 0), false), x->type.lanes);
    if (x->op == IR_RAMP)
        return ir_ramp(b, (ir_type){kind, x->type.lanes}, x->ramp.start, x->ramp.step);
    return keeps_low_bits(x, kind) ? apply_narrow(b, x->op, x->args, kind)
                                   : ir_resize(b, kind, x, false);
}

static bool operands_fit(const ir_node *old, ir_kind kind, bool is_signed) {
    for (uint32_t i = 0; i < old->args.count; i++)
        if (!ir_fits(ir_arg(old, i), kind, is_signed))
            return false;
    return true;
}

/* The operation that gives the same on narrow operands, all signed or all unsigned; else CONST. */
static ir_op narrow_twin(const ir_node *old, ir_kind kind, bool is_signed) {
    bool by_constant = kind > IR_I8 && old->args.count == 2 && ir_arg(old, 1)->op == IR_CONST;
    switch (old->op) {
    case IR_EQ:
    case IR_NE:
    case IR_UMIN:
    case IR_UMAX:
    case IR_ULT:
    case IR_ULE: return old->op;
    case IR_SMIN: return is_signed ? IR_SMIN : IR_UMIN;
    case IR_SMAX: return is_signed ? IR_SMAX : IR_UMAX;
    case IR_SLT: return is_signed ? IR_SLT : IR_ULT;
    case IR_SLE: return is_signed ? IR_SLE : IR_ULE;
    case IR_ABS: return is_signed && ir_fits(old, kind, true) ? IR_ABS : IR_CONST;
    case IR_SSHR:
    case IR_USHR:
        return by_constant && ir_arg(old, 1)->bits < ir_kind_bits(kind) &&
                       is_signed == (old->op == IR_SSHR)
                   ? old->op
                   : IR_CONST;
    case IR_SDIV:
    case IR_SREM:
    case IR_UDIV:
    case IR_UREM:
        return by_constant && ir_arg(old, 1)->facts.low > 0 &&
                       is_signed == ir_has_flag(old, IR_SIGNED)
                   ? old->op
                   : IR_CONST;
    default: return IR_CONST;
    }
}

static ir_node *try_kind(ir_builder *b, const ir_node *old, ir_list args, ir_kind kind) {
    for (uint32_t i = 0; i < args.count; i++)
        if (!narrows_freely(args.items[i], kind, 2))
            return NULL;
    for (uint32_t is_signed = 0; is_signed < 2; is_signed++) {
        ir_op op = keeps_low_bits(old, kind) ? old->op : narrow_twin(old, kind, is_signed);
        bool is_exact = keeps_low_bits(old, kind) ? ir_fits(old, kind, is_signed)
                                                  : operands_fit(old, kind, is_signed);
        if (op == IR_CONST || !is_exact)
            continue;
        ir_node *narrow = apply_narrow(b, op, args, kind);
        return old->type.kind == IR_BOOL ? narrow : ir_resize(b, old->type.kind, narrow, is_signed);
    }
    return NULL;
}

static ir_node *narrowed(narrower *n, const ir_node *old, ir_list args) {
    ir_builder *b = &n->r.b;
    ir_node *last = args.items[args.count - 1];
    if (!ir_is_int(last->type.kind) ||
        last->type.lanes * ir_kind_bytes(last->type.kind) <= n->register_bytes)
        return NULL;
    bool has_narrow_source = false;
    for (ir_kind kind = IR_I8; kind < last->type.kind; kind++) {
        if (old->op == IR_TRUNC && kind >= old->type.kind && narrows_freely(last, kind, 5))
            return ir_resize(b, old->type.kind, low_bits(b, last, kind), false);
        for (uint32_t i = 0; i < args.count; i++)
            has_narrow_source =
                has_narrow_source || (is_widened_from(args.items[i], kind) &&
                                      ir_arg(args.items[i], 0)->type.kind != IR_BOOL);
        ir_node *result = has_narrow_source ? try_kind(b, old, args, kind) : NULL;
        if (result)
            return result;
    }
    return NULL;
}

static bool is_within(const ir_node *value, int64_t low, int64_t high) {
    return value->facts.low >= low && value->facts.high <= high;
}

/* A quotient that is not whole lies at least 1/y from the next integer, which rounding cannot
 * bridge while the dividend has fewer digits than the float. */
static ir_node *quotient_by_floats(ir_builder *b, const ir_node *old, ir_node *x, ir_node *y) {
    const int64_t small = 1 << 21;
    bool is_signed = ir_has_flag(old, IR_SIGNED);
    if (y->op == IR_CONST) {
        if (!is_within(ir_arg(old, 0), 0, small) || !is_within(y, 1, small))
            return NULL; /* the C compiler multiplies */
        ir_node *middle =
            ir_binary(b, IR_ADD, ir_convert(b, IR_S_TO_F, IR_F32, x), ir_float(b, IR_F32, 0.5));
        return ir_convert(b, IR_F_TO_S, IR_I32,
                          ir_binary(b, IR_MUL, middle, ir_float(b, IR_F32, 1.0 / (double)y->bits)));
    }
    ir_kind real = is_within(ir_arg(old, 0), is_signed ? -small : 0, small) ? IR_F32 : IR_F64;
    ir_op to_real = is_signed ? IR_S_TO_F : IR_U_TO_F;
    ir_node *quotient =
        ir_binary(b, IR_FDIV, ir_convert(b, to_real, real, x), ir_convert(b, to_real, real, y));
    return ir_convert(b, is_signed || real == IR_F32 ? IR_F_TO_S : IR_F_TO_U, IR_I32, quotient);
}

static ir_node *divided(ir_builder *b, const ir_node *old, ir_list args) {
    bool is_remainder = old->op == IR_SREM || old->op == IR_UREM;
    if (old->type.kind != IR_I32 || !(is_remainder || old->op == IR_SDIV || old->op == IR_UDIV))
        return NULL;
    ir_node *quotient = quotient_by_floats(b, old, args.items[0], args.items[1]);
    return quotient && is_remainder
               ? ir_binary(b, IR_SUB, args.items[0], ir_binary(b, IR_MUL, quotient, args.items[1]))
               : quotient;
}

/* A bound that is a number needs no test for NaN. */
static ir_node *bounded(ir_builder *b, ir_op op, ir_node *x, ir_node *bound) {
    if ((op != IR_FMIN && op != IR_FMAX) || bound->op != IR_CONST || isnan(ir_const_float(bound)))
        return NULL;
    return ir_binary(b, op == IR_FMIN ? IR_LESSER : IR_GREATER, x, bound);
}

static bool visit(rewriter *r, ir_node *old) {
    if (old->type.lanes == 1 || !ir_has_flag(old, IR_PURE) || !old->args.count ||
        old->op == IR_SPLAT)
        return false;
    ir_list args = rewrite_values(r, old->args);
    ir_node *result = narrowed((narrower *)r, old, args);
    if (!result)
        result = divided(&r->b, old, args);
    if (!result)
        result = bounded(&r->b, old->op, args.items[0], args.items[args.count - 1]);
    if (result)
        rewrite_bind(r, old, result);
    return result != NULL;
}

ir_function *pass_narrow(arena *memory, const ir_function *function, uint32_t register_bytes) {
    narrower n = {.r.visit = visit, .register_bytes = register_bytes};
    return rewrite_function(&n.r, memory, function);
}
