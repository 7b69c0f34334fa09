/* NVIDIA's Vulkan compiler (driver 580) recognises the exchange of a 16-bit number's bytes in any
 * spelling, and then gives zero for it. It does not see one that involves a zero it cannot know. */
#include "passes/rewrite.h"
#include "passes/shader/shader.h"

enum {
    MAX_STEPS = 8
};

/* Some bits of `source`, moved left by `shift`. */
typedef struct moved_bits {
    const ir_node *source;
    int64_t shift;
} moved_bits;

static moved_bits trace(const ir_node *x) {
    int64_t shift = 0;
    for (uint32_t step = 0; step < MAX_STEPS; step++, x = ir_arg(x, 0)) {
        if (x->op == IR_ZEXT || x->op == IR_SEXT || x->op == IR_TRUNC)
            continue;
        uint64_t by = x->args.count == 2 && ir_arg(x, 1)->op == IR_CONST ? ir_arg(x, 1)->bits : 0;
        if (by && x->op == IR_MUL)
            shift += __builtin_ctzll(by);
        else if (by && (x->op == IR_SHL || x->op == IR_USHR || x->op == IR_SSHR))
            shift += (x->op == IR_SHL ? 1 : -1) * (int64_t)(by % 64);
        else if (!by || x->op != IR_AND)
            break;
    }
    return (moved_bits){x, shift};
}

static bool may_swap(const ir_node *node) {
    if (node->op == IR_ROTATE)
        return node->type.kind == IR_I16;
    if (!ir_is_int(node->type.kind) ||
        (node->op != IR_OR && node->op != IR_ADD && node->op != IR_XOR))
        return false;
    moved_bits x = trace(ir_arg(node, 0)), y = trace(ir_arg(node, 1));
    return x.source == y.source && x.shift % 8 == 0 &&
           (x.shift - y.shift == 16 || y.shift - x.shift == 16);
}

static bool visit(rewriter *r, ir_node *old) {
    if (!may_swap(old))
        return false;
    ir_builder *b = &r->b;
    ir_node **x = rewrite_values(r, old->args).items;
    ir_node *hidden =
        ir_binary(b, IR_ADD, x[1], ir_resize(b, old->type.kind, opaque_zero(b), false));
    rewrite_bind(r, old, ir_binary(b, old->op, x[0], hidden));
    return true;
}

ir_function *pass_swaps(arena *memory, const ir_function *function) {
    return rewrite_function(&(rewriter){.visit = visit}, memory, function);
}
