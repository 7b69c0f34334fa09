/* Decides whether a GPU thread should take several items. That pays when it turns their accesses
 * into aligned ones of up to 16 bytes; a thread that stored its items one by one would be slower
 * than before. So the lanes are chosen from the strides, and the widened code is then checked. */
#include "passes/gpu/gpu.h"
#include "passes/uniformity.h"

enum {
    MAX_LOADED_BYTES = 64, /* by one access of one thread; beyond these, coalescing suffers */
    MAX_STORED_BYTES = 32,
    MAX_WIDENED_COST = 4000,
};

uint32_t gpu_widest_piece(uint64_t bytes) {
    return (uint32_t)((bytes | GPU_ACCESS_BYTES) & -(bytes | GPU_ACCESS_BYTES));
}

uint32_t gpu_base_alignment(const ir_node *access, bool is_aligned) {
    const ir_node *pointer = ir_arg(access, IR_POINTER);
    uint32_t zeros = ir_arg(access, IR_OFFSET)->facts.trailing_zeros;
    if (!is_aligned || !ir_is_argument_root(pointer) || access->access.space != IR_GLOBAL)
        return 1;
    return gpu_widest_piece(zeros < 32 ? 1U << zeros : 0);
}

static int64_t element_bytes(const ir_node *access) {
    return ir_kind_bytes(ir_access_values(access).items[0]->type.kind);
}

/* Whether the offset is the item's id times `stride`, and nothing else. */
static bool is_scaled_id(const ir_node *offset, int64_t stride) {
    if (offset->op == IR_MUL && ir_arg(offset, 1)->op == IR_CONST &&
        !(stride % ir_const_int(ir_arg(offset, 1))))
        return is_scaled_id(ir_arg(offset, 0), stride / ir_const_int(ir_arg(offset, 1)));
    return offset->op == IR_QUERY && stride == 1;
}

static bool can_anchor(const ir_node *store, int64_t stride) {
    return !store->access.displacement_bytes && is_scaled_id(ir_arg(store, IR_OFFSET), stride) &&
           ir_arg(store, IR_POINTER)->op == IR_PARAM;
}

static bool takes_pointer(const ir_node *call) {
    for (uint32_t i = 0; i < call->args.count; i++)
        if (ir_arg(call, i)->type.kind == IR_PTR)
            return true;
    return false;
}

/* Neighbouring items' samples lie close together, and share some of the work of finding them. */
static bool reads_texels(const ir_node *access) {
    const ir_node *pointer = ir_arg(access, IR_POINTER);
    return access->op == IR_LOAD && pointer->op == IR_RESULT && ir_is_argument_root(pointer);
}

static bool prevents_widening(const uniformity *shapes, const gpu_layout *layout,
                              const ir_node *node) {
    if (node->op == IR_LOOP) /* a small launch needs all its threads to hide the loop's latency */
        return !layout->is_large || uniformity_diverges(shapes, node);
    if (node->op == IR_ATOMIC || node->op == IR_SLOT || node->op == IR_FENCE)
        return true;
    if (node->op == IR_CALL)
        return takes_pointer(node);
    if (!ir_is_access(node))
        return false;
    shape address = uniformity_of_address(shapes, node);
    int64_t bytes = ir_access_values(node).count * element_bytes(node);
    if (address.kind == SHAPE_VARYING && reads_texels(node))
        return false;
    if (address.kind == SHAPE_VARYING || address.is_guarded || address.stride < 0 ||
        node->access.is_volatile)
        return true;
    return node->op == IR_LOAD ? address.stride > bytes || address.stride % element_bytes(node)
                               : address.stride != bytes;
}

void gpu_choose_lanes(arena *memory, const ir_function *function, gpu_layout *layout) {
    uniformity shapes = {.lane = {IR_GLOBAL_ID, 0}, .assumes_early_tests = true};
    uniformity_begin(&shapes, memory, function);
    uniformity_analyse(&shapes, &function->body);
    int64_t wanted = 1;
    int64_t allowed = MAX_WIDENED_COST / (ir_block_cost(&function->body) + 1);
    const ir_node *anchor = NULL;
    bool are_stores_plain = layout->rank == 1;
    IR_EACH_NESTED (node, &function->body) {
        if (prevents_widening(&shapes, layout, node))
            return;
        int64_t stride = ir_is_access(node) ? uniformity_of_address(&shapes, node).stride : 0;
        if (!stride)
            continue;
        int64_t to_fill = GPU_ACCESS_BYTES / gpu_widest_piece((uint64_t)stride);
        int64_t most = (node->op == IR_LOAD ? MAX_LOADED_BYTES : MAX_STORED_BYTES) / stride;
        wanted = to_fill > wanted ? to_fill : wanted;
        allowed = most < allowed ? most : allowed;
        are_stores_plain = are_stores_plain && (node->op == IR_LOAD || can_anchor(node, stride));
        anchor = !anchor && node->op == IR_STORE ? node : anchor;
    }
    while (layout->lanes * 2 <= wanted && layout->lanes * 2 <= allowed)
        layout->lanes *= 2;
    if (anchor && are_stores_plain && layout->lanes > 1 &&
        !(layout->is_aligned && layout->has_no_offset)) {
        layout->anchor_param = (int32_t)ir_arg(anchor, IR_POINTER)->part.index;
        layout->anchor_bytes = (uint32_t)uniformity_of_address(&shapes, anchor).stride;
    }
}

static bool is_in_loop(const ir_node *node) {
    while (node && node->op != IR_LOOP)
        node = node->parent->owner;
    return node != NULL;
}

static bool is_wide(const ir_node *access, const gpu_layout *layout) {
    uint32_t bytes = (uint32_t)access->access.stride_bytes * layout->lanes;
    uint32_t base = gpu_base_alignment(access, layout->is_aligned);
    bool is_aligned = gpu_widest_piece(base | (uint32_t)access->access.displacement_bytes) >=
                      gpu_widest_piece(bytes);
    /* Some lane is enabled, so the aligned block that holds all lanes is safe to read. */
    if (!ir_is_const(ir_arg(access, IR_ENABLED), 1))
        return access->op == IR_LOAD && is_aligned && bytes == gpu_widest_piece(bytes) &&
               ir_access_values(access).count == 1;
    if (access->op == IR_STORE)
        return is_aligned || layout->anchor_param >= 0;
    return base >= gpu_widest_piece(bytes) || (layout->rank == 1 && !is_in_loop(access));
}

bool gpu_accesses_are_wide(const ir_function *widened, const gpu_layout *layout) {
    IR_EACH_NESTED (node, &widened->body) {
        bool has_lanes = ir_is_access(node) && ir_arg(node, IR_ENABLED)->type.lanes > 1;
        if (has_lanes && !node->access.stride_bytes && reads_texels(node) &&
            ir_is_const(ir_arg(node, IR_ENABLED), 1))
            continue;
        if (node->op == IR_GATHER_ROWS || node->op == IR_SCATTER_ROWS ||
            (has_lanes && (!node->access.stride_bytes || !is_wide(node, layout))))
            return false;
    }
    return true;
}

bool gpu_items_share_loads(arena *memory, const ir_function *function) {
    uniformity shapes = {.lane = {IR_GLOBAL_ID, 0}};
    uniformity_begin(&shapes, memory, function);
    uniformity_analyse(&shapes, &function->body);
    IR_EACH_NESTED (node, &function->body)
        if (node->op == IR_LOAD && node->access.space == IR_GLOBAL && is_in_loop(node) &&
            !uniformity_of_address(&shapes, node).stride)
            return true;
    return false;
}
