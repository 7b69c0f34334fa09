/* llvmpipe keeps subnormals in compute shaders, but flushes them in fragment shaders. This sets
 * KERNEL_MET_SUBNORMAL wherever that may have changed a result, for the launch to be run again as
 * a compute shader. A flushed result looks like any zero, so it is the operands that are tested:
 *
 * - Numbers from 2^-103 up are multiples of the least normal one, and so are their sums.
 * - A product of numbers from 2^-51 up is such a number. */
#include "passes/fragment/fragment.h"
#include "passes/rewrite.h"

#include <string.h>

/* The least exponents that are safe. */
enum {
    NORMAL = -126,
    ADDEND = -103,
    FACTOR = -51,
    FUSED_FACTOR = -40 /* all 48 bits of the product count */
};

typedef struct watcher {
    rewriter r;
    ir_node *has_met; /* a variable */
    bool *is_addend;  /* by id: it is zero, or a multiple of the least normal number */
} watcher;

static void note(watcher *w, ir_node *condition) {
    ir_builder *b = &w->r.b;
    ir_set(b, w->has_met, ir_binary(b, IR_OR, ir_get(b, w->has_met), condition));
}

static ir_node *magnitude(watcher *w, ir_node *old) {
    ir_builder *b = &w->r.b;
    return ir_binary_const(b, IR_AND, ir_convert(b, IR_BITCAST, IR_I32, rewrite_value(&w->r, old)),
                           INT32_MAX);
}

static void watch_operands(watcher *w, const ir_node *old, int exponent) {
    ir_builder *b = &w->r.b;
    const int64_t least_bits = (int64_t)(exponent + 127) << 23;
    for (uint32_t i = 0; i < old->args.count; i++) {
        ir_node *operand = ir_arg(old, i);
        if (operand->type.kind == IR_F32 && (exponent > ADDEND || !w->is_addend[operand->id]))
            note(w,
                 ir_binary_const(b, IR_ULT, ir_binary_const(b, IR_ADD, magnitude(w, operand), -1),
                                 least_bits - 1));
    }
}

/* For a result that is truly zero only with its first operand. */
static void watch_result(watcher *w, const ir_node *old, ir_node *result) {
    ir_builder *b = &w->r.b;
    note(w, ir_binary(b, IR_AND, ir_binary_const(b, IR_EQ, magnitude(w, result), 0),
                      ir_binary_const(b, IR_NE, magnitude(w, ir_arg(old, 0)), 0)));
}

static bool are_addends(const watcher *w, const ir_node *old) {
    for (uint32_t i = 0; i < old->args.count; i++)
        if (ir_arg(old, i)->type.kind == IR_F32 && !w->is_addend[ir_arg(old, i)->id])
            return false;
    return true;
}

/* Gives whether the result is an addend. */
static bool watch(watcher *w, ir_node *old) {
    switch (old->op) {
    case IR_BITCAST: return false;
    case IR_NEG:
    case IR_ABS:
    case IR_SELECT: return are_addends(w, old);
    case IR_F_TO_S:
    case IR_F_TO_U:
    case IR_S_TO_F:
    case IR_U_TO_F: return true;
    case IR_ADD:
    case IR_SUB: watch_operands(w, old, ADDEND); return true;
    case IR_MUL: watch_operands(w, old, FACTOR); return true;
    case IR_FMA: watch_operands(w, old, FUSED_FACTOR); return true;
    case IR_FDIV:
        watch_operands(w, old, NORMAL);
        watch_result(w, old, old);
        return false;
    case IR_CALL: /* a native_ function */
        watch_operands(w, old, FUSED_FACTOR);
        if (strstr(old->callee->name, "exp"))
            watch_result(w, old, old->results.items[0]);
        return false;
    default: watch_operands(w, old, NORMAL); return are_addends(w, old);
    }
}

static bool visit(rewriter *r, ir_node *old) {
    watcher *w = (watcher *)r;
    if (!old->args.count || !(ir_has_flag(old, IR_PURE) || old->op == IR_CALL))
        return false;
    rewrite_copy(r, old);
    w->is_addend[old->id] = watch(w, old);
    return true;
}

ir_function *pass_subnormals(arena *memory, const ir_function *function) {
    watcher w = {.r.visit = visit, .is_addend = ARENA_ARRAY(memory, bool, function->node_count)};
    ir_builder *b = &w.r.b;
    rewrite_begin(&w.r, memory, function);
    w.has_met = ir_var(b, ir_scalar(IR_BOOL), "met_subnormal");
    rewrite_block(&w.r, &function->body);
    ir_begin_if(b, ir_get(b, w.has_met));
    ir_store(b, (ir_access){.space = IR_GLOBAL, .align_bytes = 4}, ir_ask(b, IR_STATUS_WORD, 0),
             IR_LIST(ir_int(b, IR_I32, KERNEL_MET_SUBNORMAL)));
    ir_end_if(b, IR_NONE);
    return pass_ssa(memory, rewrite_end(&w.r, function));
}
