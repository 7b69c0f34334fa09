/* Launching kernels. */
#include "kernel.h"

#include <stdio.h>

typedef rn_status launch_function(rn_kernel *, const rn_launch_desc *, const rn_arg *, size_t);

/* OpenCL has no way to report that printing failed. */
static void print_to_stdout(void *context, const char *text, size_t text_bytes) {
    (void)context;
    (void)fwrite(text, 1, text_bytes, stdout);
    (void)fflush(stdout);
}

static bool may_write(const kernel_binding *binding) {
    const rn_param_info *param = binding->param;
    if (param->kind == RN_PARAM_TEXTURE)
        return !param->is_const;
    return !param->is_constant_space && !(binding->memory->flags & CL_MEM_READ_ONLY);
}

/* With several devices, the memory objects first come to the queue's. */
static rn_status call_with_moved_memory(launch_function *call, cl_command_queue queue,
                                        const icd_command *command) {
    cl_kernel kernel = command->kernel;
    size_t count = kernel->info->param_count;
    rn_arg *args = calloc(count + 1, sizeof *args);
    rn_status status = args ? RN_OK : RN_ERROR_MEMORY;
    for (size_t i = 0; i < count && status == RN_OK; i++) {
        const kernel_binding *binding = &kernel->bindings[i];
        if (binding->memory)
            status = memory_use(binding->memory, queue, may_write(binding));
        args[i] =
            binding->memory ? kernel_memory_arg(binding->memory, queue->slot) : kernel->args[i];
    }
    if (status == RN_OK)
        status = call(kernel->by_slot[queue->slot], &command->launch, args, count);
    free(args);
    return status;
}

static rn_status call_runnel(launch_function *call, cl_command_queue queue,
                             const icd_command *command) {
    cl_kernel kernel = command->kernel;
    if (queue->context->device_count > 1)
        return call_with_moved_memory(call, queue, command);
    return call(kernel->by_slot[0], &command->launch, kernel->args, kernel->info->param_count);
}

static rn_status prepare_launch(cl_command_queue queue, const icd_command *command) {
    return call_runnel(rn_kernel_prepare, queue, command);
}

static rn_status issue_launch(cl_command_queue queue, const icd_command *command) {
    return call_runnel(rn_kernel_launch, queue, command);
}

static cl_int check_kernel(cl_command_queue queue, cl_kernel kernel) {
    if (!object_is(queue, OBJECT_QUEUE))
        return CL_INVALID_COMMAND_QUEUE;
    if (!object_is(kernel, OBJECT_KERNEL))
        return CL_INVALID_KERNEL;
    if (kernel->program->context != queue->context)
        return CL_INVALID_CONTEXT;
    if (!kernel->by_slot[queue->slot])
        return CL_INVALID_PROGRAM_EXECUTABLE;
    for (size_t i = 0; i < kernel->info->param_count; i++)
        if (kernel->args[i].kind == RN_ARG_UNSET)
            return CL_INVALID_KERNEL_ARGS;
    return CL_SUCCESS;
}

static cl_int read_global_size(const size_t *offset, const size_t *size, rn_launch_desc *launch) {
    if (launch->rank < 1 || launch->rank > 3)
        return CL_INVALID_WORK_DIMENSION;
    for (uint32_t axis = 0; axis < launch->rank; axis++) {
        if (!size || size[axis] == 0)
            return CL_INVALID_GLOBAL_WORK_SIZE;
        if (offset && offset[axis] > SIZE_MAX - size[axis])
            return CL_INVALID_GLOBAL_OFFSET;
        launch->global_size[axis] = size[axis];
        launch->global_offset[axis] = offset ? offset[axis] : 0;
    }
    return CL_SUCCESS;
}

static cl_int read_local_size(const size_t *size, const uint32_t *required,
                              const rn_device_info *info, rn_launch_desc *launch) {
    if (!size)
        return required[0] ? CL_INVALID_WORK_GROUP_SIZE : CL_SUCCESS;
    size_t items = 1;
    for (uint32_t axis = 0; axis < 3; axis++) {
        size_t extent = axis < launch->rank ? size[axis] : 1;
        if (extent > info->max_local_size[axis])
            return CL_INVALID_WORK_ITEM_SIZE;
        if (extent == 0 || launch->global_size[axis] % extent ||
            (required[0] && extent != required[axis]))
            return CL_INVALID_WORK_GROUP_SIZE;
        launch->local_size[axis] = axis < launch->rank ? extent : 0;
        items *= extent;
    }
    return items <= info->max_group_items ? CL_SUCCESS : CL_INVALID_WORK_GROUP_SIZE;
}

static cl_int submit_launch(cl_command_queue queue, cl_command_type type, cl_kernel kernel,
                            cl_uint rank, const size_t *offset, const size_t *global_size,
                            const size_t *local_size, command_events events) {
    TRY(check_kernel(queue, kernel));
    icd_command command = {
        .type = type,
        .prepare = prepare_launch,
        .issue = issue_launch,
        .kernel = kernel,
        .launch = {.rank = rank, .queue = queue->target, .print = print_to_stdout}};
    TRY(read_global_size(offset, global_size, &command.launch));
    TRY(read_local_size(local_size,
                        rn_kernel_describe(kernel->by_slot[queue->slot])->required_local_size,
                        queue->context->devices[queue->slot]->info, &command.launch));
    return queue_submit(queue, &command, events);
}

cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint work_dim,
                              const size_t *global_work_offset, const size_t *global_work_size,
                              const size_t *local_work_size, cl_uint num_events,
                              const cl_event *wait_list, cl_event *event) {
    return submit_launch(queue, CL_COMMAND_NDRANGE_KERNEL, kernel, work_dim, global_work_offset,
                         global_work_size, local_work_size,
                         (command_events){num_events, wait_list, event});
}

cl_int clEnqueueTask(cl_command_queue queue, cl_kernel kernel, cl_uint num_events,
                     const cl_event *wait_list, cl_event *event) {
    const size_t one = 1;
    return submit_launch(queue, CL_COMMAND_TASK, kernel, 1, NULL, &one, &one,
                         (command_events){num_events, wait_list, event});
}

/* No device lists CL_EXEC_NATIVE_KERNEL. */
cl_int clEnqueueNativeKernel(cl_command_queue queue, void(CL_CALLBACK *user_func)(void *),
                             void *args, size_t cb_args, cl_uint num_mem_objects,
                             const cl_mem *mem_list, const void **args_mem_loc, cl_uint num_events,
                             const cl_event *wait_list, cl_event *event) {
    (void)user_func, (void)args, (void)cb_args, (void)num_mem_objects, (void)mem_list;
    (void)args_mem_loc, (void)num_events, (void)wait_list, (void)event;
    return object_is(queue, OBJECT_QUEUE) ? CL_INVALID_OPERATION : CL_INVALID_COMMAND_QUEUE;
}
