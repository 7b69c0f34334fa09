/* An image and its blocks on a device, and the timing of the codec's calls on them. */
#ifndef RUNNEL_BENCH_BC_TRIAL_H
#define RUNNEL_BENCH_BC_TRIAL_H

#include "files/array.h"

#include <runnel/runnel.h>

typedef struct trial {
    rn_device *device;
    rn_pixels pixels;
    rn_buffer *blocks; /* with room for any format and all levels */
} trial;

typedef enum trial_action {
    TRIAL_ENCODE,
    TRIAL_DECODE, /* overwrites the pixels */
} trial_action;

/* As RGBA. */
array trial_read_image(const char *path);

/* A copy of the tile's whole blocks, repeated or cut to this size. */
array trial_repeat(const array *tile, size_t width, size_t height);

trial trial_create(rn_device *device, const array *image);
void trial_release(const trial *self);

/* Pixels in a second: the median of warm calls, each with its wait and without transfers. */
double trial_rate(const trial *self, trial_action action, const rn_bc_desc *desc);

/* Of the blocks as they are, over the channels that `desc` stores but alpha. */
double trial_psnr(const trial *self, const rn_bc_desc *desc);

#endif
