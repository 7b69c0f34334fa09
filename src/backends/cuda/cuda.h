/* The CUDA back end's own types, and the entries of its table. It works in the device's primary
 * context, which is current only during a call. */
#ifndef RUNNEL_BACKENDS_CUDA_CUDA_H
#define RUNNEL_BACKENDS_CUDA_CUDA_H

#include "backends/cuda/driver.h"

typedef struct cuda_device {
    backend_device base;
    int handle;
    cuda_context *context;
    size_t max_pitch_bytes;
    char model[256], architecture[24];
} cuda_device;

typedef struct cuda_code {
    backend_code base;
    cuda_module *module;
    cuda_function *function;
} cuda_code;

static inline cuda_device *cuda_device_of(backend_device *device) {
    return (cuda_device *)device;
}

/* Evaluates `call`, which gives a driver's result, with the device's context current. Gives the
 * status, as cuda_status() does. */
#define CUDA_CALL(device, action, call)                                                            \
    (cuda_enter(device) ? cuda_leave(call, action) : RN_ERROR_DEVICE)

bool cuda_enter(backend_device *device);
rn_status cuda_leave(int result, const char *action);

uint32_t cuda_attribute(const cuda_device *self, cuda_device_attribute which);

/* memory.c */
rn_status cuda_allocate(backend_device *device, backend_queue *queue, size_t size_bytes,
                        backend_memory *memory);
rn_status cuda_wrap(backend_device *device, void *host, size_t size_bytes, backend_memory *memory);
rn_status cuda_pin(backend_device *device, size_t size_bytes, backend_memory *memory);
void cuda_free(backend_device *device, backend_memory *memory);
rn_status cuda_copy(backend_device *device, backend_queue *queue, const backend_place *to,
                    const backend_place *from, const size_t size[3]);
rn_status cuda_fill(backend_device *device, backend_queue *queue, const backend_place *to,
                    size_t size_bytes, const unsigned char *pattern, size_t pattern_bytes);

extern const backend_sharing cuda_sharing;

/* texture.c */
rn_status cuda_bind_texture(backend_device *device, const rn_texture_info *info,
                            const backend_memory *memory, kernel_texture *texture);
void cuda_unbind_texture(backend_device *device, kernel_texture *texture);

/* code.c */
rn_status cuda_build(backend_device *device, const compiler_output *source, backend_choices choices,
                     backend_binary *binary);
rn_status cuda_load(backend_device *device, const backend_binary *binary, const char *entry,
                    backend_code **code);
void cuda_unload(backend_device *device, backend_code *code);

/* launch.c */
void cuda_adjust_variant(const backend_launch *launch, compiler_variant *variant);
rn_status cuda_launch(backend_device *device, backend_queue *queue, backend_code *code,
                      const backend_launch *launch);
/* Gives `take` each part of a launch, until it returns a driver's result other than 0. */
int cuda_each_part(const backend_device *device, const backend_code *code,
                   const backend_launch *launch,
                   int (*take)(void *target, const cuda_kernel_call *call), void *target);

/* graph.c */
rn_status cuda_bundle(backend_device *device, const backend_step *steps, size_t count,
                      backend_bundle **bundle);
rn_status cuda_run_bundle(backend_device *device, backend_queue *queue, backend_bundle *bundle);
void cuda_drop_bundle(backend_device *device, backend_bundle *bundle);

#endif
