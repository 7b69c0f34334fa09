/* What the compiler and a back end agree on about a kernel that runs as a fragment shader.
 *
 * A fragment runs `lanes` consecutive work-items. Their elements of one output are its *record*,
 * which it writes a texel at a time, to as many render targets, or *planes*. So a plane of 16-byte
 * records is the output itself, folded into rows. Outputs with equal lanes share a pass, as far as
 * the device has render targets. */
#ifndef RUNNEL_IR_FRAGMENT_H
#define RUNNEL_IR_FRAGMENT_H

#include "ir/stream.h"

enum {
    FRAGMENT_TEXEL_BYTES = 16,
    FRAGMENT_MAX_LANES = 16,
    FRAGMENT_MAX_PLANES = 256,     /* the layers of an array texture in OpenGL ES 3.0 */
    FRAGMENT_MAX_TARGETS = 8,      /* in one pass */
    FRAGMENT_MAX_ITEMS = INT32_MAX /* no texture holds more bytes */
};

/* A fragment's status. pass_loop_check() sets the first. */
enum {
    FRAGMENT_CUT_LOOP = 1,
    FRAGMENT_MET_SUBNORMAL = 2
};

typedef struct fragment_output {
    uint16_t param, lanes, record_bytes, first_plane;
} fragment_output;

typedef struct fragment_layout {
    uint32_t output_count, plane_count, pass_count;
    uint32_t target_count; /* the most planes in a pass */
    bool has_status;       /* each pass has one more target after those, for that */
    bool watches_subnormals;
    fragment_output outputs[STREAM_MAX_STREAMS]; /* in the order of their planes */
} fragment_layout;

typedef struct fragment_pass {
    uint32_t number, first_plane, plane_count, lanes;
} fragment_pass;

static inline uint32_t fragment_plane_count(const fragment_output *output) {
    return (output->record_bytes + FRAGMENT_TEXEL_BYTES - 1U) / FRAGMENT_TEXEL_BYTES;
}

static inline const fragment_output *fragment_output_at(const fragment_layout *layout,
                                                        uint32_t plane) {
    const fragment_output *output = layout->outputs;
    while (plane >= output->first_plane + fragment_plane_count(output))
        output++;
    return output;
}

/* Steps from all zero to the first pass, and so on. False after the last. */
static inline bool fragment_next_pass(const fragment_layout *layout, fragment_pass *pass) {
    pass->number += pass->plane_count != 0;
    pass->first_plane += pass->plane_count;
    pass->plane_count = 0;
    for (uint32_t plane = pass->first_plane;
         plane < layout->plane_count && pass->plane_count < layout->target_count; plane++) {
        const uint32_t lanes = fragment_output_at(layout, plane)->lanes;
        if (pass->plane_count && lanes != pass->lanes)
            break;
        pass->lanes = lanes;
        pass->plane_count++;
    }
    return pass->plane_count != 0;
}

#endif
