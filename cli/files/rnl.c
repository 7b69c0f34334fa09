/* .rnl files, through the library's codec. */
#include "../fail.h"
#include "formats.h"

#include <inttypes.h>
#include <runnel/rnl.h>
#include <stdlib.h>

static array read_rnl(file_job *job) {
    size_t size_bytes = 0;
    unsigned char *bytes = file_read_rest(job, &size_bytes);
    rn_rnl_header header;
    files_check(job, rn_rnl_read_header(bytes, size_bytes, &header));
    if (size_bytes < header.file_bytes)
        fail("%s: the file is truncated: it has %zu of %" PRIu64 " bytes", job->path, size_bytes,
             header.file_bytes);
    array image = {.scalar = header.scalar == RN_UNTYPED ? RN_U8 : header.scalar,
                   .shape = image_shape(header.height, header.width, header.channels)};
    array_allocate(&image);
    const rn_rnl_desc desc = {.pixels = files_buffer(image.bytes, image.size_bytes, false),
                              .file = files_buffer(bytes, size_bytes, true),
                              .header = &header};
    FILES_RUN_CODEC(job, rn_rnl_decode(&desc));
    files_fetch(desc.pixels, image.bytes);
    rn_buffer_release(desc.pixels);
    rn_buffer_release(desc.file);
    free(bytes);
    return image;
}

static void write_rnl(file_job *job, const array *image) {
    const size_t *extent = image->shape.extent, channels = image_channels(&image->shape);
    const rn_rnl_header header = {(uint32_t)extent[1], (uint32_t)extent[0], image->scalar,
                                  .channels = (uint32_t)channels};
    size_t size_bytes = rn_rnl_bound(&header);
    if (!size_bytes || image->shape.rank < 2 || image->shape.rank > 3 ||
        (extent[0] | extent[1] | channels) > INT32_MAX)
        fail("%s: an .rnl image is ROWSxCOLUMNS with up to 16 bytes a pixel, but this is %s of %s",
             job->path, shape_format(&image->shape).text, rn_scalar_name(image->scalar));
    unsigned char *bytes = allocate(size_bytes, 1);
    const rn_rnl_desc desc = {.pixels = files_buffer(image->bytes, image->size_bytes, true),
                              .file = files_buffer(bytes, size_bytes, false),
                              .header = &header};
    FILES_RUN_CODEC(job, rn_rnl_encode(&desc, &size_bytes));
    files_write_front(job, desc.file, bytes, size_bytes);
    rn_buffer_release(desc.pixels);
    rn_buffer_release(desc.file);
    free(bytes);
}

const file_format rnl_format = {
    .name = "RNL",
    .extensions = {".rnl"},
    .first_bytes = "\x92",
    .channel_counts = 1 << 1 | 1 << 2 | 1 << 3 | 1 << 4,
    .has_signed_bytes = true,
    .has_any_pixel = true,
    .read = read_rnl,
    .write = write_rnl,
};
