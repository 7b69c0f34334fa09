/* Textures that the caller's own context uses too. Between jobs their texels are in a texture of
 * OpenGL. A shader that has it in a slot reaches it there. For any other use it is *staged*: copied
 * to its allocation's buffer, and after the job back again if it was changed.
 *
 * All but gl_share_texture() and gl_assign_slots() are for the device's thread. */
#ifndef RUNNEL_BACKENDS_GL_SHARED_TEXTURE_H
#define RUNNEL_BACKENDS_GL_SHARED_TEXTURE_H

#include "backends/gl/formats.h"
#include "backends/gl/mirror.h"

typedef struct gl_rows {
    uint32_t first, count;
} gl_rows;

typedef struct gl_shared_texture {
    GLuint name;
    bool is_borrowed;
    bool is_storable; /* it can be bound as an image */
    gl_format format;
    uint32_t format_word; /* see texture_format.h */
    uint32_t width, height, row_bytes, texel_bytes;
    bool has_buffer; /* of the full size, from the first time that it is staged */
    gl_rows changed; /* in the buffer, by this job */
} gl_shared_texture;

/* shared_texture.c */
rn_status gl_share_texture(backend_device *device, const rn_texture_info *info,
                           const backend_memory *memory, const kernel_texture *texture,
                           uint32_t *name);
void gl_drop_shared_texture(const gl_shared_texture *shared);
/* Fails if the caller has changed more than its texels, in a way that matters to this use. Binds it
 * to the active unit. */
rn_status gl_check_shared_texture(gl_device *self, const gl_shared_texture *shared, bool is_stored);

/* stage.c. The first comes before gl_memory_use(), and does nothing for other memory. It changes
 * the program and the bindings. A job may change one range of each texture. */
rn_status gl_stage(gl_device *self, gl_memory *memory, gl_use use);
void gl_unstage(gl_device *self, gl_memory *memory, gl_shared_texture *shared);

/* slots.c */
void gl_assign_slots(const backend_launch *launch, compiler_variant *variant);
/* Checks a launch's shared textures, and stages those that have no slot. */
rn_status gl_stage_arguments(gl_device *self, const compiler_plan *plan,
                             const backend_launch *launch);
/* False if there are none. */
bool gl_bind_slots(const compiler_plan *plan, const backend_launch *launch);

#endif
