/* Launches a kernel, in parts if its grid is past CUDA's limits. */
#include "backends/cuda/cuda.h"
#include "backends/gpu_grid.h"

static const uint32_t max_blocks[3] = {INT32_MAX, 65535, 65535};

void cuda_adjust_variant(const backend_launch *launch, compiler_variant *variant) {
    variant->is_whole = gpu_grid_is_whole(launch, max_blocks);
    gpu_grid_add_facts(launch, variant);
    memset(variant->local_size, 0, sizeof variant->local_size);
}

static int launch_parts(const backend_device *device, backend_queue *queue, const cuda_code *code,
                        const backend_launch *launch) {
    gpu_grid grid = gpu_grid_begin(device, &code->base, launch, max_blocks);
    const kernel_signature *signature = launch->signature;
    const void *params[KERNEL_MAX_ARGUMENT_BYTES + 1];
    for (uint32_t i = 0; i < signature->param_count; i++)
        params[i] = launch->arguments + signature->params[i].offset_bytes;
    params[signature->param_count] = &grid.part;

    int result = 0;
    do
        result = cuda.cuLaunchKernel(code->function, grid.blocks[0], grid.blocks[1], grid.blocks[2],
                                     grid.threads[0], grid.threads[1], grid.threads[2],
                                     (unsigned)launch->dynamic_local_bytes, queue, params, NULL);
    while (!result && gpu_grid_next(&grid));
    return result;
}

rn_status cuda_launch(backend_device *device, backend_queue *queue, backend_code *code,
                      const backend_launch *launch) {
    return CUDA_CALL(device, "launch a kernel",
                     launch_parts(device, queue, (cuda_code *)code, launch));
}
