#include "backends/gl/texels.h"

/* A span is at most three of these: the end of a row, whole rows, and the start of one. */
typedef struct rectangle {
    GLint x, y;
    GLsizei width, height;
    size_t skipped_bytes; /* of the span, before it */
} rectangle;

/* Steps from all zero to the first, and so on. False after the last. */
static bool next_rectangle(const gl_device *self, gl_span span, rectangle *part) {
    const uint32_t row = self->row_texels;
    part->skipped_bytes += (size_t)part->width * (size_t)part->height * FRAGMENT_TEXEL_BYTES;
    const uint32_t first = span.begin + (uint32_t)(part->skipped_bytes / FRAGMENT_TEXEL_BYTES);
    const uint32_t left = span.end - first;
    part->x = (GLint)(first % row);
    part->y = (GLint)(first / row);
    part->width = (GLsizei)least(left, row - first % row);
    part->height = part->width == (GLsizei)row ? (GLsizei)(left / row) : 1;
    return left != 0;
}

GLuint gl_new_texture(gl_device *self, GLenum format, uint32_t width, uint32_t height,
                      uint32_t layers) {
    const GLenum kind = layers ? GL_TEXTURE_2D_ARRAY : GL_TEXTURE_2D;
    GLuint texture = 0;
    gl.glGenTextures(1, &texture);
    gl.glBindTexture(kind, texture);
    if (layers)
        gl.glTexStorage3D(kind, 1, format, (GLsizei)width, (GLsizei)height, (GLsizei)layers);
    else
        gl.glTexStorage2D(kind, 1, format, (GLsizei)width, (GLsizei)height);
    gl.glTexParameteri(kind, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    gl.glTexParameteri(kind, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    if (gl_succeeded(self))
        return texture;
    gl.glDeleteTextures(1, &texture);
    return 0;
}

GLuint gl_new_stream_texture(gl_device *self, uint32_t texel_count) {
    return gl_new_texture(self, GL_RGBA32UI, (uint32_t)least(texel_count, self->row_texels),
                          (uint32_t)divide_up(texel_count, self->row_texels), 0);
}

void gl_upload(const gl_device *self, GLuint texture, gl_span span, GLuint buffer,
               uintptr_t position) {
    gl.glBindTexture(GL_TEXTURE_2D, texture);
    gl.glBindBuffer(GL_PIXEL_UNPACK_BUFFER, buffer);
    for (rectangle part = {0}; next_rectangle(self, span, &part);)
        gl.glTexSubImage2D(GL_TEXTURE_2D, 0, part.x, part.y, part.width, part.height,
                           GL_RGBA_INTEGER, GL_UNSIGNED_INT,
                           gl_as_pointer(position + part.skipped_bytes));
    gl.glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
}

void gl_read_from(GLuint texture) {
    gl.glFramebufferTexture2D(GL_READ_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture, 0);
}

void gl_download(const gl_device *self, GLuint texture, gl_span span, GLuint buffer,
                 uintptr_t position) {
    gl_read_from(texture);
    gl.glBindBuffer(GL_PIXEL_PACK_BUFFER, buffer);
    for (rectangle part = {0}; next_rectangle(self, span, &part);)
        gl.glReadPixels(part.x, part.y, part.width, part.height, GL_RGBA_INTEGER, GL_UNSIGNED_INT,
                        gl_as_pointer(position + part.skipped_bytes));
    gl.glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);
}

/* Earlier targets are taken off, because only what all have in common can be drawn. */
void gl_set_targets(gl_device *self, const gl_target *targets, uint32_t count) {
    GLenum points[FRAGMENT_MAX_TARGETS];
    for (uint32_t i = 0; i < greatest(count, self->target_count); i++) {
        const gl_target target = i < count ? targets[i] : (gl_target){0};
        const GLenum point = GL_COLOR_ATTACHMENT0 + i;
        if (target.is_layer)
            gl.glFramebufferTextureLayer(GL_DRAW_FRAMEBUFFER, point, target.texture, 0,
                                         (GLint)target.layer);
        else
            gl.glFramebufferTexture2D(GL_DRAW_FRAMEBUFFER, point, GL_TEXTURE_2D, target.texture, 0);
        points[i] = target.texture ? point : GL_NONE;
    }
    gl.glDrawBuffers((GLsizei)count, points);
    self->target_count = count;
}

void gl_set_input(uint32_t unit, GLenum kind, GLuint texture) {
    gl.glActiveTexture(GL_TEXTURE0 + unit);
    gl.glBindTexture(kind, texture);
}

void gl_draw_span(const gl_device *self, gl_span span) {
    for (rectangle part = {0}; next_rectangle(self, span, &part);) {
        gl.glViewport(part.x, part.y, part.width, part.height);
        gl.glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
    }
}
