/* Kernels' printf: the records that a launch writes, and their formatting on the host.
 *
 * The buffer is a printf_header and then records. A record is 8-byte words: the format's index in
 * the unit's table plus one, then a word for each component of each argument. Integers are
 * extended to 64 bits, floats and doubles keep their bits, and a string is its index in the table.
 * A record that does not fit is dropped, printf gives -1, and a zero word ends the records. */
#ifndef RUNNEL_FRONT_PRINTF_H
#define RUNNEL_FRONT_PRINTF_H

#include "front/front.h"

enum {
    PRINTF_BUFFER_BYTES = 1 << 20, /* OpenCL's minimum, besides the header */
    PRINTF_MAX_RECORD_BYTES = 4096
};

/* Before a launch the host writes {0, the bytes that follow the header}, and nothing else. The
 * buffer is aligned to 8 bytes, and the capacity is at most 1 GiB. */
typedef struct printf_header {
    uint32_t used_bytes; /* exceeds the capacity if records were dropped */
    uint32_t capacity_bytes;
} printf_header;

/* Formats a buffer that a kernel of `unit` has filled. `buffer_bytes` counts the header, and need
 * only cover the used part. On success the caller frees *output, which is terminated. Damaged
 * records end the output early. Thread-safe. */
rn_status printf_render(const front_unit *unit, const void *buffer, size_t buffer_bytes,
                        char **output, size_t *length);

#endif
