/* Hides from NVIDIA's compilers that a value is a signed field of a word. Those of CUDA 13.0 and of
 * driver 580's OpenCL turn sums of products of such fields into dp2a or dp4a of the whole word, and
 * check only where each field starts: they take a byte for a short, and a nibble for a byte. */
#include "passes/gpu/gpu.h"
#include "passes/rewrite.h"

static bool is_narrower_than_short(const ir_node *node) {
    return node->facts.low > INT16_MIN && node->facts.high < INT16_MAX;
}

static bool is_sum(const ir_node *node) {
    return node->op == IR_ADD || node->op == IR_SUB;
}

/* The spellings are a conversion, a pair of shifts, and `(x ^ 8) - 8`. Shifts by variables may turn
 * into constant ones when a loop is unrolled. */
static bool may_be_field(const ir_node *node) {
    if (!ir_is_int(node->type.kind) || node->facts.low >= 0)
        return false;
    if (node->op == IR_SEXT)
        return ir_arg(node, 0)->type.kind == IR_I8;
    if (node->op == IR_SSHR)
        return is_narrower_than_short(node)
                   ? !is_sum(ir_arg(node, 0))
                   : ir_arg(node, 1)->op != IR_CONST && ir_arg(node, 0)->op == IR_SHL;
    return is_sum(node) && ir_arg(node, 0)->op == IR_XOR && is_narrower_than_short(node);
}

static bool visit(rewriter *r, ir_node *old) {
    if (!may_be_field(old))
        return false;
    ir_builder *b = &r->b;
    const ir_kind kind = old->type.kind;
    ir_node *word = rewrite_copy_with(r, old, rewrite_values(r, old->args));
    word = kind == IR_I64 ? word : ir_resize(b, IR_I32, word, true);
    word = ir_emit(b, &(ir_node){.op = IR_HIDE, .type = word->type, .args = IR_LIST(word)});
    rewrite_bind(r, old, ir_resize(b, kind, word, true));
    return true;
}

ir_function *pass_signed_fields(arena *memory, const ir_function *function) {
    IR_EACH_NESTED (node, &function->body)
        if (may_be_field(node))
            return rewrite_function(&(rewriter){.visit = visit}, memory, function);
    return NULL;
}
