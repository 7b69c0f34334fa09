/* What lies behind the handles for devices, queues, buffers and textures. An object holds a
 * reference to what it was made from, and does not change after it is made. */
#ifndef RUNNEL_RUNTIME_OBJECTS_H
#define RUNNEL_RUNTIME_OBJECTS_H

#include "backends/backend.h"
#include "runtime/attachment.h"
#include "runtime/cache.h"
#include "runtime/require.h"
#include "runtime/scratch.h"

#include <pthread.h>

/* Up to the last extent that is not zero, and at least 1. */
static inline uint32_t default_rank(const size_t *extent, uint32_t max_rank) {
    while (max_rank > 1 && extent[max_rank - 1] == 0)
        max_rank--;
    return max_rank;
}

struct rn_queue {
    rn_device *device;
    backend_queue *native;
    bool is_borrowed;      /* `native` is the caller's */
    rn_sequence *sequence; /* if it records for one, and then has no `native` */
    scratch_store scratch; /* unless the device owns the queue, and so cannot own buffers */
};

#define REQUIRE_RUNNING(queue, what)                                                               \
    REQUIRE(!(queue)->sequence, "a sequence cannot record %s", what)

typedef struct shelf_recorder shelf_recorder;

struct rn_device {
    _Atomic size_t references;
    const backend *api;
    backend_device *native;
    rn_queue default_queue;
    rn_queue setup_queue; /* fills new objects, which then need not wait for the user's work */
    cache_folder cache;
    uint8_t forced_lanes; /* RUNNEL_LANES, or 0 */
    bool tunes;           /* RUNNEL_TUNE */
    bool debugs;          /* kernels are built for a debugger */
    bool checks;          /* kernels run in the checker */
    bool is_general;      /* see device_is_general() */
    struct shelf *_Atomic shelves;
    shelf_recorder *recorder; /* or null */
    rn_device_name name;
    rn_mode default_mode; /* RUNNEL_MODE */
    device_attachment *_Atomic attachment;
    pthread_mutex_t mapping_lock; /* guards every buffer's `mappings` */
};

typedef struct buffer_mapping buffer_mapping;

struct rn_buffer {
    _Atomic size_t references;
    rn_buffer_info info;
    rn_buffer *owner;      /* of the memory: itself, unless it is a view */
    backend_memory memory; /* the owner's only */
    size_t offset_bytes;   /* into the owner's memory */
    uint64_t address;
    buffer_mapping *mappings;
};

struct rn_texture {
    _Atomic size_t references;
    rn_texture_info info;
    rn_buffer *storage;
    bool has_own_storage; /* it is not the caller's `buffer` */
    size_t span_bytes;    /* from the first texel to the end of the last */
    kernel_texture argument;
};

/* Whatever the settings say. */
rn_status device_open_cpu(rn_device **device);

/* Closes `native` if it fails. */
rn_status device_adopt(const backend *api, backend_device *native, rn_device **device);
/* The queue does not own `native`. */
rn_status queue_adopt(rn_device *device, backend_queue *native, rn_queue **queue);
/* In `native`, unless that is null. */
rn_status buffer_create(rn_device *device, const rn_buffer_desc *desc,
                        const rn_native_buffer *native, rn_buffer **buffer);

rn_device *device_retain(rn_device *device);
rn_buffer *buffer_retain(rn_buffer *buffer);
rn_texture *texture_retain(rn_texture *texture);
rn_program *program_retain(rn_program *program);

/* Puts the default queue in place of null, and refuses another device's. */
rn_status queue_resolve(rn_device *device, rn_queue **queue);

/* Refuses pinned memory that the device's kernels cannot reach. */
rn_status buffer_check_reachable(const rn_buffer *buffer);

rn_status buffer_check_range(const rn_buffer *buffer, size_t offset_bytes, size_t size_bytes);

/* Puts packed pitches in place of zeros, checks that rows and slices do not overlap, and gives the
 * offset just past the box's last byte. No size is zero. */
rn_status layout_complete(const size_t size[3], rn_layout *layout, size_t *end_bytes);

/* Drops the mappings of a buffer that is being released. */
void buffer_drop_mappings(rn_buffer *buffer);

#endif
