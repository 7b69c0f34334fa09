/* Cuts 64-bit integers and pointers into two words, for targets that have none. A high word that is
 * not used is swept away, and one that follows from the value's range is never computed. Operations
 * that take more than a few words' work are library code by now: see emulate.c. */
#include "ir/fold.h"
#include "passes/pieces.h"
#include "passes/shader/shader.h"

typedef struct pair {
    ir_node *low, *high;
} pair;

static uint32_t count_of(const ir_node *old) {
    bool is_array = old->op == IR_SLOT || old->op == IR_DATA || old->op == IR_QUERY ||
                    (old->op == IR_PARAM && !old->part.owner);
    return old->type.kind == IR_I64 || (old->type.kind == IR_PTR && !is_array) ? 2 : 0;
}

static ir_node *word(ir_builder *b, int64_t value) {
    return ir_int(b, IR_I32, value);
}

static pair extended(ir_builder *b, ir_node *low, bool is_signed) {
    return (pair){low, is_signed ? ir_binary_const(b, IR_SSHR, low, 31) : word(b, 0)};
}

static pair pair_of(cutter *c, const ir_node *old) {
    ir_builder *b = &c->r.b;
    if (old->op == IR_CONST)
        return (pair){word(b, (uint32_t)old->bits), word(b, (uint32_t)(old->bits >> 32))};
    ir_node **words = c->pieces[old->id].items;
    if (ir_fits(old, IR_I32, false) || ir_fits(old, IR_I32, true))
        return extended(b, words[0], old->facts.low < 0);
    return (pair){words[0], words[1]};
}

static ir_list list_of(ir_builder *b, pair x) {
    ir_list words = ir_list_new(b->memory, 2);
    words.items[0] = x.low;
    words.items[1] = x.high;
    return words;
}

static ir_list pieces_of(cutter *c, ir_node *old) {
    return list_of(&c->r.b, pair_of(c, old));
}

static pair chosen(ir_builder *b, ir_node *condition, pair x, pair y) {
    return (pair){ir_ternary(b, IR_SELECT, condition, x.low, y.low),
                  ir_ternary(b, IR_SELECT, condition, x.high, y.high)};
}

static pair wordwise(ir_builder *b, ir_op op, pair x, pair y) {
    return (pair){ir_binary(b, op, x.low, y.low), ir_binary(b, op, x.high, y.high)};
}

/* `op` is ADD or SUB. */
static pair carried(ir_builder *b, ir_op op, pair x, pair y) {
    pair sum = wordwise(b, op, x, y);
    ir_node *carries =
        op == IR_ADD ? ir_binary(b, IR_ULT, sum.low, x.low) : ir_binary(b, IR_ULT, x.low, y.low);
    return (pair){sum.low, ir_binary(b, op, sum.high, ir_resize(b, IR_I32, carries, false))};
}

static pair product(ir_builder *b, pair x, pair y) {
    ir_node *across = ir_binary(b, IR_MUL, x.low, y.high);
    across = ir_binary(b, IR_ADD, across, ir_binary(b, IR_MUL, x.high, y.low));
    return (pair){ir_binary(b, IR_MUL, x.low, y.low),
                  ir_binary(b, IR_ADD, across, ir_binary(b, IR_UMUL_HI, x.low, y.low))};
}

/* The bits that leave a word in a shift the other way than `op`; none for a count of zero. */
static ir_node *spilled(ir_builder *b, ir_op op, ir_node *x, ir_node *count) {
    if (count->op == IR_CONST)
        return count->bits & 31 ? ir_binary(b, op, x, ir_unary(b, IR_NEG, count)) : word(b, 0);
    return ir_binary(b, op, ir_binary_const(b, op, x, 1), ir_unary(b, IR_NOT, count));
}

static pair shifted(ir_builder *b, ir_op op, pair x, ir_node *count) {
    ir_node *is_far = ir_binary_const(b, IR_NE, ir_binary_const(b, IR_AND, count, 32), 0);
    if (op == IR_SHL) {
        ir_node *low = ir_binary(b, op, x.low, count), *high = ir_binary(b, op, x.high, count);
        high = ir_binary(b, IR_OR, high, spilled(b, IR_USHR, x.low, count));
        return chosen(b, is_far, (pair){word(b, 0), low}, (pair){low, high});
    }
    ir_node *low = ir_binary(b, IR_USHR, x.low, count), *high = ir_binary(b, op, x.high, count);
    low = ir_binary(b, IR_OR, low, spilled(b, IR_SHL, x.high, count));
    return chosen(b, is_far, extended(b, high, op == IR_SSHR), (pair){low, high});
}

static ir_node *compared(ir_builder *b, ir_op op, pair x, pair y) {
    if (op == IR_EQ || op == IR_NE) {
        pair each = wordwise(b, op, x, y);
        return ir_binary(b, op == IR_EQ ? IR_AND : IR_OR, each.low, each.high);
    }
    ir_node *by_low = ir_binary(b, op == IR_SLT || op == IR_ULT ? IR_ULT : IR_ULE, x.low, y.low);
    by_low = ir_binary(b, IR_AND, ir_binary(b, IR_EQ, x.high, y.high), by_low);
    ir_op strict = ir_ops[op].flags & IR_SIGNED ? IR_SLT : IR_ULT;
    return ir_binary(b, IR_OR, ir_binary(b, strict, x.high, y.high), by_low);
}

/* `op` counts zeros from the end of `first`, and goes on in `second`. */
static ir_node *zeros(ir_builder *b, ir_op op, ir_node *first, ir_node *second) {
    ir_node *is_empty = ir_binary_const(b, IR_EQ, first, 0);
    ir_node *further = ir_binary_const(b, IR_ADD, ir_unary(b, op, second), 32);
    return ir_ternary(b, IR_SELECT, is_empty, further, ir_unary(b, op, first));
}

static ir_node *ones(ir_builder *b, pair x) {
    ir_node *low = ir_unary(b, IR_POPCOUNT, x.low);
    return ir_binary(b, IR_ADD, low, ir_unary(b, IR_POPCOUNT, x.high));
}

static pair arithmetic(ir_builder *b, const ir_node *old, pair x, pair y) {
    ir_op op = old->op, less = ir_has_flag(old, IR_SIGNED) ? IR_SLT : IR_ULT;
    switch (op) {
    case IR_BITCAST: return x;
    case IR_PTR_ADD: return carried(b, IR_ADD, x, y);
    case IR_ADD:
    case IR_SUB: return carried(b, op, x, y);
    case IR_NEG: return carried(b, IR_SUB, extended(b, word(b, 0), false), x);
    case IR_NOT: return wordwise(b, IR_XOR, x, extended(b, word(b, -1), true));
    case IR_MUL: return product(b, x, y);
    case IR_AND:
    case IR_OR:
    case IR_XOR: return wordwise(b, op, x, y);
    case IR_SHL:
    case IR_SSHR:
    case IR_USHR: return shifted(b, op, x, y.low);
    case IR_SMIN:
    case IR_UMIN: return chosen(b, compared(b, less, x, y), x, y);
    case IR_SMAX:
    case IR_UMAX: return chosen(b, compared(b, less, x, y), y, x);
    case IR_CLZ: return extended(b, zeros(b, op, x.high, x.low), false);
    case IR_CTZ: return extended(b, zeros(b, op, x.low, x.high), false);
    case IR_POPCOUNT: return extended(b, ones(b, x), false);
    default:
        arena_fail(b->memory, RN_ERROR_INTERNAL, "internal error: a 64-bit %s was not emulated",
                   ir_ops[op].spelling);
    }
}

static pair long_value(cutter *c, const ir_node *old) {
    ir_builder *b = &c->r.b;
    if (old->op == IR_QUERY) { /* those that are left are the hardware's ids */
        ir_node model = *old;
        model.type = ir_scalar(IR_I32);
        return extended(b, ir_emit(b, &model), false);
    }
    ir_node *first = ir_arg(old, 0);
    if (old->op == IR_ZEXT || old->op == IR_SEXT)
        return extended(b, ir_resize(b, IR_I32, rewrite_value(&c->r, first), old->op == IR_SEXT),
                        old->op == IR_SEXT);
    pair x = pair_of(c, old->op == IR_SELECT ? ir_arg(old, 1) : first);
    pair y = pair_of(c, ir_arg(old, old->args.count - 1));
    return old->op == IR_SELECT ? chosen(b, rewrite_value(&c->r, first), x, y)
                                : arithmetic(b, old, x, y);
}

/* A prelude's function takes a 64-bit operand as two words. */
static void call_with_words(cutter *c, const ir_node *old) {
    ir_list args = ir_list_new(c->r.b.memory, 2 * old->args.count);
    args.count = 0;
    for (uint32_t i = 0; i < old->args.count; i++) {
        ir_node *operand = ir_arg(old, i);
        if (!count_of(operand)) {
            args.items[args.count++] = rewrite_value(&c->r, operand);
            continue;
        }
        const pair words = pair_of(c, operand);
        args.items[args.count++] = words.low;
        args.items[args.count++] = words.high;
    }
    rewrite_copy_with(&c->r, old, args);
}

static bool visit(rewriter *r, ir_node *old) {
    cutter *c = (cutter *)r;
    if (pieces_control(c, old))
        return true;
    if (!pieces_are_involved(c, old))
        return false;
    if (old->op == IR_CALL) {
        call_with_words(c, old);
        return true;
    }
    if (count_of(old)) {
        c->pieces[old->id] = list_of(&r->b, long_value(c, old));
        ir_name(c->pieces[old->id].items[0], old->name);
        return true;
    }
    pair x = pair_of(c, ir_arg(old, 0));
    rewrite_bind(r, old,
                 old->op == IR_TRUNC ? ir_resize(&r->b, old->type.kind, x.low, false)
                                     : compared(&r->b, old->op, x, pair_of(c, ir_arg(old, 1))));
    return true;
}

ir_function *pass_long_integers(arena *memory, const ir_function *function) {
    cutter c = {.r.visit = visit, .pieces_of = pieces_of, .count_of = count_of};
    return pieces_rewrite(&c, memory, function);
}
