/* The one platform, and its list of devices. */
#include "context.h"

#include <stdio.h>

struct _cl_platform_id platform_runnel = {{&dispatch_table, OBJECT_PLATFORM, 1}};

static pthread_once_t devices_once = PTHREAD_ONCE_INIT;
static struct _cl_device_id all_devices[PLATFORM_MAX_DEVICES];
static size_t device_count;

static void add_device(const char *name) {
    if (strncmp(name, "opencl", strlen("opencl")) == 0)
        return; /* it would call the loader, which is waiting for this list */
    cl_device_id added = &all_devices[device_count];
    if (rn_device_open(name, &added->device) != RN_OK) {
        fprintf(stderr, "Runnel: %s\n", rn_error_message());
        return;
    }
    added->object.dispatch = &dispatch_table;
    added->object.kind = OBJECT_DEVICE;
    added->info = rn_device_describe(added->device);
    snprintf(added->name, sizeof added->name, "Runnel %s (%s)", added->info->name,
             added->info->model);
    device_count++;
}

static void add_listed_devices(const char *list) {
    while (*list && device_count < COUNT_OF(all_devices)) {
        size_t length = strcspn(list, ",");
        rn_device_name name;
        snprintf(name.text, sizeof name.text, "%.*s", (int)length, list);
        add_device(name.text);
        list += length + (list[length] == ',');
    }
}

static void open_devices(void) {
    const char *chosen = getenv("RUNNEL_OPENCL_DEVICES");
    if (!chosen || !*chosen)
        chosen = getenv("RUNNEL_DEVICE");
    if (chosen && *chosen) {
        add_listed_devices(chosen);
        return;
    }
    size_t count = rn_device_count("cuda");
    for (size_t i = 0; i < count && i + 1 < COUNT_OF(all_devices); i++) {
        rn_device_name name;
        snprintf(name.text, sizeof name.text, "cuda:%zu", i);
        add_device(name.text);
    }
    add_device("cpu");
}

static bool is_platform(cl_platform_id platform) {
    return !platform || platform == &platform_runnel;
}

cl_int clGetPlatformIDs(cl_uint num_entries, cl_platform_id *platforms, cl_uint *num_platforms) {
    if (platforms ? num_entries == 0 : !num_platforms)
        return CL_INVALID_VALUE;
    if (platforms)
        *platforms = &platform_runnel;
    if (num_platforms)
        *num_platforms = 1;
    return CL_SUCCESS;
}

RN_API cl_int clIcdGetPlatformIDsKHR(cl_uint num_entries, cl_platform_id *platforms,
                                     cl_uint *num_platforms) {
    return clGetPlatformIDs(num_entries, platforms, num_platforms);
}

RN_API cl_int clGetPlatformInfo(cl_platform_id platform, cl_platform_info name, size_t size,
                                void *value, size_t *size_ret) {
    if (!is_platform(platform))
        return CL_INVALID_PLATFORM;
    icd_query query = query_make(size, value, size_ret);
    char version[64];
    switch (name) {
    case CL_PLATFORM_PROFILE: return query_string(query, "FULL_PROFILE");
    case CL_PLATFORM_VERSION:
        snprintf(version, sizeof version, "OpenCL 1.2 Runnel %s", rn_version());
        return query_string(query, version);
    case CL_PLATFORM_NAME:
    case CL_PLATFORM_VENDOR: return query_string(query, "Runnel");
    case CL_PLATFORM_EXTENSIONS: return query_string(query, "cl_khr_icd");
    case CL_PLATFORM_ICD_SUFFIX_KHR: return query_string(query, "RUNNEL");
    default: return CL_INVALID_VALUE;
    }
}

static bool has_type(size_t index, cl_device_type type) {
    bool is_gpu = all_devices[index].info->kind == RN_DEVICE_GPU;
    return (type & (is_gpu ? CL_DEVICE_TYPE_GPU : CL_DEVICE_TYPE_CPU)) ||
           (index == 0 && (type & CL_DEVICE_TYPE_DEFAULT));
}

cl_int clGetDeviceIDs(cl_platform_id platform, cl_device_type type, cl_uint num_entries,
                      cl_device_id *devices, cl_uint *num_devices) {
    const cl_device_type known = CL_DEVICE_TYPE_DEFAULT | CL_DEVICE_TYPE_CPU | CL_DEVICE_TYPE_GPU |
                                 CL_DEVICE_TYPE_ACCELERATOR | CL_DEVICE_TYPE_CUSTOM;
    if (!is_platform(platform))
        return CL_INVALID_PLATFORM;
    if (type != CL_DEVICE_TYPE_ALL && (type == 0 || (type & ~known)))
        return CL_INVALID_DEVICE_TYPE;
    if (devices ? num_entries == 0 : !num_devices)
        return CL_INVALID_VALUE;
    pthread_once(&devices_once, open_devices);
    cl_uint found = 0;
    for (size_t i = 0; i < device_count; i++) {
        if (!has_type(i, type))
            continue;
        if (devices && found < num_entries)
            devices[found] = &all_devices[i];
        found++;
    }
    if (num_devices)
        *num_devices = found;
    return found ? CL_SUCCESS : CL_DEVICE_NOT_FOUND;
}

RN_API void *clGetExtensionFunctionAddress(const char *name) {
    if (name && strcmp(name, "clIcdGetPlatformIDsKHR") == 0)
        return (void *)clIcdGetPlatformIDsKHR;
    return NULL;
}

void *clGetExtensionFunctionAddressForPlatform(cl_platform_id platform, const char *name) {
    return platform == &platform_runnel ? clGetExtensionFunctionAddress(name) : NULL;
}

/* Both are hints, and the compiler keeps nothing between builds. */
cl_int clUnloadPlatformCompiler(cl_platform_id platform) {
    return platform == &platform_runnel ? CL_SUCCESS : CL_INVALID_PLATFORM;
}

cl_int clUnloadCompiler(void) {
    return CL_SUCCESS;
}
