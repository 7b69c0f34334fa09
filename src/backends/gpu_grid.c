#include "backends/gpu_grid.h"

#include <string.h>

enum {
    WARP_THREADS = 32,
    SQUARE_ROW_THREADS = 8,
    MAX_SKEW = 64,
};

/* Along x, skew may add blocks. */
static uint64_t usable_blocks(const uint32_t max_blocks[3], int axis) {
    return max_blocks[axis] - (axis ? 0 : MAX_SKEW);
}

bool gpu_grid_is_whole(const backend_launch *launch, const uint32_t max_blocks[3]) {
    bool is_whole = true;
    for (int axis = 0; axis < 3; axis++)
        is_whole &= launch->grid.global_size[axis] <= usable_blocks(max_blocks, axis);
    return is_whole;
}

void gpu_grid_add_facts(const backend_launch *launch, compiler_variant *variant) {
    variant->is_large = launch->item_count >= COMPILER_LARGE_ITEMS || variant->lanes > 1;
    variant->has_round_rows =
        variant->is_large && launch->grid.global_size[0] % KERNEL_ROUND_MULTIPLE == 0;
    for (uint32_t i = 0; variant->is_large && i < least(launch->signature->param_count, 32); i++) {
        const kernel_param *param = &launch->signature->params[i];
        if (kernel_is_index(param) &&
            launch->arguments[param->offset_bytes] % KERNEL_ROUND_MULTIPLE == 0)
            variant->round_values |= 1U << i;
    }
}

static uint64_t power_of_two_for(uint64_t count, uint64_t most) {
    uint64_t power = 1;
    while (power < count && power < most)
        power *= 2;
    return power;
}

/* A warp usually lies along x. In 2D the rest of the block goes down, where rows share cached data.
 */
static void fit_block(const backend_device *device, const backend_code *code, backend_block tuned,
                      const uint64_t wanted[3], uint64_t threads[3]) {
    const bool doubles = code->plan.wants_large_blocks &&
                         code->max_group_items >= 2 * device->best_group_items &&
                         wanted[0] * wanted[1] * wanted[2] >=
                             (uint64_t)device->info.compute_units * 2 * device->best_group_items;
    uint64_t total = tuned.threads ? tuned.threads : (doubles ? 2 : 1) * device->best_group_items;
    while (total > code->max_group_items && total > 1)
        total /= 2;
    const uint64_t usual_row = code->plan.wants_squares ? SQUARE_ROW_THREADS : WARP_THREADS;
    const uint64_t row =
        power_of_two_for(wanted[0], least(total, greatest(tuned.row_threads, usual_row)));
    threads[1] = power_of_two_for(wanted[1], total / row);
    threads[0] = power_of_two_for(wanted[0], total / threads[1]);
    threads[2] = power_of_two_for(
        wanted[2], least(total / threads[1] / threads[0], device->info.max_local_size[2]));
}

static void shape_block(const backend_device *device, const backend_code *code, gpu_grid *grid) {
    const backend_launch *launch = grid->launch;
    const uint64_t *local = launch->grid.local_size, *end = launch->grid.end;
    const uint64_t lanes = greatest(code->plan.lanes, 1);
    const uint64_t local_items = local[0] * local[1] * local[2];
    uint64_t threads[3] = {local[0] / (launch->uses_groups ? lanes : 1), local[1], local[2]};
    const bool suits = launch->has_local_size && !launch->block.threads && lanes == 1 &&
                       local_items >= WARP_THREADS && local_items <= code->max_group_items;
    const uint32_t *fixed = code->plan.group_size;
    if (!launch->uses_groups && fixed[0])
        memcpy(threads, (uint64_t[]){fixed[0], fixed[1], fixed[2]}, sizeof threads);
    else if (!launch->uses_groups && !suits)
        fit_block(device, code, launch->block,
                  (uint64_t[]){divide_up(end[0] + grid->skew_items, lanes), end[1], end[2]},
                  threads);
    for (int axis = 0; axis < 3; axis++) {
        grid->covers[axis] = launch->uses_groups ? 1 : threads[axis] * (axis ? 1 : lanes);
        grid->threads[axis] = (uint32_t)(!code->plan.is_flat ? threads[axis]
                                         : axis              ? 1
                                                             : local_items);
    }
}

static void size_part(gpu_grid *grid) {
    kernel_launch *part = &grid->part;
    for (int axis = 0; axis < 3; axis++) {
        const uint64_t count = least(grid->launch->grid.end[axis] - part->begin[axis],
                                     usable_blocks(grid->max_blocks, axis) * grid->covers[axis]);
        part->end[axis] = part->begin[axis] + count;
        grid->blocks[axis] =
            (uint32_t)divide_up(count + (axis ? 0 : grid->skew_items), grid->covers[axis]);
    }
}

gpu_grid gpu_grid_begin(const backend_device *device, const backend_code *code,
                        const backend_launch *launch, const uint32_t max_blocks[3]) {
    gpu_grid grid = {.launch = launch, .max_blocks = max_blocks, .part = launch->grid};
    grid.skew_items = code->plan.is_skewed ? code->plan.lanes - 1 : 0;
    shape_block(device, code, &grid);
    size_part(&grid);
    return grid;
}

bool gpu_grid_next(gpu_grid *grid) {
    for (int axis = 0; axis < 3; axis++) {
        const bool has_more = grid->part.end[axis] < grid->launch->grid.end[axis];
        grid->part.begin[axis] = has_more ? grid->part.end[axis] : 0;
        if (has_more) {
            size_part(grid);
            return true;
        }
    }
    return false;
}

void gpu_grid_pack(const gpu_grid *grid, const kernel_block *block, unsigned char *bytes) {
    const kernel_signature *signature = grid->launch->signature;
    memset(bytes, 0, block->size_bytes);
    memcpy(bytes, grid->launch->arguments, signature->argument_bytes);
    bytes += kernel_block_offset(signature, block, 0);
    for (uint64_t words = block->launch_words; words; words &= words - 1, bytes += sizeof(uint32_t))
        memcpy(bytes, (const char *)&grid->part + sizeof(uint32_t) * (size_t)__builtin_ctzll(words),
               sizeof(uint32_t));
}
