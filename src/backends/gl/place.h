/* Where a launch's outputs lie, and the pass that moves records there from planes when a draw
 * cannot write them in place. For the device's thread. */
#ifndef RUNNEL_BACKENDS_GL_PLACE_H
#define RUNNEL_BACKENDS_GL_PLACE_H

#include "backends/gl/mirror.h"

/* Runs of consecutive bytes. A dense output is one run, without axes. */
typedef struct gl_placement {
    gl_memory *memory;
    uint32_t start_bytes, run_bytes;
    uint32_t axis_count;
    struct {
        uint32_t step_bytes, extent, unused[2];
    } axes[STREAM_MAX_AXES];
} gl_placement;

gl_placement gl_placement_of(const backend_launch *launch, uint32_t param);
uint32_t gl_placement_bytes(const gl_placement *place); /* without gaps */

/* What writing the output's bytes from `begin` to `end`, counted without gaps, does to a side. */
gl_use gl_placement_use(const gl_placement *place, gl_side side, gl_user user, uint32_t begin,
                        uint32_t end);

/* Whether those bytes share texels with others of the allocation. */
bool gl_placement_has_gaps(const gl_placement *place, uint32_t begin, uint32_t end);

/* Moves them into the texture from the device's planes, whose first fragment is at `begin`. */
rn_status gl_place_records(gl_device *self, const gl_placement *place,
                           const fragment_output *output, uint32_t begin, uint32_t end);

#endif
