/* A launch's sizes: the checks on them, and the local size when the caller gives none. */
#include "runtime/kernel.h"

#include <inttypes.h>

enum {
    ROW_ITEMS = 32 /* the width of a chosen group that has other axes to fill */
};

static rn_status set_global_size(const rn_launch_desc *desc, launch_state *state) {
    kernel_launch *grid = &state->launch.grid;
    REQUIRE(desc->rank <= 3, "a launch's rank is at most 3, not %u", desc->rank);
    grid->rank = desc->rank ? desc->rank : default_rank(desc->global_size, 3);
    uint64_t items = 1;
    bool overflows = false;
    for (uint32_t axis = 0; axis < 3; axis++) {
        const size_t size = desc->global_size[axis], offset = desc->global_offset[axis];
        REQUIRE(axis < grid->rank || (size <= 1 && desc->local_size[axis] <= 1 && offset == 0),
                "the launch has rank %" PRIu64 ", but a size or an offset on axis %u", grid->rank,
                axis);
        REQUIRE(size <= SIZE_MAX - offset, "the global offset plus size overflows on axis %u",
                axis);
        grid->global_size[axis] = axis < grid->rank ? size : 1;
        grid->global_offset[axis] = offset;
        overflows |= __builtin_mul_overflow(items, grid->global_size[axis], &items);
        state->facts.is_small &= offset + size <= COMPILER_SMALL_ITEMS;
        state->facts.has_no_offset &= offset == 0;
    }
    REQUIRE(!overflows && items <= INT64_MAX, "the launch has 2^63 work-items or more");
    state->launch.item_count = items;
    state->facts.rank = (uint32_t)grid->rank;
    return RN_OK;
}

static bool is_given(const size_t size[3]) {
    return size[0] || size[1] || size[2];
}

static rn_status set_given_local_size(const rn_kernel *kernel, const rn_launch_desc *desc,
                                      uint64_t local[3]) {
    const uint32_t *required = kernel->signature->required_local_size;
    const rn_device_info *limits = &kernel->program->device->native->info;
    for (uint32_t axis = 0; axis < 3; axis++) {
        local[axis] =
            greatest(is_given(desc->local_size) ? desc->local_size[axis] : required[axis], 1);
        REQUIRE(!required[0] || local[axis] == required[axis],
                "requires the local size %u,%u,%u, but got %" PRIu64 " on axis %u", required[0],
                required[1], required[2], local[axis], axis);
        if (local[axis] > limits->max_local_size[axis])
            return ERROR_SET(RN_ERROR_UNSUPPORTED,
                             "the local size on axis %u is %" PRIu64 ", but %s allows %u", axis,
                             local[axis], limits->name, limits->max_local_size[axis]);
    }
    const uint64_t items = local[0] * local[1] * local[2];
    if (items > limits->max_group_items)
        return ERROR_SET(RN_ERROR_UNSUPPORTED,
                         "a group has %" PRIu64 " work-items, but %s allows %u", items,
                         limits->name, limits->max_group_items);
    return RN_OK;
}

/* The largest divisor up to `most`, among multiples of 64, 32 or 16 if `fills_vectors` and there
 * is one. */
static uint64_t best_divisor(uint64_t size, uint64_t most, bool fills_vectors) {
    uint64_t step = fills_vectors ? 64 : 1;
    while (step > 1 && (step > most || size % step))
        step = step > 16 ? step / 2 : 1;
    uint64_t divisor = least(most, size) / step * step;
    while (size % divisor)
        divisor -= step;
    return divisor;
}

static void choose_local_size(const backend_device *device, const uint64_t global[3],
                              uint64_t local[3]) {
    const uint64_t items = device->best_group_items;
    const uint64_t row = best_divisor(global[0], ROW_ITEMS, true);
    local[1] = best_divisor(global[1], items / greatest(row, ROW_ITEMS / 2), false);
    local[0] = best_divisor(global[0], items / local[1], true);
    local[2] = best_divisor(
        global[2], least(items / local[1] / local[0], device->info.max_local_size[2]), false);
}

static rn_status count_groups(launch_state *state) {
    kernel_launch *grid = &state->launch.grid;
    for (uint32_t axis = 0; axis < 3; axis++) {
        const uint64_t global = grid->global_size[axis], local = grid->local_size[axis];
        grid->group_count[axis] = local == 1 ? global : divide_up(global, local);
        grid->end[axis] = global;
        if (!state->launch.uses_groups)
            continue;
        REQUIRE(grid->group_count[axis] * local == global,
                "uses groups, so the local size must divide the global size, but %" PRIu64
                " does not divide %" PRIu64 " on axis %u; the next multiple is %" PRIu64,
                local, global, axis, grid->group_count[axis] * local);
        grid->end[axis] = grid->group_count[axis];
        state->facts.local_size[axis] = (uint32_t)local;
    }
    return RN_OK;
}

rn_status grid_lay_out(const rn_kernel *kernel, const rn_launch_desc *desc, launch_state *state) {
    backend_launch *launch = &state->launch;
    TRY(set_global_size(desc, state));
    TRY(set_given_local_size(kernel, desc, launch->grid.local_size));
    if (launch->item_count == 0)
        return RN_OK;
    launch->has_local_size = is_given(desc->local_size) || kernel->info.required_local_size[0];
    if (launch->uses_groups && !launch->has_local_size)
        choose_local_size(kernel->program->device->native, launch->grid.global_size,
                          launch->grid.local_size);
    return count_groups(state);
}

void grid_drop_groups(backend_launch *launch) {
    launch->uses_groups = false;
    for (uint32_t axis = 0; axis < 3; axis++)
        launch->grid.end[axis] = launch->grid.global_size[axis];
}
