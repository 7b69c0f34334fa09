/* Encodes images, and makes the levels of their mipmaps. */
#include "algo/cache.h"
#include "codec/bc/job.h"
#include "runtime/require.h"

enum {
    LEVEL_ROW_ALIGN_BYTES = 16
};

static rn_status encode_level(const bc_job *job, const bc_image *image, rn_buffer *blocks,
                              uint32_t level) {
    static const char *const qualities[] = {[RN_BC_DEFAULT] = "QUALITY=DEFAULT",
                                            [RN_BC_FAST] = "QUALITY=FAST",
                                            [RN_BC_BEST] = "QUALITY=BEST"};
    size_t offset_bytes =
        rn_bc_size_bytes(job->desc.format, job->image.width, job->image.height, level);
    return bc_job_launch(
        job, &(bc_launch){
                 .name = "encode",
                 .source = image,
                 .option = qualities[job->desc.quality],
                 .width = bc_block_count(image->width),
                 .height = bc_block_count(image->height),
                 .args = {RN_ARG(blocks), RN_ARG(offset_bytes / job->format->block_bytes),
                          RN_ARG(job->desc.alpha_cutoff)},
             });
}

static rn_status halve(const bc_job *job, const bc_image *from, const bc_image *to) {
    bool is_colour = job->format->is_colour && !job->desc.is_linear;
    return bc_job_launch(job, &(bc_launch){
                                  .name = "halve",
                                  .source = from,
                                  .target = to,
                                  .option = is_colour ? "IS_COLOUR=1" : "IS_COLOUR=0",
                                  .width = to->width,
                                  .height = to->height,
                              });
}

/* Without a buffer. */
static bc_image level_of(const bc_image *image, uint32_t level) {
    size_t width = rn_bc_level_extent(image->width, level), align = LEVEL_ROW_ALIGN_BYTES;
    return (bc_image){.device = image->device,
                      .width = width,
                      .height = rn_bc_level_extent(image->height, level),
                      .row_bytes = (width * image->channels + align - 1) / align * align,
                      .channels = image->channels};
}

/* Odd and even levels take turns in the two scratch buffers. */
static rn_status encode_smaller_levels(const bc_job *job, rn_buffer *blocks,
                                       rn_buffer *scratch[2]) {
    bc_image larger = job->image;
    for (uint32_t level = 1; level < job->desc.level_count; level++) {
        bc_image image = level_of(&job->image, level);
        if (!scratch[level % 2])
            TRY(algo_scratch_take(image.device, job->desc.queue, image.row_bytes * image.height,
                                  &scratch[level % 2]));
        image.buffer = scratch[level % 2];
        TRY(halve(job, &larger, &image));
        TRY(encode_level(job, &image, blocks, level));
        larger = image;
    }
    return RN_OK;
}

rn_status rn_bc_encode(const rn_pixels *from, rn_buffer *blocks, const rn_bc_desc *desc) {
    bc_job job;
    TRY(bc_job_check(from, desc, &job));
    TRY(bc_job_check_blocks(&job, blocks, job.desc.level_count));
    TRY(encode_level(&job, &job.image, blocks, 0));
    rn_buffer *scratch[2] = {0};
    rn_status status = encode_smaller_levels(&job, blocks, scratch);
    algo_scratch_give(job.desc.queue, scratch[0]);
    algo_scratch_give(job.desc.queue, scratch[1]);
    return status;
}

rn_status rn_bc_halve(const rn_pixels *from, const rn_pixels *to, const rn_bc_desc *desc) {
    bc_job job;
    bc_image target;
    TRY(bc_job_check(from, desc, &job));
    TRY(bc_image_check(to, &target));
    bc_image wanted = level_of(&job.image, 1);
    REQUIRE(target.width == wanted.width && target.height == wanted.height &&
                target.channels == wanted.channels,
            "the next level has %zu x %zu pixels of %u channels, not %zu x %zu of %u", wanted.width,
            wanted.height, wanted.channels, target.width, target.height, target.channels);
    REQUIRE(!buffers_overlap(from->buffer, to->buffer), "the two levels overlap");
    return halve(&job, &job.image, &target);
}
