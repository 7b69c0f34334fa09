/* Decodes blocks, and compares them with the image that they were made from. */
#include "algo/cache.h"
#include "codec/bc/fragment.h"
#include "runtime/require.h"

rn_status rn_bc_decode(rn_buffer *blocks, const rn_pixels *to, const rn_bc_desc *desc) {
    bc_job job;
    TRY(bc_job_check(to, desc, &job));
    TRY(bc_job_check_blocks(&job, blocks, 1));
    if (bc_wants_fragments(&job))
        return bc_decode_fragments(&job, blocks);
    return bc_job_launch(&job, &(bc_launch){
                                   .name = "decode",
                                   .target = &job.image,
                                   .width = bc_block_count(job.image.width),
                                   .height = bc_block_count(job.image.height),
                                   .args = {RN_ARG(blocks)},
                               });
}

/* What compare.cl gives for a block. */
typedef struct block_error {
    uint32_t colours[3];
    uint32_t alpha : 24, hidden_pixels : 8;
} block_error;

static rn_status add_errors(const bc_job *job, rn_buffer *errors, size_t count,
                            rn_bc_error *total) {
    void *mapped = NULL;
    TRY(rn_buffer_map(job->desc.queue, errors, 0, count * sizeof(block_error), RN_MAP_READ,
                      &mapped));
    rn_bc_error sum = {.colour_pixels = job->image.width * job->image.height};
    for (const block_error *block = mapped, *end = block + count; block < end; block++) {
        for (size_t c = 0; c < COUNT_OF(block->colours); c++)
            sum.squares[c] += block->colours[c];
        sum.squares[3] += block->alpha;
        sum.colour_pixels -= block->hidden_pixels;
    }
    *total = sum;
    return rn_buffer_unmap(job->desc.queue, errors, mapped);
}

rn_status rn_bc_compare(const rn_pixels *original, rn_buffer *blocks, const rn_bc_desc *desc,
                        rn_bc_error *error) {
    REQUIRE_GIVEN(error);
    bc_job job;
    TRY(bc_job_check(original, desc, &job));
    TRY(bc_job_check_blocks(&job, blocks, 1));
    size_t columns = bc_block_count(job.image.width), rows = bc_block_count(job.image.height);
    rn_buffer *errors = NULL;
    TRY(algo_scratch_take(job.image.device, job.desc.queue, columns * rows * sizeof(block_error),
                          &errors));
    rn_status status = bc_job_launch(
        &job, &(bc_launch){
                  .name = "compare",
                  .source = &job.image,
                  .width = columns,
                  .height = rows,
                  .args = {RN_ARG(blocks), RN_ARG(job.desc.alpha_cutoff), RN_ARG(errors)},
              });
    if (status == RN_OK)
        status = add_errors(&job, errors, columns * rows, error);
    algo_scratch_give(job.desc.queue, errors);
    return status;
}
