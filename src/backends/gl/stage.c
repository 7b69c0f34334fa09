/* Copies whole rows of a shared texture to its buffer and back, on the device. */
#include "backends/gl/shared_texture.h"
#include "base/embedded.h"

enum {
    GROUP_WORDS = 32,
    GROUP_ROWS = 4
};

/* As in stage.glsl. */
typedef struct stage_block {
    gl_rows rows;
    uint32_t row_words, width;
    uint32_t kind, channel_bytes, channels;
} stage_block;

static uint32_t field(const gl_shared_texture *shared, uint32_t start) {
    return shared->format_word >> start & 15;
}

static gl_use use_of_rows(const gl_shared_texture *shared, gl_rows rows, gl_access access) {
    const size_t begin_bytes = (size_t)rows.first * shared->row_bytes;
    return (gl_use){GL_SIDE_BUFFER, access, GL_USER_HOST, begin_bytes,
                    begin_bytes + (size_t)rows.count * shared->row_bytes};
}

/* glReadPixels() takes few formats, and converts most of those. */
static void copy_to_buffer(gl_device *self, gl_memory *memory, gl_rows rows) {
    const gl_shared_texture *shared = memory->shared_texture;
    const stage_block block = {rows,
                               shared->row_bytes / 4,
                               shared->width,
                               field(shared, FORMAT_KIND),
                               field(shared, FORMAT_CHANNEL_BYTES),
                               field(shared, FORMAT_CHANNELS)};
    gl_memory_use(self, memory, use_of_rows(shared, rows, GL_ACCESS_REPLACE));
    const uint32_t slot = block.kind == TEXEL_SIGNED ? 1 : block.kind == TEXEL_UNSIGNED ? 2 : 0;
    for (uint32_t i = 0; i < 3; i++)
        gl_set_input(GL_FIRST_SLOT_UNIT + i, GL_TEXTURE_2D, i == slot ? shared->name : 0);
    gl.glActiveTexture(GL_TEXTURE0);
    self->bound.code = NULL;
    gl.glUseProgram(self->stager);
    gl.glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, memory->buffer);
    gl_set_arguments(self, &block, sizeof block);
    gl.glDispatchCompute((GLuint)divide_up(block.row_words, GROUP_WORDS),
                         (GLuint)divide_up(rows.count, GROUP_ROWS), 1);
    gl.glMemoryBarrier(GL_ALL_BARRIER_BITS);
}

rn_status gl_stage(gl_device *self, gl_memory *memory, gl_use use) {
    gl_shared_texture *shared = memory->shared_texture;
    if (!shared)
        return RN_OK;
    TRY(gl_check_shared_texture(self, shared, false));
    if (!self->stager)
        TRY(gl_link_compute(self, embedded_find("backends/gl/stage.glsl")->bytes,
                            &(gl_shape){.group_size = {GROUP_WORDS, GROUP_ROWS, 1}},
                            &self->stager));
    if (!shared->has_buffer)
        gl_resize_buffer(memory->buffer, memory->size_bytes);
    shared->has_buffer = shared->has_buffer || gl_succeeded(self);
    if (!shared->has_buffer)
        return RN_ERROR_MEMORY; /* gl_run() reports OpenGL's error */
    const uint32_t first = (uint32_t)(use.begin_bytes / shared->row_bytes);
    const gl_rows rows = {first, (uint32_t)divide_up(use.end_bytes, shared->row_bytes) - first};
    copy_to_buffer(self, memory, rows);
    if (use.access != GL_ACCESS_READ && gl_succeeded(self))
        shared->changed = rows;
    return RN_OK;
}

/* It waits for the reason that mirror.c gives. */
void gl_unstage(gl_device *self, gl_memory *memory, gl_shared_texture *shared) {
    const gl_rows rows = shared->changed;
    if (!rows.count)
        return;
    shared->changed = (gl_rows){0};
    const gl_use use = use_of_rows(shared, rows, GL_ACCESS_READ);
    gl_memory_use(self, memory, use);
    gl.glBindTexture(GL_TEXTURE_2D, shared->name);
    gl.glBindBuffer(GL_PIXEL_UNPACK_BUFFER, memory->buffer);
    gl.glPixelStorei(GL_UNPACK_ROW_LENGTH, (GLint)(shared->row_bytes / shared->texel_bytes));
    gl.glTexSubImage2D(GL_TEXTURE_2D, 0, 0, (GLint)rows.first, (GLsizei)shared->width,
                       (GLsizei)rows.count, shared->format.layout, shared->format.type,
                       gl_as_pointer(use.begin_bytes));
    gl.glPixelStorei(GL_UNPACK_ROW_LENGTH, 0);
    gl.glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
    gl.glFinish();
}
