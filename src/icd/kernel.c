/* Creating kernels and setting their arguments. */
#include "kernel.h"

static size_t value_bytes(const rn_param_info *param) {
    return param->kind == RN_PARAM_VALUE ? param->element_bytes : 0;
}

/* The program's lock is held. `model` is the kernel on any of the devices. */
static cl_kernel allocate(cl_program program, const rn_kernel *model) {
    const rn_kernel_info *info = rn_kernel_describe(model);
    size_t size_bytes = sizeof(struct _cl_kernel);
    for (size_t i = 0; i < info->param_count; i++)
        size_bytes +=
            sizeof(rn_arg) + sizeof(kernel_binding) + value_bytes(rn_kernel_param(model, i));
    cl_kernel kernel = object_create(OBJECT_KERNEL, size_bytes);
    if (!kernel)
        return NULL;
    kernel->info = info;
    kernel->args = (rn_arg *)(kernel + 1);
    kernel->bindings = (kernel_binding *)(kernel->args + info->param_count);
    unsigned char *values = (unsigned char *)(kernel->bindings + info->param_count);
    for (size_t i = 0; i < info->param_count; i++) {
        kernel->bindings[i] = (kernel_binding){rn_kernel_param(model, i), NULL, values};
        values += value_bytes(kernel->bindings[i].param);
    }
    for (uint32_t slot = 0; slot < program->context->device_count; slot++) {
        const program_build *build = &program->builds[slot];
        if (!build->executable)
            continue;
        rn_program_find_kernel(build->executable, info->name, &kernel->by_slot[slot]);
        kernel->hides_arg_info |= build->hides_arg_info;
    }
    clRetainProgram(program);
    kernel->program = program;
    program->kernel_count++;
    return kernel;
}

static bool have_same_params(const rn_kernel *first, const rn_kernel *second) {
    size_t count = rn_kernel_describe(first)->param_count;
    if (count != rn_kernel_describe(second)->param_count)
        return false;
    for (size_t i = 0; i < count; i++) {
        const rn_param_info *a = rn_kernel_param(first, i), *b = rn_kernel_param(second, i);
        if (a->kind != b->kind || a->element_bytes != b->element_bytes ||
            strcmp(a->type_name, b->type_name) != 0)
            return false;
    }
    return true;
}

/* Devices may have been built with different options. The program's lock is held. */
static bool is_alike_everywhere(cl_program program, const rn_kernel *model) {
    for (uint32_t slot = 0; slot < program->context->device_count; slot++) {
        rn_program *executable = program->builds[slot].executable;
        rn_kernel *other;
        if (executable &&
            (rn_program_find_kernel(executable, rn_kernel_describe(model)->name, &other) != RN_OK ||
             !have_same_params(model, other)))
            return false;
    }
    return true;
}

static cl_int create_named(cl_program program, const char *name, cl_kernel *kernel) {
    rn_program *executable = program_any_executable(program);
    rn_kernel *model;
    if (!executable)
        return CL_INVALID_PROGRAM_EXECUTABLE;
    if (!name)
        return CL_INVALID_VALUE;
    if (rn_program_find_kernel(executable, name, &model) != RN_OK)
        return CL_INVALID_KERNEL_NAME;
    if (!is_alike_everywhere(program, model))
        return CL_INVALID_KERNEL_DEFINITION;
    *kernel = allocate(program, model);
    return *kernel ? CL_SUCCESS : CL_OUT_OF_HOST_MEMORY;
}

cl_kernel clCreateKernel(cl_program program, const char *name, cl_int *errcode) {
    if (!object_is(program, OBJECT_PROGRAM))
        return object_result(NULL, CL_INVALID_PROGRAM, errcode);
    cl_kernel kernel = NULL;
    pthread_mutex_lock(&program->lock);
    cl_int error = create_named(program, name, &kernel);
    pthread_mutex_unlock(&program->lock);
    return object_result(kernel, error, errcode);
}

/* Counts the kernels that are alike on every device; with `kernels`, it makes them too. */
static cl_int create_all(cl_program program, cl_kernel *kernels, cl_uint *count) {
    rn_program *executable = program_any_executable(program);
    *count = 0;
    if (!executable)
        return CL_INVALID_PROGRAM_EXECUTABLE;
    for (size_t i = 0; i < rn_program_kernel_count(executable); i++) {
        const rn_kernel *model = rn_program_kernel(executable, i);
        if (!is_alike_everywhere(program, model))
            continue;
        if (kernels) {
            kernels[*count] = allocate(program, model);
            if (!kernels[*count])
                return CL_OUT_OF_HOST_MEMORY;
        }
        ++*count;
    }
    return CL_SUCCESS;
}

cl_int clCreateKernelsInProgram(cl_program program, cl_uint num_kernels, cl_kernel *kernels,
                                cl_uint *num_kernels_ret) {
    if (!object_is(program, OBJECT_PROGRAM))
        return CL_INVALID_PROGRAM;
    cl_uint count, made_count = 0;
    pthread_mutex_lock(&program->lock);
    cl_int error = create_all(program, NULL, &count);
    if (!error && kernels)
        error = num_kernels < count ? CL_INVALID_VALUE : create_all(program, kernels, &made_count);
    pthread_mutex_unlock(&program->lock);
    while (error && made_count)
        clReleaseKernel(kernels[--made_count]);
    if (!error && num_kernels_ret)
        *num_kernels_ret = count;
    return error;
}

static const rn_kernel *any_slot(cl_kernel kernel) {
    uint32_t slot = 0;
    while (!kernel->by_slot[slot])
        slot++;
    return kernel->by_slot[slot];
}

cl_kernel kernel_snapshot(cl_kernel kernel) {
    pthread_mutex_lock(&kernel->program->lock);
    cl_kernel copy = allocate(kernel->program, any_slot(kernel));
    pthread_mutex_unlock(&kernel->program->lock);
    if (!copy)
        return NULL;
    copy->is_snapshot = true;
    for (size_t i = 0; i < kernel->info->param_count; i++) {
        kernel_binding *binding = &copy->bindings[i];
        copy->args[i] = kernel->args[i];
        if (copy->args[i].kind == RN_ARG_BYTES)
            copy->args[i].as.bytes =
                memcpy(binding->value, kernel->bindings[i].value, value_bytes(binding->param));
        binding->memory = kernel->bindings[i].memory;
        clRetainMemObject(binding->memory);
    }
    return copy;
}

cl_int clRetainKernel(cl_kernel kernel) {
    return object_retain(kernel, OBJECT_KERNEL) ? CL_SUCCESS : CL_INVALID_KERNEL;
}

cl_int clReleaseKernel(cl_kernel kernel) {
    if (!object_is(kernel, OBJECT_KERNEL))
        return CL_INVALID_KERNEL;
    if (!object_drop(&kernel->object))
        return CL_SUCCESS;
    for (size_t i = 0; kernel->is_snapshot && i < kernel->info->param_count; i++)
        clReleaseMemObject(kernel->bindings[i].memory);
    pthread_mutex_lock(&kernel->program->lock);
    kernel->program->kernel_count--;
    pthread_mutex_unlock(&kernel->program->lock);
    clReleaseProgram(kernel->program);
    free(kernel);
    return CL_SUCCESS;
}

rn_arg kernel_memory_arg(cl_mem memory, uint32_t slot) {
    if (memory && memory_is_image(memory))
        return rn_arg_texture(memory->storage[slot].texture);
    return rn_arg_buffer(memory ? memory->storage[slot].buffer : NULL);
}

static cl_int check_memory_arg(cl_context context, const rn_param_info *param, cl_mem memory) {
    bool wants_image = param->kind == RN_PARAM_TEXTURE;
    if (!memory && !wants_image)
        return CL_SUCCESS;
    if (!object_is(memory, OBJECT_MEMORY) || memory->context != context ||
        memory_is_image(memory) != wants_image)
        return CL_INVALID_MEM_OBJECT;
    if (!wants_image)
        return CL_SUCCESS;
    cl_mem_flags forbidden = param->is_write_only ? CL_MEM_READ_ONLY : CL_MEM_WRITE_ONLY;
    return memory->texture.shape != param->texture_shape || (memory->flags & forbidden)
               ? CL_INVALID_ARG_VALUE
               : CL_SUCCESS;
}

static cl_int set_handle(cl_kernel kernel, cl_uint index, size_t size, const void *value) {
    kernel_binding *binding = &kernel->bindings[index];
    rn_param_kind kind = binding->param->kind;
    if (size != sizeof(cl_mem))
        return CL_INVALID_ARG_SIZE;
    if (!value && (kind == RN_PARAM_SAMPLER || kind == RN_PARAM_TEXTURE))
        return CL_INVALID_ARG_VALUE;
    void *handle = NULL;
    if (value)
        memcpy(&handle, value, sizeof handle);
    if (kind == RN_PARAM_SAMPLER) {
        if (!object_is(handle, OBJECT_SAMPLER))
            return CL_INVALID_SAMPLER;
        kernel->args[index] = rn_arg_sampler(((cl_sampler)handle)->sampler);
        return CL_SUCCESS;
    }
    TRY(check_memory_arg(kernel->program->context, binding->param, handle));
    binding->memory = handle;
    kernel->args[index] = kernel_memory_arg(handle, 0);
    return CL_SUCCESS;
}

cl_int clSetKernelArg(cl_kernel kernel, cl_uint index, size_t size, const void *value) {
    if (!object_is(kernel, OBJECT_KERNEL))
        return CL_INVALID_KERNEL;
    if (index >= kernel->info->param_count)
        return CL_INVALID_ARG_INDEX;
    const kernel_binding *binding = &kernel->bindings[index];
    switch (binding->param->kind) {
    case RN_PARAM_VALUE:
        if (!value)
            return CL_INVALID_ARG_VALUE;
        if (size != binding->param->element_bytes)
            return CL_INVALID_ARG_SIZE;
        kernel->args[index] = rn_arg_bytes(memcpy(binding->value, value, size), size);
        return CL_SUCCESS;
    case RN_PARAM_LOCAL:
        if (value)
            return CL_INVALID_ARG_VALUE;
        if (size == 0)
            return CL_INVALID_ARG_SIZE;
        kernel->args[index] = rn_arg_local(size);
        return CL_SUCCESS;
    default: return set_handle(kernel, index, size, value);
    }
}
