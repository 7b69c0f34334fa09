/* Samplers. */
#include "memory.h"

static bool read_edge(cl_addressing_mode addressing, rn_edge *edge) {
    switch (addressing) {
    case CL_ADDRESS_NONE: *edge = RN_EDGE_NONE; return true;
    case CL_ADDRESS_CLAMP_TO_EDGE: *edge = RN_EDGE_CLAMP; return true;
    case CL_ADDRESS_CLAMP: *edge = RN_EDGE_BORDER; return true;
    case CL_ADDRESS_REPEAT: *edge = RN_EDGE_REPEAT; return true;
    case CL_ADDRESS_MIRRORED_REPEAT: *edge = RN_EDGE_MIRROR; return true;
    default: return false;
    }
}

cl_sampler clCreateSampler(cl_context context, cl_bool normalized, cl_addressing_mode addressing,
                           cl_filter_mode filter, cl_int *errcode) {
    rn_edge edge;
    if (!object_is(context, OBJECT_CONTEXT))
        return object_result(NULL, CL_INVALID_CONTEXT, errcode);
    if (normalized > CL_TRUE || !read_edge(addressing, &edge) ||
        (filter != CL_FILTER_NEAREST && filter != CL_FILTER_LINEAR))
        return object_result(NULL, CL_INVALID_VALUE, errcode);
    cl_sampler sampler = object_create(OBJECT_SAMPLER, sizeof *sampler);
    if (!sampler)
        return object_result(NULL, CL_OUT_OF_HOST_MEMORY, errcode);
    clRetainContext(context);
    sampler->context = context;
    sampler->addressing = addressing;
    sampler->filter = filter;
    sampler->sampler = (rn_sampler){
        filter == CL_FILTER_LINEAR ? RN_FILTER_LINEAR : RN_FILTER_NEAREST, edge, normalized};
    return object_result(sampler, CL_SUCCESS, errcode);
}

cl_int clRetainSampler(cl_sampler sampler) {
    return object_retain(sampler, OBJECT_SAMPLER) ? CL_SUCCESS : CL_INVALID_SAMPLER;
}

cl_int clReleaseSampler(cl_sampler sampler) {
    if (!object_is(sampler, OBJECT_SAMPLER))
        return CL_INVALID_SAMPLER;
    if (object_drop(&sampler->object)) {
        clReleaseContext(sampler->context);
        free(sampler);
    }
    return CL_SUCCESS;
}

cl_int clGetSamplerInfo(cl_sampler sampler, cl_sampler_info name, size_t size, void *value,
                        size_t *size_ret) {
    if (!object_is(sampler, OBJECT_SAMPLER))
        return CL_INVALID_SAMPLER;
    icd_query query = query_make(size, value, size_ret);
    switch (name) {
    case CL_SAMPLER_REFERENCE_COUNT: return ANSWER(query, cl_uint, sampler->object.references);
    case CL_SAMPLER_CONTEXT: return ANSWER(query, cl_context, sampler->context);
    case CL_SAMPLER_NORMALIZED_COORDS:
        return ANSWER(query, cl_bool, sampler->sampler.is_normalized);
    case CL_SAMPLER_ADDRESSING_MODE: return ANSWER(query, cl_addressing_mode, sampler->addressing);
    case CL_SAMPLER_FILTER_MODE: return ANSWER(query, cl_filter_mode, sampler->filter);
    default: return CL_INVALID_VALUE;
    }
}
