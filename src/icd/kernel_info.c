/* What a kernel says of itself, of its arguments and of its work-groups. */
#include "kernel.h"

cl_int clGetKernelInfo(cl_kernel kernel, cl_kernel_info name, size_t size, void *value,
                       size_t *size_ret) {
    if (!object_is(kernel, OBJECT_KERNEL))
        return CL_INVALID_KERNEL;
    icd_query query = query_make(size, value, size_ret);
    switch (name) {
    case CL_KERNEL_FUNCTION_NAME: return query_string(query, kernel->info->name);
    case CL_KERNEL_NUM_ARGS: return ANSWER(query, cl_uint, kernel->info->param_count);
    case CL_KERNEL_REFERENCE_COUNT: return ANSWER(query, cl_uint, kernel->object.references);
    case CL_KERNEL_CONTEXT: return ANSWER(query, cl_context, kernel->program->context);
    case CL_KERNEL_PROGRAM: return ANSWER(query, cl_program, kernel->program);
    case CL_KERNEL_ATTRIBUTES: return query_string(query, kernel->info->attributes);
    default: return CL_INVALID_VALUE;
    }
}

static cl_kernel_arg_address_qualifier address_qualifier(const rn_param_info *param) {
    switch (param->kind) {
    case RN_PARAM_VALUE:
    case RN_PARAM_SAMPLER: return CL_KERNEL_ARG_ADDRESS_PRIVATE;
    case RN_PARAM_LOCAL: return CL_KERNEL_ARG_ADDRESS_LOCAL;
    default:
        return param->is_constant_space ? CL_KERNEL_ARG_ADDRESS_CONSTANT
                                        : CL_KERNEL_ARG_ADDRESS_GLOBAL;
    }
}

static cl_kernel_arg_access_qualifier access_qualifier(const rn_param_info *param) {
    if (param->kind != RN_PARAM_TEXTURE)
        return CL_KERNEL_ARG_ACCESS_NONE;
    if (param->is_write_only)
        return CL_KERNEL_ARG_ACCESS_WRITE_ONLY;
    return param->is_const ? CL_KERNEL_ARG_ACCESS_READ_ONLY : CL_KERNEL_ARG_ACCESS_READ_WRITE;
}

/* Only pointers have these. */
static cl_kernel_arg_type_qualifier type_qualifier(const rn_param_info *param) {
    cl_kernel_arg_type_qualifier bits = CL_KERNEL_ARG_TYPE_NONE;
    if (param->kind != RN_PARAM_BUFFER && param->kind != RN_PARAM_LOCAL)
        return bits;
    if (param->is_const || param->is_constant_space)
        bits |= CL_KERNEL_ARG_TYPE_CONST;
    if (param->is_restrict)
        bits |= CL_KERNEL_ARG_TYPE_RESTRICT;
    if (param->is_volatile)
        bits |= CL_KERNEL_ARG_TYPE_VOLATILE;
    return bits;
}

cl_int clGetKernelArgInfo(cl_kernel kernel, cl_uint arg_indx, cl_kernel_arg_info name, size_t size,
                          void *value, size_t *size_ret) {
    if (!object_is(kernel, OBJECT_KERNEL))
        return CL_INVALID_KERNEL;
    if (arg_indx >= kernel->info->param_count)
        return CL_INVALID_ARG_INDEX;
    if (kernel->hides_arg_info)
        return CL_KERNEL_ARG_INFO_NOT_AVAILABLE;
    icd_query query = query_make(size, value, size_ret);
    const rn_param_info *param = kernel->bindings[arg_indx].param;
    switch (name) {
    case CL_KERNEL_ARG_ADDRESS_QUALIFIER:
        return ANSWER(query, cl_kernel_arg_address_qualifier, address_qualifier(param));
    case CL_KERNEL_ARG_ACCESS_QUALIFIER:
        return ANSWER(query, cl_kernel_arg_access_qualifier, access_qualifier(param));
    case CL_KERNEL_ARG_TYPE_NAME: return query_string(query, param->type_name);
    case CL_KERNEL_ARG_TYPE_QUALIFIER:
        return ANSWER(query, cl_kernel_arg_type_qualifier, type_qualifier(param));
    case CL_KERNEL_ARG_NAME: return query_string(query, param->name);
    default: return CL_INVALID_VALUE;
    }
}

static cl_int answer_local_bytes(icd_query query, cl_kernel kernel, uint32_t slot) {
    rn_kernel_needs needs;
    TRY(context_report(kernel->program->context, rn_kernel_analyze(kernel->by_slot[slot], &needs)));
    size_t total_bytes = needs.local_bytes;
    for (size_t i = 0; i < kernel->info->param_count; i++)
        if (kernel->args[i].kind == RN_ARG_LOCAL)
            total_bytes = size_add(total_bytes, kernel->args[i].size_bytes);
    return ANSWER(query, cl_ulong, total_bytes);
}

cl_int clGetKernelWorkGroupInfo(cl_kernel kernel, cl_device_id device,
                                cl_kernel_work_group_info name, size_t size, void *value,
                                size_t *size_ret) {
    if (!object_is(kernel, OBJECT_KERNEL))
        return CL_INVALID_KERNEL;
    cl_program program = kernel->program;
    uint32_t slot = program->slots[0];
    if (device ? !program_find_slot(program, device, &slot) : program->slot_count > 1)
        return CL_INVALID_DEVICE;
    if (!kernel->by_slot[slot])
        return CL_INVALID_DEVICE;
    icd_query query = query_make(size, value, size_ret);
    const rn_device_info *info = program->context->devices[slot]->info;
    const uint32_t *required = rn_kernel_describe(kernel->by_slot[slot])->required_local_size;
    switch (name) {
    case CL_KERNEL_WORK_GROUP_SIZE:
        return ANSWER(query, size_t,
                      required[0] ? (size_t)required[0] * required[1] * required[2]
                                  : info->max_group_items);
    case CL_KERNEL_COMPILE_WORK_GROUP_SIZE:
        return ANSWER(query, size_t, required[0], required[1], required[2]);
    case CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE:
        return ANSWER(query, size_t, info->subgroup_items);
    case CL_KERNEL_LOCAL_MEM_SIZE: return answer_local_bytes(query, kernel, slot);
    /* Only the target's compiler knows it; zero is the lower bound that the query asks for. */
    case CL_KERNEL_PRIVATE_MEM_SIZE: return ANSWER(query, cl_ulong, 0);
    default: return CL_INVALID_VALUE;
    }
}
