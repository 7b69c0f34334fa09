/* Decides whether a launch runs as a compute or a fragment shader. */
#ifndef RUNNEL_RUNTIME_MODES_H
#define RUNNEL_RUNTIME_MODES_H

#include "runtime/streams.h"

/* A tie, within the noise, goes to compute, which needs no second copy of the streams. */
static inline rn_mode modes_pick(double compute_ns, double fragment_ns) {
    return fragment_ns < 0.96 * compute_ns ? RN_MODE_FRAGMENT : RN_MODE_COMPUTE;
}

/* modes.c */

/* Reads RUNNEL_MODE. */
rn_status modes_read_setting(rn_mode *mode);
/* Refuses a mode that the device or the analysed kernel lacks. Leaves RN_MODE_AUTO only where there
 * is a choice to measure. */
rn_status modes_settle(rn_kernel *kernel, rn_mode *mode);
/* streams_run() in the mode that should be faster. */
rn_status modes_run_faster(stream_launch *self, const stream_view *domain);
/* streams_run() with another call's mode and share. */
rn_status modes_run_as(stream_launch *self, const stream_view *domain, rn_mode mode,
                       uint64_t share);

/* mode_trial.c */

/* Times both modes on the launch's own inputs, and fills in all but the timing's class. The outputs
 * hold nothing afterwards, unless they are inputs too. False if the times may not last, as when
 * memory ran out. */
bool mode_trial_run(stream_launch *self, const stream_view *domain, rn_mode_timing *timing);
/* Whether the view is an output that is an input too. */
bool mode_trial_is_in_place(const stream_launch *self, const stream_view *output);
/* Cuts a launch that is laid out to its first 1 / `share`, or a little more. */
void mode_trial_shorten(backend_launch *launch, uint64_t share);

/* mode_records.c */

/* What is known of one class of a kernel's launches. */
struct mode_record {
    mode_record *next;
    rn_mode_timing timing; /* only its class, until `is_measured` */
    _Atomic bool is_measured, is_claimed;
    _Atomic uint32_t launch_count; /* while it is not measured */
};

/* The record for the class that `timing` gives, which is new if the cache has none either. */
rn_status mode_records_find(rn_kernel *kernel, const rn_mode_timing *timing, mode_record **record);
/* Writes the kernel's timings to the cache. */
void mode_records_save(rn_kernel *kernel, const mode_record *added);
void mode_records_drop(rn_kernel *kernel);

#endif
