/* Keeps 8- and 16-bit integers in 32-bit ones, for targets that have no others. The unused bits are
 * always zero: an operation extends its operands as it reads them, and masks its result. */
#include "passes/pieces.h"
#include "passes/shader/shader.h"

static uint32_t count_of(const ir_node *old) {
    return old->type.kind == IR_I8 || old->type.kind == IR_I16;
}

static ir_node *masked(ir_builder *b, ir_kind kind, ir_node *x) {
    return ir_binary_const(b, IR_AND, x, (int64_t)ir_kind_mask(kind));
}

static ir_node *operand(cutter *c, ir_node *old, bool is_signed) {
    ir_builder *b = &c->r.b;
    if (!count_of(old))
        return rewrite_value(&c->r, old);
    if (old->op == IR_CONST)
        return ir_int(b, IR_I32, is_signed ? ir_const_int(old) : (int64_t)old->bits);
    ir_node *x = c->pieces[old->id].items[0];
    if (!is_signed || old->facts.low >= 0)
        return x;
    uint32_t spare_bits = 32 - ir_kind_bits(old->type.kind);
    return ir_binary_const(b, IR_SSHR, ir_binary_const(b, IR_SHL, x, spare_bits), spare_bits);
}

static ir_list pieces_of(cutter *c, ir_node *old) {
    ir_list pieces = ir_list_new(c->r.b.memory, 1);
    pieces.items[0] = operand(c, old, false);
    return pieces;
}

static ir_node *saturated(ir_builder *b, ir_kind kind, bool is_signed, ir_node *x) {
    int64_t high = (int64_t)(ir_kind_mask(kind) >> is_signed);
    return ir_binary_const(b, IR_SMIN, ir_binary_const(b, IR_SMAX, x, is_signed ? -high - 1 : 0),
                           high);
}

static ir_node *rotated(ir_builder *b, uint32_t bits, ir_node *x, ir_node *count) {
    ir_node *moved = ir_binary(b, IR_SHL, x, count);
    return ir_binary(b, IR_OR, moved, ir_binary_const(b, IR_USHR, moved, bits));
}

/* The result in the low bits of a word, with anything above them. */
static ir_node *compute(cutter *c, const ir_node *old) {
    ir_builder *b = &c->r.b;
    ir_op op = old->op;
    ir_kind kind = ir_arg(old, 0)->type.kind;
    uint32_t bits = ir_kind_bits(kind);
    bool is_signed = ir_has_flag(old, IR_SIGNED);
    ir_node *x = operand(c, ir_arg(old, 0), is_signed);
    ir_node *y = operand(c, ir_arg(old, old->args.count - 1), is_signed);
    switch (op) {
    case IR_SELECT: return ir_ternary(b, op, x, operand(c, ir_arg(old, 1), false), y);
    case IR_SHL:
    case IR_SSHR:
    case IR_USHR: return ir_binary(b, op, x, ir_binary_const(b, IR_AND, y, bits - 1));
    case IR_ROTATE: return rotated(b, bits, x, ir_binary_const(b, IR_AND, y, bits - 1));
    case IR_SADD_SAT:
    case IR_UADD_SAT: return saturated(b, kind, is_signed, ir_binary(b, IR_ADD, x, y));
    case IR_SSUB_SAT:
    case IR_USUB_SAT: return saturated(b, kind, is_signed, ir_binary(b, IR_SUB, x, y));
    case IR_SMUL_HI:
    case IR_UMUL_HI: return ir_binary_const(b, IR_USHR, ir_binary(b, IR_MUL, x, y), bits);
    case IR_CLZ: return ir_binary_const(b, IR_SUB, ir_unary(b, op, x), 32 - bits);
    case IR_CTZ: return ir_unary(b, op, ir_binary_const(b, IR_OR, x, (int64_t)1 << bits));
    default: break;
    }
    if (ir_ops[op].form == IR_FORM_CONVERT)
        return ir_convert(b, op, count_of(old) ? IR_I32 : old->type.kind, x);
    return old->args.count == 1 ? ir_unary(b, op, x) : ir_binary(b, op, x, y);
}

static bool visit(rewriter *r, ir_node *old) {
    cutter *c = (cutter *)r;
    if (pieces_control(c, old))
        return true;
    if (!pieces_are_involved(c, old))
        return false;
    ir_node *value = compute(c, old);
    if (!count_of(old)) {
        rewrite_bind(r, old, value);
        return true;
    }
    c->pieces[old->id] = ir_list_new(r->b.memory, 1);
    c->pieces[old->id].items[0] = masked(&r->b, old->type.kind, value);
    ir_name(c->pieces[old->id].items[0], old->name);
    return true;
}

ir_function *pass_short_integers(arena *memory, const ir_function *function) {
    cutter c = {.r.visit = visit, .pieces_of = pieces_of, .count_of = count_of};
    return pieces_rewrite(&c, memory, function);
}
