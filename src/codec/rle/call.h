/* One call of the run-length codec: its checks, its scratch memory, its launches and its report.
 * After a failure the later steps do nothing and give null, and rle_end() reports it. */
#ifndef RUNNEL_CODEC_RLE_CALL_H
#define RUNNEL_CODEC_RLE_CALL_H

#include "backends/helpers.h"
#include "base/outcome.h"
#include "codec/rle/kernels/report.h"

#include <runnel/rle.h>

enum {
    RLE_MAX_ELEMENT_BYTES = 16,
    RLE_MAX_HELD = 40,
    RLE_MAX_DEFINES = 16,
    RLE_DEFINE_BYTES = 48,
};

/* What every descriptor has. `decoded` and `texture` may be null. */
typedef struct rle_common {
    const char *name; /* of the public function */
    rn_buffer *decoded, *encoded;
    rn_texture *texture;
    rn_queue *queue;
    rn_buffer *report;
    const uint64_t *reserved;
} rle_common;

typedef enum rle_access {
    RLE_READ,
    RLE_WRITE,
    RLE_UPDATE, /* writes, and what is not written must stay */
} rle_access;

typedef struct rle_held {
    rn_buffer *buffer;
    const char *name; /* of the caller's field, or null */
    bool is_scratch;
    rle_access access;
} rle_held;

typedef struct rle_call {
    rle_common common;
    outcome outcome;
    rn_device *device;
    const rn_device_info *info;
    bool is_serial;       /* few threads that should each walk far, as on a CPU */
    bool is_general;      /* as device_is_general() */
    uint32_t given_bytes; /* of an element, if the kernels learn that only from their launch */
    rn_mode mode;         /* of its launches */
    rn_buffer *report;    /* the caller's, or scratch */
    rn_buffer *staged;    /* goes to the texture at the end */
    uint32_t held_count, define_count;
    rle_held held[RLE_MAX_HELD];
    char defines[RLE_MAX_DEFINES][RLE_DEFINE_BYTES];
} rle_call;

/* Says whether the call is still good. */
bool rle_begin(rle_call *call, rle_common common);

/* Waits and reads the report, unless that is the caller's. `size` may be null. */
rn_status rle_end(rle_call *call, size_t *size);

/* For a null descriptor. */
rn_status rle_refuse_null(const char *name, size_t *size);

/* Both 0 for null. */
uint64_t rle_size_bytes(const rn_buffer *buffer);
uint64_t rle_length(const rn_buffer *buffer);

/* The caller's buffer as plain bytes, which is checked against the others. Null for null. */
rn_buffer *rle_bytes(rle_call *call, const char *name, rn_buffer *buffer, rle_access access);

/* The same for a table of at least `count` integers of `entry_bytes` each. */
rn_buffer *rle_table(rle_call *call, const char *name, rn_buffer *buffer, rle_access access,
                     uint64_t count, uint32_t entry_bytes);

/* The same for the decoded buffer, or a stand-in for the texture. */
rn_buffer *rle_decoded(rle_call *call, const char *name, rle_access access);
uint64_t rle_decoded_bytes(const rle_call *call);

/* Memory with any contents, until the call ends. */
rn_buffer *rle_scratch(rle_call *call, uint64_t size_bytes);

/* Lasts until the call ends. */
rn_buffer *rle_view(rle_call *call, rn_buffer *memory, rn_buffer_desc shape);

/* Zeroes the first bytes of a buffer, if there is one. */
void rle_clear(rle_call *call, rn_buffer *buffer, uint64_t size_bytes);

/* For calls whose kernels do not clear the report themselves. */
void rle_clear_report(rle_call *call);

/* Starts afresh the macros of the launches that follow, with those that kernels/group.h needs. */
void rle_start_defines(rle_call *call, uint32_t group_items);
void rle_define(rle_call *call, const char *name, uint64_t number);
void rle_define_text(rle_call *call, const char *name, const char *text);

/* ELEMENT_BYTES. With `has_any_size` the launches bring it instead; see kernels/element.h. */
void rle_define_element(rle_call *call, uint32_t element_bytes, bool has_any_size);

#define RLE_KERNELS "codec/rle/kernels/"

/* Queues a kernel of an embedded file. Sizes are in work-items. */
void rle_launch(rle_call *call, const char *file, const char *kernel, rn_launch_desc grid,
                const rn_arg *args, size_t arg_count);
#define RLE_LAUNCH(call, file, kernel, grid, ...)                                                  \
    rle_launch(call, file, kernel, grid, RN_ARGS(__VA_ARGS__), RN_COUNT_(__VA_ARGS__))
#define RLE_ITEMS(...) (*RN_GLOBAL(__VA_ARGS__))
#define RLE_GROUPS(count, items) RLE_ITEMS((count) * (items))

/* Room for `count` 64-bit sizes. rle_place() turns them into offsets and puts the total after them.
 */
rn_buffer *rle_sizes(rle_call *call, uint64_t count);
void rle_place(rle_call *call, rn_buffer *sizes, uint64_t count);

/* report.c: the status and message that a report stands for. */
rn_status rle_judge(const rle_report *report, size_t *size);

#endif
