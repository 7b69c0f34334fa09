/* Reads and writes arrays as .npy, PNG and JPEG files. Every function fails with a message that
 * names the file. */
#ifndef RUNNEL_CLI_FORMATS_H
#define RUNNEL_CLI_FORMATS_H

#include "array.h"

#include <stdio.h>

typedef struct file_format {
    const char *name;
    const char *extensions[2];
    int first_byte;
    /* For an image format: bit n is set if it holds n channels. Zero: it holds any array. */
    unsigned channel_counts;
    bool has_16_bits;
    array (*read)(FILE *file, const char *path);
    void (*write)(FILE *file, const char *path, const array *data);
} file_format;

extern const file_format npy_format, png_format, jpeg_format;

/* The format is told by the contents. */
array file_read_array(const char *path);

/* The format is told by the extension, in either case. */
const file_format *file_format_for(const char *path);

/* Fails unless the file's format holds this type and shape. `data` needs no bytes yet. */
void file_check_array(const char *path, const array *data);

/* The file appears at output_commit(). */
void file_write_array(const char *path, const array *data);

/* An image is rows x columns x channels, and a grey one rows x columns. */
array_shape image_shape(size_t rows, size_t columns, size_t channels);
size_t image_channels(const array_shape *shape);

#endif
