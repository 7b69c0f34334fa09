/* DDS files of BC1 to BC5, through the library's block codec. */
#include "../fail.h"
#include "formats.h"

#include <runnel/dds.h>
#include <stdlib.h>

static bool is_signed(rn_bc_format format) {
    return format == RN_BC4_SIGNED || format == RN_BC5_SIGNED;
}

static size_t stored_channels(rn_bc_format format) {
    return format <= RN_BC3 ? 4 : format == RN_BC4 || format == RN_BC4_SIGNED ? 1 : 2;
}

static rn_pixels pixels_of(const array *image, rn_buffer *buffer) {
    return (rn_pixels){.buffer = buffer,
                       .width = image->shape.extent[1],
                       .height = image->shape.extent[0],
                       .channels = (uint32_t)image_channels(&image->shape)};
}

static void describe(file_job *job, const rn_dds_desc *dds) {
    char levels[32] = "";
    if (dds->level_count > 1)
        snprintf(levels, sizeof levels, ", %u levels", dds->level_count);
    snprintf(job->report.encoding, sizeof job->report.encoding, "%s%s%s",
             rn_bc_format_name(dds->format), dds->is_premultiplied ? " premultiplied" : "", levels);
}

static uint32_t narrowed(size_t number) {
    return number < UINT32_MAX ? (uint32_t)number : UINT32_MAX;
}

static rn_dds_surface choose_surface(const file_job *job, const rn_dds_desc *dds) {
    if (dds->image_count > 1 && !job->options.has_index)
        fail("%s: the file holds %u images; choose one with --index", job->path, dds->image_count);
    rn_dds_surface surface;
    files_check(job, rn_dds_locate(dds, narrowed(job->options.index), narrowed(job->options.level),
                                   &surface));
    return surface;
}

static array read_dds(file_job *job) {
    size_t size_bytes = 0;
    unsigned char *bytes = file_read_rest(job, &size_bytes);
    rn_dds_desc dds;
    files_check(job, rn_dds_parse(bytes, size_bytes, &dds));
    rn_dds_surface surface = choose_surface(job, &dds);
    size_t channels = stored_channels(dds.format);
    array image = {
        .scalar = is_signed(dds.format) ? RN_I8 : RN_U8,
        .is_premultiplied = dds.is_premultiplied,
        /* An image of two channels would be grey and alpha. */
        .shape = image_shape(surface.height, surface.width, channels == 2 ? 3 : channels),
    };
    array_allocate(&image);
    rn_buffer *blocks = files_buffer(bytes + surface.offset_bytes, surface.size_bytes, true);
    rn_pixels pixels = pixels_of(&image, files_buffer(image.bytes, image.size_bytes, false));
    FILES_RUN_CODEC(job, rn_bc_decode(blocks, &pixels, &(rn_bc_desc){.format = dds.format}));
    files_fetch(pixels.buffer, image.bytes);
    rn_buffer_release(pixels.buffer);
    rn_buffer_release(blocks);
    free(bytes);
    describe(job, &dds);
    return image;
}

static rn_bc_format choose_format(const file_job *job, const array *image) {
    const texture_options *asked = &job->options.texture;
    if (image->scalar != RN_I8)
        return asked->has_format                                      ? asked->codec.format
               : asked->codec.ignores_alpha || image_is_opaque(image) ? RN_BC1
                                                                      : RN_BC3;
    size_t channels =
        asked->has_format ? stored_channels(asked->codec.format) : image_channels(&image->shape);
    if (channels == 4)
        fail("%s: signed bytes fit only BC4 and BC5", job->path);
    return channels == 1 ? RN_BC4_SIGNED : RN_BC5_SIGNED;
}

static void report_error(file_job *job, const rn_dds_desc *dds, const rn_bc_error *error) {
    size_t channels = stored_channels(dds->format);
    double samples = (double)error->colour_pixels * (double)(channels == 4 ? 3 : channels);
    double squares = (double)(error->squares[0] + error->squares[1] + error->squares[2]);
    job->report.squared_error = squares > 0 ? squares / samples : 0;
    job->report.alpha_squared_error =
        (double)error->squares[3] / (double)(dds->width * dds->height);
}

static void write_dds(file_job *job, const array *image) {
    const texture_options *asked = &job->options.texture;
    rn_bc_desc codec = asked->codec;
    codec.format = choose_format(job, image);
    rn_dds_desc dds = {.format = codec.format,
                       .width = image->shape.extent[1],
                       .height = image->shape.extent[0],
                       .is_srgb = asked->is_marked_srgb,
                       .is_premultiplied = image->is_premultiplied && codec.format <= RN_BC3,
                       .has_dx10_header = asked->has_dx10_header};
    dds.level_count = codec.level_count ? rn_bc_level_count(dds.width, dds.height) : 1;
    unsigned char header[RN_DDS_MAX_HEADER_BYTES];
    size_t header_bytes = 0;
    files_check(job, rn_dds_write_header(&dds, header, &header_bytes));

    size_t size_bytes = rn_bc_size_bytes(dds.format, dds.width, dds.height, dds.level_count);
    unsigned char *bytes = allocate(size_bytes, 1);
    rn_buffer *blocks = files_buffer(bytes, size_bytes, false);
    rn_pixels pixels = pixels_of(image, files_buffer(image->bytes, image->size_bytes, true));
    FILES_RUN_CODEC(job, rn_bc_encode(&pixels, blocks, &codec));
    rn_bc_error error;
    check(rn_bc_compare(&pixels, blocks, &codec, &error));
    files_fetch(blocks, bytes);
    rn_buffer_release(pixels.buffer);
    rn_buffer_release(blocks);

    file_write_bytes(job, header, header_bytes);
    file_write_bytes(job, bytes, size_bytes);
    free(bytes);
    describe(job, &dds);
    report_error(job, &dds, &error);
}

const file_format dds_format = {
    .name = "DDS",
    .extensions = {".dds"},
    .first_bytes = "D",
    .channel_counts = 1 << 1 | 1 << 2 | 1 << 3 | 1 << 4,
    .has_signed_bytes = true,
    .has_items = true,
    .is_lossy = true,
    .has_levels = true,
    .read = read_dds,
    .write = write_dds,
};
