/* The OpenCL back end's own types, and the entries of its table. The driver's queues and events
 * serve as they are. */
#ifndef RUNNEL_BACKENDS_OPENCL_OPENCL_H
#define RUNNEL_BACKENDS_OPENCL_OPENCL_H

#include "backends/opencl/loader.h"

#include <pthread.h>

typedef struct opencl_device {
    backend_device base;
    cl_device_id id;
    cl_context context;
    bool divides_exactly, limits_registers; /* it takes the build options for these */
    /* OpenCL 1.2 tells no addresses, so each buffer gets a range of numbers of its own. */
    _Atomic uint64_t next_address;
    _Atomic uint32_t launch_count;
    char model[256], vendor[256];
} opencl_device;

typedef struct opencl_code {
    backend_code base;
    cl_kernel kernel;
    cl_uint arg_count;
    pthread_mutex_t lock; /* from the first argument to the launch */
} opencl_code;

static inline opencl_device *opencl_device_of(backend_device *device) {
    return (opencl_device *)device;
}

static inline cl_command_queue opencl_queue_of(backend_queue *queue) {
    return (cl_command_queue)queue;
}

static inline cl_mem opencl_buffer_of(const backend_memory *memory) {
    return memory ? memory->block : NULL;
}

/* memory.c */
rn_status opencl_allocate(backend_device *device, backend_queue *queue, size_t size_bytes,
                          backend_memory *memory);
void opencl_free(backend_device *device, backend_memory *memory);
rn_status opencl_copy(backend_device *device, backend_queue *queue, const backend_place *to,
                      const backend_place *from, const size_t size[3]);
rn_status opencl_fill(backend_device *device, backend_queue *queue, const backend_place *to,
                      size_t size_bytes, const unsigned char *pattern, size_t pattern_bytes);

/* pinned.c */
rn_status opencl_pin(backend_device *device, size_t size_bytes, backend_memory *memory);
void opencl_unpin(backend_memory *memory);
/* The queue's commands so far may use the memory. */
cl_int opencl_note_copy(cl_command_queue queue, const backend_memory *pinned);

/* code.c */
rn_status opencl_build(backend_device *device, const compiler_output *source,
                       backend_choices choices, backend_binary *binary);
rn_status opencl_load(backend_device *device, const backend_binary *binary, const char *entry,
                      backend_code **code);
void opencl_unload(backend_device *device, backend_code *code);

/* launch.c */
void opencl_adjust_variant(const backend_launch *launch, compiler_variant *variant);
rn_status opencl_launch(backend_device *device, backend_queue *queue, backend_code *code,
                        const backend_launch *launch);

#endif
