/* The Vulkan back end's own types, and the entries of its table. */
#ifndef RUNNEL_BACKENDS_VULKAN_VULKAN_H
#define RUNNEL_BACKENDS_VULKAN_VULKAN_H

#include "backends/gpu_grid.h"
#include "backends/vulkan/heap.h"
#include "backends/vulkan/stream.h"
#include "backends/vulkan/texture.h"

typedef struct vulkan_device {
    backend_device base;
    vulkan_adapter adapter;
    VkDevice handle;
    vulkan_heap heap, pinned_heap;
    vulkan_stream stream;
    vulkan_stream carriers[ADAPTER_MAX_COPY_QUEUES]; /* started by the first pinned buffer */
    _Atomic uint32_t carrier_count;

    /* Every kernel has one layout: push constants, a window on the stream's notes, and textures. */
    texture_table textures;
    VkDescriptorSetLayout set_layout;
    VkPipelineLayout layout;
    VkDescriptorPool set_pool;
    VkDescriptorSet set;
    VkPipeline copier; /* made at its first use, under the stream's lock */

    pthread_mutex_t staging_lock;
    vulkan_block staging; /* made by the first copy to or from the host */

    pthread_mutex_t event_lock;
    backend_event *spare_events;
    char target[32];
} vulkan_device;

struct backend_queue {
    _Atomic size_t references;                         /* its events have one each */
    _Atomic uint64_t serial;                           /* of the batch with its latest work */
    _Atomic uint64_t carried[ADAPTER_MAX_COPY_QUEUES]; /* likewise, on each carrier */
    vulkan_block status; /* holds kernel_launch.status_word, where the device needs it */
};

static inline vulkan_device *vulkan_device_of(backend_device *device) {
    return (vulkan_device *)device;
}

extern const backend_sharing vulkan_sharing;

/* device.c */
rn_status vulkan_adopt_device(const rn_vulkan_desc *desc, backend_device **device);

/* queue.c */
rn_status vulkan_create_queue(backend_device *device, backend_queue **queue);
void vulkan_destroy_queue(backend_device *device, backend_queue *queue);
rn_status vulkan_finish(backend_device *device, backend_queue *queue);
rn_status vulkan_record_event(backend_device *device, backend_queue *queue, backend_event **event);
rn_status vulkan_queue_wait(backend_device *device, backend_queue *queue, backend_event *event);
rn_status vulkan_check_event(backend_device *device, backend_event *event, bool blocks,
                             bool *is_done);
rn_status vulkan_time_events(backend_device *device, backend_event *start, backend_event *end,
                             int64_t *nanoseconds);
void vulkan_destroy_event(backend_device *device, backend_event *event);
void vulkan_drop_spare_events(vulkan_device *self);

/* memory.c */
rn_status vulkan_allocate(backend_device *device, backend_queue *queue, size_t size_bytes,
                          backend_memory *memory);
void vulkan_free(backend_device *device, backend_memory *memory);
rn_status vulkan_copy(backend_device *device, backend_queue *queue, const backend_place *to,
                      const backend_place *from, const size_t size[3]);
rn_status vulkan_fill(backend_device *device, backend_queue *queue, const backend_place *to,
                      size_t size_bytes, const unsigned char *pattern, size_t pattern_bytes);

/* pinned.c */
rn_status vulkan_pin(backend_device *device, size_t size_bytes, backend_memory *memory);
/* Enters the device's stream, for commands that follow all of the queue's so far. */
void vulkan_enter(vulkan_device *self, const backend_queue *queue);
/* Likewise enters the carrier for this copy; null if none suits it. */
vulkan_stream *vulkan_enter_carrier(vulkan_device *self, const backend_queue *queue,
                                    const backend_memory *to, const backend_memory *from,
                                    size_t size_bytes);
/* For the copies of one queue, or with null for all. */
rn_status vulkan_wait_for_carriers(vulkan_device *self, const backend_queue *queue);

/* bundle.c */
rn_status vulkan_bundle(backend_device *device, const backend_step *steps, size_t count,
                        backend_bundle **bundle);
rn_status vulkan_run_bundle(backend_device *device, backend_queue *queue, backend_bundle *bundle);
void vulkan_drop_bundle(backend_device *device, backend_bundle *bundle);

/* texture.c */
size_t vulkan_texture_row_bytes(backend_device *device, const rn_texture_info *info);
rn_status vulkan_bind_texture(backend_device *device, const rn_texture_info *info,
                              const backend_memory *memory, kernel_texture *texture);
void vulkan_unbind_texture(backend_device *device, kernel_texture *texture);

/* copier.c. Within the stream, copies as many of the first bytes as suit it, and gives that count.
 */
size_t vulkan_copy_by_shader(vulkan_device *self, uint64_t to, uint64_t from, size_t size_bytes);

/* matrix_probe.c. Takes matrices off the device's abilities unless they are as expected. */
rn_status vulkan_probe_matrices(vulkan_device *self);

/* code.c */
/* For one of the back end's own shaders. */
VkResult vulkan_create_own_pipeline(const vulkan_device *device, const uint32_t *spirv,
                                    size_t size_bytes, VkPipeline *pipeline);
rn_status vulkan_build(backend_device *device, const compiler_output *source,
                       backend_choices choices, backend_binary *binary);
rn_status vulkan_load(backend_device *device, const backend_binary *binary, const char *entry,
                      backend_code **code);
void vulkan_unload(backend_device *device, backend_code *code);
rn_status vulkan_specialise(backend_device *device, backend_code *code,
                            const backend_launch *launch, backend_binary *renewed);
/* For a launch that vulkan_specialise() has seen. */
VkPipeline vulkan_find_pipeline(backend_code *code, const gpu_grid *grid);

/* launch.c */
rn_status vulkan_create_layout(vulkan_device *self);
void vulkan_destroy_layout(vulkan_device *self);
void vulkan_adjust_variant(const backend_launch *launch, compiler_variant *variant);
void vulkan_list_uses(const compiler_plan *plan, const backend_launch *launch, hazard_set *uses);
/* The grid's current part, with the pipeline that is bound. */
void vulkan_dispatch(const vulkan_device *self, const stream_command *command,
                     const kernel_block *block, const gpu_grid *grid);
rn_status vulkan_launch(backend_device *device, backend_queue *queue, backend_code *code,
                        const backend_launch *launch);

#endif
