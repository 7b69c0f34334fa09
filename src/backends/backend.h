/* The table of functions behind which each back end sits. The runtime has checked every argument
 * before a call, and no size is zero. Any function may be called from several threads at once. */
#ifndef RUNNEL_BACKENDS_BACKEND_H
#define RUNNEL_BACKENDS_BACKEND_H

#include "backends/helpers.h"
#include "compiler/compiler.h"

#include <runnel/runnel.h>

enum {
    /* Commands after which a back end waits. OpenCL's and OpenGL's drivers would keep any number
     * waiting, each with memory of its own. */
    BACKEND_MAX_BACKLOG = 2048
};

typedef struct backend backend;

/* Each back end's device and code start with these. Queues and events are wholly its own. */
typedef struct backend_device {
    /* The runtime adds `name`, `backend`, the features that `abilities` decide, and the limits that
     * are left zero. */
    rn_device_info info;
    compiler_target target;
    compiler_abilities abilities;
    file_identity compiler; /* of the program or library that builds kernels */
    uint32_t best_group_items;
    uint64_t cached_bytes; /* `cpu`: a launch that moves more has outgrown the caches */
} backend_device;

typedef struct backend_code {
    compiler_plan plan;
    uint32_t max_group_items;
    uint64_t cache_key[2]; /* the runtime's */
} backend_code;

typedef struct backend_queue backend_queue;
typedef struct backend_event backend_event;
typedef struct backend_bundle backend_bundle;

typedef struct backend_memory {
    uint64_t address;    /* as kernels see it */
    unsigned char *host; /* the same bytes, if the host can reach them */
    void *block;         /* the back end's own, with `block_bytes` */
    size_t block_bytes;
    bool is_host_only; /* pinned, on a device without addresses */
    bool is_borrowed;  /* `free` leaves it to the caller */
    rn_buffer *owner;  /* the runtime's, as is the next */
    size_t size_bytes;
} backend_memory;

/* One side of a copy: in `memory`, or without it at `host`. Both pitches are set. */
typedef struct backend_place {
    const backend_memory *memory;
    unsigned char *host;
    rn_layout layout;
    const backend_memory *pinned; /* what `host` is, if it came from `pin` */
} backend_place;

/* Made by malloc(). */
typedef struct backend_binary {
    unsigned char *bytes;
    size_t size_bytes;
} backend_binary;

/* What a build is asked for, beside the source. */
typedef struct backend_choices {

    bool fits_any_group;     /* the code must be able to run the device's largest group */
    bool flushes_subnormals; /* as its launches will say */
    bool is_for_debugger;
} backend_choices;

/* A GPU's block, for a kernel without groups. */
typedef struct backend_block {
    uint32_t threads, row_threads;
} backend_block;

typedef struct backend_launch {
    const backend_device *device;
    const kernel_signature *signature;
    const unsigned char *arguments; /* aligned to 128 bytes */
    /* By parameter, for buffers and textures alone: what it lies in, or null. */
    const backend_memory *const *memories;
    /* Null, or by parameter just what a buffer, a texture or a local pointer may reach. */
    const reach *reaches;
    const backend_memory *printf_memory;
    const stream_geometry *streams; /* for a stream kernel's entry; a plain one may go without */
    kernel_launch grid;             /* covers the whole launch */
    uint64_t item_count;
    size_t dynamic_local_bytes;
    backend_block block; /* zeros, unless it was tuned */
    bool uses_groups;
    bool has_local_size; /* the caller or the kernel gave one */
    bool flushes_subnormals;
    bool is_mode_chosen; /* by Runnel, when both can run */
    /* For a fragment shader that watches subnormals: the compute shader to run if it meets any. */
    struct backend_code *fallback;
} backend_launch;

typedef struct backend_step {
    backend_code *code;
    backend_launch launch;
} backend_step;

/* For a back end that also runs variants with `is_fragment`. It keeps a second copy of the memory
 * that those use, and moves the data whenever a command needs that. */
typedef struct backend_modes {
    /* Moves all of it there and back, to be timed. */
    rn_status (*move_both_ways)(backend_device *device, const backend_memory *memory);
    /* Frees the second copy. */
    rn_status (*drop_texture)(backend_device *device, const backend_memory *memory);
    /* A guess at the bytes that would be moved, on average, for each launch in this mode that has
     * the memory as an input or output. Does not block. */
    uint64_t (*bytes_to_move)(const backend_memory *memory, rn_mode mode, bool is_output);
} backend_modes;

/* What a back end shares with the caller's own use of its API. Each is optional. */
typedef struct backend_sharing {
    rn_status (*adopt_buffer)(backend_device *device, rn_native_buffer native, size_t size_bytes,
                              backend_memory *memory);
    rn_status (*locate_buffer)(backend_device *device, const backend_memory *memory,
                               rn_native_buffer *native);
    backend_queue *(*adopt_stream)(
        void *stream); /* a back end that has this has streams as queues */
    rn_status (*adopt_vulkan)(const rn_vulkan_desc *desc, backend_device **device);
    rn_status (*share_vulkan)(backend_device *device, rn_vulkan_desc *desc);
    rn_status (*adopt_gl)(void *display, void *context, backend_device **device);
    /* Makes a 2D texture, which has `memory` to itself, one with the OpenGL texture `name`. If that
     * is zero, it becomes the name of one with the same texels. */
    rn_status (*share_gl_texture)(backend_device *device, const rn_texture_info *info,
                                  const backend_memory *memory, const kernel_texture *texture,
                                  uint32_t *name);
} backend_sharing;

struct backend {
    const char *name;

    /* Zero if the driver is absent. */
    uint32_t (*count_devices)(void);
    rn_status (*open)(uint32_t index, backend_device **device);
    void (*close)(backend_device *device);

    rn_status (*create_queue)(backend_device *device, backend_queue **queue);
    void (*destroy_queue)(backend_device *device, backend_queue *queue);
    rn_status (*finish)(backend_device *device, backend_queue *queue);

    rn_status (*record_event)(backend_device *device, backend_queue *queue, backend_event **event);
    rn_status (*queue_wait)(backend_device *device, backend_queue *queue, backend_event *event);
    rn_status (*check_event)(backend_device *device, backend_event *event, bool blocks,
                             bool *is_done);
    /* Both events are done. */
    rn_status (*time_events)(backend_device *device, backend_event *start, backend_event *end,
                             int64_t *nanoseconds);
    void (*destroy_event)(backend_device *device, backend_event *event);

    /* The memory is zero once `queue` has finished. */
    rn_status (*allocate)(backend_device *device, backend_queue *queue, size_t size_bytes,
                          backend_memory *memory);
    /* Only with RN_FEATURE_WRAP_HOST. */
    rn_status (*wrap)(backend_device *device, void *host, size_t size_bytes,
                      backend_memory *memory);
    /* Host memory that holds anything, and `free` ends. A back end may lack it if its copies are
     * done with host memory when they return, and it has no addresses. */
    rn_status (*pin)(backend_device *device, size_t size_bytes, backend_memory *memory);
    /* Waits for work that may use the memory. */
    void (*free)(backend_device *device, backend_memory *memory);
    /* The two boxes share no byte. Host memory is in use until the queue has finished. */
    rn_status (*copy)(backend_device *device, backend_queue *queue, const backend_place *to,
                      const backend_place *from, const size_t size[3]);
    rn_status (*fill)(backend_device *device, backend_queue *queue, const backend_place *to,
                      size_t size_bytes, const unsigned char *pattern, size_t pattern_bytes);

    /* Optional: the row pitch that the texture hardware needs, or zero. */
    size_t (*texture_row_bytes)(backend_device *device, const rn_texture_info *info);
    /* Optional: set and end `handles`, given the other fields. */
    rn_status (*bind_texture)(backend_device *device, const rn_texture_info *info,
                              const backend_memory *memory, kernel_texture *texture);
    void (*unbind_texture)(backend_device *device, kernel_texture *texture);

    /* Clears the facts that the target has no use for, and sets those that only it knows. */
    void (*adjust_variant)(const backend_launch *launch, compiler_variant *variant);
    rn_status (*build)(backend_device *device, const compiler_output *source,
                       backend_choices choices, backend_binary *binary);
    rn_status (*load)(backend_device *device, const backend_binary *binary, const char *entry,
                      backend_code **code);
    /* Waits for launches of the code. */
    void (*unload)(backend_device *device, backend_code *code);
    /* Optional: finishes compiling for this launch, which `launch` may then rely on. It may give a
     * binary that loads faster than the one that the code came from. */
    rn_status (*specialise)(backend_device *device, backend_code *code,
                            const backend_launch *launch, backend_binary *renewed);
    rn_status (*launch)(backend_device *device, backend_queue *queue, backend_code *code,
                        const backend_launch *launch);

    /* Optional: launches that run in order, for less than they cost one by one. `bundle` is left
     * null where that cannot be. One thread at a time runs it, and its runs outlast its end. */
    rn_status (*bundle)(backend_device *device, const backend_step *steps, size_t count,
                        backend_bundle **bundle);
    rn_status (*run_bundle)(backend_device *device, backend_queue *queue, backend_bundle *bundle);
    void (*drop_bundle)(backend_device *device, backend_bundle *bundle);

    const backend_modes *modes;     /* optional */
    const backend_sharing *sharing; /* optional */
};

static inline size_t backend_row_offset(const backend_place *place, size_t y, size_t z) {
    return place->layout.offset_bytes + y * place->layout.row_bytes + z * place->layout.slice_bytes;
}

/* The hardware's weights have eight bits, so it serves only the format that has no more itself. */
static inline bool backend_suits_filter_hardware(const rn_texture_info *info) {
    return info->shape == RN_TEXTURE_2D && info->type == RN_CHANNEL_UNORM8;
}

/* An `open` for a device of `size_bytes` that starts as zeros, and holds nothing if `set_up` fails.
 */
rn_status backend_open_zeroed(size_t size_bytes, rn_status (*set_up)(backend_device *, uint32_t),
                              uint32_t index, backend_device **device);

/* A `fill` for any pattern: it is written once, and then doubled. */
rn_status backend_fill_by_copies(const backend *api, backend_device *device, backend_queue *queue,
                                 const backend_place *to, size_t size_bytes,
                                 const unsigned char *pattern, size_t pattern_bytes);

extern const backend cpu_backend, cuda_backend, gl_backend, opencl_backend, vulkan_backend;

#endif
