/* A fetch costs the same for a byte as for a texel. So where a value's place in its texel is known,
 * the whole texel is loaded; the builder shares equal loads between lanes and fields. */
#include "passes/fragment/fragment.h"
#include "passes/gpu/gpu.h"
#include "passes/rewrite.h"

/* The word that holds the byte at a displacement from the load's own pointer and offset. */
static ir_node *word_at(rewriter *r, const ir_node *old, int32_t displacement_bytes) {
    ir_access access = old->access;
    access.align_bytes = FRAGMENT_TEXEL_BYTES;
    access.displacement_bytes = displacement_bytes & -FRAGMENT_TEXEL_BYTES;
    const ir_node *texel =
        ir_access_node(&r->b, IR_LOAD, access, rewrite_values(r, old->args), ir_scalar(IR_I32), 4);
    return texel->results.items[(displacement_bytes - access.displacement_bytes) / 4];
}

static ir_node *value_at(rewriter *r, const ir_node *old, int32_t at, ir_kind kind) {
    ir_builder *b = &r->b;
    ir_node *bits = ir_binary_const(b, IR_USHR, word_at(r, old, at), (at & 3) * 8);
    bits = ir_resize(b, ir_int_kind(ir_kind_bytes(kind)), bits, false);
    if (ir_kind_bytes(kind) == 8) {
        ir_node *high = ir_resize(b, IR_I64, word_at(r, old, at + 4), false);
        bits = ir_binary(b, IR_OR, bits, ir_binary_const(b, IR_SHL, high, 32));
    }
    return ir_convert(b, IR_BITCAST, kind, bits);
}

static bool visit(rewriter *r, ir_node *old) {
    if (old->op != IR_LOAD || old->access.space != IR_GLOBAL ||
        !ir_is_argument_root(ir_arg(old, IR_POINTER)) ||
        gpu_offset_alignment(ir_arg(old, IR_OFFSET)) < FRAGMENT_TEXEL_BYTES)
        return false;
    const ir_kind kind = old->results.items[0]->type.kind;
    const int32_t bytes = (int32_t)ir_kind_bytes(kind), first = old->access.displacement_bytes;
    if (first % bytes)
        return false;
    for (uint32_t i = 0; i < old->results.count; i++)
        rewrite_bind(r, old->results.items[i], value_at(r, old, first + (int32_t)i * bytes, kind));
    return true;
}

ir_function *pass_texels(arena *memory, const ir_function *function) {
    return rewrite_function(&(rewriter){.visit = visit}, memory, function);
}
