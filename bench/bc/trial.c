#include "trial.h"
#include "fail.h"
#include "files/formats.h"
#include "stopwatch.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    MIN_CALLS = 3,
    MAX_CALLS = 51,
};

static const double BUDGET_SECONDS = 0.05;

array trial_read_image(const char *path) {
    array file = file_read_array(path);
    if (!file.is_image || file.scalar != RN_U8 || file.shape.extent[0] < 4 ||
        file.shape.extent[1] < 4)
        fail("%s: not an 8-bit image of at least 4 x 4 pixels", path);
    array rgba = array_as_rgba(&file);
    free(file.bytes);
    return rgba;
}

array trial_repeat(const array *tile, size_t width, size_t height) {
    size_t channels = image_channels(&tile->shape), rows = tile->shape.extent[0] / 4 * 4,
           columns = tile->shape.extent[1] / 4 * 4;
    array image = {.scalar = RN_U8, .shape = image_shape(height, width, channels)};
    array_allocate(&image);
    for (size_t y = 0; y < height; y++)
        for (size_t x = 0; x < width; x += columns)
            memcpy(image.bytes + (y * width + x) * channels,
                   tile->bytes + y % rows * tile->shape.extent[1] * channels,
                   (width - x < columns ? width - x : columns) * channels);
    return image;
}

trial trial_create(rn_device *device, const array *image) {
    trial self = {device,
                  {.width = image->shape.extent[1],
                   .height = image->shape.extent[0],
                   .channels = (uint32_t)image_channels(&image->shape)},
                  NULL};
    size_t size_bytes =
        rn_bc_size_bytes(RN_BC3, self.pixels.width, self.pixels.height, RN_BC_ALL_LEVELS);
    check(rn_buffer_create(device,
                           &(rn_buffer_desc){.extent = {image->size_bytes}, .data = image->bytes},
                           &self.pixels.buffer));
    check(rn_buffer_create(device, &(rn_buffer_desc){.extent = {size_bytes}}, &self.blocks));
    return self;
}

void trial_release(const trial *self) {
    rn_buffer_release(self->pixels.buffer);
    rn_texture_release(self->pixels.texture);
    rn_buffer_release(self->blocks);
}

static double time_call(const trial *self, trial_action action, const rn_bc_desc *desc) {
    double start = now_seconds();
    check(action == TRIAL_ENCODE ? rn_bc_encode(&self->pixels, self->blocks, desc)
                                 : rn_bc_decode(self->blocks, &self->pixels, desc));
    check(rn_queue_finish(rn_device_queue(self->device)));
    return now_seconds() - start;
}

double trial_rate(const trial *self, trial_action action, const rn_bc_desc *desc) {
    time_call(self, action, desc);
    double seconds[MAX_CALLS], spent = 0;
    size_t count = 0;
    while (count < MIN_CALLS || (count < MAX_CALLS && spent < BUDGET_SECONDS))
        spent += seconds[count++] = time_call(self, action, desc);
    const size_t *extent = self->pixels.texture
                               ? rn_texture_describe(self->pixels.texture)->extent
                               : (size_t[]){self->pixels.width, self->pixels.height};
    return (double)(extent[0] * extent[1]) / median(seconds, count);
}

double trial_psnr(const trial *self, const rn_bc_desc *desc) {
    rn_bc_error error;
    check(rn_bc_compare(&self->pixels, self->blocks, desc, &error));
    double channels = desc->format <= RN_BC3 ? 3 : desc->format == RN_BC5 ? 2 : 1;
    double squares = (double)(error.squares[0] + error.squares[1] + error.squares[2]);
    return 10 * log10(255.0 * 255.0 * channels * (double)error.colour_pixels / squares);
}
