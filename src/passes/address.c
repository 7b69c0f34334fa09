/* Gives every address one form: a root pointer, a sum of terms in a fixed order, and a constant.
 * Neighbouring accesses then share their offset and differ in the displacement alone.
 *
 * An access within an object of less than 2 GiB is less than 2 GiB from any pointer to that
 * object. Its offset can thus be computed modulo 2^32 and sign-extended, whatever wrapped on the
 * way. That frees the widen pass from proving that indices do not wrap, and lets gathers use
 * 32-bit offsets. */
#include "ir/fold.h"
#include "passes/passes.h"
#include "passes/rewrite.h"

enum {
    MAX_TERMS = 12,
    MAX_DEPTH = 8,
    MAX_DISPLACEMENT = 1 << 20
};

typedef struct term {
    ir_node *value;
    uint64_t factor;
} term;

typedef struct sum {
    ir_kind kind;
    term terms[MAX_TERMS];
    uint32_t count;
    uint64_t constant;
    bool is_too_long;
} sum;

typedef struct addresser {
    rewriter r;
    bool are_buffers_small;
    bool has_foreign_pointers; /* from memory or integers, into objects of any size */
} addresser;

static bool comes_before(const ir_node *a, const ir_node *b) {
    return a->depth != b->depth ? a->depth < b->depth : a->id < b->id;
}

static void add_term(sum *s, ir_node *value, uint64_t factor) {
    for (uint32_t i = 0; i < s->count; i++)
        if (s->terms[i].value == value) {
            s->terms[i].factor += factor;
            return;
        }
    s->is_too_long = s->is_too_long || s->count == MAX_TERMS;
    if (s->is_too_long)
        return;
    uint32_t at = s->count++;
    for (; at > 0 && comes_before(value, s->terms[at - 1].value); at--)
        s->terms[at] = s->terms[at - 1];
    s->terms[at] = (term){value, factor};
}

static void collect(ir_builder *b, sum *s, ir_node *x, uint64_t factor, uint32_t depth) {
    ir_node *left = x->args.count ? ir_arg(x, 0) : x;
    ir_node *right = x->args.count ? ir_arg(x, x->args.count - 1) : x;
    bool keeps_low_bits =
        (x->op == IR_SEXT || x->op == IR_ZEXT || x->op == IR_TRUNC) && left->type.kind >= s->kind;
    if (x->op == IR_CONST) {
        s->constant += factor * x->bits;
    } else if (depth && keeps_low_bits) {
        collect(b, s, left, factor, depth - 1);
    } else if (depth && (x->op == IR_ADD || x->op == IR_SUB)) {
        collect(b, s, left, factor, depth - 1);
        collect(b, s, right, x->op == IR_SUB ? -factor : factor, depth - 1);
    } else if (depth && (x->op == IR_MUL || x->op == IR_SHL) && right->op == IR_CONST) {
        collect(b, s, left, x->op == IR_MUL ? factor * right->bits : factor << right->bits,
                depth - 1);
    } else {
        add_term(s, ir_resize(b, s->kind, x, false), factor);
    }
}

/* The common power of two comes last, where an addressing mode can apply it. */
static ir_node *build_sum(ir_builder *b, const sum *s) {
    uint64_t factors = s->constant | 8;
    for (uint32_t i = 0; i < s->count; i++)
        factors |= s->terms[i].factor;
    int shift = __builtin_ctzll(factors);
    ir_node *total = ir_int(b, s->kind, 0);
    for (uint32_t i = 0; i < s->count; i++) {
        int64_t factor = ir_sign_extend(s->kind, s->terms[i].factor) >> shift;
        total = factor == -1 ? ir_binary(b, IR_SUB, total, s->terms[i].value)
                             : ir_binary(b, IR_ADD, total,
                                         ir_binary_const(b, IR_MUL, s->terms[i].value, factor));
    }
    total = ir_binary_const(b, IR_ADD, total, ir_sign_extend(s->kind, s->constant) >> shift);
    return ir_binary_const(b, IR_MUL, total, (int64_t)1 << shift);
}

static bool is_in_small_object(const addresser *a, const ir_node *access, const ir_node *pointer) {
    ir_space space = access->access.space;
    if (space == IR_PRIVATE || space == IR_LOCAL || pointer->op == IR_DATA)
        return true;
    return a->are_buffers_small && (ir_is_argument_root(pointer) || !a->has_foreign_pointers);
}

static bool visit(rewriter *r, ir_node *old) {
    if (!ir_is_access(old) || ir_arg(old, IR_OFFSET)->type.lanes > 1)
        return false;
    ir_node model = *old;
    ir_list args = rewrite_values(r, old->args);
    ir_node *offset = args.items[IR_OFFSET];
    bool is_narrow = offset->type.kind == IR_I32 ||
                     is_in_small_object((addresser *)r, old, args.items[IR_POINTER]);
    sum s = {.kind = is_narrow ? IR_I32 : IR_I64,
             .constant = (uint64_t)(int64_t)old->access.displacement_bytes};
    collect(&r->b, &s, offset, 1, MAX_DEPTH);
    int64_t constant = ir_sign_extend(s.kind, s.constant);
    bool is_near = constant > -MAX_DISPLACEMENT && constant < MAX_DISPLACEMENT;
    if (s.is_too_long) {
        args.items[IR_OFFSET] = ir_resize(&r->b, s.kind, offset, true);
    } else {
        model.access.displacement_bytes = is_near ? (int32_t)constant : 0;
        s.constant = is_near ? 0 : s.constant;
        args.items[IR_OFFSET] = build_sum(&r->b, &s);
    }
    rewrite_copy_with(r, &model, args);
    return true;
}

ir_function *pass_address(arena *memory, const ir_function *function, bool is_small) {
    addresser a = {.r.visit = visit, .are_buffers_small = is_small};
    IR_EACH_NESTED (node, &function->body) {
        const ir_node *value = node->results.count && !node->blocks ? node->results.items[0] : node;
        bool is_derived = node->op == IR_PTR_ADD || node->op == IR_SELECT || node->op == IR_SLOT ||
                          node->op == IR_DATA;
        a.has_foreign_pointers =
            a.has_foreign_pointers ||
            (value->type.kind == IR_PTR && !is_derived && !ir_is_argument_root(value));
    }
    return rewrite_function(&a.r, memory, function);
}
