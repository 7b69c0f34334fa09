/* The part of CUDA's driver API that Runnel uses, declared here so that building needs no toolkit.
 * Values and layouts are those of cuda.h. */
#ifndef RUNNEL_BACKENDS_CUDA_DRIVER_H
#define RUNNEL_BACKENDS_CUDA_DRIVER_H

#include "backends/backend.h"
#include "backends/library.h"

/* The driver's streams, events and executable graphs serve as they are, as backend_queue,
 * backend_event and backend_bundle. */
typedef struct cuda_context cuda_context;
typedef struct cuda_module cuda_module;
typedef struct cuda_function cuda_function;
typedef struct cuda_graph cuda_graph;
typedef struct cuda_graph_node cuda_graph_node;

enum {
    CUDA_OUT_OF_MEMORY = 2,
    CUDA_NOT_READY = 600,
    CUDA_ALREADY_REGISTERED = 712,
    CUDA_STREAM_NON_BLOCKING = 1,
    CUDA_REGISTER_DEVICE_MAP = 2,
    CUDA_RESOURCE_PITCH_2D = 3,
    CUDA_FORMAT_U8 = 1,
    CUDA_FILTER_LINEAR = 1,
    CUDA_NORMALIZED_COORDINATES = 2,
};

typedef enum cuda_device_attribute {
    CUDA_MAX_PITCH = 11,
    CUDA_CLOCK_KHZ = 13,
    CUDA_TEXTURE_ALIGNMENT = 14,
    CUDA_MULTIPROCESSOR_COUNT = 16,
    CUDA_CAN_MAP_HOST_MEMORY = 19,
    CUDA_L2_BYTES = 38,
    CUDA_TEXTURE_PITCH_ALIGNMENT = 51,
    CUDA_MAX_TEXTURE_PITCH = 72,
    CUDA_CAPABILITY_MAJOR = 75,
    CUDA_CAPABILITY_MINOR = 76,
    CUDA_MAX_SHARED_BYTES = 97,
} cuda_device_attribute;

typedef enum cuda_function_attribute {
    CUDA_FUNCTION_MAX_THREADS = 0,
    CUDA_FUNCTION_STATIC_SHARED_BYTES = 1,
    CUDA_FUNCTION_MAX_DYNAMIC_SHARED_BYTES = 8,
} cuda_function_attribute;

typedef enum cuda_memory_type {
    CUDA_MEMORY_HOST = 1,
    CUDA_MEMORY_UNIFIED = 4,
} cuda_memory_type;

typedef struct cuda_copy_side {
    size_t x_bytes, y;
    cuda_memory_type type;
    void *host;
    uint64_t address;
    void *array;
    size_t row_bytes;
} cuda_copy_side;

/* CUDA_MEMCPY2D */
typedef struct cuda_copy_2d {
    cuda_copy_side from, to;
    size_t width_bytes, height;
} cuda_copy_2d;

/* CUDA_RESOURCE_DESC, as its `pitch2D` member has it */
typedef struct cuda_pitched_resource {
    uint32_t type;
    uint64_t address;
    uint32_t format, channels;
    size_t width, height, row_bytes;
    uint32_t zeros[24];
} cuda_pitched_resource;

typedef enum cuda_address_mode {
    CUDA_ADDRESS_WRAP = 0,
    CUDA_ADDRESS_CLAMP = 1,
    CUDA_ADDRESS_BORDER = 3,
} cuda_address_mode;

/* CUDA_TEXTURE_DESC */
typedef struct cuda_sampling {
    cuda_address_mode modes[3];
    uint32_t filter, flags;
    uint32_t zeros[21];
} cuda_sampling;

/* CUDA_KERNEL_NODE_PARAMS_v1 */
typedef struct cuda_kernel_call {
    cuda_function *function;
    unsigned blocks[3], threads[3], shared_bytes;
    const void **params;
    void **extra;
} cuda_kernel_call;

#define CUDA_FUNCTIONS(X)                                                                          \
    X(cuInit, "", unsigned flags)                                                                  \
    X(cuDriverGetVersion, "", int *version)                                                        \
    X(cuGetErrorString, "", int result, const char **text)                                         \
    X(cuDeviceGetCount, "", int *count)                                                            \
    X(cuDeviceGet, "", int *device, int ordinal)                                                   \
    X(cuDeviceGetName, "", char *name, int size_bytes, int device)                                 \
    X(cuDeviceGetAttribute, "", int *value, cuda_device_attribute attribute, int device)           \
    X(cuDeviceTotalMem, "_v2", size_t *size_bytes, int device)                                     \
    X(cuDevicePrimaryCtxRetain, "", cuda_context **context, int device)                            \
    X(cuDevicePrimaryCtxRelease, "_v2", int device)                                                \
    X(cuCtxPushCurrent, "_v2", cuda_context *context)                                              \
    X(cuCtxPopCurrent, "_v2", cuda_context **context)                                              \
    X(cuCtxSynchronize, "", void)                                                                  \
    X(cuStreamCreate, "", backend_queue **stream, unsigned flags)                                  \
    X(cuStreamDestroy, "_v2", backend_queue *stream)                                               \
    X(cuStreamSynchronize, "", backend_queue *stream)                                              \
    X(cuStreamWaitEvent, "", backend_queue *stream, backend_event *event, unsigned flags)          \
    X(cuEventCreate, "", backend_event **event, unsigned flags)                                    \
    X(cuEventDestroy, "_v2", backend_event *event)                                                 \
    X(cuEventRecord, "", backend_event *event, backend_queue *stream)                              \
    X(cuEventQuery, "", backend_event *event)                                                      \
    X(cuEventSynchronize, "", backend_event *event)                                                \
    X(cuEventElapsedTime, "", float *milliseconds, backend_event *start, backend_event *end)       \
    X(cuMemAlloc, "_v2", uint64_t *address, size_t size_bytes)                                     \
    X(cuMemFree, "_v2", uint64_t address)                                                          \
    X(cuPointerGetAttribute, "", int *value, int attribute, uint64_t address)                      \
    X(cuMemAllocHost, "_v2", void **host, size_t size_bytes)                                       \
    X(cuMemFreeHost, "", void *host)                                                               \
    X(cuMemHostRegister, "_v2", void *host, size_t size_bytes, unsigned flags)                     \
    X(cuMemHostUnregister, "", void *host)                                                         \
    X(cuMemHostGetDevicePointer, "_v2", uint64_t *address, void *host, unsigned flags)             \
    X(cuMemcpyAsync, "", uint64_t to, uint64_t from, size_t size_bytes, backend_queue *stream)     \
    X(cuMemcpy2DAsync, "_v2", const cuda_copy_2d *copy, backend_queue *stream)                     \
    X(cuMemsetD8Async, "", uint64_t to, unsigned char value, size_t count, backend_queue *stream)  \
    X(cuMemsetD32Async, "", uint64_t to, unsigned value, size_t count, backend_queue *stream)      \
    X(cuTexObjectCreate, "", uint64_t *handle, const cuda_pitched_resource *resource,              \
      const cuda_sampling *sampling, const void *view)                                             \
    X(cuTexObjectDestroy, "", uint64_t handle)                                                     \
    X(cuModuleLoadData, "", cuda_module **module, const void *image)                               \
    X(cuModuleUnload, "", cuda_module *module)                                                     \
    X(cuModuleGetFunction, "", cuda_function **function, cuda_module *module, const char *name)    \
    X(cuFuncGetAttribute, "", int *value, cuda_function_attribute attribute,                       \
      cuda_function *function)                                                                     \
    X(cuFuncSetAttribute, "", cuda_function *function, cuda_function_attribute attribute,          \
      int value)                                                                                   \
    X(cuGraphCreate, "", cuda_graph **graph, unsigned flags)                                       \
    X(cuGraphDestroy, "", cuda_graph *graph)                                                       \
    X(cuGraphAddKernelNode, "", cuda_graph_node **node, cuda_graph *graph,                         \
      cuda_graph_node *const *earlier, size_t earlier_count, const cuda_kernel_call *call)         \
    X(cuGraphInstantiateWithFlags, "", backend_bundle **bundle, cuda_graph *graph,                 \
      unsigned long long flags)                                                                    \
    X(cuGraphLaunch, "", backend_bundle *bundle, backend_queue *stream)                            \
    X(cuGraphExecDestroy, "", backend_bundle *bundle)                                              \
    X(cuLaunchKernel, "", cuda_function *function, unsigned grid_x, unsigned grid_y,               \
      unsigned grid_z, unsigned block_x, unsigned block_y, unsigned block_z,                       \
      unsigned shared_bytes, backend_queue *stream, const void **params, void **extra)

typedef struct cuda_driver {
    CUDA_FUNCTIONS(LIBRARY_FIELD)
} cuda_driver;

/* Never changes after cuda_load_driver() has succeeded. */
extern cuda_driver cuda;

/* Loads and starts the driver, once. */
rn_status cuda_load_driver(void);

/* The status for a driver's result. `action` completes "CUDA cannot ...". */
rn_status cuda_status(int result, const char *action);

#endif
