/* JPEG files, grey or RGB, through libjpeg. Rows are taken as stored, whatever EXIF says. */
#include "../fail.h"
#include "formats.h"
#include "progress.h"

#include <jerror.h>
#include <jpeglib.h>
#include <stdlib.h>

enum {
    QUALITY = 95
};

typedef struct jpeg_errors {
    struct jpeg_error_mgr manager;
    const char *path;
} jpeg_errors;

static void on_error(j_common_ptr jpeg) {
    char message[JMSG_LENGTH_MAX];
    jpeg->err->format_message(jpeg, message);
    fail("%s: JPEG: %s", ((const jpeg_errors *)jpeg->err)->path, message);
}

/* libjpeg makes up the pixels that a damaged file lacks, and only warns. */
static void on_message(j_common_ptr jpeg, int level) {
    int code = jpeg->err->msg_code;
    bool is_harmless =
        code == JWRN_EXTRANEOUS_DATA || code == JWRN_JFIF_MAJOR || code == JWRN_NOT_SEQUENTIAL;
    if (level < 0 && !is_harmless)
        on_error(jpeg);
}

static struct jpeg_error_mgr *report_to(jpeg_errors *errors, const char *path) {
    jpeg_std_error(&errors->manager);
    errors->manager.error_exit = on_error;
    errors->manager.emit_message = on_message;
    errors->path = path;
    return &errors->manager;
}

static JSAMPROW row_of(const array *image, size_t row) {
    return image->bytes + row * image->shape.extent[1] * image_channels(&image->shape);
}

static array read_jpeg(file_job *job) {
    const char *path = job->path;
    jpeg_errors errors;
    struct jpeg_decompress_struct jpeg = {.err = report_to(&errors, path)};
    jpeg_create_decompress(&jpeg);
    jpeg_stdio_src(&jpeg, job->file);
    jpeg_read_header(&jpeg, TRUE);
    if (jpeg.out_color_space != JCS_GRAYSCALE && jpeg.out_color_space != JCS_RGB)
        fail("%s: this JPEG is neither grey nor RGB; convert it from CMYK first", path);
    jpeg_start_decompress(&jpeg);
    array image = {
        .scalar = RN_U8,
        .shape = image_shape(jpeg.output_height, jpeg.output_width, (size_t)jpeg.output_components),
    };
    array_allocate(&image);
    while (jpeg.output_scanline < jpeg.output_height) {
        jpeg_read_scanlines(&jpeg, &(JSAMPROW){row_of(&image, jpeg.output_scanline)}, 1);
        progress_advance(jpeg.output_scanline, jpeg.output_height);
    }
    jpeg_finish_decompress(&jpeg);
    jpeg_destroy_decompress(&jpeg);
    return image;
}

static double squared_error(const char *path, const array *image, unsigned char *bytes,
                            size_t size_bytes) {
    file_job written = {.path = path, .file = fmemopen(bytes, size_bytes, "rb")};
    if (!written.file)
        fail_file(path);
    array decoded = read_jpeg(&written);
    fclose(written.file);
    uint64_t sum = 0;
    for (size_t i = 0; i < image->size_bytes; i++) {
        int difference = image->bytes[i] - decoded.bytes[i];
        sum += (uint64_t)(difference * difference);
    }
    free(decoded.bytes);
    return (double)sum / (double)image->size_bytes;
}

static void write_jpeg(file_job *job, const array *image) {
    const char *path = job->path;
    if (image->shape.extent[0] > JPEG_MAX_DIMENSION || image->shape.extent[1] > JPEG_MAX_DIMENSION)
        fail("%s: a JPEG may have at most %ld rows and columns", path, JPEG_MAX_DIMENSION);
    jpeg_errors errors;
    struct jpeg_compress_struct jpeg = {.err = report_to(&errors, path)};
    jpeg_create_compress(&jpeg);
    unsigned char *bytes = NULL;
    unsigned long size_bytes = 0;
    jpeg_mem_dest(&jpeg, &bytes, &size_bytes);
    jpeg.image_height = (JDIMENSION)image->shape.extent[0];
    jpeg.image_width = (JDIMENSION)image->shape.extent[1];
    jpeg.input_components = (int)image_channels(&image->shape);
    jpeg.in_color_space = jpeg.input_components == 1 ? JCS_GRAYSCALE : JCS_RGB;
    jpeg_set_defaults(&jpeg);
    jpeg_set_quality(&jpeg, QUALITY, TRUE);
    jpeg_start_compress(&jpeg, TRUE);
    while (jpeg.next_scanline < jpeg.image_height)
        jpeg_write_scanlines(&jpeg, &(JSAMPROW){row_of(image, jpeg.next_scanline)}, 1);
    jpeg_finish_compress(&jpeg);
    jpeg_destroy_compress(&jpeg);
    file_write_bytes(job, bytes, size_bytes);
    job->report.squared_error = squared_error(path, image, bytes, size_bytes);
    free(bytes);
}

const file_format jpeg_format = {
    .name = "JPEG",
    .extensions = {".jpg", ".jpeg"},
    .first_bytes = "\xff",
    .channel_counts = 1 << 1 | 1 << 3,
    .is_lossy = true,
    .read = read_jpeg,
    .write = write_jpeg,
};
