#include "codec/bc/job.h"

#include "algo/cache.h"
#include "runtime/attachment.h"
#include "runtime/require.h"

#include <stdio.h>

enum {
    DEFAULT_ALPHA_CUTOFF = 128,
    MAX_DEFINES = 8,
    MAX_ARGS = 9,
};

static rn_status check_texture(const rn_pixels *pixels, bc_image *image) {
    const rn_texture_info *info = rn_texture_describe(pixels->texture);
    REQUIRE(!pixels->buffer && !pixels->width && !pixels->height && !pixels->channels &&
                !pixels->row_bytes,
            "pixels in a texture take no buffer, size, channels or row_bytes");
    REQUIRE(info->shape == RN_TEXTURE_2D, "the block codec takes only 2D textures");
    REQUIRE(
        info->type <= RN_CHANNEL_F32,
        "the block codec takes textures of normalised or floating-point channels, not integers");
    *image = (bc_image){.texture = pixels->texture,
                        .device = info->device,
                        .width = info->extent[0],
                        .height = info->extent[1],
                        .channels = 4};
    return RN_OK;
}

rn_status bc_image_check(const rn_pixels *pixels, bc_image *image) {
    REQUIRE(pixels && (pixels->buffer || pixels->texture), "the pixels need a buffer or a texture");
    REQUIRE_UNRESERVED(pixels);
    if (pixels->texture)
        return check_texture(pixels, image);
    const rn_buffer_info *info = rn_buffer_describe(pixels->buffer);
    uint32_t channels = pixels->channels ? pixels->channels : 4;
    REQUIRE(channels <= 4, "pixels have 1 to 4 channels, not %u", channels);
    REQUIRE(bc_is_valid_extent(pixels->width) && bc_is_valid_extent(pixels->height),
            "an image of %zu x %zu pixels is outside the limits of 1 to %d on each side",
            pixels->width, pixels->height, RN_BC_MAX_EXTENT);
    size_t packed_bytes = pixels->width * channels;
    size_t row_bytes = pixels->row_bytes ? pixels->row_bytes : packed_bytes;
    REQUIRE(row_bytes >= packed_bytes && row_bytes <= UINT32_MAX,
            "row_bytes is %zu, but must be from %zu to 2^32 - 1", row_bytes, packed_bytes);
    size_t needed_bytes = (pixels->height - 1) * row_bytes + packed_bytes;
    REQUIRE(needed_bytes <= info->size_bytes,
            "%zu x %zu pixels of %u channels need %zu bytes, but their buffer has %zu",
            pixels->width, pixels->height, channels, needed_bytes, info->size_bytes);
    *image = (bc_image){pixels->buffer, NULL,      info->device, pixels->width,
                        pixels->height, row_bytes, channels};
    return RN_OK;
}

rn_status bc_job_check(const rn_pixels *pixels, const rn_bc_desc *desc, bc_job *job) {
    *job = (bc_job){.desc = desc ? *desc : (rn_bc_desc){0}};
    rn_bc_desc *own = &job->desc;
    REQUIRE_UNRESERVED(own);
    job->format = bc_format_of(own->format);
    REQUIRE(job->format, "%d is no block format", (int)own->format);
    REQUIRE((unsigned)own->quality <= RN_BC_BEST, "%d is no quality", (int)own->quality);
    REQUIRE((unsigned)own->mode <= RN_MODE_FRAGMENT, "%d is no mode", (int)own->mode);
    REQUIRE(own->alpha_cutoff <= UINT8_MAX, "alpha_cutoff is %u, past 255", own->alpha_cutoff);
    TRY(bc_image_check(pixels, &job->image));
    uint32_t most = rn_bc_level_count(job->image.width, job->image.height);
    if (!own->level_count || own->level_count == RN_BC_ALL_LEVELS)
        own->level_count = own->level_count ? most : 1;
    own->alpha_cutoff = own->alpha_cutoff ? own->alpha_cutoff : DEFAULT_ALPHA_CUTOFF;
    own->queue = own->queue ? own->queue : rn_device_queue(job->image.device);
    return RN_OK;
}

rn_status bc_job_check_blocks(const bc_job *job, const rn_buffer *blocks, uint32_t level_count) {
    const bc_image *image = &job->image;
    REQUIRE(blocks, "the buffer of blocks is null");
    REQUIRE(level_count <= rn_bc_level_count(image->width, image->height),
            "an image of %zu x %zu pixels cannot have %u levels", image->width, image->height,
            level_count);
    size_t needed_bytes =
        rn_bc_size_bytes(job->desc.format, image->width, image->height, level_count);
    size_t size_bytes = rn_buffer_describe(blocks)->size_bytes;
    REQUIRE(needed_bytes <= size_bytes,
            "%zu x %zu pixels take %zu bytes as %s%s, but the buffer of blocks has %zu",
            image->width, image->height, needed_bytes, job->format->name,
            level_count > 1 ? " with mipmaps" : "", size_bytes);
    REQUIRE(!buffers_overlap(image->buffer, blocks), "the blocks overlap the pixels");
    return RN_OK;
}

bool bc_job_has_alpha(const bc_job *job) {
    return job->format->is_colour && job->image.channels % 2 == 0 && !job->desc.ignores_alpha;
}

typedef struct recipe {
    const char *defines[MAX_DEFINES];
    char texts[MAX_DEFINES][sizeof "SOURCE_ALIGN=4294967295"];
    rn_arg args[MAX_ARGS];
    size_t define_count, arg_count;
} recipe;

static void define(recipe *self, const char *name, const char *suffix, uint32_t value) {
    char *text = self->texts[self->define_count];
    snprintf(text, sizeof *self->texts, "%s%s=%u", name, suffix, value);
    self->defines[self->define_count++] = text;
}

/* The widest access that suits every row of a block. A CPU gains nothing by knowing it. */
static uint32_t row_alignment(const bc_image *image) {
    if (image->texture || rn_device_describe(image->device)->features & RN_FEATURE_HOST_MEMORY)
        return 1;
    return 1U << __builtin_ctzl(image->row_bytes | 4 * image->channels);
}

static void add_image(recipe *self, const char *role, const bc_image *image, int32_t size[2]) {
    if (!image)
        return;
    uint32_t alignment = row_alignment(image);
    define(self, role, "", image->texture ? 0 : image->channels);
    define(self, role, "_ALIGN", alignment);
    size[0] = (int32_t)image->width;
    size[1] = (int32_t)image->height;
    self->args[self->arg_count++] = image->texture ? RN_ARG(image->texture) : RN_ARG(image->buffer);
    self->args[self->arg_count++] = rn_arg_vector(RN_I32, 2, size);
    self->args[self->arg_count++] = RN_ARG(image->row_bytes / alignment);
}

static bool has_blocks(const bc_launch *launch) {
    return !launch->source || !launch->target;
}

static rn_status launch_as_given(const bc_job *job, const bc_launch *launch) {
    if (launch->width && !(rn_device_describe(job->image.device)->features & RN_FEATURE_COMPUTE))
        return ERROR_SET(
            RN_ERROR_UNSUPPORTED,
            "without compute shaders, this device can only decode %s, in fragment mode",
            job->format->name);
    recipe made = {0};
    int32_t source_size[2], target_size[2];
    define(&made, "IS_SIGNED", "", job->format->is_signed);
    if (has_blocks(launch))
        define(&made, "FORMAT", "", job->format->number);
    if (launch->source)
        define(&made, "HAS_ALPHA", "", bc_job_has_alpha(job));
    add_image(&made, "SOURCE", launch->source, source_size);
    add_image(&made, "TARGET", launch->target, target_size);
    if (launch->option)
        made.defines[made.define_count++] = launch->option;
    for (size_t i = 0; i < COUNT_OF(launch->args) && launch->args[i].kind; i++)
        made.args[made.arg_count++] = launch->args[i];

    char file[64];
    snprintf(file, sizeof file, "codec/bc/kernels/%s.cl", launch->name);
    rn_kernel *kernel = NULL;
    TRY(algo_kernel(job->image.device, file, made.defines, made.define_count, launch->name,
                    &kernel));
    rn_launch_desc desc = {.global_size = {launch->width, launch->height},
                           .queue = job->desc.queue,
                           .mode = launch->width ? RN_MODE_AUTO : RN_MODE_FRAGMENT};
    return rn_kernel_launch(kernel, &desc, made.args, made.arg_count);
}

static rn_status repack(const bc_job *job, const bc_image *from, const bc_image *to,
                        const char *option) {
    return launch_as_given(job, &(bc_launch){"repack", from, to, option, .width = from->width,
                                             .height = from->height});
}

/* Leaves `rgba` without a buffer if general code takes the image as it is. */
static rn_status stand_in(const bc_job *job, const bc_launch *launch, const bc_image *image,
                          bc_image *rgba) {
    const bool drops_alpha =
        image == launch->source && job->format->is_colour && job->desc.ignores_alpha;
    if (!image ||
        (image->buffer && (!has_blocks(launch) || (image->channels == 4 && !drops_alpha))))
        return RN_OK;
    *rgba = (bc_image){NULL, NULL, image->device, image->width, image->height, 4 * image->width, 4};
    return algo_scratch_take(image->device, job->desc.queue, rgba->row_bytes * rgba->height,
                             &rgba->buffer);
}

static rn_status launch_through(const bc_job *job, const bc_launch *launch, bc_image *source,
                                bc_image *target) {
    TRY(stand_in(job, launch, launch->source, source));
    TRY(stand_in(job, launch, launch->target, target));
    bc_job on_rgba = *job;
    bc_launch staged = *launch;
    staged.source = source->buffer ? source : launch->source;
    staged.target = target->buffer ? target : launch->target;
    if (source->buffer && has_blocks(launch)) {
        TRY(repack(job, launch->source, source,
                   job->format->is_colour ? "FORMAT=BC1" : "FORMAT=BC4"));
        on_rgba.image = *source;
        on_rgba.desc.ignores_alpha = false;
    } else if (source->buffer) {
        TRY(repack(job, launch->source, source, NULL));
    }
    TRY(launch_as_given(&on_rgba, &staged));
    return target->buffer ? repack(job, target, launch->target, NULL) : RN_OK;
}

/* General code for blocks knows only RGBA buffers, and that for mipmaps no textures. */
rn_status bc_job_launch(const bc_job *job, const bc_launch *launch) {
    if (!device_is_general(job->image.device))
        return launch_as_given(job, launch);
    bc_image source = {0}, target = {0};
    const rn_status status = launch_through(job, launch, &source, &target);
    algo_scratch_give(job->desc.queue, target.buffer);
    algo_scratch_give(job->desc.queue, source.buffer);
    return status;
}
