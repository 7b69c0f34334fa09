/* Textures that hold a run of bytes, 16 to a texel, folded into rows of gl_device.row_texels. These
 * make, fill, read and draw over them, on the device's thread. */
#ifndef RUNNEL_BACKENDS_GL_TEXELS_H
#define RUNNEL_BACKENDS_GL_TEXELS_H

#include "backends/gl/gl.h"

/* Texels by their number. */
typedef struct gl_span {
    uint32_t begin, end;
} gl_span;

static inline gl_span gl_span_around(size_t begin_bytes, size_t end_bytes) {
    return (gl_span){(uint32_t)(begin_bytes / FRAGMENT_TEXEL_BYTES),
                     (uint32_t)divide_up(end_bytes, FRAGMENT_TEXEL_BYTES)};
}

static inline void *gl_as_pointer(uintptr_t position) {
    return (void *)position; /* NOLINT(performance-no-int-to-ptr): OpenGL takes offsets so */
}

/* A render target: a 2D texture, or with `is_layer` one layer of an array. Zero is none. */
typedef struct gl_target {
    GLuint texture;
    bool is_layer;
    uint32_t layer;
} gl_target;

/* Both leave it bound to the active unit, and give zero once the job has failed. Zero layers give a
 * 2D texture. */
GLuint gl_new_texture(gl_device *self, GLenum format, uint32_t width, uint32_t height,
                      uint32_t layers);
GLuint gl_new_stream_texture(gl_device *self, uint32_t texel_count);

/* `position` is the offset of the span's first texel in `buffer`. For an upload the buffer may be
 * zero, and the position the host's address. */
void gl_upload(const gl_device *self, GLuint texture, gl_span span, GLuint buffer,
               uintptr_t position);
void gl_download(const gl_device *self, GLuint texture, gl_span span, GLuint buffer,
                 uintptr_t position);

/* Makes it the source of glReadPixels() and glCopyTexSubImage2D(). */
void gl_read_from(GLuint texture);

void gl_set_targets(gl_device *self, const gl_target *targets, uint32_t count);
void gl_set_input(uint32_t unit, GLenum kind, GLuint texture);
/* Runs the current program once for each of these texels of the targets. */
void gl_draw_span(const gl_device *self, gl_span span);

#endif
