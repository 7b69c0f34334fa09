/* Shapes blocks and grids, and splits a launch whose grid is past CUDA's limits. */
#include "backends/cuda/cuda.h"

enum {
    WARP_THREADS = 32,
    MAX_BLOCK_Z = 64,
    MAX_SKEW = 1024,
};

/* Along x, with room for one more block of skew. */
static const uint64_t max_grid[3] = {INT32_MAX - MAX_SKEW, 65535, 65535};

typedef struct block_shape {
    uint64_t threads[3];
    uint64_t covers[3]; /* a block's size, as `begin` and `end` count */
} block_shape;

void cuda_adjust_variant(const backend_launch *launch, compiler_variant *variant) {
    variant->is_whole = true;
    for (int axis = 0; axis < 3; axis++) {
        variant->local_size[axis] = 0;
        variant->is_whole &= launch->grid.end[axis] <= max_grid[axis];
    }
}

static uint64_t power_of_two_for(uint64_t count, uint64_t most) {
    uint64_t power = 1;
    while (power < count && power < most)
        power *= 2;
    return power;
}

/* A warp lies along x. In 2D the rest of the block goes down, where rows share cached data. */
static void fit_block(const uint64_t wanted[3], uint64_t total, uint64_t threads[3]) {
    const uint64_t row = power_of_two_for(wanted[0], WARP_THREADS);
    threads[1] = power_of_two_for(wanted[1], total / row);
    threads[0] = power_of_two_for(wanted[0], total / threads[1]);
    threads[2] = power_of_two_for(wanted[2], least(total / threads[1] / threads[0], MAX_BLOCK_Z));
}

static block_shape shape_block(const backend_device *device, const backend_code *code,
                               const backend_launch *launch, uint64_t skew) {
    const uint64_t *local = launch->grid.local_size, *end = launch->grid.end;
    block_shape block = {{local[0], local[1], local[2]}, {1, 1, 1}};
    if (launch->uses_groups)
        return block;
    const uint64_t lanes = greatest(code->plan.lanes, 1);
    const uint64_t local_items = local[0] * local[1] * local[2];
    if (!launch->has_local_size || lanes > 1 || local_items < WARP_THREADS ||
        local_items > code->max_group_items) {
        const uint64_t wanted[3] = {divide_up(end[0] + skew, lanes), end[1], end[2]};
        fit_block(wanted, device->best_group_items, block.threads);
    }
    memcpy(block.covers, block.threads, sizeof block.covers);
    block.covers[0] *= lanes;
    return block;
}

static uint64_t best_skew(const compiler_plan *plan, const backend_launch *launch) {
    if (launch->uses_groups || plan->lanes < 2 || plan->anchor_param < 0)
        return 0;
    uint64_t address = 0;
    memcpy(&address, launch->arguments + launch->signature->params[plan->anchor_param].offset_bytes,
           sizeof address);
    return (address / plan->anchor_bytes + launch->grid.global_offset[0]) % plan->lanes;
}

/* Moves `begin` to the next part of the launch; false after the last. */
static bool advance(kernel_launch *part, const kernel_launch *whole) {
    for (int axis = 0; axis < 3; axis++) {
        const bool has_more = part->end[axis] < whole->end[axis];
        part->begin[axis] = has_more ? part->end[axis] : 0;
        if (has_more)
            return true;
    }
    return false;
}

static int launch_parts(const backend_device *device, backend_queue *queue, const cuda_code *code,
                        const backend_launch *launch) {
    kernel_launch part = launch->grid;
    part.skew = best_skew(&code->base.plan, launch);
    const block_shape block = shape_block(device, &code->base, launch, part.skew);

    const kernel_signature *signature = launch->signature;
    const void *params[KERNEL_MAX_ARGUMENT_BYTES + 1];
    for (uint32_t i = 0; i < signature->param_count; i++)
        params[i] = launch->arguments + signature->params[i].offset_bytes;
    params[signature->param_count] = &part;

    int result = 0;
    do {
        unsigned grid[3];
        for (int axis = 0; axis < 3; axis++) {
            const uint64_t count = least(launch->grid.end[axis] - part.begin[axis],
                                         max_grid[axis] * block.covers[axis]);
            part.end[axis] = part.begin[axis] + count;
            grid[axis] = (unsigned)divide_up(count + (axis ? 0 : part.skew), block.covers[axis]);
        }
        result = cuda.cuLaunchKernel(code->function, grid[0], grid[1], grid[2],
                                     (unsigned)block.threads[0], (unsigned)block.threads[1],
                                     (unsigned)block.threads[2],
                                     (unsigned)launch->dynamic_local_bytes, queue, params, NULL);
    } while (!result && advance(&part, &launch->grid));
    return result;
}

rn_status cuda_launch(backend_device *device, backend_queue *queue, backend_code *code,
                      const backend_launch *launch) {
    return CUDA_CALL(device, "launch a kernel",
                     launch_parts(device, queue, (cuda_code *)code, launch));
}
