/* Buffers, copies and fills. Each allocation is a buffer object, which shaders get whole. */
#include "backends/gl/gl.h"
#include "base/embedded.h"

#include <string.h>

enum {
    WIDEST_ACCESS_BYTES = 16, /* shaders may read the whole block around the last byte */
    MIN_SHADER_COPY_BYTES = 1 << 20,
    SEED_BYTES = 16 << 10,
    MAX_STAGING_BYTES = 16 << 20,
};

typedef struct copy_job {
    gl_job job;
    const backend_place *to, *from;
    const size_t *size;
} copy_job;

typedef struct fill_job {
    gl_job job;
    GLuint buffer;
    size_t offset_bytes, size_bytes;
    const unsigned char *pattern;
    size_t pattern_bytes;
} fill_job;

/* The part of a buffer that the staging buffer holds, mapped. */
typedef struct window {
    const unsigned char *bytes;
    size_t begin, end;
} window;

GLuint gl_new_buffer(size_t size_bytes, const void *bytes, GLenum usage) {
    GLuint buffer = 0;
    gl.glGenBuffers(1, &buffer);
    gl.glBindBuffer(GL_COPY_WRITE_BUFFER, buffer);
    gl.glBufferData(GL_COPY_WRITE_BUFFER, (GLsizeiptr)size_bytes, bytes, usage);
    return buffer;
}

void gl_read_words(GLuint buffer, uint32_t *words, size_t count) {
    gl.glBindBuffer(GL_COPY_READ_BUFFER, buffer);
    const void *mapped = gl.glMapBufferRange(GL_COPY_READ_BUFFER, 0,
                                             (GLsizeiptr)(count * sizeof *words), GL_MAP_READ_BIT);
    if (!mapped)
        return;
    memcpy(words, mapped, count * sizeof *words);
    gl.glUnmapBuffer(GL_COPY_READ_BUFFER);
}

/* Between the buffers that are bound for copies. */
static void copy_range(size_t to, size_t from, size_t size_bytes) {
    gl.glCopyBufferSubData(GL_COPY_READ_BUFFER, GL_COPY_WRITE_BUFFER, (GLintptr)from, (GLintptr)to,
                           (GLsizeiptr)size_bytes);
}

static rn_status copy_quads(gl_device *self, uint32_t to, uint32_t from, uint32_t count) {
    const uint32_t threads = self->base.best_group_items, most = threads * GL_MAX_GROUPS;
    if (!self->copier)
        TRY(gl_link(self, embedded_find("backends/gl/copy.glsl")->bytes,
                    &(gl_shape){{threads, 1, 1}, 0}, &self->copier));
    gl.glUseProgram(self->copier);
    for (uint32_t done = 0; done < count; done += most) {
        const uint32_t range[] = {to + done, from + done, (uint32_t)least(count - done, most)};
        gl.glBufferSubData(GL_UNIFORM_BUFFER, 0, sizeof range, range);
        gl.glDispatchCompute((GLuint)divide_up(range[2], threads), 1, 1);
    }
    gl.glMemoryBarrier(GL_SHADER_STORAGE_BARRIER_BIT | GL_BUFFER_UPDATE_BARRIER_BIT);
    return RN_OK;
}

/* `to_buffer` and `from_buffer` are bound for copies. NVIDIA's own copy moves a twentieth of what
 * a shader does. */
static rn_status copy_on_device(gl_device *self, GLuint to_buffer, size_t to, GLuint from_buffer,
                                size_t from, size_t size_bytes) {
    const size_t unit = WIDEST_ACCESS_BYTES;
    size_t done = 0;
    if (!self->context.is_software && size_bytes >= MIN_SHADER_COPY_BYTES &&
        (to | from) % unit == 0) {
        gl.glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, to_buffer);
        gl.glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 1, from_buffer);
        TRY(copy_quads(self, (uint32_t)(to / unit), (uint32_t)(from / unit),
                       (uint32_t)(size_bytes / unit)));
        done = size_bytes - size_bytes % unit;
    }
    if (done < size_bytes)
        copy_range(to + done, from + done, size_bytes - done);
    return RN_OK;
}

static void write_range(size_t to, const unsigned char *from, size_t size_bytes) {
    gl.glBufferSubData(GL_COPY_WRITE_BUFFER, (GLintptr)to, (GLsizeiptr)size_bytes, from);
}

/* OpenGL ES has no fill, so a seed is written and then doubled. */
static rn_status fill(gl_device *self, gl_job *job) {
    const fill_job *own = (fill_job *)job;
    unsigned char seed[SEED_BYTES];
    size_t done = least(own->size_bytes, SEED_BYTES - SEED_BYTES % own->pattern_bytes);
    for (size_t i = 0; i < done; i++)
        seed[i] = i < own->pattern_bytes ? own->pattern[i] : seed[i - own->pattern_bytes];
    gl.glBindBuffer(GL_COPY_READ_BUFFER, own->buffer);
    gl.glBindBuffer(GL_COPY_WRITE_BUFFER, own->buffer);
    write_range(own->offset_bytes, seed, done);
    for (; done < own->size_bytes; done *= 2)
        TRY(copy_on_device(self, own->buffer, own->offset_bytes + done, own->buffer,
                           own->offset_bytes, least(done, own->size_bytes - done)));
    return RN_OK;
}

rn_status gl_fill(backend_device *device, backend_queue *queue, const backend_place *to,
                  size_t size_bytes, const unsigned char *pattern, size_t pattern_bytes) {
    (void)queue;
    fill_job job = {{fill, "fill a buffer"},
                    gl_buffer_at(to->memory->address),
                    to->layout.offset_bytes,
                    size_bytes,
                    pattern,
                    pattern_bytes};
    return gl_run(device, &job.job);
}

static rn_status allocate(gl_device *self, gl_job *job) {
    fill_job *own = (fill_job *)job;
    own->buffer = gl_new_buffer(own->size_bytes, NULL, GL_STATIC_COPY);
    return fill(self, job);
}

rn_status gl_allocate(backend_device *device, backend_queue *queue, size_t size_bytes,
                      backend_memory *memory) {
    (void)queue;
    fill_job job = {{allocate, "allocate a buffer"},
                    .size_bytes = round_up(size_bytes, WIDEST_ACCESS_BYTES),
                    .pattern = &(unsigned char){0},
                    .pattern_bytes = 1};
    const rn_status status = gl_run(device, &job.job);
    memory->address = gl_address_of(job.buffer);
    if (status != RN_OK)
        gl_free(device, memory);
    return status;
}

/* OpenGL keeps the storage for as long as commands use it. */
static rn_status release(gl_device *self, gl_job *job) {
    (void)self;
    gl.glDeleteBuffers(1, &((fill_job *)job)->buffer);
    return RN_OK;
}

void gl_free(backend_device *device, backend_memory *memory) {
    fill_job job = {{release, "delete a buffer"}, .buffer = gl_buffer_at(memory->address)};
    gl_run(device, &job.job);
}

static size_t offset_of_row(const backend_place *place, const size_t size[3], size_t row) {
    return backend_row_offset(place, row % size[1], row / size[1]);
}

static bool move_window(gl_device *self, window *view, size_t begin, size_t box_end) {
    const size_t size_bytes = least(box_end - begin, MAX_STAGING_BYTES);
    if (view->bytes)
        gl.glUnmapBuffer(GL_COPY_WRITE_BUFFER);
    if (size_bytes > self->staging_bytes)
        gl.glBufferData(GL_COPY_WRITE_BUFFER, (GLsizeiptr)size_bytes, NULL, GL_STREAM_READ);
    copy_range(0, begin, size_bytes);
    *view = (window){
        gl.glMapBufferRange(GL_COPY_WRITE_BUFFER, 0, (GLsizeiptr)size_bytes, GL_MAP_READ_BIT),
        begin, begin + size_bytes};
    self->staging_bytes = view->bytes ? greatest(self->staging_bytes, size_bytes) : 0;
    return view->bytes != NULL;
}

/* A driver may move a buffer that is mapped to host memory for good, so a copy of it is mapped. */
static rn_status read_box(gl_device *self, gl_job *job) {
    const copy_job *own = (copy_job *)job;
    const size_t *size = own->size, rows = size[1] * size[2];
    const size_t box_end = offset_of_row(own->from, size, rows - 1) + size[0];
    gl.glBindBuffer(GL_COPY_READ_BUFFER, gl_buffer_at(own->from->memory->address));
    gl.glBindBuffer(GL_COPY_WRITE_BUFFER, self->staging);
    window view = {0};
    for (size_t row = 0; row < rows; row++)
        for (size_t done = 0, part = 0; done < size[0]; done += part) {
            const size_t at = offset_of_row(own->from, size, row) + done;
            if (at >= view.end && !move_window(self, &view, at, box_end))
                return ERROR_SET(RN_ERROR_MEMORY, "OpenGL cannot map a buffer to read it");
            part = least(size[0] - done, view.end - at);
            memcpy(own->to->host + offset_of_row(own->to, size, row) + done,
                   view.bytes + (at - view.begin), part);
        }
    if (!gl.glUnmapBuffer(GL_COPY_WRITE_BUFFER))
        return ERROR_SET(RN_ERROR_DEVICE, "OpenGL lost a buffer's contents while they were read");
    return RN_OK;
}

static rn_status write_box(gl_device *self, gl_job *job) {
    const copy_job *own = (copy_job *)job;
    const size_t *size = own->size;
    const GLuint target = gl_buffer_at(own->to->memory->address);
    const GLuint source = own->from->memory ? gl_buffer_at(own->from->memory->address) : 0;
    gl.glBindBuffer(GL_COPY_WRITE_BUFFER, target);
    gl.glBindBuffer(GL_COPY_READ_BUFFER, source);
    for (size_t row = 0; row < size[1] * size[2]; row++) {
        const size_t to = offset_of_row(own->to, size, row);
        const size_t from = offset_of_row(own->from, size, row);
        if (source)
            TRY(copy_on_device(self, target, to, source, from, size[0]));
        else
            write_range(to, own->from->host + from, size[0]);
    }
    return RN_OK;
}

rn_status gl_copy(backend_device *device, backend_queue *queue, const backend_place *to,
                  const backend_place *from, const size_t size[3]) {
    (void)queue;
    copy_job job = {{to->memory ? write_box : read_box, "copy"}, to, from, size};
    return gl_run(device, &job.job);
}
