/* Textures. On every device the texels lie row after row in a buffer, or the back end makes it seem
 * so. Each transfer is thus a copy of a box of its bytes. */
#include "backends/float_mode.h"
#include "builtins/texture_format.h"
#include "runtime/objects.h"
#include "runtime/texture_format.h"

#include <inttypes.h>
#include <stdlib.h>

enum {
    ROW_ALIGN_BYTES = 64,
    CACHE_PERIOD_BYTES = 4096, /* rows this far apart would all compete for the same cache sets */
};

/* The most that an axis may hold; 1 if the shape lacks it. */
static uint64_t axis_limit(const rn_device_info *limits, rn_texture_shape shape, uint32_t axis) {
    const uint64_t flat = limits->max_texture_extent, layers = limits->max_texture_layers;
    switch (shape) {
    case RN_TEXTURE_1D: return (const uint64_t[]){flat, 1, 1}[axis];
    case RN_TEXTURE_1D_BUFFER: return axis ? 1 : limits->max_texture_buffer_texels;
    case RN_TEXTURE_1D_ARRAY: return (const uint64_t[]){flat, layers, 1}[axis];
    case RN_TEXTURE_2D: return (const uint64_t[]){flat, flat, 1}[axis];
    case RN_TEXTURE_2D_ARRAY: return (const uint64_t[]){flat, flat, layers}[axis];
    default: return limits->max_texture_extent_3d;
    }
}

static rn_status describe(rn_device *device, const rn_texture_desc *desc, rn_texture_info *info) {
    REQUIRE_UNRESERVED(desc);
    const char *shape = texture_shape_name(desc->shape);
    REQUIRE(shape, "%d is no rn_texture_shape", (int)desc->shape);
    *info = (rn_texture_info){.device = device,
                              .shape = desc->shape,
                              .order = desc->order,
                              .type = desc->type,
                              .texel_bytes = (uint32_t)rn_texel_bytes(desc->order, desc->type)};
    REQUIRE(info->texel_bytes, "there is no format with channel order %d and channel type %d",
            (int)desc->order, (int)desc->type);
    for (uint32_t axis = 0; axis < 3; axis++) {
        const size_t extent = desc->extent[axis];
        const uint64_t limit = axis_limit(&device->native->info, desc->shape, axis);
        REQUIRE(limit == 1 ? extent <= 1 : extent >= 1,
                "a %s texture cannot have an extent of %zu on axis %u", shape, extent, axis);
        if (extent > limit)
            return ERROR_SET(RN_ERROR_UNSUPPORTED,
                             "a %s texture's extent on axis %u is at most %" PRIu64 ", not %zu",
                             shape, axis, limit, extent);
        info->extent[axis] = greatest(extent, 1);
    }
    return RN_OK;
}

static size_t own_row_bytes(const rn_texture_info *info) {
    const backend *api = info->device->api;
    const size_t wanted =
        api->texture_row_bytes ? api->texture_row_bytes(info->device->native, info) : 0;
    if (wanted)
        return wanted;
    const size_t row_bytes = round_up(info->extent[0] * info->texel_bytes, ROW_ALIGN_BYTES);
    return row_bytes + (row_bytes % CACHE_PERIOD_BYTES ? 0 : ROW_ALIGN_BYTES);
}

static rn_status get_storage(rn_texture *self, const rn_texture_desc *desc, rn_layout *layout) {
    const rn_texture_info *info = &self->info;
    const size_t size[3] = {info->extent[0] * info->texel_bytes, info->extent[1], info->extent[2]};
    *layout = desc->buffer ? (rn_layout){0, desc->row_bytes, desc->slice_bytes}
                           : (rn_layout){0, own_row_bytes(info), 0};
    TRY(layout_complete(size, layout, &self->span_bytes));
    /* Kernels number texels with an int. */
    if (self->span_bytes / info->texel_bytes > INT32_MAX)
        return ERROR_SET(RN_ERROR_UNSUPPORTED, "a texture must span fewer than 2^31 texels");
    self->has_own_storage = !desc->buffer;
    if (self->has_own_storage) {
        const rn_buffer_desc bytes = {.extent = {round_up(self->span_bytes, layout->row_bytes)}};
        return rn_buffer_create(info->device, &bytes, &self->storage);
    }
    REQUIRE(desc->buffer->info.device == info->device, "the texture's buffer is on another device");
    TRY(buffer_check_reachable(desc->buffer));
    REQUIRE((desc->buffer->address | layout->row_bytes | layout->slice_bytes) % info->texel_bytes ==
                0,
            "the address and pitches of a texture's buffer must be multiples of %u bytes",
            info->texel_bytes);
    TRY(buffer_check_range(desc->buffer, 0, self->span_bytes));
    self->storage = buffer_retain(desc->buffer);
    return RN_OK;
}

static rn_status set_up(rn_texture *self, rn_device *device, const rn_texture_desc *desc) {
    const rn_texture_info *info = &self->info;
    self->references = 1;
    TRY(describe(device, desc, &self->info));
    rn_layout layout;
    TRY(get_storage(self, desc, &layout));
    const bool is_aligned =
        (self->storage->address | layout.row_bytes | layout.slice_bytes) % 16 == 0;
    self->argument = (kernel_texture){
        .format = texture_format_word(info->order, info->type) | (uint32_t)is_aligned
                                                                     << FORMAT_IS_ALIGNED,
        .size = {(int32_t)info->extent[0], (int32_t)info->extent[1], (int32_t)info->extent[2]},
        .address = self->storage->address,
        .row_bytes = layout.row_bytes,
        .slice_bytes = layout.slice_bytes,
    };
    if (desc->data)
        TRY(rn_texture_write(&device->setup_queue, self, NULL, desc->data,
                             &(rn_layout){0, desc->row_bytes, desc->slice_bytes}));
    return device->api->bind_texture
               ? device->api->bind_texture(device->native, info, &self->storage->owner->memory,
                                           &self->argument)
               : RN_OK;
}

rn_status rn_texture_create(rn_device *device, const rn_texture_desc *desc, rn_texture **texture) {
    REQUIRE_AND_CLEAR(texture);
    REQUIRE_GIVEN(device);
    REQUIRE_GIVEN(desc);
    REQUIRE(!desc->data || !desc->buffer, "a texture has `data` or `buffer`, not both");
    *texture = calloc(1, sizeof **texture);
    const rn_status status = *texture ? set_up(*texture, device, desc) : OUT_OF_HOST_MEMORY();
    if (status != RN_OK) {
        rn_texture_release(*texture);
        *texture = NULL;
    }
    return status;
}

rn_texture *texture_retain(rn_texture *texture) {
    texture->references++;
    return texture;
}

void rn_texture_release(rn_texture *texture) {
    if (!texture || --texture->references)
        return;
    rn_device *device = texture->info.device;
    if (texture->storage && device->api->unbind_texture)
        device->api->unbind_texture(device->native, &texture->argument);
    rn_buffer_release(texture->storage);
    free(texture);
}

const rn_texture_info *rn_texture_describe(const rn_texture *texture) {
    return texture ? &texture->info : NULL;
}

static rn_region region_or_whole(const rn_texture *texture, const rn_region *region) {
    const size_t *extent = texture->info.extent;
    return region ? *region : (rn_region){.size = {extent[0], extent[1], extent[2]}};
}

/* Gives a region's size with x in bytes, and where it lies in the storage. */
static rn_status locate(const rn_texture *texture, const rn_region *given, size_t size[3],
                        rn_layout *layout) {
    const rn_region region = region_or_whole(texture, given);
    const size_t pitches[3] = {texture->info.texel_bytes, texture->argument.row_bytes,
                               texture->argument.slice_bytes};
    *layout = (rn_layout){0, pitches[1], pitches[2]};
    for (uint32_t axis = 0; axis < 3; axis++) {
        const size_t extent = texture->info.extent[axis], origin = region.origin[axis];
        size[axis] = region.size[axis];
        REQUIRE(origin <= extent && size[axis] <= extent - origin,
                "%zu texels from %zu do not fit in the texture's %zu on axis %u", size[axis],
                origin, extent, axis);
        layout->offset_bytes += origin * pitches[axis];
    }
    size[0] *= pitches[0];
    return RN_OK;
}

/* The copy between a region and what `outside` lays out. */
static rn_status plan_copy(const rn_texture *texture, const rn_region *region,
                           const rn_layout *outside, bool is_write, rn_box_copy *box) {
    REQUIRE(texture, "the texture of a read, write or copy is null");
    *(is_write ? &box->from : &box->to) = outside ? *outside : (rn_layout){0};
    return locate(texture, region, box->size, is_write ? &box->to : &box->from);
}

rn_status rn_texture_read(rn_queue *queue, rn_texture *texture, const rn_region *region, void *to,
                          const rn_layout *layout) {
    rn_box_copy box;
    TRY(plan_copy(texture, region, layout, false, &box));
    return rn_buffer_read_box(queue, texture->storage, &box, to);
}

rn_status rn_texture_write(rn_queue *queue, rn_texture *texture, const rn_region *region,
                           const void *from, const rn_layout *layout) {
    rn_box_copy box;
    TRY(plan_copy(texture, region, layout, true, &box));
    return rn_buffer_write_box(queue, texture->storage, &box, from);
}

rn_status rn_texture_copy_to_buffer(rn_queue *queue, rn_texture *texture, const rn_region *region,
                                    rn_buffer *to, const rn_layout *layout) {
    rn_box_copy box;
    TRY(plan_copy(texture, region, layout, false, &box));
    return rn_buffer_copy_box(queue, to, texture->storage, &box);
}

rn_status rn_texture_copy_from_buffer(rn_queue *queue, rn_texture *texture, const rn_region *region,
                                      rn_buffer *from, const rn_layout *layout) {
    rn_box_copy box;
    TRY(plan_copy(texture, region, layout, true, &box));
    return rn_buffer_copy_box(queue, texture->storage, from, &box);
}

rn_status rn_texture_copy(rn_queue *queue, rn_texture *to, const size_t to_origin[3],
                          rn_texture *from, const rn_region *region) {
    REQUIRE_GIVEN(to);
    REQUIRE_GIVEN(from);
    REQUIRE(to->info.order == from->info.order && to->info.type == from->info.type,
            "a copy needs two textures of the same format");
    rn_region target = region_or_whole(from, region);
    for (uint32_t axis = 0; axis < 3; axis++)
        target.origin[axis] = to_origin ? to_origin[axis] : 0;
    rn_box_copy box;
    TRY(locate(from, region, box.size, &box.from));
    TRY(locate(to, &target, box.size, &box.to));
    return rn_buffer_copy_box(queue, to->storage, from->storage, &box);
}

/* Fills the first row, and then doubles what is filled, along y and then z. */
rn_status rn_texture_fill(rn_queue *queue, rn_texture *texture, const rn_region *region,
                          const rn_color *color) {
    REQUIRE_GIVEN(texture);
    REQUIRE_GIVEN(color);
    size_t size[3];
    rn_layout first;
    TRY(locate(texture, region, size, &first));
    if (!size[0] || !size[1] || !size[2])
        return RN_OK;
    unsigned char texel[TEXTURE_MAX_TEXEL_BYTES];
    const float_mode mode = float_mode_reset();
    texture_encode(&texture->info, color, texel);
    float_mode_restore(mode);
    rn_buffer *storage = texture->storage;
    TRY(rn_buffer_fill(queue, storage, first.offset_bytes, size[0], texel,
                       texture->info.texel_bytes));
    rn_box_copy box = {.size = {size[0], 1, 1}, .from = first, .to = first};
    for (uint32_t axis = 1; axis < 3; axis++) {
        const size_t pitch_bytes = axis == 1 ? first.row_bytes : first.slice_bytes;
        for (size_t done = 1; done < size[axis]; done *= 2) {
            box.size[axis] = least(done, size[axis] - done);
            box.to.offset_bytes = first.offset_bytes + done * pitch_bytes;
            TRY(rn_buffer_copy_box(queue, storage, storage, &box));
        }
        box.size[axis] = size[axis];
    }
    return RN_OK;
}
