/* An allocation is a buffer object and, once a fragment shader has used it, also a texture with the
 * same bytes. Each side knows the texels in which it is out of date, and fetches them only when
 * they are needed. All of this is for the device's thread. */
#ifndef RUNNEL_BACKENDS_GL_MIRROR_H
#define RUNNEL_BACKENDS_GL_MIRROR_H

#include "backends/gl/texels.h"

typedef enum gl_side {
    GL_SIDE_BUFFER,
    GL_SIDE_TEXTURE,
    GL_SIDE_COUNT
} gl_side;

typedef enum gl_access {
    GL_ACCESS_READ,
    GL_ACCESS_UPDATE,  /* may read, and may leave some bytes as they are */
    GL_ACCESS_REPLACE, /* writes every byte */
} gl_access;

/* Who uses the memory, which tells whether data that is moved would stay where it is. */
typedef enum gl_user {
    GL_USER_HOST,    /* reaches either side */
    GL_USER_FIXED,   /* has only this side */
    GL_USER_CHOOSER, /* a launch that could have taken the other */
} gl_user;

typedef struct gl_use {
    gl_side side;
    gl_access access;
    gl_user user;
    size_t begin_bytes, end_bytes;
} gl_use;

typedef struct gl_memory {
    GLuint buffer, texture;
    GLuint spare;     /* a second texture, for a launch that draws over its own input */
    bool is_borrowed; /* the buffer is the caller's */
    struct gl_memory *next_shared;
    struct gl_shared_texture *_Atomic shared_texture; /* or null; any thread may read it */
    size_t size_bytes;
    uint64_t version;             /* grows with each change, from the first fill on */
    gl_span stale[GL_SIDE_COUNT]; /* these never overlap */
    /* Of the last use but the host's, and how many in a row have chosen that side. */
    gl_side side;
    uint32_t streak;
    /* See backend_modes.bytes_to_move. Any thread may read these. */
    _Atomic uint32_t input_toll[GL_SIDE_COUNT], output_toll[GL_SIDE_COUNT];
} gl_memory;

static inline gl_memory *gl_memory_of(const backend_memory *memory) {
    return memory->block;
}

static inline gl_user gl_user_of(const backend_launch *launch) {
    return launch->is_mode_chosen ? GL_USER_CHOOSER : GL_USER_FIXED;
}

static inline gl_span gl_memory_span(const gl_memory *memory) {
    return gl_span_around(0, memory->size_bytes);
}

/* Brings up to date what the use needs, and notes what it is about to change. Of the uses that one
 * command makes, the reads must be told first. It changes the bindings for pixels and textures. If
 * there is no memory for the texture, the job has failed and nothing is noted. */
void gl_memory_use(gl_device *self, gl_memory *memory, gl_use use);

/* The side from which the host can get at these bytes without moving any. */
gl_side gl_memory_side_to_read(const gl_memory *memory, size_t begin_bytes, size_t end_bytes);

/* The spare has no particular contents. */
GLuint gl_memory_spare(gl_device *self, gl_memory *memory);
void gl_memory_swap_spare(gl_memory *memory);

/* From the memory's texture to another, which is left bound. */
void gl_copy_rows(const gl_device *self, const gl_memory *memory, uint32_t first_row,
                  uint32_t row_count, GLuint to, uint32_t to_row);

/* What only the texture has is lost. */
void gl_memory_drop_textures(gl_memory *memory);

/* sharing.c: these put the memory on the device's list and take it off, unless that is done. */
void gl_start_sharing(gl_device *self, gl_memory *memory);
void gl_stop_sharing(gl_device *self, const gl_memory *memory);

#endif
