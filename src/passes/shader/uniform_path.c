/* Hopper has a separate data path for values that a whole warp shares. NVIDIA's Vulkan compiler
 * (driver 580) gets two things wrong on it: `x | y << 8` gives zero, and `a || b` beside `a && b`
 * gives false. Both are right once they involve a zero that it cannot know. */
#include "passes/rewrite.h"
#include "passes/shader/shader.h"
#include "passes/uniformity.h"

typedef struct avoider {
    rewriter r;
    uniformity shapes;
} avoider;

static bool shifts_whole_bytes(const ir_node *node) {
    return node->op == IR_SHL && node->type.kind != IR_I64 && ir_arg(node, 1)->op == IR_CONST &&
           ir_arg(node, 1)->bits % 8 == 0;
}

static ir_node *hidden_shift(ir_builder *b, ir_node *x, ir_node *count) {
    return ir_binary(
        b, IR_SHL, x,
        ir_binary(b, IR_ADD, ir_resize(b, x->type.kind, opaque_zero(b), false), count));
}

static ir_node *hidden_either(ir_builder *b, ir_node *x, ir_node *y) {
    ir_node *true_count =
        ir_binary(b, IR_ADD, ir_convert(b, IR_ZEXT, IR_I32, x), ir_convert(b, IR_ZEXT, IR_I32, y));
    return ir_binary(b, IR_NE, true_count, opaque_zero(b));
}

static bool visit(rewriter *r, ir_node *old) {
    bool is_either = old->op == IR_OR && old->type.kind == IR_BOOL;
    if (!(is_either || shifts_whole_bytes(old)) ||
        !uniformity_is_uniform(&((avoider *)r)->shapes, old))
        return false;
    ir_node **x = rewrite_values(r, old->args).items;
    rewrite_bind(r, old, (is_either ? hidden_either : hidden_shift)(&r->b, x[0], x[1]));
    return true;
}

ir_function *pass_uniform_path(arena *memory, const ir_function *function) {
    avoider a = {.r.visit = visit, .shapes.is_group_wide = true};
    uniformity_begin(&a.shapes, memory, function);
    uniformity_analyse(&a.shapes, &function->body);
    return rewrite_function(&a.r, memory, function);
}
