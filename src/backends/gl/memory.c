/* Buffers, copies and fills. Each allocation is a buffer object, which compute shaders get whole.
 * The host reads and writes whichever side of its mirror is in use. */
#include "backends/gl/shared_texture.h"
#include "base/embedded.h"

#include <stdlib.h>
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
    gl_memory *memory;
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

void gl_resize_buffer(GLuint buffer, size_t size_bytes) {
    gl.glBindBuffer(GL_COPY_WRITE_BUFFER, buffer);
    gl.glBufferData(GL_COPY_WRITE_BUFFER, (GLsizeiptr)size_bytes, NULL, GL_STATIC_COPY);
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
        TRY(gl_link_compute(self, embedded_find("backends/gl/copy.glsl")->bytes,
                            &(gl_shape){.group_size = {threads, 1, 1}}, &self->copier));
    gl.glUseProgram(self->copier);
    for (uint32_t done = 0; done < count; done += most) {
        const uint32_t range[] = {to + done, from + done, (uint32_t)least(count - done, most)};
        gl_set_arguments(self, range, sizeof range);
        gl.glDispatchCompute((GLuint)divide_up(range[2], threads), 1, 1);
    }
    gl_publish_stores();
    return RN_OK;
}

/* `to_buffer` and `from_buffer` are bound for copies. NVIDIA's own copy moves a twentieth of what
 * a shader does. */
static rn_status copy_on_device(gl_device *self, GLuint to_buffer, size_t to, GLuint from_buffer,
                                size_t from, size_t size_bytes) {
    const size_t unit = WIDEST_ACCESS_BYTES;
    size_t done = 0;
    if (gl_has_compute(self) && !self->context.is_software && size_bytes >= MIN_SHADER_COPY_BYTES &&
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

static rn_status claim(gl_device *self, gl_memory *memory, gl_use use) {
    TRY(gl_stage(self, memory, use));
    gl_memory_use(self, memory, use);
    return RN_OK;
}

/* OpenGL ES has no fill, so a seed is written and then doubled. */
static rn_status fill(gl_device *self, gl_job *job) {
    const fill_job *own = (fill_job *)job;
    unsigned char seed[SEED_BYTES];
    size_t done = least(own->size_bytes, SEED_BYTES - SEED_BYTES % own->pattern_bytes);
    for (size_t i = 0; i < done; i++)
        seed[i] = i < own->pattern_bytes ? own->pattern[i] : seed[i - own->pattern_bytes];
    TRY(claim(self, own->memory,
              (gl_use){GL_SIDE_BUFFER, GL_ACCESS_REPLACE, GL_USER_FIXED, own->offset_bytes,
                       own->offset_bytes + own->size_bytes}));
    const GLuint buffer = own->memory->buffer;
    gl.glBindBuffer(GL_COPY_READ_BUFFER, buffer);
    gl.glBindBuffer(GL_COPY_WRITE_BUFFER, buffer);
    write_range(own->offset_bytes, seed, done);
    for (; done < own->size_bytes; done *= 2)
        TRY(copy_on_device(self, buffer, own->offset_bytes + done, buffer, own->offset_bytes,
                           least(done, own->size_bytes - done)));
    return RN_OK;
}

rn_status gl_fill(backend_device *device, backend_queue *queue, const backend_place *to,
                  size_t size_bytes, const unsigned char *pattern, size_t pattern_bytes) {
    (void)queue;
    fill_job job = {{fill, .action = "fill a buffer"},
                    gl_memory_of(to->memory),
                    to->layout.offset_bytes,
                    size_bytes,
                    pattern,
                    pattern_bytes};
    return gl_run(device, &job.job);
}

static rn_status allocate(gl_device *self, gl_job *job) {
    const fill_job *own = (fill_job *)job;
    own->memory->buffer = gl_new_buffer(own->size_bytes, NULL, GL_STATIC_COPY);
    return fill(self, job);
}

rn_status gl_allocate(backend_device *device, backend_queue *queue, size_t size_bytes,
                      backend_memory *memory) {
    (void)queue;
    fill_job job = {{allocate, .action = "allocate a buffer"},
                    calloc(1, sizeof(gl_memory)),
                    .size_bytes = round_up(size_bytes, WIDEST_ACCESS_BYTES),
                    .pattern = &(unsigned char){0},
                    .pattern_bytes = 1};
    if (!job.memory)
        return OUT_OF_HOST_MEMORY();
    job.memory->size_bytes = size_bytes;
    const rn_status status = gl_run(device, &job.job);
    memory->address = gl_address_of(job.memory->buffer);
    memory->block = job.memory;
    if (status != RN_OK)
        gl_free(device, memory);
    return status;
}

/* OpenGL keeps the storage for as long as commands use it. */
static rn_status release(gl_device *self, gl_job *job) {
    gl_memory *memory = ((fill_job *)job)->memory;
    gl_stop_sharing(self, memory);
    if (memory->shared_texture)
        gl_drop_shared_texture(memory->shared_texture);
    if (!memory->is_borrowed)
        gl.glDeleteBuffers(1, &memory->buffer);
    gl_memory_drop_textures(memory);
    return RN_OK;
}

void gl_free(backend_device *device, backend_memory *memory) {
    gl_run(device,
           &(fill_job){{release, .action = "delete a buffer"}, .memory = gl_memory_of(memory)}.job);
    free(gl_memory_of(memory)->shared_texture);
    free(memory->block);
}

static size_t offset_of_row(const backend_place *place, const size_t size[3], size_t row) {
    return backend_row_offset(place, row % size[1], row / size[1]);
}

static gl_use use_of_box(const backend_place *place, const size_t size[3], gl_side side,
                         gl_access access, gl_user user) {
    const size_t rows = size[1] * size[2], begin = place->layout.offset_bytes;
    const size_t end = offset_of_row(place, size, rows - 1) + size[0];
    const bool has_gaps = end - begin > rows * size[0];
    return (gl_use){side, access == GL_ACCESS_REPLACE && has_gaps ? GL_ACCESS_UPDATE : access, user,
                    begin, end};
}

/* A window is whole texels. The staging buffer is bound for writing. */
static bool move_window(gl_device *self, window *view, const gl_memory *memory, gl_use box,
                        size_t wanted) {
    const size_t begin = wanted - wanted % FRAGMENT_TEXEL_BYTES;
    const size_t size_bytes =
        least(round_up(box.end_bytes, FRAGMENT_TEXEL_BYTES) - begin, MAX_STAGING_BYTES);
    if (view->bytes)
        gl.glUnmapBuffer(GL_COPY_WRITE_BUFFER);
    if (size_bytes > self->staging_bytes)
        gl.glBufferData(GL_COPY_WRITE_BUFFER, (GLsizeiptr)size_bytes, NULL, GL_STREAM_READ);
    if (box.side == GL_SIDE_TEXTURE)
        gl_download(self, memory->texture, gl_span_around(begin, begin + size_bytes), self->staging,
                    0);
    else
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
    const size_t *size = own->size;
    gl_memory *memory = gl_memory_of(own->from->memory);
    gl_use box = use_of_box(own->from, size, GL_SIDE_BUFFER, GL_ACCESS_READ, GL_USER_HOST);
    TRY(gl_stage(self, memory, box));
    box.side = gl_memory_side_to_read(memory, box.begin_bytes, box.end_bytes);
    gl_memory_use(self, memory, box);
    gl.glBindBuffer(GL_COPY_READ_BUFFER, memory->buffer);
    gl.glBindBuffer(GL_COPY_WRITE_BUFFER, self->staging);
    window view = {0};
    for (size_t row = 0; row < size[1] * size[2]; row++)
        for (size_t done = 0, part = 0; done < size[0]; done += part) {
            const size_t at = offset_of_row(own->from, size, row) + done;
            if (at >= view.end && !move_window(self, &view, memory, box, at))
                return ERROR_SET(RN_ERROR_MEMORY, "OpenGL cannot map a buffer to read it");
            part = least(size[0] - done, view.end - at);
            memcpy(own->to->host + offset_of_row(own->to, size, row) + done,
                   view.bytes + (at - view.begin), part);
        }
    if (!gl.glUnmapBuffer(GL_COPY_WRITE_BUFFER))
        return ERROR_SET(RN_ERROR_DEVICE, "OpenGL lost a buffer's contents while they were read");
    return RN_OK;
}

/* False, having done nothing, unless fragment shaders use the memory and the box is whole texels.
 * The allocation's last texel may be partly padding. */
static bool write_to_texture(gl_device *self, const copy_job *job) {
    gl_memory *memory = gl_memory_of(job->to->memory);
    const gl_use box =
        use_of_box(job->to, job->size, GL_SIDE_TEXTURE, GL_ACCESS_REPLACE, GL_USER_HOST);
    const size_t tail_bytes = box.end_bytes % FRAGMENT_TEXEL_BYTES;
    if (job->from->memory || memory->shared_texture || memory->side != GL_SIDE_TEXTURE ||
        job->size[1] * job->size[2] > 1 || box.begin_bytes % FRAGMENT_TEXEL_BYTES ||
        (tail_bytes && box.end_bytes < memory->size_bytes))
        return false;
    gl_memory_use(self, memory, box);
    const unsigned char *bytes = job->from->host + job->from->layout.offset_bytes;
    gl_upload(self, memory->texture, gl_span_around(box.begin_bytes, box.end_bytes - tail_bytes), 0,
              (uintptr_t)bytes);
    unsigned char last[FRAGMENT_TEXEL_BYTES] = {0};
    memcpy(last, bytes + job->size[0] - tail_bytes, tail_bytes);
    gl_upload(self, memory->texture, gl_span_around(box.end_bytes - tail_bytes, box.end_bytes), 0,
              (uintptr_t)last);
    return true;
}

static rn_status write_box(gl_device *self, gl_job *job) {
    const copy_job *own = (copy_job *)job;
    const size_t *size = own->size;
    if (write_to_texture(self, own))
        return RN_OK;
    gl_memory *written = gl_memory_of(own->to->memory);
    gl_memory *read = own->from->memory ? gl_memory_of(own->from->memory) : NULL;
    if (read)
        TRY(claim(self, read,
                  use_of_box(own->from, size, GL_SIDE_BUFFER, GL_ACCESS_READ, GL_USER_FIXED)));
    TRY(claim(self, written,
              use_of_box(own->to, size, GL_SIDE_BUFFER, GL_ACCESS_REPLACE,
                         read ? GL_USER_FIXED : GL_USER_HOST)));
    const GLuint target = written->buffer, source = read ? read->buffer : 0;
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
    copy_job job = {{to->memory ? write_box : read_box, .action = "copy"}, to, from, size};
    return gl_run(device, &job.job);
}
