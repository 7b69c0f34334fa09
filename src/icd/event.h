/* Events. A command's event is "issued" once Runnel has the command, and from then on follows a
 * Runnel event. It learns of its completion only when someone asks or has set a callback. */
#ifndef RUNNEL_ICD_EVENT_H
#define RUNNEL_ICD_EVENT_H

#include "context.h"

typedef struct event_callback event_callback;

struct _cl_event {
    icd_object object;
    cl_context context;
    cl_command_queue queue; /* null for a user event */
    cl_command_type type;
    bool is_profiled;
    cl_ulong queued_ns, submitted_ns;
    rn_event *start, *end; /* fixed once it is issued; `start` only if it is profiled */

    pthread_mutex_t lock;
    pthread_cond_t issued;
    cl_int status;
    bool is_issued; /* or over without having run: a user event that was set, or a failure */
    event_callback *callbacks;
};

/* The host's monotonic clock. */
cl_ulong event_clock_ns(void);

/* Null without memory. */
cl_event event_create(cl_context context, cl_command_queue queue, cl_command_type type);

/* Marks the event issued. `status` is CL_SUBMITTED if `end` is set, else CL_COMPLETE or an error.
 * Calls callbacks, so no lock may be held. False if it was issued before. */
bool event_issue(cl_event event, cl_int status);

/* Whether the event is issued and has not failed. It may block until it is issued. */
bool event_is_ready(cl_event event, bool should_wait);

/* Blocks, and gives CL_COMPLETE or an error. */
cl_int event_wait(cl_event event);

/* Checks a list of events that all belong to `context`. `invalid` is the error for a bad handle. */
cl_int event_check_list(cl_context context, const cl_event *events, cl_uint count, cl_int invalid);

#endif
