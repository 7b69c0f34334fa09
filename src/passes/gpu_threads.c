/* Maps a GPU's threads to work-items. A kernel that cannot see its groups may give each thread
 * several items, so that its accesses are 16 bytes wide:
 *
 *     if (all its items exist && the early tests pass) { the widened body }
 *     else for (each item that exists) { the original body } */
#include "passes/counted.h"
#include "passes/widen.h"

enum {
    ACCESS_BYTES = 16,
    MAX_LOADED_BYTES = 64, /* by one access of one thread; beyond these, coalescing suffers */
    MAX_STORED_BYTES = 32,
    MAX_WIDENED_COST = 3000,
};

static const lane_id LANE = {IR_GLOBAL_ID, 0};

/* Choosing lanes. */

/* Whether the offset is the item's id times `stride`, and nothing else. */
static bool is_scaled_id(const ir_node *offset, int64_t stride) {
    if (offset->op == IR_MUL && ir_arg(offset, 1)->op == IR_CONST &&
        !(stride % ir_const_int(ir_arg(offset, 1))))
        return is_scaled_id(ir_arg(offset, 0), stride / ir_const_int(ir_arg(offset, 1)));
    return offset->op == IR_QUERY && stride == 1;
}

static bool takes_pointer(const ir_node *call) {
    for (uint32_t i = 0; i < call->args.count; i++)
        if (ir_arg(call, i)->type.kind == IR_PTR)
            return true;
    return false;
}

static bool touches_memory(const ir_node *branch) {
    for (uint32_t i = 0; i < 2; i++)
        IR_EACH_NESTED (node, &branch->blocks[i])
            if (ir_is_access(node))
                return true;
    return false;
}

static bool prevents_widening(const uniformity *shapes, const ir_node *node) {
    if (node->op == IR_LOOP || node->op == IR_ATOMIC || node->op == IR_SLOT || node->op == IR_FENCE)
        return true;
    if (node->op == IR_CALL)
        return takes_pointer(node);
    if (node->op == IR_IF) /* masked lanes would access memory one at a time */
        return uniformity_diverges(shapes, node) && touches_memory(node);
    if (!ir_is_access(node))
        return false;
    shape address = uniformity_of_address(shapes, node);
    ir_list values = ir_access_values(node);
    int64_t bytes = values.count * ir_kind_bytes(values.items[0]->type.kind);
    if (address.kind == SHAPE_VARYING || address.is_guarded || address.stride < 0 ||
        node->access.is_volatile)
        return true;
    if (node->op == IR_LOAD)
        return address.stride > bytes || address.stride % (bytes / values.count);
    return address.stride != bytes || node->access.displacement_bytes ||
           !is_scaled_id(ir_arg(node, IR_OFFSET), bytes) ||
           ir_arg(node, IR_POINTER)->op != IR_PARAM;
}

void gpu_choose_lanes(arena *memory, const ir_function *function, gpu_layout *layout) {
    uniformity shapes = {.lane = LANE, .assumes_early_tests = true};
    uniformity_begin(&shapes, memory, function);
    uniformity_analyse(&shapes, &function->body);
    int64_t wanted = 1;
    int64_t allowed = MAX_WIDENED_COST / (ir_block_cost(&function->body) + 1);
    const ir_node *anchor = NULL;
    IR_EACH_NESTED (node, &function->body) {
        if (prevents_widening(&shapes, node))
            return;
        int64_t stride = ir_is_access(node) ? uniformity_of_address(&shapes, node).stride : 0;
        if (!stride)
            continue;
        int64_t to_fill = ACCESS_BYTES / ((stride | ACCESS_BYTES) & -(stride | ACCESS_BYTES));
        int64_t most = (node->op == IR_LOAD ? MAX_LOADED_BYTES : MAX_STORED_BYTES) / stride;
        wanted = to_fill > wanted ? to_fill : wanted;
        allowed = most < allowed ? most : allowed;
        anchor = !anchor && node->op == IR_STORE ? node : anchor;
    }
    while (layout->lanes * 2 <= wanted && layout->lanes * 2 <= allowed)
        layout->lanes *= 2;
    if (anchor && layout->lanes > 1 && !(layout->is_aligned && layout->has_no_offset)) {
        layout->anchor_param = (int32_t)ir_arg(anchor, IR_POINTER)->part.index;
        layout->anchor_bytes = (uint32_t)uniformity_of_address(&shapes, anchor).stride;
    }
}

/* Building threads. */

typedef struct threader {
    widener w;
    const gpu_layout *layout;
} threader;

static ir_node *ask(threader *t, ir_query what, uint32_t axis) {
    ir_builder *b = &t->w.f.r.b;
    bool is_zero = (what == IR_BOX_BEGIN && t->layout->is_whole) ||
                   (what == IR_GLOBAL_OFFSET && t->layout->has_no_offset) ||
                   (what == IR_SKEW && t->layout->anchor_param < 0);
    ir_node model = {.op = IR_QUERY,
                     .type = ir_scalar(t->layout->is_small ? IR_I32 : IR_I64),
                     .query = {what, axis}};
    if (t->layout->is_small) /* a grid overshoots by less than a block */
        model.facts.high =
            ((int64_t)1 << 30) / (what == IR_THREAD_ID && !axis ? t->layout->lanes : 1) + 1024;
    return is_zero ? ir_const(b, model.type, 0) : ir_emit(b, &model);
}

/* Binds the id on one axis, and gives whether that item exists. */
static ir_node *enter_item(threader *t, uint32_t axis, ir_node *index) {
    ir_builder *b = &t->w.f.r.b;
    widen_answer(&t->w, IR_GLOBAL_ID, axis,
                 ir_binary(b, IR_ADD, index, ask(t, IR_GLOBAL_OFFSET, axis)));
    return ir_binary(b, IR_ULT, index, ask(t, IR_BOX_END, axis));
}

static void run_widened(threader *t, const ir_block *body) {
    ir_builder *b = &t->w.f.r.b;
    uint32_t lanes = t->layout->lanes;
    ir_node *start = ir_binary_const(b, IR_MUL, ask(t, IR_THREAD_ID, 0), lanes);
    ir_node *first = ir_binary(b, IR_SUB, ir_binary(b, IR_ADD, start, ask(t, IR_BOX_BEGIN, 0)),
                               ask(t, IR_SKEW, 0));
    enter_item(t, 0, first);
    ir_node *is_common = ir_binary(
        b, IR_AND, ir_binary(b, IR_ULE, ask(t, IR_SKEW, 0), start),
        ir_binary(b, IR_ULE, ir_binary_const(b, IR_ADD, first, lanes), ask(t, IR_BOX_END, 0)));
    ir_begin_if(b, ir_binary(b, IR_AND, is_common, widen_prepare(&t->w, body, lanes, true)));
    widen_block(&t->w, body, ir_int(b, IR_BOOL, 1));
    ir_else(b, IR_NONE);
    ir_node *lane =
        counted_begin(b, ir_const(b, first->type, 0), ir_const(b, first->type, lanes), "lane");
    lane->part.owner->unroll = 1;
    ir_node *is_own = ir_binary(b, IR_ULE, ask(t, IR_SKEW, 0), ir_binary(b, IR_ADD, start, lane));
    ir_begin_if(b,
                ir_binary(b, IR_AND, is_own, enter_item(t, 0, ir_binary(b, IR_ADD, first, lane))));
    rewrite_block(&t->w.f.r, body);
    ir_end_if(b, IR_NONE);
    counted_end(b, lane);
    ir_end_if(b, IR_NONE);
}

static void run_single(threader *t, const ir_block *body) {
    ir_builder *b = &t->w.f.r.b;
    ir_node *exists = ir_int(b, IR_BOOL, 1);
    for (uint32_t axis = 0; axis < (t->layout->rank ? t->layout->rank : 3); axis++)
        exists = ir_binary(b, IR_AND, exists,
                           enter_item(t, axis,
                                      ir_binary(b, IR_ADD, ask(t, IR_THREAD_ID, axis),
                                                ask(t, IR_BOX_BEGIN, axis))));
    ir_begin_if(b, exists);
    rewrite_block(&t->w.f.r, body);
    ir_end_if(b, IR_NONE);
}

static bool visit(rewriter *r, ir_node *old) {
    if (old->op == IR_QUERY && old->query.what == IR_GROUP_ID) {
        ir_node *begin = ir_resize(&r->b, old->type.kind,
                                   ask((threader *)r, IR_BOX_BEGIN, old->query.axis), false);
        rewrite_bind(r, old, ir_binary(&r->b, IR_ADD, ir_emit(&r->b, old), begin));
    }
    return old->op == IR_QUERY &&
           (old->query.what == IR_GLOBAL_ID || old->query.what == IR_GROUP_ID);
}

ir_function *pass_gpu_threads(arena *memory, const ir_function *function,
                              const gpu_layout *layout) {
    threader t = {.w.f.r.visit = visit, .layout = layout};
    widen_begin(&t.w, memory, function, LANE);
    IR_EACH (node, &function->body)
        if (node->op == IR_QUERY)
            rewrite_node(&t.w.f.r, node);
    if (layout->uses_groups)
        rewrite_block(&t.w.f.r, &function->body);
    else
        (layout->lanes > 1 ? run_widened : run_single)(&t, &function->body);
    return rewrite_end(&t.w.f.r, function);
}
