/* Buffers that the caller's own context uses too. Between jobs all of their contents are in the
 * buffer object, and count as changed. Shared textures are on the same list. */
#include "backends/gl/shared_texture.h"

#include <inttypes.h>
#include <stdlib.h>

typedef struct sharing_job {
    gl_job job;
    gl_memory *memory;
} sharing_job;

void gl_settle_shared(gl_device *self) {
    for (gl_memory *memory = self->shared; memory; memory = memory->next_shared) {
        if (memory->shared_texture)
            gl_unstage(self, memory, memory->shared_texture);
        else
            gl_memory_use(
                self, memory,
                (gl_use){GL_SIDE_BUFFER, GL_ACCESS_UPDATE, GL_USER_FIXED, 0, memory->size_bytes});
        self->bound.code = NULL; /* only a new binding sees another context's changes */
    }
}

void gl_stop_sharing(gl_device *self, const gl_memory *memory) {
    gl_memory **link = &self->shared;
    while (*link && *link != memory)
        link = &(*link)->next_shared;
    if (*link)
        *link = memory->next_shared;
}

void gl_start_sharing(gl_device *self, gl_memory *memory) {
    gl_stop_sharing(self, memory);
    memory->next_shared = self->shared;
    self->shared = memory;
}

static rn_status share(gl_device *self, gl_job *job) {
    gl_start_sharing(self, ((sharing_job *)job)->memory);
    return RN_OK;
}

static rn_status adopt(gl_device *self, gl_job *job) {
    const gl_memory *memory = ((sharing_job *)job)->memory;
    if (!gl.glIsBuffer(memory->buffer))
        return ERROR_SET(RN_ERROR_ARGUMENT, "%u names no buffer that %s shares", memory->buffer,
                         self->base.info.name);
    GLint64 size_bytes = 0;
    gl.glBindBuffer(GL_COPY_READ_BUFFER, memory->buffer);
    gl.glGetBufferParameteri64v(GL_COPY_READ_BUFFER, GL_BUFFER_SIZE, &size_bytes);
    if (memory->size_bytes > least((uint64_t)size_bytes, self->base.info.max_buffer_bytes))
        return ERROR_SET(RN_ERROR_ARGUMENT,
                         "%zu bytes at the start of a buffer of %" PRId64
                         " do not fit in it or in the device's limit; sizes are rounded up to %d",
                         memory->size_bytes, (int64_t)size_bytes, FRAGMENT_TEXEL_BYTES);
    return share(self, job);
}

static rn_status adopt_buffer(backend_device *device, rn_native_buffer native, size_t size_bytes,
                              backend_memory *memory) {
    if (native.offset_bytes || native.handle > UINT32_MAX || size_bytes > INT64_MAX)
        return ERROR_SET(
            RN_ERROR_ARGUMENT,
            "an OpenGL buffer is wrapped by its name, from its start; make a view of the part");
    sharing_job job = {{adopt, .action = "wrap a buffer"}, malloc(sizeof(gl_memory))};
    if (!job.memory)
        return OUT_OF_HOST_MEMORY();
    *job.memory = (gl_memory){.buffer = (GLuint)native.handle,
                              .size_bytes = round_up(size_bytes, FRAGMENT_TEXEL_BYTES),
                              .is_borrowed = true};
    *memory = (backend_memory){.address = gl_address_of(job.memory->buffer), .block = job.memory};
    const rn_status status = gl_run(device, &job.job);
    if (status != RN_OK)
        gl_free(device, memory);
    return status;
}

static rn_status locate_buffer(backend_device *device, const backend_memory *memory,
                               rn_native_buffer *native) {
    *native = (rn_native_buffer){gl_memory_of(memory)->buffer, 0};
    return gl_run(device,
                  &(sharing_job){{share, .action = "share a buffer"}, gl_memory_of(memory)}.job);
}

const backend_sharing gl_sharing = {.adopt_buffer = adopt_buffer,
                                    .locate_buffer = locate_buffer,
                                    .adopt_gl = gl_adopt_device,
                                    .share_gl_texture = gl_share_texture};
