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

/* Where a fragment's kernel_fault goes. On llvmpipe a target makes a short shader 70% slower. */
typedef enum fragment_report {
    FRAGMENT_REPORTS_NOTHING,
    FRAGMENT_REPORTS_TO_TARGET, /* one more in each pass, after the planes */
    FRAGMENT_REPORTS_TO_BUFFER, /* two words at binding 0, which needs OpenGL ES 3.1 */
} fragment_report;

typedef struct fragment_output {
    uint16_t param, lanes, record_bytes, first_plane;
} fragment_output;

typedef struct fragment_layout {
    uint32_t output_count, plane_count, pass_count;
    uint32_t target_count; /* the most planes in a pass */
    fragment_report report;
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
