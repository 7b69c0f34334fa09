/* Streams are packed and aligned, so other blocks and pixels pass through scratch memory. */
#include "codec/bc/fragment.h"

#include "algo/cache.h"
#include "runtime/require.h"

#include <string.h>

/* A two-dimensional stream, at the start of `memory`. */
typedef struct grid {
    rn_buffer *memory; /* the caller's, or null until scratch stands in */
    size_t width, height;
    uint32_t element_bytes;
    rn_buffer *scratch, *view;
} grid;

bool bc_wants_fragments(const bc_job *job) {
    uint32_t features = rn_device_describe(job->image.device)->features;
    if (job->desc.mode != RN_MODE_AUTO)
        return job->desc.mode == RN_MODE_FRAGMENT;
    const char *setting = setting_text("RUNNEL_MODE");
    bool can_copy = !job->image.texture;
    return !(features & RN_FEATURE_COMPUTE) || (features & RN_FEATURE_FRAGMENT && can_copy &&
                                                setting && strcmp(setting, "fragment") == 0);
}

static size_t size_of(const grid *self) {
    return self->width * self->height * self->element_bytes;
}

static rn_status open_grid(const bc_job *job, grid *self) {
    uint32_t align_bytes = self->element_bytes & -self->element_bytes;
    if (!self->memory || rn_buffer_describe(self->memory)->place % align_bytes)
        TRY(algo_scratch_take(job->image.device, job->desc.queue, size_of(self), &self->scratch));
    rn_buffer_desc desc = {
        .element_bytes = self->element_bytes, .rank = 2, .extent = {self->width, self->height}};
    return rn_buffer_view(self->scratch ? self->scratch : self->memory, 0, &desc, &self->view);
}

static void close_grid(const bc_job *job, const grid *self) {
    rn_buffer_release(self->view);
    algo_scratch_give(job->desc.queue, self->scratch);
}

static rn_status count_channels(const bc_job *job, uint32_t *channels) {
    const rn_texture_info *info = rn_texture_describe(job->image.texture);
    *channels = info ? info->texel_bytes : job->image.channels;
    if (info &&
        (info->type != (job->format->is_signed ? RN_CHANNEL_SNORM8 : RN_CHANNEL_UNORM8) ||
         (info->order != RN_ORDER_RGBA && info->order != RN_ORDER_RG && info->order != RN_ORDER_R)))
        return ERROR_SET(RN_ERROR_UNSUPPORTED,
                         "in fragment mode, %s decodes only to R, RG and RGBA textures of %s",
                         job->format->name, job->format->is_signed ? "SNORM8" : "UNORM8");
    return RN_OK;
}

static rn_status draw(const bc_job *job, grid *blocks, grid *pixels) {
    static const char *const channels[] = {"CHANNELS=1", "CHANNELS=2", "CHANNELS=3", "CHANNELS=4"};
    const bc_image *image = &job->image;
    rn_queue *queue = job->desc.queue;
    TRY(open_grid(job, blocks));
    TRY(open_grid(job, pixels));
    if (blocks->scratch)
        TRY(rn_buffer_copy(queue, blocks->scratch, 0, blocks->memory, 0, size_of(blocks)));
    TRY(bc_job_launch(job, &(bc_launch){.name = "decode_pixel",
                                        .option = channels[pixels->element_bytes - 1],
                                        .args = {RN_ARG(blocks->view), RN_ARG(pixels->view)}}));
    if (image->texture)
        return rn_texture_copy_from_buffer(queue, image->texture, NULL, pixels->scratch, NULL);
    rn_box_copy rows = {.size = {image->width * image->channels, image->height, 1},
                        .to.row_bytes = image->row_bytes};
    return pixels->scratch ? rn_buffer_copy_box(queue, image->buffer, pixels->scratch, &rows)
                           : RN_OK;
}

rn_status bc_decode_fragments(const bc_job *job, rn_buffer *blocks) {
    const bc_image *image = &job->image;
    bool is_packed = image->row_bytes == image->width * image->channels;
    grid from = {blocks, bc_block_count(image->width), bc_block_count(image->height),
                 .element_bytes = job->format->block_bytes};
    grid to = {is_packed ? image->buffer : NULL, image->width, .height = image->height};
    TRY(count_channels(job, &to.element_bytes));
    rn_status status = draw(job, &from, &to);
    close_grid(job, &from);
    close_grid(job, &to);
    return status;
}
