/* Sets a kernel's arguments in the order that emit/entry_opencl.c gives them, and launches it. */
#include "backends/gpu_grid.h"
#include "backends/opencl/opencl.h"

#include <string.h>

/* OpenCL states no limit; these keep to NVIDIA's, whose driver does not split a launch itself. */
static const uint32_t max_blocks[3] = {INT32_MAX, 65535, 65535};

typedef struct setter {
    cl_kernel kernel;
    cl_uint index;
    cl_int result; /* the first failure */
} setter;

void opencl_adjust_variant(const backend_launch *launch, compiler_variant *variant) {
    variant->is_whole = gpu_grid_is_whole(launch, max_blocks);
    gpu_grid_add_facts(launch, variant);
    if (!variant->is_large)
        memset(variant->local_size, 0, sizeof variant->local_size);
}

static void set_next(setter *args, size_t size_bytes, const void *bytes) {
    if (args->result == CL_SUCCESS)
        args->result = opencl.clSetKernelArg(args->kernel, args->index++, size_bytes, bytes);
}

static void set_buffer(setter *args, cl_mem buffer) {
    set_next(args, sizeof(cl_mem), &buffer);
}

/* The argument block, with each address made an offset into its buffer. */
static void copy_fields(const backend_launch *launch, unsigned char *fields) {
    const kernel_signature *signature = launch->signature;
    memcpy(fields, launch->arguments, signature->argument_bytes);
    for (uint32_t i = 0; i < signature->param_count; i++) {
        const kernel_param *param = &signature->params[i];
        if (!kernel_has_memory(param) || !launch->memories[i])
            continue;
        unsigned char *place =
            fields + param->offset_bytes +
            (param->role == KERNEL_TEXTURE ? offsetof(kernel_texture, address) : 0);
        uint64_t address = 0;
        memcpy(&address, place, sizeof address);
        address -= launch->memories[i]->address;
        memcpy(place, &address, sizeof address);
    }
}

static cl_int set_and_enqueue(const backend_device *device, cl_command_queue queue,
                              const opencl_code *code, const backend_launch *launch,
                              const unsigned char *fields, cl_mem spilled) {
    const kernel_signature *signature = launch->signature;
    setter args = {.kernel = code->kernel};
    for (uint32_t i = 0; i < signature->param_count; i++) {
        const kernel_param *param = &signature->params[i];
        if (kernel_has_memory(param))
            set_buffer(&args, opencl_buffer_of(launch->memories[i]));
        if (!spilled)
            set_next(&args, param->size_bytes, fields + param->offset_bytes);
    }
    const cl_uint launch_index = args.index++;
    if (kernel_has_local_params(signature))
        set_next(&args, greatest(launch->dynamic_local_bytes, 1), NULL);
    if (spilled)
        set_buffer(&args, spilled);
    if (args.index < code->arg_count)
        set_buffer(&args, opencl_buffer_of(launch->printf_memory));

    gpu_grid grid = gpu_grid_begin(device, &code->base, launch, max_blocks);
    do {
        size_t global[3], local[3];
        for (int axis = 0; axis < 3; axis++) {
            local[axis] = grid.threads[axis];
            global[axis] = local[axis] * grid.blocks[axis];
        }
        args.index = launch_index;
        set_next(&args, sizeof grid.part, &grid.part);
        if (args.result == CL_SUCCESS)
            args.result = opencl.clEnqueueNDRangeKernel(queue, code->kernel, 3, NULL, global, local,
                                                        0, NULL, NULL);
    } while (args.result == CL_SUCCESS && gpu_grid_next(&grid));
    return args.result;
}

rn_status opencl_launch(backend_device *device, backend_queue *queue, backend_code *code,
                        const backend_launch *launch) {
    opencl_code *self = (opencl_code *)code;
    unsigned char fields[KERNEL_MAX_ARGUMENT_BYTES];
    copy_fields(launch, fields);
    cl_int result = CL_SUCCESS;
    cl_mem spilled = NULL;
    if (kernel_spills_fields(launch->signature))
        spilled = opencl.clCreateBuffer(opencl_device_of(device)->context,
                                        CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR,
                                        launch->signature->argument_bytes, fields, &result);
    TRY(opencl_status(result, "pass a kernel's arguments"));
    pthread_mutex_lock(&self->lock);
    result = set_and_enqueue(device, opencl_queue_of(queue), self, launch, fields, spilled);
    pthread_mutex_unlock(&self->lock);
    if (spilled)
        opencl.clReleaseMemObject(spilled);
    if (result == CL_SUCCESS && ++opencl_device_of(device)->launch_count % BACKEND_MAX_BACKLOG == 0)
        result = opencl.clFinish(opencl_queue_of(queue));
    return opencl_status(result, "launch a kernel");
}
