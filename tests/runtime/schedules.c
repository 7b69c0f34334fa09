/* How the back ends divide a launch, with stand-ins for the kernel and for CUDA's launch call that
 * count the visits to each work-item. It needs no compiler and no GPU. */
#include "backends/cpu/cpu.h"
#include "backends/cuda/cuda.h"
#include "support/seeded.h"
#include "support/test.h"

#include <stdlib.h>

static _Atomic uint8_t *visits;
static compiler_plan plan;

static void visit(const kernel_launch *box, uint64_t x, uint64_t y, uint64_t z) {
    visits[(z * box->global_size[1] + y) * box->global_size[0] + x]++;
}

static void cpu_entry(const unsigned char *arguments, const kernel_launch *box,
                      unsigned char *scratch) {
    (void)arguments;
    *scratch = 1;
    if (box->begin[plan.lane_axis] % plan.lanes || (uintptr_t)scratch % 64)
        abort();
    for (uint64_t z = box->begin[2]; z < box->end[2]; z++)
        for (uint64_t y = box->begin[1]; y < box->end[1]; y++)
            for (uint64_t x = box->begin[0]; x < box->end[0]; x++)
                visit(box, x, y, z);
}

static int launch_grid(cuda_function *function, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                       unsigned block_x, unsigned block_y, unsigned block_z, unsigned shared_bytes,
                       backend_queue *stream, const void **params, void **extra) {
    (void)function, (void)shared_bytes, (void)stream, (void)extra;
    const kernel_launch *part = params[1];
    assert_true(grid_y <= 65535 && grid_z <= 65535 && block_z <= 64);
    assert_in_range(block_x * block_y * block_z, 1, 256);

    const uint64_t ends[3] = {
        least(part->end[0], part->begin[0] + grid_x * block_x * plan.lanes - (plan.lanes - 1)),
        least(part->end[1], part->begin[1] + grid_y * block_y),
        least(part->end[2], part->begin[2] + grid_z * block_z)};
    for (uint64_t z = part->begin[2]; z < ends[2]; z++)
        for (uint64_t y = part->begin[1]; y < ends[1]; y++)
            for (uint64_t x = part->begin[0]; x < ends[0]; x++)
                visit(part, x, y, z);
    return 0;
}

static int contexts_pushed;

static int push_context(cuda_context *context) {
    (void)context;
    contexts_pushed++;
    return 0;
}

static int pop_context(cuda_context **context) {
    (void)context;
    contexts_pushed--;
    return 0;
}

static void expect_one_visit_each(const backend *api, backend_device *device, backend_code *code,
                                  const uint64_t size[3]) {
    static const kernel_param only;
    backend_launch launch = {.signature = &(kernel_signature){.params = &only, .param_count = 1},
                             .arguments = (const unsigned char[8]){0},
                             .grid.local_size = {1, 1, 1},
                             .item_count = size[0] * size[1] * size[2]};
    for (int axis = 0; axis < 3; axis++)
        launch.grid.global_size[axis] = launch.grid.end[axis] = size[axis];
    code->plan = plan;
    visits = test_zeroed(launch.item_count, 1);
    ASSERT_OK(api->launch(device, NULL, code, &launch));
    for (uint64_t i = 0; i < launch.item_count; i++)
        if (visits[i] != 1)
            test_fail("item %zu of %zux%zux%zu ran %d times", i, size[0], size[1], size[2],
                      visits[i]);
    free(visits);
}

static void cpu_boxes_cover_the_launch(void **state) {
    (void)state;
    setenv("RUNNEL_CPU_THREADS", "5", 1);
    backend_device *device = NULL;
    ASSERT_OK(cpu_backend.open(0, &device));
    seeded random = {1};
    for (int round = 0; round < 1000; round++) {
        plan = (compiler_plan){.lanes = 1U << seeded_below(&random, 7),
                               .lane_axis = seeded_below(&random, 3),
                               .item_cost = 1U << seeded_below(&random, 16)};
        uint64_t size[3];
        for (int axis = 0; axis < 3; axis++)
            size[axis] = 1 + seeded_below(&random, seeded_chance(&random, 40) ? 70 : 3);
        expect_one_visit_each(&cpu_backend, device, &(cpu_code){.entry = cpu_entry}.base, size);
    }
    cpu_backend.close(device);
}

static void cuda_grids_cover_the_launch_within_the_limits(void **state) {
    (void)state;
    static const uint64_t sizes[][3] = {{1, 1, 1},      {4096, 1, 1},  {4093, 1, 1},
                                        {33, 257, 5},   {500, 1, 300}, {1, 1, 4200000},
                                        {32, 524289, 1}};
    cuda = (cuda_driver){.cuLaunchKernel = launch_grid,
                         .cuCtxPushCurrent = push_context,
                         .cuCtxPopCurrent = pop_context};
    cuda_device device = {.base = {.info.max_local_size[2] = 64, .best_group_items = 512}};
    for (size_t i = 0; i < 2 * COUNT_OF(sizes); i++) {
        plan = (compiler_plan){.lanes = i % 2 ? 16 : 1, .is_skewed = true};
        expect_one_visit_each(&cuda_backend, &device.base,
                              &(cuda_code){.base.max_group_items = 256}.base, sizes[i / 2]);
    }
    assert_int_equal(contexts_pushed, 0);
}

int main(void) {
    const struct CMUnitTest schedules[] = {
        cmocka_unit_test(cpu_boxes_cover_the_launch),
        cmocka_unit_test(cuda_grids_cover_the_launch_within_the_limits),
    };
    return cmocka_run_group_tests(schedules, NULL, NULL);
}
