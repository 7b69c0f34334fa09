#include "formats.h"
#include "../fail.h"
#include "output.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

enum {
    MAX_CHANNELS = 4,
    FIRST_READ_BYTES = 1 << 16,
};

static const file_format *const formats[] = {
    &npy_format, &png_format, &jpeg_format, &dds_format,
    &tga_format, &rnl_format, &coco_format, NULL,
};

static const char *device_name;
static rn_device *device;

void files_name_device(const char *name) {
    device_name = name;
}

/* A file starts and ends in host memory, and opening a GPU takes longer than most conversions. */
const char *files_device_name(void) {
    const char *name = device_name ? device_name : getenv("RUNNEL_DEVICE");
    return name && *name ? name : "cpu";
}

rn_device *files_device(void) {
    if (!device)
        check(rn_device_open(files_device_name(), &device));
    return device;
}

rn_buffer *files_buffer(unsigned char *bytes, size_t size_bytes, bool is_input) {
    rn_buffer_desc desc = {.rank = 1, .extent = {size_bytes}};
    if (rn_device_describe(files_device())->features & RN_FEATURE_HOST_MEMORY)
        desc.host_memory = bytes;
    else if (is_input)
        desc.data = bytes;
    rn_buffer *buffer = NULL;
    check(rn_buffer_create(files_device(), &desc, &buffer));
    return buffer;
}

static void fetch_front(rn_buffer *buffer, unsigned char *bytes, size_t size_bytes) {
    const rn_buffer_info *info = rn_buffer_describe(buffer);
    check(info->host_memory == bytes ? rn_queue_finish(rn_device_queue(info->device))
                                     : rn_buffer_read(NULL, buffer, 0, size_bytes, bytes));
}

void files_fetch(rn_buffer *buffer, unsigned char *bytes) {
    fetch_front(buffer, bytes, rn_buffer_describe(buffer)->size_bytes);
}

void files_write_front(const file_job *job, rn_buffer *buffer, unsigned char *bytes,
                       size_t size_bytes) {
    fetch_front(buffer, bytes, size_bytes);
    file_write_bytes(job, bytes, size_bytes);
}

void files_check(const file_job *job, rn_status status) {
    if (status == RN_ERROR_DATA || status == RN_ERROR_ARGUMENT)
        fail("%s: %s", job->path, rn_error_message());
    check(status);
}

void files_finish_codec(file_job *job, rn_status status, double start_seconds) {
    files_check(job, status);
    check(rn_queue_finish(rn_device_queue(files_device())));
    job->report.device_seconds = now_seconds() - start_seconds;
}

typedef struct format_list {
    char text[128];
} format_list;

/* ".npy, .png or .jpg" */
static format_list list_formats(bool by_extension) {
    format_list list = {""};
    size_t used = 0;
    for (const file_format *const *format = formats; *format; format++) {
        const char *joint = format[1] ? ", " : " or ";
        used +=
            (size_t)snprintf(list.text + used, sizeof list.text - used, "%s%s", used ? joint : "",
                             by_extension ? (*format)->extensions[0] : (*format)->name);
    }
    return list;
}

static const file_format *find_by_extension(const char *path) {
    const char *dot = strrchr(path, '.');
    for (const file_format *const *format = formats; dot && *format; format++)
        for (size_t k = 0; k < 2 && (*format)->extensions[k]; k++)
            if (strcasecmp(dot, (*format)->extensions[k]) == 0)
                return *format;
    return NULL;
}

static const file_format *find_by_contents(const file_job *job) {
    int first_byte = ungetc(getc(job->file), job->file);
    if (ferror(job->file))
        fail_file(job->path);
    if (first_byte == EOF)
        fail("%s: the file is empty", job->path);
    const file_format *named = find_by_extension(job->path);
    if (named && !named->first_bytes)
        return named;
    for (const file_format *const *format = formats; first_byte && *format; format++)
        if ((*format)->first_bytes && strchr((*format)->first_bytes, first_byte))
            return *format;
    fail("%s: not a %s file", job->path, list_formats(false).text);
}

static size_t regular_size(FILE *file) {
    struct stat status;
    return fstat(fileno(file), &status) == 0 && S_ISREG(status.st_mode) ? (size_t)status.st_size
                                                                        : 0;
}

/* Keeps one item along the first axis. */
static void take_item(const file_job *job, array *data) {
    size_t index = job->options.index, count = data->shape.extent[0];
    if (data->is_image || data->shape.rank < 3)
        fail("%s: --index picks from several images or masks, but this is one array of %s",
             job->path, shape_format(&data->shape).text);
    if (index >= count)
        fail("%s: --index %zu is past the last of %zu items", job->path, index, count);
    data->size_bytes /= count;
    memmove(data->bytes, data->bytes + index * data->size_bytes, data->size_bytes);
    data->shape.rank--;
    memmove(data->shape.extent, data->shape.extent + 1, data->shape.rank * sizeof(size_t));
}

array file_read(file_job *job) {
    job->file = fopen(job->path, "rb");
    if (!job->file)
        fail_file(job->path);
    job->report.size_bytes = regular_size(job->file);
    const file_format *format = find_by_contents(job);
    if (job->options.level && !format->has_levels)
        fail("%s: --level picks from a DDS file's mipmap, but this is %s", job->path, format->name);
    array data = format->read(job);
    data.is_image = format->channel_counts != 0 && image_channels(&data.shape) <= MAX_CHANNELS;
    fclose(job->file);
    if (job->options.has_index && !format->has_items)
        take_item(job, &data);
    return data;
}

array file_read_array(const char *path) {
    return file_read(&(file_job){.path = path});
}

unsigned char *file_read_rest(const file_job *job, size_t *size_bytes) {
    unsigned char *bytes = NULL;
    *size_bytes = 0;
    for (size_t room = job->report.size_bytes + FIRST_READ_BYTES; !bytes || !feof(job->file);
         room *= 2) {
        unsigned char *larger = realloc(bytes, room + 1);
        if (!larger)
            fail("%s: out of memory", job->path);
        bytes = larger;
        *size_bytes += fread(bytes + *size_bytes, 1, room - *size_bytes, job->file);
        if (ferror(job->file))
            fail_file(job->path);
    }
    bytes[*size_bytes] = 0;
    return bytes;
}

void file_write_bytes(const file_job *job, const void *bytes, size_t size_bytes) {
    if (fwrite(bytes, 1, size_bytes, job->file) != size_bytes)
        fail_file(job->path);
}

const file_format *file_format_for(const char *path) {
    const file_format *format = find_by_extension(path);
    if (!format)
        fail("%s: an output's name must end in %s", path, list_formats(true).text);
    return format;
}

void file_check_array(const char *path, const array *data) {
    const file_format *format = file_format_for(path);
    if (!format->channel_counts || format->has_any_pixel)
        return;
    if (data->scalar != RN_U8 && !(data->scalar == RN_U16 && format->has_16_bits) &&
        !(data->scalar == RN_I8 && format->has_signed_bytes))
        fail("%s: %s cannot hold %s values; save them as .npy", path, format->name,
             rn_scalar_name(data->scalar));
    size_t channels = image_channels(&data->shape);
    if (data->shape.rank < 2 || data->shape.rank > 3 || channels > MAX_CHANNELS ||
        !shape_count(&data->shape))
        fail("%s: an image is ROWSxCOLUMNS with up to %d channels, but this output is %s", path,
             MAX_CHANNELS, shape_format(&data->shape).text);
    if (!(format->channel_counts >> channels & 1))
        fail("%s: %s cannot hold %zu channels; use PNG", path, format->name, channels);
}

void file_write(file_job *job, const array *data) {
    file_check_array(job->path, data);
    job->file = output_open(job->path);
    file_format_for(job->path)->write(job, data);
    if (fflush(job->file) != 0)
        fail_file(job->path);
    job->report.size_bytes = regular_size(job->file);
}

void file_write_array(const char *path, const array *data) {
    file_write(&(file_job){.path = path}, data);
}

array_shape image_shape(size_t rows, size_t columns, size_t channels) {
    return (array_shape){.rank = channels == 1 ? 2 : 3, .extent = {rows, columns, channels}};
}

size_t image_channels(const array_shape *shape) {
    return shape->rank == 3 ? shape->extent[2] : 1;
}

bool image_is_opaque(const array *image) {
    size_t channels = image_channels(&image->shape);
    for (size_t at = channels - 1; channels % 2 == 0 && at < image->size_bytes; at += channels)
        if (image->bytes[at] != UINT8_MAX)
            return false;
    return image->scalar == RN_U8;
}
