/* One call of the block codec: its checked arguments, and the launch of its kernels. */
#ifndef RUNNEL_CODEC_BC_JOB_H
#define RUNNEL_CODEC_BC_JOB_H

#include "codec/bc/format.h"

#include <runnel/launch.h>

/* An rn_pixels with its defaults filled in. A texture has 4 channels. */
typedef struct bc_image {
    rn_buffer *buffer;
    rn_texture *texture;
    rn_device *device;
    size_t width, height, row_bytes;
    uint32_t channels;
} bc_image;

typedef struct bc_job {
    rn_bc_desc desc; /* likewise, and `queue` is not null */
    const bc_format *format;
    bc_image image;
} bc_job;

rn_status bc_image_check(const rn_pixels *pixels, bc_image *image);
rn_status bc_job_check(const rn_pixels *pixels, const rn_bc_desc *desc, bc_job *job);

/* That `blocks` has room for this many levels of the job's image, and does not overlap it. */
rn_status bc_job_check_blocks(const bc_job *job, const rn_buffer *blocks, uint32_t level_count);

bool bc_job_has_alpha(const bc_job *job);

/* The kernel `name` of the file kernels/`name`.cl. Its parameters are those of the source, those of
 * the target, and then `args`. */
typedef struct bc_launch {
    const char *name;
    const bc_image *source, *target; /* either may be null */
    const char *option;              /* a define that only this kernel reads, or null */
    size_t width, height;            /* in work-items; zero for a stream kernel */
    rn_arg args[3];                  /* up to the first that is unset */
} bc_launch;

rn_status bc_job_launch(const bc_job *job, const bc_launch *launch);

#endif
