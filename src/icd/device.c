/* What a device says of itself. */
#include "context.h"

#include <stdio.h>

static bool has(const rn_device_info *info, rn_feature feature) {
    return (info->features & (uint32_t)feature) != 0;
}

static cl_int answer_extensions(icd_query query, const rn_device_info *info) {
    char list[512];
    snprintf(list, sizeof list,
             "cl_khr_icd cl_khr_byte_addressable_store cl_khr_global_int32_base_atomics "
             "cl_khr_global_int32_extended_atomics cl_khr_local_int32_base_atomics "
             "cl_khr_local_int32_extended_atomics%s%s%s%s",
             has(info, RN_FEATURE_ATOMICS_64)
                 ? " cl_khr_int64_base_atomics cl_khr_int64_extended_atomics"
                 : "",
             has(info, RN_FEATURE_DOUBLE) ? " cl_khr_fp64" : "",
             has(info, RN_FEATURE_HALF) ? " cl_khr_fp16" : "",
             has(info, RN_FEATURE_TEXTURES) ? " cl_khr_3d_image_writes" : "");
    return query_string(query, list);
}

static cl_uint pci_vendor(const rn_device_info *info) {
    if (strstr(info->vendor, "NVIDIA"))
        return 0x10de;
    if (strstr(info->vendor, "AMD"))
        return 0x1022;
    return strstr(info->vendor, "Intel") ? 0x8086 : 0;
}

static cl_int answer_identity(icd_query query, cl_device_id device, cl_device_info name) {
    const rn_device_info *info = device->info;
    switch (name) {
    case CL_DEVICE_NAME: return query_string(query, device->name);
    /* Programs turn on a vendor's inline assembly and compiler options by this name. */
    case CL_DEVICE_VENDOR: return query_string(query, "Runnel");
    case CL_DEVICE_VENDOR_ID: return ANSWER(query, cl_uint, pci_vendor(info));
    case CL_DRIVER_VERSION: return query_string(query, rn_version());
    case CL_DEVICE_VERSION:
        return clGetPlatformInfo(NULL, CL_PLATFORM_VERSION, query.size_bytes, query.value,
                                 query.size_ret);
    case CL_DEVICE_OPENCL_C_VERSION: return query_string(query, "OpenCL C 1.2 Runnel");
    case CL_DEVICE_PROFILE: return query_string(query, "FULL_PROFILE");
    case CL_DEVICE_EXTENSIONS: return answer_extensions(query, info);
    case CL_DEVICE_BUILT_IN_KERNELS: return query_string(query, "");
    case CL_DEVICE_PLATFORM: return ANSWER(query, cl_platform_id, &platform_runnel);
    case CL_DEVICE_TYPE:
        return ANSWER(query, cl_device_type,
                      info->kind == RN_DEVICE_GPU ? CL_DEVICE_TYPE_GPU : CL_DEVICE_TYPE_CPU);
    case CL_DEVICE_PARENT_DEVICE: return ANSWER(query, cl_device_id, NULL);
    /* NOLINTBEGIN(bugprone-branch-clone): the answers differ in type. */
    case CL_DEVICE_PARTITION_MAX_SUB_DEVICES: return ANSWER(query, cl_uint, 0);
    case CL_DEVICE_PARTITION_PROPERTIES:
    case CL_DEVICE_PARTITION_TYPE: return ANSWER(query, cl_device_partition_property, 0);
    case CL_DEVICE_PARTITION_AFFINITY_DOMAIN: return ANSWER(query, cl_device_affinity_domain, 0);
    case CL_DEVICE_REFERENCE_COUNT: return ANSWER(query, cl_uint, 1);
    /* NOLINTEND(bugprone-branch-clone) */
    case CL_DEVICE_AVAILABLE:
    case CL_DEVICE_COMPILER_AVAILABLE:
    case CL_DEVICE_LINKER_AVAILABLE:
    case CL_DEVICE_ENDIAN_LITTLE:
    case CL_DEVICE_PREFERRED_INTEROP_USER_SYNC: return ANSWER(query, cl_bool, CL_TRUE);
    default: return CL_INVALID_VALUE;
    }
}

static cl_int answer_widths(icd_query query, const rn_device *device, cl_device_info name) {
    static const struct {
        cl_device_info preferred, native;
        rn_scalar scalar;
    } types[] = {
#define TYPE(name, scalar)                                                                         \
    {CL_DEVICE_PREFERRED_VECTOR_WIDTH_##name, CL_DEVICE_NATIVE_VECTOR_WIDTH_##name, scalar}
        TYPE(CHAR, RN_I8),  TYPE(SHORT, RN_I16), TYPE(INT, RN_I32),    TYPE(LONG, RN_I64),
        TYPE(HALF, RN_F16), TYPE(FLOAT, RN_F32), TYPE(DOUBLE, RN_F64),
#undef TYPE
    };
    for (size_t i = 0; i < sizeof types / sizeof *types; i++)
        if (name == types[i].preferred || name == types[i].native)
            return ANSWER(query, cl_uint, rn_device_preferred_width(device, types[i].scalar));
    return CL_INVALID_VALUE;
}

static cl_int answer_arithmetic(icd_query query, const rn_device_info *info, cl_device_info name) {
    const cl_device_fp_config ieee =
        CL_FP_DENORM | CL_FP_INF_NAN | CL_FP_ROUND_TO_NEAREST | CL_FP_FMA;
    /* OpenCL 1.2 has every device with doubles list the rounding modes that conversions take. */
    const cl_device_fp_config doubles = ieee | CL_FP_ROUND_TO_ZERO | CL_FP_ROUND_TO_INF;
    switch (name) {
    case CL_DEVICE_SINGLE_FP_CONFIG:
        return ANSWER(query, cl_device_fp_config,
                      has(info, RN_FEATURE_IEEE_FLOATS)
                          ? ieee | CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT
                          : ieee & ~(cl_device_fp_config)CL_FP_DENORM);
    case CL_DEVICE_DOUBLE_FP_CONFIG:
        return ANSWER(query, cl_device_fp_config, has(info, RN_FEATURE_DOUBLE) ? doubles : 0);
    case CL_DEVICE_HALF_FP_CONFIG:
        return ANSWER(query, cl_device_fp_config,
                      has(info, RN_FEATURE_HALF) ? CL_FP_INF_NAN | CL_FP_ROUND_TO_NEAREST : 0);
    default: return CL_INVALID_VALUE;
    }
}

static cl_int answer_memory(icd_query query, const rn_device_info *info, cl_device_info name) {
    switch (name) {
    case CL_DEVICE_ADDRESS_BITS: return ANSWER(query, cl_uint, 64);
    case CL_DEVICE_GLOBAL_MEM_SIZE: return ANSWER(query, cl_ulong, info->memory_bytes);
    /* Constant buffers are ordinary buffers. */
    case CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE:
    case CL_DEVICE_MAX_MEM_ALLOC_SIZE: return ANSWER(query, cl_ulong, info->max_buffer_bytes);
    case CL_DEVICE_MEM_BASE_ADDR_ALIGN: return ANSWER(query, cl_uint, 8 * sizeof(cl_long16));
    case CL_DEVICE_MIN_DATA_TYPE_ALIGN_SIZE: return ANSWER(query, cl_uint, sizeof(cl_long16));
    case CL_DEVICE_GLOBAL_MEM_CACHE_TYPE:
        return ANSWER(query, cl_device_mem_cache_type, CL_READ_WRITE_CACHE);
    case CL_DEVICE_GLOBAL_MEM_CACHELINE_SIZE: return ANSWER(query, cl_uint, info->cache_line_bytes);
    case CL_DEVICE_GLOBAL_MEM_CACHE_SIZE: return ANSWER(query, cl_ulong, info->cache_bytes);
    case CL_DEVICE_LOCAL_MEM_TYPE:
        return ANSWER(query, cl_device_local_mem_type,
                      info->kind == RN_DEVICE_GPU ? CL_LOCAL : CL_GLOBAL);
    case CL_DEVICE_LOCAL_MEM_SIZE: return ANSWER(query, cl_ulong, info->max_local_bytes);
    case CL_DEVICE_ERROR_CORRECTION_SUPPORT: return ANSWER(query, cl_bool, CL_FALSE);
    case CL_DEVICE_HOST_UNIFIED_MEMORY:
        return ANSWER(query, cl_bool, has(info, RN_FEATURE_HOST_MEMORY));
    case CL_DEVICE_IMAGE_SUPPORT: return ANSWER(query, cl_bool, has(info, RN_FEATURE_TEXTURES));
    case CL_DEVICE_IMAGE2D_MAX_WIDTH:
    case CL_DEVICE_IMAGE2D_MAX_HEIGHT: return ANSWER(query, size_t, info->max_texture_extent);
    case CL_DEVICE_IMAGE3D_MAX_WIDTH:
    case CL_DEVICE_IMAGE3D_MAX_HEIGHT:
    case CL_DEVICE_IMAGE3D_MAX_DEPTH: return ANSWER(query, size_t, info->max_texture_extent_3d);
    case CL_DEVICE_IMAGE_MAX_BUFFER_SIZE:
        return ANSWER(query, size_t, info->max_texture_buffer_texels);
    case CL_DEVICE_IMAGE_MAX_ARRAY_SIZE: return ANSWER(query, size_t, info->max_texture_layers);
    default: return CL_INVALID_VALUE;
    }
}

static cl_int answer_execution(icd_query query, const rn_device_info *info, cl_device_info name) {
    switch (name) {
    case CL_DEVICE_MAX_COMPUTE_UNITS: return ANSWER(query, cl_uint, info->compute_units);
    case CL_DEVICE_MAX_CLOCK_FREQUENCY: return ANSWER(query, cl_uint, info->clock_mhz);
    case CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS: return ANSWER(query, cl_uint, 3);
    case CL_DEVICE_MAX_WORK_GROUP_SIZE: return ANSWER(query, size_t, info->max_group_items);
    case CL_DEVICE_MAX_WORK_ITEM_SIZES:
        return ANSWER(query, size_t, info->max_local_size[0], info->max_local_size[1],
                      info->max_local_size[2]);
    case CL_DEVICE_MAX_PARAMETER_SIZE: return ANSWER(query, size_t, 4096);
    /* An image counts as a pointer there, but takes 64 of Runnel's bytes, which hold all of these.
     */
    case CL_DEVICE_MAX_READ_IMAGE_ARGS: return ANSWER(query, cl_uint, 128);
    case CL_DEVICE_MAX_WRITE_IMAGE_ARGS: return ANSWER(query, cl_uint, 16);
    case CL_DEVICE_MAX_SAMPLERS:
    case CL_DEVICE_MAX_CONSTANT_ARGS: return ANSWER(query, cl_uint, 64);
    case CL_DEVICE_PRINTF_BUFFER_SIZE: return ANSWER(query, size_t, info->printf_bytes);
    case CL_DEVICE_PROFILING_TIMER_RESOLUTION:
        return ANSWER(query, size_t, info->kind == RN_DEVICE_GPU ? 1000 : 1);
    case CL_DEVICE_EXECUTION_CAPABILITIES:
        return ANSWER(query, cl_device_exec_capabilities, CL_EXEC_KERNEL);
    case CL_DEVICE_QUEUE_PROPERTIES:
        return ANSWER(query, cl_command_queue_properties, CL_QUEUE_PROFILING_ENABLE);
    default: return CL_INVALID_VALUE;
    }
}

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info name, size_t size, void *value,
                       size_t *size_ret) {
    if (!object_is(device, OBJECT_DEVICE))
        return CL_INVALID_DEVICE;
    icd_query query = query_make(size, value, size_ret);
    bool is_answered = answer_identity(query, device, name) == CL_SUCCESS ||
                       answer_widths(query, device->device, name) == CL_SUCCESS ||
                       answer_arithmetic(query, device->info, name) == CL_SUCCESS ||
                       answer_memory(query, device->info, name) == CL_SUCCESS ||
                       answer_execution(query, device->info, name) == CL_SUCCESS;
    return is_answered ? CL_SUCCESS : CL_INVALID_VALUE;
}

/* No way to partition is supported, so every device is a root device and has no count. */
cl_int clCreateSubDevices(cl_device_id device, const cl_device_partition_property *properties,
                          cl_uint num_devices, cl_device_id *devices, cl_uint *num_devices_ret) {
    (void)properties, (void)num_devices, (void)devices;
    if (num_devices_ret)
        *num_devices_ret = 0;
    return object_is(device, OBJECT_DEVICE) ? CL_INVALID_VALUE : CL_INVALID_DEVICE;
}

cl_int clRetainDevice(cl_device_id device) {
    return object_is(device, OBJECT_DEVICE) ? CL_SUCCESS : CL_INVALID_DEVICE;
}

cl_int clReleaseDevice(cl_device_id device) {
    return clRetainDevice(device);
}
