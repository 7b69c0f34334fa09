/* Maps fragments to work-items. A fragment cannot store to an address, so the stores to its items'
 * elements go to private records instead, and those to the render targets:
 *
 *     if (this is pass p && the first item exists) {
 *         the body, once for each lane
 *         set_target(0, a texel of a record), set_target(1, the next)...
 *     }
 *
 * A pass sweeps away what only other passes' outputs need. The last fragment may run items that do
 * not exist, which is harmless: several lanes have no loops, and a fetch cannot fault. */
#include "passes/fragment/fragment.h"
#include "passes/rewrite.h"

enum {
    WORD_BYTES = 4,
    TEXEL_WORDS = FRAGMENT_TEXEL_BYTES / WORD_BYTES
};

typedef struct fragmenter {
    rewriter r;
    const fragment_rules *rules;
    const fragment_layout *layout;
    ir_node **records; /* by parameter; null for one that the pass does not write */
    ir_node *status;
    ir_node *ids[3];
    uint32_t lane;
} fragmenter;

static const ir_access RECORD_ACCESS = {.space = IR_PRIVATE, .align_bytes = WORD_BYTES};

/* Of an operation that the dialect's prelude spells. */
static ir_list call(ir_builder *b, const char *name, ir_list args, uint32_t result_count) {
    return ir_call(b, ir_builtin(b, name), args, &(ir_kind){IR_I32}, result_count);
}

static ir_node *ask(ir_builder *b, ir_query what, uint32_t axis) {
    ir_node model = {.op = IR_QUERY, .type = ir_scalar(IR_I32), .query = {what, axis}};
    if (what == IR_GLOBAL_SIZE)
        model.facts = (ir_facts){1, FRAGMENT_MAX_ITEMS, 0};
    return ir_emit(b, &model);
}

/* What is left of a store's offset without that of its element, which is a sum of products of ids:
 * constants, and the counter of the loop that copies a large struct. */
static ir_node *offset_in_element(rewriter *r, ir_node *old) {
    ir_builder *b = &r->b;
    if (old->op == IR_CONST || (old->op == IR_PARAM && old->part.owner))
        return ir_resize(b, IR_I64, rewrite_value(r, old), true);
    if (old->op == IR_ZEXT || old->op == IR_SEXT || old->op == IR_TRUNC)
        return offset_in_element(r, ir_arg(old, 0));
    if (old->op != IR_ADD && old->op != IR_MUL)
        return ir_int(b, IR_I64, 0);
    return ir_binary(b, old->op, offset_in_element(r, ir_arg(old, 0)),
                     offset_in_element(r, ir_arg(old, 1)));
}

static void store_to_record(fragmenter *f, const ir_node *old) {
    ir_builder *b = &f->r.b;
    const ir_node *target = ir_arg(old, IR_POINTER);
    ir_node *pointer = f->status;
    if (target->op == IR_PARAM) {
        const uint32_t element_bytes =
            f->rules->signature->params[target->part.index].element.size_bytes;
        if (!f->records[target->part.index])
            return;
        pointer = ir_binary(b, IR_PTR_ADD, f->records[target->part.index],
                            offset_in_element(&f->r, ir_arg(old, IR_OFFSET)));
        pointer =
            ir_binary_const(b, IR_PTR_ADD, pointer,
                            (int64_t)f->lane * element_bytes + old->access.displacement_bytes);
    }
    ir_store(b, (ir_access){.space = IR_PRIVATE, .align_bytes = old->access.align_bytes}, pointer,
             rewrite_values(&f->r, ir_access_values(old)));
}

static bool visit(rewriter *r, ir_node *old) {
    fragmenter *f = (fragmenter *)r;
    if (old->op == IR_STORE && old->access.space == IR_GLOBAL)
        store_to_record(f, old);
    else if (old->op == IR_QUERY && old->query.what == IR_GLOBAL_ID)
        rewrite_bind(r, old, ir_resize(&r->b, old->type.kind, f->ids[old->query.axis], false));
    else
        return false;
    return true;
}

/* Where rows are whole fragments, the lanes share one division and stay neighbours. */
static void enter_item(fragmenter *f, ir_node *fragment, uint32_t lanes) {
    ir_builder *b = &f->r.b;
    const uint32_t rank = f->rules->rank;
    const uint32_t together = rank == 1 || f->rules->has_round_rows ? lanes : 1;
    ir_node *rest = ir_binary_const(
        b, IR_ADD, ir_binary_const(b, IR_MUL, fragment, lanes / together), f->lane / together);
    for (uint32_t axis = 0; axis + 1 < rank; axis++) {
        ir_node *size = ask(b, IR_GLOBAL_SIZE, axis);
        if (!axis && together > 1) /* the maximum only shows that it is not zero */
            size = ir_binary_const(b, IR_UMAX, ir_binary_const(b, IR_UDIV, size, together), 1);
        ir_node *above = ir_binary(b, IR_UDIV, rest, size);
        f->ids[axis] = ir_binary_const(
            b, IR_AND, ir_binary(b, IR_SUB, rest, ir_binary(b, IR_MUL, above, size)),
            FRAGMENT_MAX_ITEMS / (axis ? 1 : together));
        rest = above;
    }
    f->ids[rank - 1] = rest;
    f->ids[0] = ir_binary_const(b, IR_ADD, ir_binary_const(b, IR_MUL, f->ids[0], together),
                                f->lane % together);
}

static ir_node *new_record(ir_builder *b, uint32_t size_bytes, const char *name) {
    ir_node *slot = ir_slot(b, (ir_object){IR_PRIVATE, size_bytes, FRAGMENT_TEXEL_BYTES}, name);
    for (uint32_t at = 0; at < size_bytes; at += WORD_BYTES)
        ir_store(b, RECORD_ACCESS, ir_binary_const(b, IR_PTR_ADD, slot, at),
                 IR_LIST(ir_int(b, IR_I32, 0)));
    return slot;
}

static void begin_records(fragmenter *f, const fragment_pass *pass) {
    ir_builder *b = &f->r.b;
    const kernel_signature *signature = f->rules->signature;
    f->records = ARENA_ARRAY(b->memory, ir_node *, signature->param_count);
    for (uint32_t i = 0; i < pass->plane_count; i++) {
        const fragment_output *output = fragment_output_at(f->layout, pass->first_plane + i);
        if (!f->records[output->param])
            f->records[output->param] =
                new_record(b, fragment_plane_count(output) * FRAGMENT_TEXEL_BYTES,
                           signature->params[output->param].name);
    }
    f->status = new_record(b, WORD_BYTES, "status");
}

static void set_targets(fragmenter *f, const fragment_pass *pass) {
    ir_builder *b = &f->r.b;
    for (uint32_t i = 0; i < pass->plane_count; i++) {
        const uint32_t plane = pass->first_plane + i;
        const fragment_output *output = fragment_output_at(f->layout, plane);
        ir_node *texel = ir_binary_const(b, IR_PTR_ADD, f->records[output->param],
                                         (plane - output->first_plane) * FRAGMENT_TEXEL_BYTES);
        ir_node **words = ir_load(b, RECORD_ACCESS, texel, IR_I32, TEXEL_WORDS).items;
        call(b, "set_target", IR_LIST(ir_int(b, IR_I32, i), words[0], words[1], words[2], words[3]),
             0);
    }
    if (f->layout->report)
        call(b, f->layout->report == FRAGMENT_REPORTS_TO_TARGET ? "set_status" : "add_status",
             ir_load(b, RECORD_ACCESS, f->status, IR_I32, 1), 0);
}

/* The test also stops the fragments that a GPU runs only to complete a square of four. */
static void run_pass(fragmenter *f, const ir_block *body, const fragment_pass *pass) {
    ir_builder *b = &f->r.b;
    ir_node *fragment = ir_binary(b, IR_ADD, ask(b, IR_THREAD_ID, 0), ask(b, IR_BOX_BEGIN, 0));
    fragment = ir_binary_const(b, IR_AND, fragment, FRAGMENT_MAX_ITEMS / pass->lanes);
    ir_name(fragment, "fragment");
    ir_begin_if(b, ir_binary(b, IR_ULT, ir_binary_const(b, IR_MUL, fragment, pass->lanes),
                             ask(b, IR_BOX_END, 0)));
    begin_records(f, pass);
    for (f->lane = 0; f->lane < pass->lanes; f->lane++) {
        enter_item(f, fragment, pass->lanes);
        rewrite_block(&f->r, body);
    }
    set_targets(f, pass);
    ir_end_if(b, IR_NONE);
}

ir_function *pass_fragments(arena *memory, const ir_function *function, const fragment_rules *rules,
                            const fragment_layout *layout) {
    fragmenter f = {.r.visit = visit, .rules = rules, .layout = layout};
    ir_builder *b = &f.r.b;
    rewrite_begin(&f.r, memory, function);
    ir_node *current = layout->pass_count > 1 ? call(b, "current_pass", IR_NONE, 1).items[0] : NULL;
    for (fragment_pass pass = {0}; fragment_next_pass(layout, &pass);) {
        if (current)
            ir_begin_if(b, ir_binary_const(b, IR_EQ, current, pass.number));
        run_pass(&f, &function->body, &pass);
        if (current)
            ir_end_if(b, IR_NONE);
    }
    return rewrite_end(&f.r, function);
}
