/* How a launch maps to a GPU's grid of thread blocks, on any API. A launch that is past the API's
 * limits runs in parts:
 *
 *     gpu_grid grid = gpu_grid_begin(...);
 *     do dispatch(&grid); while (gpu_grid_next(&grid)); */
#ifndef RUNNEL_BACKENDS_GPU_GRID_H
#define RUNNEL_BACKENDS_GPU_GRID_H

#include "backends/backend.h"

typedef struct gpu_grid {
    const backend_launch *launch;
    const uint32_t *max_blocks;
    uint64_t covers[3]; /* a block's size, as `begin` and `end` count */
    uint32_t threads[3];
    uint32_t skew_items; /* that a row's threads must cover besides */
    /* The current part. */
    kernel_launch part;
    uint32_t blocks[3];
} gpu_grid;

/* `max_blocks` is the API's limit on each axis, and must outlive the grid. */
gpu_grid gpu_grid_begin(const backend_device *device, const backend_code *code,
                        const backend_launch *launch, const uint32_t max_blocks[3]);
/* False after the last part. */
bool gpu_grid_next(gpu_grid *grid);

/* Adds the facts that let more kernels be widened. Each may cost a compile, so only a large launch
 * gets them. */
void gpu_grid_add_facts(const backend_launch *launch, compiler_variant *variant);

/* Whether the launch surely has one part. */
bool gpu_grid_is_whole(const backend_launch *launch, const uint32_t max_blocks[3]);

/* Writes the block->size_bytes that a shader takes for the current part. */
void gpu_grid_pack(const gpu_grid *grid, const kernel_block *block, unsigned char *bytes);

#endif
