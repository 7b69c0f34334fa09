/* Finds how many items a GPU thread could take: as many as fill its narrowest access, if running
 * them in step is safe and leaves enough threads. Whether that pays is for estimate.c to say. */
#include "passes/gpu/gpu.h"
#include "passes/widen.h"

enum {
    MAX_LOADED_BYTES = 64, /* by one access of one thread; beyond these, coalescing suffers */
    MAX_STORED_BYTES = 32,
    MAX_WIDENED_COST = 6000,
    MAX_LANE_BRANCHES = 128, /* drivers take long over more */
    MIN_GROUP_THREADS = 64,  /* a multiprocessor holds only so many groups */
    MAX_LOCAL_BYTES = 16 * 1024,
};

static bool is_irregular(const uniformity *shapes, const ir_node *access) {
    shape address = uniformity_of_address(shapes, access);
    return access->op == IR_ATOMIC || address.kind == SHAPE_VARYING || address.is_guarded;
}

static bool is_masked(const uniformity *shapes, const ir_node *node) {
    do
        node = node->parent->owner;
    while (node && !uniformity_diverges(shapes, node));
    return node != NULL;
}

static const char *obstacle(const uniformity *shapes, const gpu_layout *layout,
                            const ir_node *node) {
    if (node->op == IR_LOOP && uniformity_diverges(shapes, node) && !widen_edge_of(shapes, node))
        return "neighbouring items leave this loop at different times";
    if (node->op == IR_LOOP && uniformity_walks(shapes, node, true))
        return "each item walks along a row of its own";
    if (node->op == IR_FENCE || (ir_is_access(node) && node->access.is_volatile))
        return "items may wait for each other here";
    if (layout->has_only_words && node->type.kind == IR_I64 &&
        ir_ops[node->op].cost >= ir_ops[IR_UDIV].cost)
        return "the device needs a long routine for this";
    if (node->op == IR_ATOMIC && node->access.space == IR_GLOBAL &&
        uniformity_of_address(shapes, node).stride)
        return "neighbouring items' atomics travel together here";
    if (ir_has_flag(node, IR_CONVERGENT))
        return "it uses subgroups";
    if ((node->op == IR_SLOT && node->object.space == IR_PRIVATE) ||
        (node->op == IR_CALL && ir_takes_pointer(node)))
        return "each item has an object of its own in memory";
    if (node->op == IR_CALL && !node->results.count)
        return "it writes a texture of OpenGL, a texel at a time";
    if (!layout->is_large &&
        (node->op == IR_LOOP || (ir_is_access(node) && is_irregular(shapes, node))))
        return "a small launch needs all its threads to hide this latency";
    return NULL;
}

static void lower(gpu_limit *limit, uint64_t most, const char *reason, const source_place *place) {
    while (limit->lanes > 1 && limit->lanes > most)
        *limit = (gpu_limit){limit->lanes / 2, reason, place};
}

static void fit_group(gpu_limit *limit, const ir_function *function, const uint32_t size[3]) {
    lower(limit, size[0] & -size[0], "they must divide a row of the group", NULL);
    lower(limit, size[0] * size[1] * size[2] / MIN_GROUP_THREADS,
          "the group would have too few threads", NULL);
    uint64_t local_bytes = 0;
    IR_EACH (node, &function->body)
        local_bytes += node->op == IR_SLOT ? node->object.size_bytes : 0;
    if (local_bytes > MAX_LOCAL_BYTES)
        lower(limit, 1, "its local memory leaves room for few groups", NULL);
}

gpu_limit gpu_limit_lanes(arena *memory, const ir_function *function, const gpu_layout *layout) {
    uniformity shapes = {.lane = gpu_lane_id(layout), .assumes_early_tests = !layout->uses_groups};
    uniformity_begin(&shapes, memory, function);
    uniformity_analyse(&shapes, &function->body);
    gpu_limit limit = {GPU_MAX_LANES, "their accesses are as wide as the hardware's", NULL};
    uint32_t narrowest = GPU_ACCESS_BYTES, masked = 0;
    IR_EACH_NESTED (node, &function->body) {
        const char *reason = obstacle(&shapes, layout, node);
        if (reason)
            return (gpu_limit){1, reason, node->place};
        bool is_global = ir_is_access(node) && node->access.space != IR_LOCAL;
        int64_t stride = is_global ? uniformity_of_address(&shapes, node).stride : 0;
        uint64_t bytes = (uint64_t)(stride < 0 ? -stride : stride);
        if (bytes)
            lower(&limit, (node->op == IR_LOAD ? MAX_LOADED_BYTES : MAX_STORED_BYTES) / bytes,
                  "each item moves many bytes here", node->place);
        narrowest = gpu_widest_piece(narrowest | bytes);
        masked += ir_is_access(node) && is_masked(&shapes, node);
    }
    lower(&limit, GPU_ACCESS_BYTES / narrowest, "more would make no access wider", NULL);
    lower(&limit, MAX_WIDENED_COST / (ir_block_cost(&function->body) + 1), "the kernel is long",
          NULL);
    if (masked && !layout->uses_groups)
        lower(&limit, MAX_LANE_BRANCHES / masked, "it has many accesses that only some items make",
              NULL);
    if (layout->uses_groups)
        fit_group(&limit, function, layout->local_size);
    return limit;
}
