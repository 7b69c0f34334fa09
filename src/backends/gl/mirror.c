#include "backends/gl/mirror.h"

static bool overlap(gl_span a, gl_span b) {
    return greatest(a.begin, b.begin) < least(a.end, b.end);
}

static gl_span hull(gl_span a, gl_span b) {
    return a.begin == a.end
               ? b
               : (gl_span){(uint32_t)least(a.begin, b.begin), (uint32_t)greatest(a.end, b.end)};
}

/* Only an end can be cut off. */
static gl_span without(gl_span span, gl_span cut) {
    if (cut.begin <= span.begin && cut.end > span.begin)
        span.begin = (uint32_t)least(cut.end, span.end);
    else if (cut.end >= span.end && cut.begin < span.end)
        span.end = cut.begin;
    return span;
}

/* The texels of which the use leaves no byte, but for the allocation's padding. */
static gl_span covered_by(const gl_memory *memory, gl_use use) {
    const uint32_t begin = (uint32_t)divide_up(use.begin_bytes, FRAGMENT_TEXEL_BYTES);
    const uint32_t end = use.end_bytes >= memory->size_bytes
                             ? gl_memory_span(memory).end
                             : (uint32_t)(use.end_bytes / FRAGMENT_TEXEL_BYTES);
    return begin < end ? (gl_span){begin, end} : (gl_span){0};
}

/* On NVIDIA, a later glBufferSubData() can overtake a transfer of pixels that is still pending on
 * the same bytes, so this waits. */
static void refresh(gl_device *self, gl_memory *memory, gl_side side) {
    const gl_span span = memory->stale[side];
    const size_t offset_bytes = (size_t)span.begin * FRAGMENT_TEXEL_BYTES;
    if (side == GL_SIDE_TEXTURE)
        gl_upload(self, memory->texture, span, memory->buffer, offset_bytes);
    else
        gl_download(self, memory->texture, span, memory->buffer, offset_bytes);
    gl.glFinish();
    memory->stale[side] = (gl_span){0};
}

static void track_contents(gl_device *self, gl_memory *memory, gl_use use) {
    gl_span *own = &memory->stale[use.side], *other = &memory->stale[!use.side];
    const gl_span touched = gl_span_around(use.begin_bytes, use.end_bytes);
    const gl_span needed = use.access == GL_ACCESS_READ ? touched : hull(*other, touched);
    if (use.access == GL_ACCESS_REPLACE)
        *own = without(*own, covered_by(memory, use));
    if (overlap(*own, needed))
        refresh(self, memory, use.side);
    if (use.access != GL_ACCESS_READ)
        *other = needed;
}

/* A move is charged in full after a use that had no choice, since that will probably come again.
 * The longer only choosers have come, the more launches it is spread over. */
static void track_tolls(gl_memory *memory, gl_use use) {
    if (use.user != GL_USER_HOST) {
        const bool goes_on = use.user == GL_USER_CHOOSER && use.side == memory->side;
        memory->streak = goes_on ? (uint32_t)least(memory->streak + 1, INT32_MAX) : 0;
        memory->side = use.side;
        memory->output_toll[use.side] = 0;
        memory->output_toll[!use.side] = use.access == GL_ACCESS_REPLACE
                                             ? 0
                                             : (uint32_t)memory->size_bytes / (memory->streak + 1);
    }
    for (gl_side side = 0; side < GL_SIDE_COUNT; side++) {
        const gl_span stale = memory->stale[side];
        memory->input_toll[side] =
            (stale.end - stale.begin) * FRAGMENT_TEXEL_BYTES / (memory->streak + 1);
    }
}

/* Without a texture, all of that side is stale. */
void gl_memory_use(gl_device *self, gl_memory *memory, gl_use use) {
    if (use.side == GL_SIDE_TEXTURE && !memory->texture)
        memory->texture = gl_new_stream_texture(self, gl_memory_span(memory).end);
    if (use.side == GL_SIDE_TEXTURE && !memory->texture)
        return;
    memory->version += use.access != GL_ACCESS_READ;
    track_contents(self, memory, use);
    track_tolls(memory, use);
}

gl_side gl_memory_side_to_read(const gl_memory *memory, size_t begin_bytes, size_t end_bytes) {
    const gl_span span = gl_span_around(begin_bytes, end_bytes);
    return overlap(memory->stale[GL_SIDE_BUFFER], span) &&
                   !overlap(memory->stale[GL_SIDE_TEXTURE], span)
               ? GL_SIDE_TEXTURE
               : GL_SIDE_BUFFER;
}

GLuint gl_memory_spare(gl_device *self, gl_memory *memory) {
    if (!memory->spare)
        memory->spare = gl_new_stream_texture(self, gl_memory_span(memory).end);
    return memory->spare;
}

void gl_memory_swap_spare(gl_memory *memory) {
    const GLuint texture = memory->texture;
    memory->texture = memory->spare;
    memory->spare = texture;
}

void gl_copy_rows(const gl_device *self, const gl_memory *memory, uint32_t first_row,
                  uint32_t row_count, GLuint to, uint32_t to_row) {
    gl_read_from(memory->texture);
    gl.glBindTexture(GL_TEXTURE_2D, to);
    gl.glCopyTexSubImage2D(GL_TEXTURE_2D, 0, 0, (GLint)to_row, 0, (GLint)first_row,
                           (GLsizei)least(gl_memory_span(memory).end, self->row_texels),
                           (GLsizei)row_count);
}

void gl_memory_drop_textures(gl_memory *memory) {
    gl.glDeleteTextures(2, (GLuint[]){memory->texture, memory->spare});
    memory->texture = memory->spare = 0;
    memory->stale[GL_SIDE_BUFFER] = (gl_span){0};
    memory->stale[GL_SIDE_TEXTURE] = gl_memory_span(memory);
    memory->side = GL_SIDE_BUFFER;
}
