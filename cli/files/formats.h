/* Reads and writes arrays as files. A format is one file_format and a line in formats.c. Every
 * function fails with a message that names the file. */
#ifndef RUNNEL_CLI_FORMATS_H
#define RUNNEL_CLI_FORMATS_H

#include "../stopwatch.h"
#include "array.h"

#include <runnel/bc.h>
#include <stdio.h>

typedef struct texture_options {
    rn_bc_desc codec;
    bool has_format, has_dx10_header, is_marked_srgb;
    const char *first_option; /* as it was typed; null if there was none */
} texture_options;

/* What the user asked of a file. Zero means default. */
typedef struct file_options {
    bool has_index;
    size_t index; /* the one mask or image to read */
    size_t level; /* of a mipmap */
    texture_options texture;
} file_options;

/* What a format has to add to the line that `convert` prints. */
typedef struct file_report {
    char encoding[64];          /* "BC3, 10 levels" */
    double squared_error;       /* the mean over the samples that were written */
    double alpha_squared_error; /* a lossy format's alpha counts apart */
    double device_seconds;      /* in the codec's kernels, with their wait */
    size_t size_bytes;          /* zero for a pipe; the caller of the format fills it in */
} file_report;

/* One file being read or written. */
typedef struct file_job {
    const char *path;
    file_options options;
    FILE *file;
    file_report report;
} file_job;

typedef struct file_format {
    const char *name;
    const char *extensions[2];
    /* A file starts with one of these. Null: the format has no mark, and goes by its extension. */
    const char *first_bytes;
    /* For an image format: bit n is set if it holds n channels. Zero: it holds other arrays. */
    unsigned channel_counts;
    bool has_16_bits, has_signed_bytes;
    bool has_any_pixel; /* also other types and more channels, which `write` checks */
    bool has_items;     /* `read` applies the index itself */
    bool has_levels;
    bool is_lossy;
    array (*read)(file_job *job);
    void (*write)(file_job *job, const array *data);
} file_format;

extern const file_format npy_format, png_format, jpeg_format, dds_format;
extern const file_format tga_format, rnl_format, coco_format;

/* The device for formats that run kernels. It is opened at first use; a name is borrowed. */
void files_name_device(const char *name);
const char *files_device_name(void);
rn_device *files_device(void);

/* An untyped buffer on that device, for these bytes of the host's. Where it can it uses them in
 * place, so they must outlive it. files_fetch() brings a kernel's results back to them. */
rn_buffer *files_buffer(unsigned char *bytes, size_t size_bytes, bool is_input);
void files_fetch(rn_buffer *buffer, unsigned char *bytes);

/* Fetches only the buffer's first bytes, and writes them to the file. */
void files_write_front(const file_job *job, rn_buffer *buffer, unsigned char *bytes,
                       size_t size_bytes);

/* As check(), naming the file if it is at fault. */
void files_check(const file_job *job, rn_status status);

/* Checks a call of a codec likewise, waits for its kernels, and reports their time. */
#define FILES_RUN_CODEC(job, call)                                                                 \
    do {                                                                                           \
        const double start_seconds = now_seconds();                                                \
        files_finish_codec(job, call, start_seconds);                                              \
    } while (0)
void files_finish_codec(file_job *job, rn_status status, double start_seconds);

/* The format is told by the contents. */
array file_read(file_job *job);
array file_read_array(const char *path);

/* The rest of the file, followed by a zero byte, for free(). */
unsigned char *file_read_rest(const file_job *job, size_t *size_bytes);
void file_write_bytes(const file_job *job, const void *bytes, size_t size_bytes);

/* The format is told by the extension, in either case. */
const file_format *file_format_for(const char *path);

/* Fails unless the file's format holds this type and shape. `data` needs no bytes yet. */
void file_check_array(const char *path, const array *data);

/* The file appears at output_commit(). */
void file_write(file_job *job, const array *data);
void file_write_array(const char *path, const array *data);

/* An image is rows x columns x channels, and a grey one rows x columns. */
array_shape image_shape(size_t rows, size_t columns, size_t channels);
size_t image_channels(const array_shape *shape);

/* Whether it is an image of bytes that has no alpha, or 255 throughout. */
bool image_is_opaque(const array *image);

#endif
