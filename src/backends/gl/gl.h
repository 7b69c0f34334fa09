/* The OpenGL ES back end's own types, and the entries of its table. A device's context is current
 * on a thread of its own, so the caller's stays as it is. All queues share the context's one stream
 * of commands. */
#ifndef RUNNEL_BACKENDS_GL_GL_H
#define RUNNEL_BACKENDS_GL_GL_H

#include "backends/gl/driver.h"
#include "backends/gpu_grid.h"

enum {
    GL_MAX_GROUPS = 65535, /* the least that OpenGL ES allows on an axis */
    GL_MAX_PLACERS = 32,
    /* Texture units, as in glsl_es.h and texture_slot.h. Those before them are for streams. */
    GL_FIRST_FILTER_UNIT = 32,
    GL_FIRST_SLOT_UNIT = GL_FIRST_FILTER_UNIT + KERNEL_FILTER_SAMPLERS,
    GL_BLOCK_BYTES = KERNEL_MAX_ARGUMENT_BYTES + sizeof(kernel_launch) + 16
};

typedef struct gl_thread gl_thread;

/* A texture that launches share, and that grows with them. */
typedef struct gl_scratch {
    GLuint texture;
    uint32_t rows, layers;
} gl_scratch;

/* place.glsl, linked with these macros. */
typedef struct gl_placer {
    uint32_t record_bytes, unit_bytes, axis_count, has_gaps;
    GLuint program;
} gl_placer;

/* What a shader must know when it is compiled: a compute shader the first two, a fragment shader
 * the last. */
typedef struct gl_shape {
    uint32_t group_size[3];
    uint32_t dynamic_local_bytes;
    uint32_t pass;
} gl_shape;

/* What the last dispatch left bound, so that one like it need not bind it again. */
typedef struct gl_bindings {
    const backend_code *code; /* null: nothing is known */
    gl_shape shape;
    GLuint buffers[KERNEL_MAX_BUFFERS];
} gl_bindings;

typedef struct gl_device {
    backend_device base;
    gl_thread *thread;
    gl_context context;
    bool has_timer, has_binaries;
    bool is_lost;
    bool is_joined;                       /* to the caller's share group */
    GLuint arguments;                     /* the uniform block */
    GLuint staging;                       /* what the host reads passes through here */
    GLuint status_word;                   /* see pass_loop_check() */
    GLuint nothing;                       /* is bound for a null pointer */
    GLuint copier;                        /* copy.glsl, once it is needed */
    GLuint image_filler;                  /* image.glsl, likewise */
    GLuint stager;                        /* stage.glsl, likewise */
    GLuint filter_samplers[HANDLE_COUNT]; /* with `image_filler` */
    GLuint slot_sampler;                  /* once a texture is shared */
    size_t staging_bytes;
    uint32_t max_texture_extent;
    uint32_t row_texels;   /* into which streams are folded */
    uint32_t target_count; /* that are attached */
    gl_scratch planes, statuses;
    gl_placer placers[GL_MAX_PLACERS];
    uint32_t placer_count; /* ever linked; the latest are kept */
    bool has_finished;     /* set by a job that leaves no command pending */
    gl_bindings bound;
    struct gl_memory *shared;                     /* a list of what the caller's context may use */
    unsigned char argument_bytes[GL_BLOCK_BYTES]; /* what `arguments` holds */
    char model[256], vendor[128];
} gl_device;

static inline gl_device *gl_device_of(backend_device *device) {
    return (gl_device *)device;
}

static inline bool gl_has_compute(const gl_device *self) {
    return !(self->base.abilities.lacks & COMPILER_LACKS_COMPUTE);
}

/* An address is a buffer's name above a 32-bit offset. This bit keeps it apart from the host's
 * addresses, and from the numbers that shaders give their own arrays. */
#define GL_ADDRESS_BIT (UINT64_C(1) << 62)

static inline uint64_t gl_address_of(GLuint buffer) {
    return GL_ADDRESS_BIT | (uint64_t)buffer << 32;
}

static inline GLuint gl_buffer_at(uint64_t address) {
    return (GLuint)((address & ~GL_ADDRESS_BIT) >> 32);
}

/* thread.c */

/* Work for the device's thread. It is the first member of a struct with the operands. */
typedef struct gl_job {
    rn_status (*run)(gl_device *self, struct gl_job *job);
    const char *action;  /* completes "OpenGL cannot ..." */
    bool minds_bindings; /* it keeps gl_device.bound true; otherwise that is forgotten */
} gl_job;

rn_status gl_thread_start(gl_device *self);
void gl_thread_stop(gl_device *self);
/* Runs the job on the device's thread and waits for it. An error that OpenGL raised meanwhile
 * fails it. The message of a failure becomes the calling thread's. */
rn_status gl_run(backend_device *device, gl_job *job);
/* Whether the last job succeeded, and left no command pending. */
bool gl_is_idle(backend_device *device);
/* Within a job: whether OpenGL has raised no error so far. */
bool gl_succeeded(gl_device *self);

/* limits.c: fills in the description of a device whose context is current. */
rn_status gl_describe(gl_device *self);

/* events.c */
rn_status gl_finish(backend_device *device, backend_queue *queue);
rn_status gl_record_event(backend_device *device, backend_queue *queue, backend_event **event);
rn_status gl_check_event(backend_device *device, backend_event *event, bool blocks, bool *is_done);
rn_status gl_time_events(backend_device *device, backend_event *start, backend_event *end,
                         int64_t *nanoseconds);
void gl_destroy_event(backend_device *device, backend_event *event);

/* memory.c */
rn_status gl_allocate(backend_device *device, backend_queue *queue, size_t size_bytes,
                      backend_memory *memory);
void gl_free(backend_device *device, backend_memory *memory);
rn_status gl_copy(backend_device *device, backend_queue *queue, const backend_place *to,
                  const backend_place *from, const size_t size[3]);
rn_status gl_fill(backend_device *device, backend_queue *queue, const backend_place *to,
                  size_t size_bytes, const unsigned char *pattern, size_t pattern_bytes);
/* On the device's thread: a new buffer, which starts with `bytes` unless that is null. */
GLuint gl_new_buffer(size_t size_bytes, const void *bytes, GLenum usage);
/* On the device's thread: gives an allocation's buffer new storage, which holds anything. */
void gl_resize_buffer(GLuint buffer, size_t size_bytes);
/* On the device's thread: reads the start of a small buffer, and leaves it bound for reading. */
void gl_read_words(GLuint buffer, uint32_t *words, size_t count);

/* link.c */

rn_status gl_link_compute(const gl_device *self, const char *source, const gl_shape *shape,
                          GLuint *program);
/* `macros` is lines of #define. */
rn_status gl_link_fragment(const gl_device *self, const char *source, const char *macros,
                           GLuint *program);
bool gl_is_linked(GLuint program);

/* code.c */
rn_status gl_build(backend_device *device, const compiler_output *source, backend_choices choices,
                   backend_binary *binary);
rn_status gl_load(backend_device *device, const backend_binary *binary, const char *entry,
                  backend_code **code);
void gl_unload(backend_device *device, backend_code *code);
/* On the device's thread: makes the code's program for this shape the current one. */
rn_status gl_use_code(const gl_device *self, backend_code *code, const gl_shape *shape);

/* launch.c */
void gl_adjust_variant(const backend_launch *launch, compiler_variant *variant);
rn_status gl_launch(backend_device *device, backend_queue *queue, backend_code *code,
                    const backend_launch *launch);
/* On the device's thread: writes the start of the uniform block, unless it has those bytes. */
void gl_set_arguments(gl_device *self, const void *bytes, size_t size_bytes);
/* The same, with a shader's block for the grid's current part. */
void gl_send_block(gl_device *self, const compiler_plan *plan, const gpu_grid *grid);
/* On the device's thread: makes later commands see what compute shaders have stored. */
void gl_publish_stores(void);
/* On the device's thread: waits for the faults that shaders have set, and clears them. */
uint32_t gl_take_status(const gl_device *self);
rn_status gl_report_cut_loop(const gl_device *self, const backend_launch *launch);

/* draw.c: gl_launch() for a fragment shader, on the device's thread. If the launch needs its
 * fallback, its inputs are as they were. */
rn_status gl_draw(gl_device *self, backend_code *code, const backend_launch *launch,
                  bool *needs_fallback);

/* images.c */
rn_status gl_bind_texture(backend_device *device, const rn_texture_info *info,
                          const backend_memory *memory, kernel_texture *texture);
void gl_unbind_texture(backend_device *device, kernel_texture *texture);
/* Both are for a launch whose plan filters textures. The first is for the device's thread, and
 * changes its program and bindings. The second puts the shader's handles in its packed block. */
rn_status gl_bind_images(gl_device *self, const backend_launch *launch);
void gl_name_images(const kernel_signature *signature, unsigned char *block);

/* device.c */
rn_status gl_adopt_device(void *display, void *context, backend_device **device);

/* sharing.c */
extern const backend_sharing gl_sharing;
/* On the device's thread, after each job. */
void gl_settle_shared(gl_device *self);

/* modes.c */
extern const backend_modes gl_modes;

#endif
