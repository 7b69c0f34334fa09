/* Launches a kernel, in parts if its grid is past CUDA's limits. */
#include "backends/cuda/cuda.h"
#include "backends/gpu_grid.h"

static const uint32_t max_blocks[3] = {INT32_MAX, 65535, 65535};

void cuda_adjust_variant(const backend_launch *launch, compiler_variant *variant) {
    variant->is_whole = gpu_grid_is_whole(launch, max_blocks);
    gpu_grid_add_facts(launch, variant);
    if (!variant->is_large)
        memset(variant->local_size, 0, sizeof variant->local_size);
}

int cuda_each_part(const backend_device *device, const backend_code *code,
                   const backend_launch *launch,
                   int (*take)(void *target, const cuda_kernel_call *call), void *target) {
    gpu_grid grid = gpu_grid_begin(device, code, launch, max_blocks);
    const kernel_signature *signature = launch->signature;
    const void *params[KERNEL_MAX_PARAMS + 1];
    for (uint32_t i = 0; i < signature->param_count; i++)
        params[i] = launch->arguments + signature->params[i].offset_bytes;
    params[signature->param_count] = &grid.part;

    cuda_kernel_call call = {.function = ((const cuda_code *)code)->function,
                             .shared_bytes = (unsigned)launch->dynamic_local_bytes,
                             .params = params};
    int result = 0;
    do {
        memcpy(call.blocks, grid.blocks, sizeof call.blocks);
        memcpy(call.threads, grid.threads, sizeof call.threads);
        result = take(target, &call);
    } while (!result && gpu_grid_next(&grid));
    return result;
}

static int launch_part(void *queue, const cuda_kernel_call *call) {
    return cuda.cuLaunchKernel(call->function, call->blocks[0], call->blocks[1], call->blocks[2],
                               call->threads[0], call->threads[1], call->threads[2],
                               call->shared_bytes, queue, call->params, NULL);
}

rn_status cuda_launch(backend_device *device, backend_queue *queue, backend_code *code,
                      const backend_launch *launch) {
    return CUDA_CALL(device, "launch a kernel",
                     cuda_each_part(device, code, launch, launch_part, queue));
}
