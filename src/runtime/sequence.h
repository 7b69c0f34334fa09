/* Where every checked command goes: to the back end, or into the sequence whose queue it got. */
#ifndef RUNNEL_RUNTIME_SEQUENCE_H
#define RUNNEL_RUNTIME_SEQUENCE_H

#include "runtime/objects.h"

enum {
    MAX_PATTERN_BYTES = 128
};

/* `args` are the caller's, whose textures a sequence keeps alive. */
rn_status queue_launch(rn_queue *queue, rn_program *program, const rn_arg *args, size_t arg_count,
                       backend_code *code, const backend_launch *launch);

/* A sequence takes only places in a buffer's memory. */
rn_status queue_copy(rn_queue *queue, const backend_place *to, const backend_place *from,
                     const size_t size[3]);
rn_status queue_fill(rn_queue *queue, const backend_place *to, size_t size_bytes,
                     const unsigned char *pattern, size_t pattern_bytes);

#endif
