/* Command queues. A command goes straight to Runnel from the calling thread, unless it or an
 * earlier one waits for an event that is not issued yet, such as a user event. Then it is copied
 * into the queue's backlog, which a thread works through for as long as there is one. */
#ifndef RUNNEL_ICD_QUEUE_H
#define RUNNEL_ICD_QUEUE_H

#include "event.h"

typedef struct deferred_command deferred_command;

struct _cl_command_queue {
    icd_object object;
    cl_context context;
    uint32_t slot;
    rn_queue *target;
    _Atomic cl_command_queue_properties properties;
    rn_event *epoch; /* done at about epoch_ns on the host's clock */
    cl_ulong epoch_ns;

    pthread_mutex_t lock; /* also held while a caller issues a command */
    pthread_cond_t progress;
    deferred_command *first, *last; /* the backlog; `first` stays in it while it is issued */
    uint64_t deferred_count, finished_count;
};

/* One side of a transfer: an image and an origin in texels, or a buffer or host memory and a
 * layout. */
typedef struct transfer_side {
    cl_mem memory; /* null for host memory */
    const void *host_from;
    void *host_to;
    rn_layout layout;
    size_t origin[3];
} transfer_side;

typedef struct icd_command icd_command;
typedef rn_status command_step(cl_command_queue queue, const icd_command *command);

/* All that a command needs is in here by value, bar the objects and host memory. */
struct icd_command {
    cl_command_type type;
    command_step *prepare; /* optional: the part of `issue` that profiling should not count */
    command_step *issue;   /* null for a marker */
    bool is_blocking;      /* only for commands that are done when `issue` returns */
    cl_kernel kernel;
    transfer_side from, to;
    size_t size[3]; /* in texels if a side is an image, else bytes, rows and slices */
    union {
        rn_launch_desc launch;
        rn_color color;
        struct {
            unsigned char bytes[sizeof(cl_long16)];
            size_t size_bytes;
        } pattern;
    };
};

/* The last three arguments of every clEnqueue call. */
typedef struct command_events {
    cl_uint wait_count;
    const cl_event *wait_list;
    cl_event *result;
} command_events;

/* The queue and the command have been checked; the events have not. */
cl_int queue_submit(cl_command_queue queue, const icd_command *command, command_events events);

#endif
