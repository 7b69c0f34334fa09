#include "backends/opencl/loader.h"

#include "backends/library.h"

#include <pthread.h>
#include <stdio.h>

enum {
    MAX_PLATFORMS = 16,
    MAX_DEVICES = 64,
};

opencl_loader opencl;

static pthread_once_t load_once = PTHREAD_ONCE_INIT;
static char load_failure[256];
static cl_device_id all_devices[MAX_DEVICES];
static uint32_t device_count;

uint64_t opencl_device_number(cl_device_id device, cl_device_info name) {
    uint64_t value = 0;
    opencl.clGetDeviceInfo(device, name, sizeof value, &value, NULL);
    return value;
}

static bool is_usable(cl_device_id device) {
    char version[256] = "";
    opencl.clGetDeviceInfo(device, CL_DEVICE_VERSION, sizeof version - 1, version, NULL);
    return strncmp(version, "OpenCL 1.2", strlen("OpenCL 1.2")) >= 0 &&
           opencl_device_number(device, CL_DEVICE_AVAILABLE) &&
           opencl_device_number(device, CL_DEVICE_COMPILER_AVAILABLE) &&
           opencl_device_number(device, CL_DEVICE_ENDIAN_LITTLE);
}

static void add_devices(cl_platform_id platform, bool wants_gpus) {
    char name[256] = "";
    opencl.clGetPlatformInfo(platform, CL_PLATFORM_NAME, sizeof name - 1, name, NULL);
    cl_device_id devices[MAX_DEVICES];
    cl_uint count = 0;
    if (strcmp(name, "Runnel") == 0 ||
        opencl.clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, MAX_DEVICES, devices, &count))
        return;
    for (cl_uint i = 0; i < least(count, MAX_DEVICES) && device_count < MAX_DEVICES; i++) {
        const bool is_gpu = opencl_device_number(devices[i], CL_DEVICE_TYPE) & CL_DEVICE_TYPE_GPU;
        if (is_gpu == wants_gpus && is_usable(devices[i]))
            all_devices[device_count++] = devices[i];
    }
}

#define BIND(name) library_bind(library, #name, &opencl.name, &missing);

static void load(void) {
    void *library = dlopen("libOpenCL.so.1", RTLD_LAZY | RTLD_LOCAL);
    if (!library) {
        snprintf(load_failure, sizeof load_failure, "%s", dlerror());
        return;
    }
    const char *missing = NULL;
    OPENCL_FUNCTIONS(BIND)
    if (missing) {
        snprintf(load_failure, sizeof load_failure, "libOpenCL.so.1 lacks %s", missing);
        return;
    }
    cl_platform_id platforms[MAX_PLATFORMS];
    cl_uint count = 0;
    if (opencl.clGetPlatformIDs(MAX_PLATFORMS, platforms, &count))
        count = 0;
    for (int wants_gpus = 1; wants_gpus >= 0; wants_gpus--)
        for (cl_uint i = 0; i < least(count, MAX_PLATFORMS); i++)
            add_devices(platforms[i], wants_gpus);
}

rn_status opencl_list_devices(const cl_device_id **devices, uint32_t *count) {
    pthread_once(&load_once, load);
    *devices = all_devices;
    *count = device_count;
    if (*load_failure)
        return ERROR_SET(RN_ERROR_NO_DEVICE, "the OpenCL loader is not available: %s",
                         load_failure);
    return RN_OK;
}

rn_status opencl_status(cl_int result, const char *action) {
    static const struct {
        cl_int result;
        rn_status status;
        const char *cause;
    } causes[] = {
        {CL_MEM_OBJECT_ALLOCATION_FAILURE, RN_ERROR_MEMORY, "out of device memory"},
        {CL_OUT_OF_HOST_MEMORY, RN_ERROR_MEMORY, "out of host memory"},
        {CL_INVALID_BUFFER_SIZE, RN_ERROR_MEMORY, "the buffer is too large"},
        {CL_INVALID_WORK_GROUP_SIZE, RN_ERROR_UNSUPPORTED,
         "the group is too large for this kernel"},
        {CL_OUT_OF_RESOURCES, RN_ERROR_DEVICE,
         "the device is out of resources, or a kernel failed"},
        {CL_DEVICE_NOT_AVAILABLE, RN_ERROR_DEVICE, "the device is not available"},
    };
    if (result == CL_SUCCESS)
        return RN_OK;
    for (size_t i = 0; i < COUNT_OF(causes); i++)
        if (causes[i].result == result)
            return ERROR_SET(causes[i].status, "OpenCL cannot %s: %s (%d)", action, causes[i].cause,
                             result);
    return ERROR_SET(RN_ERROR_DEVICE, "OpenCL cannot %s: error %d", action, result);
}
