/* Linear filtering in hardware. OpenGL cannot sample a buffer as a 2D texture, so a texture that a
 * kernel filters gets a copy, an *image*, which is renewed after any change to its allocation. A
 * shared texture is its own image.
 *
 * The host's handle is the image's address. A shader's is an index into its array of samplers, with
 * a high word that tells whether the coordinates are normalised. */
#include "backends/gl/shared_texture.h"
#include "base/embedded.h"
#include "builtins/texture_format.h"

#include <stdlib.h>
#include <string.h>

enum {
    TILE_SIDE = 16
};

_Static_assert(KERNEL_FILTER_SAMPLERS == KERNEL_FILTER_TEXTURES * HANDLE_COUNT,
               "one for each edge");

typedef struct gl_image {
    gl_memory *memory;
    GLuint texture;   /* once it is needed */
    uint64_t version; /* the memory's, when it was copied */
    uint32_t width, height;
    struct {
        uint32_t first_byte, row_bytes, texel_bytes;
    } rows; /* as in image.glsl */
} gl_image;

typedef struct image_job {
    gl_job job;
    gl_image *image;
} image_job;

/* Null if the texture has none. */
static gl_image *image_of(const kernel_texture *texture) {
    gl_image *image = NULL;
    memcpy(&image, texture->handles, sizeof image);
    return image;
}

static gl_image *image_of_param(const backend_launch *launch, const kernel_param *param) {
    kernel_texture texture;
    memcpy(&texture, launch->arguments + param->offset_bytes, sizeof texture);
    return image_of(&texture);
}

rn_status gl_bind_texture(backend_device *device, const rn_texture_info *info,
                          const backend_memory *memory, kernel_texture *texture) {
    if (!(device->abilities.extras & DEVICE_FILTERS_TEXTURES) ||
        !backend_suits_filter_hardware(info) ||
        greatest(info->extent[0], info->extent[1]) > gl_device_of(device)->max_texture_extent)
        return RN_OK;
    gl_image *image = malloc(sizeof *image);
    if (!image)
        return OUT_OF_HOST_MEMORY();
    *image = (gl_image){
        gl_memory_of(memory), .width = (uint32_t)info->extent[0],
        .height = (uint32_t)info->extent[1],
        .rows = {(uint32_t)texture->address, (uint32_t)texture->row_bytes, info->texel_bytes}};
    memcpy(texture->handles, &image, sizeof image);
    texture->format |= 1U << FORMAT_HAS_HANDLES;
    return RN_OK;
}

static rn_status delete_image(gl_device *self, gl_job *job) {
    (void)self;
    gl.glDeleteTextures(1, &((image_job *)job)->image->texture);
    return RN_OK;
}

void gl_unbind_texture(backend_device *device, kernel_texture *texture) {
    gl_image *image = image_of(texture);
    if (image)
        gl_run(device, &(image_job){{delete_image, .action = "delete a texture"}, image}.job);
    free(image);
}

/* The first image brings the shader that fills them, and a sampler on each unit for good. */
static rn_status set_up(gl_device *self) {
    static const GLint edges[HANDLE_COUNT] = {[HANDLE_CLAMP] = GL_CLAMP_TO_EDGE,
                                              [HANDLE_BORDER] = GL_CLAMP_TO_BORDER,
                                              [HANDLE_REPEAT] = GL_REPEAT};
    TRY(gl_link_compute(self, embedded_find("backends/gl/image.glsl")->bytes,
                        &(gl_shape){.group_size = {TILE_SIDE, TILE_SIDE / 2, 1}},
                        &self->image_filler));
    GLuint *samplers = self->filter_samplers;
    gl.glGenSamplers(HANDLE_COUNT, samplers);
    for (int i = 0; i < HANDLE_COUNT; i++) {
        gl.glSamplerParameteri(samplers[i], GL_TEXTURE_MIN_FILTER, GL_LINEAR);
        gl.glSamplerParameteri(samplers[i], GL_TEXTURE_WRAP_S, edges[i]);
        gl.glSamplerParameteri(samplers[i], GL_TEXTURE_WRAP_T, edges[i]);
    }
    for (GLuint i = 0; i < KERNEL_FILTER_SAMPLERS; i++)
        gl.glBindSampler(GL_FIRST_FILTER_UNIT + i, samplers[i % HANDLE_COUNT]);
    return RN_OK;
}

static void renew(gl_device *self, gl_image *image) {
    if (!image->texture)
        image->texture = gl_new_texture(self, GL_RGBA8, image->width, image->height, 0);
    gl_memory_use(
        self, image->memory,
        (gl_use){GL_SIDE_BUFFER, GL_ACCESS_READ, GL_USER_HOST, 0, image->memory->size_bytes});
    gl.glUseProgram(self->image_filler);
    gl.glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, image->memory->buffer);
    gl.glBindImageTexture(0, image->texture, 0, GL_FALSE, 0, GL_WRITE_ONLY, GL_RGBA8);
    gl_set_arguments(self, &image->rows, sizeof image->rows);
    gl.glDispatchCompute((GLuint)divide_up(image->width, TILE_SIDE),
                         (GLuint)divide_up(image->height, TILE_SIDE / 2), 1);
    gl.glMemoryBarrier(GL_TEXTURE_FETCH_BARRIER_BIT);
    if (gl_succeeded(self))
        image->version = image->memory->version;
}

static rn_status make_ready(gl_device *self, gl_image *image, GLuint *texture) {
    if (!self->image_filler)
        TRY(set_up(self));
    const gl_shared_texture *shared = image->memory->shared_texture;
    if (!shared && image->version != image->memory->version)
        renew(self, image);
    *texture = shared ? shared->name : image->texture;
    return RN_OK;
}

rn_status gl_bind_images(gl_device *self, const backend_launch *launch) {
    const kernel_signature *signature = launch->signature;
    for (uint32_t i = 0, unit = GL_FIRST_FILTER_UNIT; i < signature->param_count; i++) {
        if (!kernel_may_be_filtered(&signature->params[i]))
            continue;
        gl_image *image = image_of_param(launch, &signature->params[i]);
        GLuint texture = 0;
        if (image)
            TRY(make_ready(self, image, &texture));
        for (int edge = 0; edge < HANDLE_COUNT; edge++)
            gl_set_input(unit++, GL_TEXTURE_2D, texture);
        gl.glActiveTexture(GL_TEXTURE0); /* which other textures pass through */
    }
    return RN_OK;
}

void gl_name_images(const kernel_signature *signature, unsigned char *block) {
    for (uint32_t i = 0, sampler = 0; i < signature->param_count; i++) {
        if (!kernel_may_be_filtered(&signature->params[i]))
            continue;
        uint32_t handles[HANDLE_COUNT][2];
        for (int edge = 0; edge < HANDLE_COUNT; edge++) {
            handles[edge][0] = sampler++;
            handles[edge][1] = edge == HANDLE_REPEAT;
        }
        memcpy(block + signature->params[i].offset_bytes + offsetof(kernel_texture, handles),
               handles, sizeof handles);
    }
}
