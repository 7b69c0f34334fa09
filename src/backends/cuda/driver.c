#include "backends/cuda/driver.h"

#include <pthread.h>
#include <stdio.h>

cuda_driver cuda;

static pthread_once_t load_once = PTHREAD_ONCE_INIT;
static char load_failure[256];

static const char *describe(int result) {
    const char *message = NULL;
    cuda.cuGetErrorString(result, &message);
    return message ? message : "unknown error";
}

static void load(void) {
    void *library = dlopen("libcuda.so.1", RTLD_LAZY | RTLD_LOCAL);
    if (!library) {
        snprintf(load_failure, sizeof load_failure, "%s", dlerror());
        return;
    }
    cuda_driver *table = &cuda;
    const char *missing = NULL;
    CUDA_FUNCTIONS(LIBRARY_BIND)
    if (missing) {
        snprintf(load_failure, sizeof load_failure, "libcuda.so.1 lacks %s", missing);
        return;
    }
    const int result = cuda.cuInit(0);
    if (result)
        snprintf(load_failure, sizeof load_failure, "%s (%d)", describe(result), result);
}

rn_status cuda_load_driver(void) {
    pthread_once(&load_once, load);
    if (*load_failure)
        return ERROR_SET(RN_ERROR_NO_DEVICE, "the CUDA driver is not available: %s", load_failure);
    return RN_OK;
}

rn_status cuda_status(int result, const char *action) {
    if (result == 0)
        return RN_OK;
    error_format("CUDA cannot %s: %s (%d)", action, describe(result), result);
    switch (result) {
    case CUDA_OUT_OF_MEMORY: return RN_ERROR_MEMORY;
    case CUDA_ALREADY_REGISTERED: return RN_ERROR_UNSUPPORTED;
    default: return RN_ERROR_DEVICE;
    }
}
