/* Widens memory accesses. The result has one address and a stride where the lanes' bytes lie close
 * together, and otherwise an address for each lane. */
#include "passes/access.h"
#include "passes/widen.h"

typedef enum addressing {
    ADDRESS_ONE, /* a scalar access */
    ADDRESS_STRIDED,
    ADDRESS_EACH,
} addressing;

static ir_list access_args(widener *w, const ir_node *old, addressing how, ir_node *pointer,
                           ir_node *offset, ir_node *mask) {
    ir_list args = ir_list_new(w->f.r.b.memory, old->args.count);
    args.items[IR_POINTER] = pointer;
    args.items[IR_OFFSET] = offset;
    args.items[IR_ENABLED] = how == ADDRESS_ONE ? ir_int(&w->f.r.b, IR_BOOL, 1) : mask;
    for (uint32_t i = IR_FIRST_VALUE; i < args.count; i++)
        args.items[i] = (how == ADDRESS_ONE ? widen_first : widen_vector)(w, ir_arg(old, i));
    return args;
}

static ir_list emit_with(widener *w, const ir_node *old, ir_access access, ir_list args,
                         uint32_t lanes) {
    ir_builder *b = &w->f.r.b;
    ir_type type = {ir_access_values(old).items[0]->type.kind, lanes};
    ir_node *made = ir_access_node(b, old->op, access, args, type, old->results.count);
    ir_list values = ir_list_new(b->memory, old->op == IR_ATOMIC ? 1 : old->results.count);
    for (uint32_t i = 0; i < values.count; i++)
        values.items[i] = ir_splat(b, old->op == IR_ATOMIC ? made : made->results.items[i],
                                   w->f.r.lanes_of(&w->f.r, old));
    return values;
}

static ir_list emit_access(widener *w, const ir_node *old, addressing how, ir_node *mask) {
    ir_node *address[2] = {0};
    for (uint32_t i = IR_POINTER; i <= IR_OFFSET; i++)
        address[i] = how == ADDRESS_EACH ? rewrite_value(&w->f.r, ir_arg(old, i))
                                         : widen_first(w, ir_arg(old, i));
    ir_access access = old->access;
    access.stride_bytes =
        how == ADDRESS_STRIDED ? (int32_t)uniformity_of_address(&w->f.shapes, old).stride : 0;
    return emit_with(w, old, access, access_args(w, old, how, address[0], address[1], mask),
                     how == ADDRESS_ONE ? 1 : w->f.lanes);
}

static bool has_uniform_values(const widener *w, const ir_node *old) {
    for (uint32_t i = IR_FIRST_VALUE; i < old->args.count; i++)
        if (!uniformity_is_uniform(&w->f.shapes, ir_arg(old, i)))
            return false;
    return true;
}

static addressing best_addressing(const widener *w, const ir_node *old, shape address) {
    if (address.kind == SHAPE_VARYING || old->op == IR_ATOMIC)
        return ADDRESS_EACH;
    if (!address.stride)
        return has_uniform_values(w, old) ? ADDRESS_ONE : ADDRESS_EACH;
    bool is_shared = old->access.is_volatile && old->access.space == IR_GLOBAL;
    return w->is_for_threads || (!is_shared && uniformity_is_dense(&w->f.shapes, old))
               ? ADDRESS_STRIDED
               : ADDRESS_EACH;
}

/* Whether one gather or scatter instruction for each register can do it. */
static bool can_gather(const widener *w, const ir_node *old) {
    const ir_node *offset = ir_arg(old, IR_OFFSET);
    if (ir_access_values(old).count > 1 || old->access.is_volatile ||
        uniformity_is_uniform(&w->f.shapes, offset) ||
        !uniformity_is_uniform(&w->f.shapes, ir_arg(old, IR_POINTER)))
        return false;
    bool is_in_one_word =
        old->op == IR_LOAD && offset->type.kind == IR_I32 && access_element_bytes(old) <= 2;
    return (uint32_t)access_element_bytes(old) >= ir_kind_bytes(offset->type.kind) ||
           is_in_one_word;
}

static uint32_t row_bytes(const ir_node *old) {
    return ir_access_values(old).count * (uint32_t)access_element_bytes(old);
}

static ir_node *unless(ir_builder *b, ir_node *usual) {
    ir_node *unusual = ir_unary(b, IR_NOT, usual);
    return unusual->op == IR_CONST ? unusual : ir_unary(b, IR_UNLIKELY, unusual);
}

static void copy_rows_unless(widener *w, const ir_node *old, ir_node *is_dense) {
    rewriter *r = &w->f.r;
    ir_node model = {.op = old->op == IR_LOAD ? IR_GATHER_ROWS : IR_SCATTER_ROWS,
                     .type = ir_scalar(IR_VOID),
                     .access = old->access};
    model.access.stride_bytes = (int32_t)row_bytes(old);
    ir_begin_if(&r->b, unless(&r->b, is_dense));
    model.args = IR_LIST(rewrite_value(r, ir_arg(old, IR_POINTER)),
                         widen_vector(w, ir_arg(old, IR_OFFSET)), w->f.mask, w->rows);
    ir_emit(&r->b, &model);
    ir_end_if(&r->b, IR_NONE);
}

/* Makes a strided access in place if the lanes turn out to be dense, and otherwise in an array
 * that is copied lane by lane. One copy moves all of a lane's components. */
static ir_list access_through_rows(widener *w, const ir_node *old, ir_node *is_dense) {
    ir_builder *b = &w->f.r.b;
    if (!w->rows)
        w->rows = ir_slot(b, (ir_object){IR_PRIVATE, 0, MAX_LANES}, "rows");
    if (w->rows->object.size_bytes < row_bytes(old) * w->f.lanes)
        w->rows->object.size_bytes = row_bytes(old) * w->f.lanes;
    ir_node *place = w->rows;
    if (!ir_is_const(is_dense, 0)) {
        ir_node *start = ir_binary(b, IR_PTR_ADD, widen_first(w, ir_arg(old, IR_POINTER)),
                                   widen_first(w, ir_arg(old, IR_OFFSET)));
        place = ir_ternary(b, IR_SELECT, is_dense,
                           ir_binary_const(b, IR_PTR_ADD, start, old->access.displacement_bytes),
                           place);
    }
    /* Loads of constant memory are shared whatever lies between them, but the array changes. */
    ir_access access = {.space = old->access.space == IR_CONSTANT ? IR_PRIVATE : old->access.space,
                        .align_bytes = 1,
                        .stride_bytes = (int32_t)row_bytes(old)};
    ir_list args = access_args(w, old, ADDRESS_STRIDED, place, ir_int(b, IR_I32, 0),
                               ir_const(b, w->f.mask->type, 1));
    if (old->op == IR_LOAD)
        copy_rows_unless(w, old, is_dense);
    ir_list values = emit_with(w, old, access, args, w->f.lanes);
    if (old->op == IR_STORE)
        copy_rows_unless(w, old, is_dense);
    return values;
}

static ir_list access_each(widener *w, const ir_node *old) {
    if (old->op == IR_ATOMIC || w->is_for_threads || can_gather(w, old))
        return emit_access(w, old, ADDRESS_EACH, w->f.mask);
    return access_through_rows(w, old, ir_int(&w->f.r.b, IR_BOOL, 0));
}

/* Every lane has its own copy of a private slot, enabled or not. Whole registers are faster there,
 * because a load cannot take its value from a masked store that is still under way. */
static ir_list access_own_copies(widener *w, const ir_node *old) {
    ir_builder *b = &w->f.r.b;
    ir_node *all = ir_const(b, w->f.mask->type, 1);
    if (old->op == IR_LOAD || w->f.mask == all)
        return emit_access(w, old, ADDRESS_STRIDED, all);
    ir_access access = old->access;
    access.stride_bytes = (int32_t)access_element_bytes(old);
    ir_list args = access_args(w, old, ADDRESS_STRIDED, widen_first(w, ir_arg(old, IR_POINTER)),
                               widen_first(w, ir_arg(old, IR_OFFSET)), all);
    ir_node **value = &args.items[IR_FIRST_VALUE];
    ir_node *before =
        ir_access_node(b, IR_LOAD, access, (ir_list){args.items, IR_FIRST_VALUE}, (*value)->type, 1)
            ->results.items[0];
    *value = ir_ternary(b, IR_SELECT, w->f.mask, *value, before);
    return emit_with(w, old, access, args, w->f.lanes);
}

static ir_list widened_values(widener *w, const ir_node *old) {
    ir_builder *b = &w->f.r.b;
    shape address = uniformity_of_address(&w->f.shapes, old);
    addressing how = best_addressing(w, old, address);
    ir_node *mask = w->f.mask;
    if (how == ADDRESS_EACH)
        return access_each(w, old);

    if (old->access.is_interleaved && !address.is_guarded &&
        address.stride == access_element_bytes(old))
        return access_own_copies(w, old);

    ir_node *is_safe =
        address.is_guarded ? w->guards[ir_arg(old, IR_OFFSET)->id] : ir_int(b, IR_BOOL, 1);
    ir_node *used_mask = mask;
    if (how == ADDRESS_STRIDED && address.stride != access_element_bytes(old) &&
        !w->is_for_threads) { /* it cannot be masked */
        is_safe = ir_binary(b, IR_AND, is_safe,
                            ir_unary(b, IR_NOT, flatten_any(&w->f, ir_unary(b, IR_NOT, mask))));
        used_mask = ir_const(b, mask->type, 1);
    }
    if (is_safe->op == IR_CONST)
        return is_safe->bits ? emit_access(w, old, how, used_mask) : access_each(w, old);
    if (ir_access_values(old).count > 1 && address.stride == row_bytes(old) && !w->is_for_threads)
        return access_through_rows(w, old, is_safe);
    ir_begin_if(b, unless(b, is_safe));
    ir_else(b, access_each(w, old));
    return ir_end_if(b, emit_access(w, old, how, used_mask));
}

void widen_access(widener *w, const ir_node *old) {
    ir_builder *b = &w->f.r.b;
    ir_node *is_stored = widen_packed_store(w, old);
    if (is_stored) {
        ir_begin_if(b, unless(b, is_stored));
        widened_values(w, old);
        ir_end_if(b, IR_NONE);
        return;
    }
    ir_list values = widened_values(w, old);
    if (old->op == IR_ATOMIC)
        rewrite_bind(&w->f.r, old, values.items[0]);
    else
        rewrite_bind_all(&w->f.r, old->results, values);
}
