#include "formats.h"
#include "../fail.h"
#include "output.h"

#include <string.h>
#include <strings.h>

enum {
    FORMAT_COUNT = 3,
    MAX_CHANNELS = 4
};

static const file_format *const formats[FORMAT_COUNT] = {&npy_format, &png_format, &jpeg_format};

array file_read_array(const char *path) {
    FILE *file = fopen(path, "rb");
    if (!file)
        fail_file(path);
    int first_byte = ungetc(getc(file), file);
    if (ferror(file))
        fail_file(path);
    for (size_t i = 0; i < FORMAT_COUNT; i++) {
        if (formats[i]->first_byte == first_byte) {
            array data = formats[i]->read(file, path);
            data.is_image = formats[i]->channel_counts != 0;
            fclose(file);
            return data;
        }
    }
    fail("%s: %s", path, first_byte == EOF ? "the file is empty" : "not a .npy, PNG or JPEG file");
}

const file_format *file_format_for(const char *path) {
    const char *dot = strrchr(path, '.');
    for (size_t i = 0; dot && i < FORMAT_COUNT; i++)
        for (size_t k = 0; k < 2 && formats[i]->extensions[k]; k++)
            if (strcasecmp(dot, formats[i]->extensions[k]) == 0)
                return formats[i];
    fail("%s: an output's name must end in .npy, .png, .jpg or .jpeg", path);
}

void file_check_array(const char *path, const array *data) {
    const file_format *format = file_format_for(path);
    if (!format->channel_counts)
        return;
    if (data->scalar != RN_U8 && !(data->scalar == RN_U16 && format->has_16_bits))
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

void file_write_array(const char *path, const array *data) {
    file_check_array(path, data);
    file_format_for(path)->write(output_open(path), path, data);
}

array_shape image_shape(size_t rows, size_t columns, size_t channels) {
    return (array_shape){.rank = channels == 1 ? 2 : 3, .extent = {rows, columns, channels}};
}

size_t image_channels(const array_shape *shape) {
    return shape->rank == 3 ? shape->extent[2] : 1;
}
