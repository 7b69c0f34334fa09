/* The launch of a stream kernel, as one or more launches of its entries. See ir/stream.h. */
#ifndef RUNNEL_RUNTIME_STREAMS_H
#define RUNNEL_RUNTIME_STREAMS_H

#include "runtime/kernel.h"

/* The elements that an argument stands for. */
typedef struct stream_view {
    const kernel_param *param;
    const rn_buffer *buffer;
    uint64_t address;
    uint64_t first[STREAM_MAX_RANK], extent[STREAM_MAX_RANK], pitch_bytes[STREAM_MAX_RANK];
    uint64_t count;
    uint32_t rank;     /* for messages */
    bool is_shapeless; /* plain bytes, which fit any shape of their count */
} stream_view;

typedef struct stream_launch {
    rn_kernel *kernel;
    const launch_call *call;
    launch_state *state;
    compiler_variant facts; /* that hold for the caller's arguments */
    uint32_t view_count;
    stream_view views[STREAM_MAX_STREAMS];
    stream_geometry geometry;
} stream_launch;

/* streams.c. The arguments have been packed. */
rn_status streams_launch(rn_kernel *kernel, const launch_call *call, launch_state *state);
/* Launches what has been checked, in the call's mode. It may be done again. */
rn_status streams_run(stream_launch *self, const stream_view *domain);
/* Points each stream's parameter at its view. */
void streams_place_views(stream_launch *self);
/* Points a stream's parameter at other memory. */
void streams_place(stream_launch *self, const stream_view *view, const rn_buffer *buffer,
                   uint64_t address);
/* Notes in the form what is known of a `<>` stream's layout, unless it is the usual one. */
void streams_note_layout(stream_launch *self, const stream_view *view);
/* Launches the entry for the geometry. */
rn_status streams_submit(stream_launch *self, rn_kernel *entry);

/* stream_plain.c, for a kernel that has a `plain_entry`: the elements, or zero if that does not
 * suit. */
size_t stream_plain_count(const rn_kernel *kernel, const rn_arg *args, bool is_disjoint);

/* stream_views.c */
typedef struct shape_text {
    char text[STREAM_MAX_RANK * 21];
} shape_text;

shape_text stream_view_shape(const stream_view *view);
rn_status stream_views_find(stream_launch *self, const rn_arg *args);
/* Gives a view of plain bytes the other's shape, if their counts agree. */
void stream_view_adopt_shape(stream_view *view, const stream_view *model);
rn_status stream_views_check_overlaps(const stream_launch *self, const rn_arg *args);

/* stream_entries.c. Gives null, and no error, when a form is new, special and one too many. */
rn_status stream_entries_find(rn_kernel *kernel, const stream_form *form, rn_kernel **entry);
/* The form that suits every launch, or every pass. */
stream_form stream_entries_general_form(const rn_kernel *kernel);
/* The entry for a large launch over whole buffers, or else the kernel itself. */
rn_status stream_entries_find_typical(rn_kernel *kernel, rn_mode mode, rn_kernel **entry);
void stream_entries_drop(rn_kernel *kernel);

/* stream_map.c and stream_reduce.c: the first of each checks the shapes. */
rn_status stream_map_check(stream_launch *self, stream_view *domain);
rn_status stream_map_run(stream_launch *self, const stream_view *domain);
stream_form stream_map_typical_form(const rn_kernel *kernel);
rn_status stream_reduce_check(stream_launch *self, stream_view *domain);
rn_status stream_reduce_run(stream_launch *self, const stream_view *domain);
stream_form stream_reduce_typical_form(const rn_kernel *kernel, rn_mode mode);

#endif
