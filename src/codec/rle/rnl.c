/* .rnl images: the host's side of kernels/rnl_*.cl. */
#include "codec/rle/gathers.h"
#include "codec/rle/rnl_header.h"

#include <inttypes.h>

enum {
    BLOCK_ITEMS = RNL_BLOCK_PIXELS / 32
};

static bool begin(rle_call *call, const char *name, const rn_rnl_desc *desc) {
    return rle_begin(call, (rle_common){name, desc->pixels, desc->file, desc->texture, desc->queue,
                                        desc->report, desc->reserved}) &&
           outcome_require(&call->outcome, desc->pixels || desc->texture,
                           "`pixels` or `texture` is needed");
}

/* Too large a number stays too large. */
static uint32_t narrowed(size_t number) {
    return (uint32_t)least(number, UINT32_MAX);
}

static rn_rnl_header header_of_texture(const rn_texture_info *info) {
    static const rn_scalar scalars[] = {
        [RN_CHANNEL_UNORM8] = RN_U8,   [RN_CHANNEL_UNORM16] = RN_U16, [RN_CHANNEL_SNORM8] = RN_I8,
        [RN_CHANNEL_SNORM16] = RN_I16, [RN_CHANNEL_F16] = RN_F16,     [RN_CHANNEL_F32] = RN_F32,
        [RN_CHANNEL_I8] = RN_I8,       [RN_CHANNEL_I16] = RN_I16,     [RN_CHANNEL_I32] = RN_I32,
        [RN_CHANNEL_U8] = RN_U8,       [RN_CHANNEL_U16] = RN_U16,     [RN_CHANNEL_U32] = RN_U32};
    const rn_scalar scalar = scalars[info->type];
    return (rn_rnl_header){.width = narrowed(info->extent[0]),
                           .height = narrowed(info->extent[1]),
                           .scalar = scalar,
                           .channels = narrowed(info->texel_bytes / rn_scalar_bytes(scalar))};
}

static rn_rnl_header header_of_buffer(rle_call *call, const rn_buffer_info *info) {
    outcome_require(&call->outcome, info->rank == 2 || info->rank == 3,
                    "without `header`, `pixels` needs the extents {width, height} or "
                    "{channels, width, height}");
    const size_t first = info->rank == 3;
    const size_t pixel_bytes = info->element_bytes * (first ? info->extent[0] : 1);
    return (rn_rnl_header){.width = narrowed(info->extent[first]),
                           .height = narrowed(info->extent[first + 1]),
                           .scalar = info->scalar,
                           .channels = narrowed(pixel_bytes / rn_scalar_bytes(info->scalar))};
}

static bool complete(rle_call *call, rn_rnl_header *header) {
    const char *flaw = rnl_complete(header);
    return outcome_require(&call->outcome, !flaw, "%s", flaw ? flaw : "");
}

static rn_buffer *pixels_of(rle_call *call, const rnl_view *view, uint32_t pixel_bytes,
                            rle_access access) {
    const rn_texture_info *texture = rn_texture_describe(call->common.texture);
    const uint32_t width = view->region_width, height = view->region_height;
    const bool fits = texture ? texture->extent[0] == width && texture->extent[1] == height &&
                                    texture->extent[2] == 1 && texture->texel_bytes == pixel_bytes
                              : rle_decoded_bytes(call) >= (uint64_t)width * height * pixel_bytes;
    outcome_require(&call->outcome, fits,
                    "the %s does not hold %" PRIu32 " x %" PRIu32 " pixels of %" PRIu32 " bytes",
                    texture ? "texture" : "buffer", width, height, pixel_bytes);
    return rle_decoded(call, "pixels", access);
}

static void define_blocks(rle_call *call, const rn_rnl_header *header) {
    const uint32_t bytes = rnl_pixel_bytes(header);
    rle_start_defines(call, BLOCK_ITEMS);
    rle_define_element(call, bytes, call->is_general && (bytes == 2 || bytes > 4));
}

static void encode(rle_call *call, const rn_rnl_desc *desc, const rn_rnl_header *header) {
    const rnl_view view = rnl_whole_view(header);
    const rnl_header_words words = rnl_words_of(header);
    const rn_launch_desc blocks = RLE_GROUPS((uint64_t)view.block_count, BLOCK_ITEMS);
    rn_buffer *file = rle_bytes(call, "file", desc->file, RLE_WRITE);
    rn_buffer *pixels = pixels_of(call, &view, rnl_pixel_bytes(header), RLE_READ);
    rn_buffer *bitmaps = rle_scratch(call, (uint64_t)view.block_count * RNL_BLOCK_PIXELS / 8);
    rn_buffer *offsets = rle_sizes(call, view.block_count);
    define_blocks(call, header);
    RLE_LAUNCH(call, RLE_KERNELS "rnl_encode.cl", "measure_blocks", blocks, pixels,
               rn_arg_bytes(&view, sizeof view), bitmaps, offsets);
    rle_place(call, offsets, view.block_count);
    RLE_LAUNCH(call, RLE_KERNELS "rnl_encode.cl", "write_blocks", blocks, pixels,
               rn_arg_bytes(&view, sizeof view), rn_arg_bytes(&words, sizeof words), bitmaps,
               offsets, file != NULL, file, call->report);
}

rn_status rn_rnl_encode(const rn_rnl_desc *desc, size_t *file_bytes) {
    if (!desc)
        return rle_refuse_null(__func__, file_bytes);
    rle_call call;
    if (!begin(&call, __func__, desc))
        return rle_end(&call, file_bytes);
    outcome_require(&call.outcome, !desc->region, "only decoding takes a region");
    rn_rnl_header header = desc->header ? *desc->header
                           : desc->texture
                               ? header_of_texture(rn_texture_describe(desc->texture))
                               : header_of_buffer(&call, rn_buffer_describe(desc->pixels));
    header.file_bytes = rle_size_bytes(desc->file);
    if (complete(&call, &header))
        encode(&call, desc, &header);
    return rle_end(&call, file_bytes);
}

static bool find_header(rle_call *call, const rn_rnl_desc *desc, rn_rnl_header *header) {
    const uint64_t held_bytes = rle_size_bytes(desc->file);
    unsigned char bytes[RN_RNL_HEADER_BYTES];
    const size_t read_bytes = least(held_bytes, sizeof bytes);
    *header = desc->header ? *desc->header : (rn_rnl_header){0};
    if (!outcome_require(&call->outcome, desc->file, "`file` is needed"))
        return false;
    if (!desc->header &&
        outcome_try(&call->outcome, rn_buffer_read(desc->queue, desc->file, 0, read_bytes, bytes)))
        outcome_try(&call->outcome, rn_rnl_read_header(bytes, read_bytes, header));
    if (!complete(call, header))
        return false;
    if (header->file_bytes == 0)
        header->file_bytes = held_bytes;
    const uint64_t needed_bytes =
        greatest(header->file_bytes, rnl_table_end(rnl_whole_view(header).block_count));
    return held_bytes >= needed_bytes ||
           outcome_try(&call->outcome, ERROR_SET(RN_ERROR_DATA,
                                                 "the .rnl file is truncated: it has %" PRIu64
                                                 " of %" PRIu64 " bytes",
                                                 held_bytes, needed_bytes));
}

/* Gives the number of blocks that the region touches. */
static uint64_t narrow_view(rle_call *call, const rn_region *region, rnl_view *view) {
    if (!region)
        return view->block_count;
    const size_t *origin = region->origin, *size = region->size;
    if (!outcome_require(&call->outcome,
                         origin[0] <= view->width && size[0] <= view->width - origin[0] &&
                             origin[1] <= view->height && size[1] <= view->height - origin[1] &&
                             origin[2] == 0 && size[2] <= 1,
                         "the region is not inside the image of %u x %u", view->width,
                         view->height))
        return 0;
    const uint32_t width = 1U << view->block_shift, height = RNL_BLOCK_PIXELS / width;
    view->x = (uint32_t)origin[0];
    view->y = (uint32_t)origin[1];
    view->region_width = (uint32_t)size[0];
    view->region_height = (uint32_t)size[1];
    view->first_across = view->x / width;
    view->first_down = view->y / height;
    view->touched_across = (uint32_t)divide_up(origin[0] + size[0], width) - view->first_across;
    const uint64_t touched_down = divide_up(origin[1] + size[1], height) - view->first_down;
    return size[0] && size[1] ? view->touched_across * touched_down : 0;
}

static void decode(rle_call *call, rn_buffer *file, const rnl_view *view, uint64_t blocks,
                   rn_buffer *pixels) {
    const rn_arg whole = rn_arg_bytes(view, sizeof *view);
    rle_clear_report(call);
    rle_define(call, "PAINTS", !call->is_serial);
    RLE_LAUNCH(call, RLE_KERNELS "rnl_decode.cl", "decode_blocks", RLE_GROUPS(blocks, BLOCK_ITEMS),
               file, whole, pixels, call->report);
    if (call->is_serial)
        RLE_LAUNCH(call, RLE_KERNELS "rnl_paint_serial.cl", "paint_blocks", RLE_ITEMS(blocks), file,
                   whole, pixels, call->report);
}

static void decode_by_gathers(rle_call *call, rn_buffer *file, const rnl_view *view,
                              uint64_t blocks, rn_buffer *pixels) {
    rn_buffer *words = RLE_STREAM(call, file, RN_U32, .extent = {view->file_bytes / 4});
    rn_buffer *verdicts = RLE_STREAM(call, NULL, RN_U64, .extent = {blocks});
    RLE_DRAW(call, "rnl_gathers.cl", "judge_blocks", words, rn_arg_bytes(view, sizeof *view),
             verdicts);
    rle_conclude(call, verdicts, NULL, 0);
    RLE_DRAW(call, "rnl_gathers.cl", "decode_pixels", words, rn_arg_bytes(view, sizeof *view),
             pixels);
}

rn_status rn_rnl_decode(const rn_rnl_desc *desc) {
    if (!desc)
        return rle_refuse_null(__func__, NULL);
    rle_call call;
    rn_rnl_header header;
    if (!begin(&call, __func__, desc) || !find_header(&call, desc, &header))
        return rle_end(&call, NULL);
    rnl_view view = rnl_whole_view(&header);
    const uint64_t blocks = narrow_view(&call, desc->region, &view);
    rn_buffer *file = rle_bytes(&call, "file", desc->file, RLE_READ);
    rn_buffer *pixels = pixels_of(&call, &view, rnl_pixel_bytes(&header), RLE_WRITE);
    define_blocks(&call, &header);
    if (!blocks)
        rle_clear_report(&call);
    else if (rle_wants_gathers(&call, desc->mode))
        decode_by_gathers(&call, file, &view, blocks,
                          RLE_STREAM(&call, pixels, .element_bytes = rnl_pixel_bytes(&header),
                                     .extent = {view.region_width, view.region_height}));
    else
        decode(&call, file, &view, blocks, pixels);
    return rle_end(&call, NULL);
}
