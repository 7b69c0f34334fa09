/* The platform, its devices, and contexts. */
#ifndef RUNNEL_ICD_CONTEXT_H
#define RUNNEL_ICD_CONTEXT_H

#include "object.h"

enum {
    PLATFORM_MAX_DEVICES = 32
};

/* A bit for each of a context's devices. A device's place in its context is called its slot. */
typedef uint32_t slot_set;

struct _cl_platform_id {
    icd_object object;
};

/* Devices stay open until the process ends. */
struct _cl_device_id {
    icd_object object;
    rn_device *device;
    const rn_device_info *info;
    char name[256];
};

typedef void CL_CALLBACK context_callback(const char *, const void *, size_t, void *);

struct _cl_context {
    icd_object object;
    cl_device_id devices[PLATFORM_MAX_DEVICES];
    uint32_t device_count;
    cl_context_properties properties[5];
    size_t property_count;
    context_callback *notify;
    void *notify_data;
    /* With several devices, held while a command is issued: see memory_use(). */
    pthread_mutex_t residency_lock;
};

extern struct _cl_platform_id platform_runnel;

/* False if the device is not one of the context's. */
bool context_find_slot(cl_context context, cl_device_id device, uint32_t *slot);

static inline bool slot_set_has(slot_set slots, uint32_t slot) {
    return slots >> slot & 1;
}

/* The OpenCL error for the status of the calling thread's latest call to Runnel. */
cl_int context_error(rn_status status);

/* Likewise, and hands a failure's message to the context's callback. No lock may be held. */
cl_int context_report(cl_context context, rn_status status);

#endif
