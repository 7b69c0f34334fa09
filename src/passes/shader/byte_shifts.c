/* NVIDIA's Vulkan compiler (driver 580 on Hopper) gets `x | y << 8` wrong when the operands are the
 * same in a whole warp. A shift count that it cannot know avoids that. */
#include "passes/rewrite.h"
#include "passes/shader/shader.h"
#include "passes/uniformity.h"

typedef struct shifter {
    rewriter r;
    uniformity shapes;
} shifter;

static bool visit(rewriter *r, ir_node *old) {
    const ir_node *count = old->op == IR_SHL ? ir_arg(old, 1) : NULL;
    if (!count || count->op != IR_CONST || count->bits % 8 || old->type.kind == IR_I64 ||
        !uniformity_is_uniform(&((shifter *)r)->shapes, old))
        return false;
    ir_node *zero = opaque_zero(&r->b);
    zero = ir_resize(&r->b, old->type.kind, zero, false);
    rewrite_bind(r, old,
                 ir_binary(&r->b, IR_SHL, rewrite_value(r, ir_arg(old, 0)),
                           ir_binary_const(&r->b, IR_ADD, zero, ir_const_int(count))));
    return true;
}

ir_function *pass_byte_shifts(arena *memory, const ir_function *function) {
    shifter s = {.r.visit = visit, .shapes.is_group_wide = true};
    uniformity_begin(&s.shapes, memory, function);
    uniformity_analyse(&s.shapes, &function->body);
    return rewrite_function(&s.r, memory, function);
}
