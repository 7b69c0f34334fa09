/* PNG files, through libpng. Samples are taken as stored, without gamma or colour conversion;
 * palettes, transparent colours and depths under 8 bits are expanded. */
#include "../fail.h"
#include "formats.h"
#include "progress.h"

#include <png.h>
#include <zlib.h>

static void on_error(png_structp png, const char *message) {
    const file_job *job = png_get_error_ptr(png);
    if (ferror(job->file))
        fail_file(job->path);
    fail("%s: PNG: %s", job->path, feof(job->file) ? "the file is cut short" : message);
}

/* Warnings are about chunks that carry no pixels, such as colour profiles. */
static void on_warning(png_structp png, const char *message) {
    (void)png, (void)message;
}

static array read_png(file_job *job) {
    png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, job, on_error, on_warning);
    png_infop info = png_create_info_struct(png);
    if (!info)
        fail("out of memory");
    png_init_io(png, job->file);
    png_read_info(png, info);
    png_set_expand(png);
    png_set_swap(png);
    int passes = png_set_interlace_handling(png);
    png_read_update_info(png, info);

    size_t rows = png_get_image_height(png, info);
    array image = {
        .scalar = png_get_bit_depth(png, info) == 16 ? RN_U16 : RN_U8,
        .shape = image_shape(rows, png_get_image_width(png, info), png_get_channels(png, info)),
    };
    array_allocate(&image);
    for (int pass = 0; pass < passes; pass++)
        for (size_t row = 0; row < rows; row++) {
            png_read_row(png, image.bytes + row * png_get_rowbytes(png, info), NULL);
            progress_advance((size_t)pass * rows + row, (size_t)passes * rows);
        }
    png_read_end(png, NULL);
    png_destroy_read_struct(&png, &info, NULL);
    return image;
}

static void write_png(file_job *job, const array *image) {
    static const int color_types[] = {PNG_COLOR_TYPE_GRAY, PNG_COLOR_TYPE_GRAY_ALPHA,
                                      PNG_COLOR_TYPE_RGB, PNG_COLOR_TYPE_RGB_ALPHA};
    size_t rows = image->shape.extent[0], columns = image->shape.extent[1];
    if (rows > PNG_USER_HEIGHT_MAX || columns > PNG_USER_WIDTH_MAX)
        fail("%s: a PNG may have at most %d rows and columns", job->path, PNG_USER_WIDTH_MAX);
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, job, on_error, on_warning);
    png_infop info = png_create_info_struct(png);
    if (!info)
        fail("out of memory");
    png_init_io(png, job->file);
    /* On photos this is as small as zlib's level 3 with every filter, in half the time. */
    png_set_filter(png, PNG_FILTER_TYPE_BASE, PNG_FILTER_PAETH);
    png_set_compression_strategy(png, Z_RLE);
    png_set_IHDR(png, info, (png_uint_32)columns, (png_uint_32)rows,
                 image->scalar == RN_U16 ? 16 : 8, color_types[image_channels(&image->shape) - 1],
                 PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    png_write_info(png, info);
    png_set_swap(png);
    for (size_t row = 0; row < rows; row++) {
        png_write_row(png, image->bytes + row * png_get_rowbytes(png, info));
        progress_advance(row, rows);
    }
    png_write_end(png, NULL);
    png_destroy_write_struct(&png, &info);
}

const file_format png_format = {
    .name = "PNG",
    .extensions = {".png"},
    .first_bytes = "\x89",
    .channel_counts = 1 << 1 | 1 << 2 | 1 << 3 | 1 << 4,
    .has_16_bits = true,
    .read = read_png,
    .write = write_png,
};
