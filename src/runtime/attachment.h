/* State that the library's own clients of the public API keep with a device. */
#ifndef RUNNEL_RUNTIME_ATTACHMENT_H
#define RUNNEL_RUNTIME_ATTACHMENT_H

#include <runnel/program.h>

/* The client's state starts with this. */
typedef struct device_attachment {
    /* Runs when nothing else keeps the device alive, before it closes. */
    void (*destroy)(struct device_attachment *self);
} device_attachment;

/* Null until one is attached. */
device_attachment *device_attached(rn_device *device);

/* False if another was there first. */
bool device_attach(rn_device *device, device_attachment *attachment);

/* An object that the attachment owns would keep its device alive for ever. So its reference is
 * forgotten once the object is made, and remembered just before the object is released. */
void device_forget_reference(rn_device *device);
void device_remember_reference(rn_device *device);

/* Whether a program ran out of memory for good, and must be made again. */
bool program_is_starved(const rn_program *program);

/* The device is a `cpu` without a C compiler, or records for one, and so has only general code that
 * was built ahead of time. A client's programs must then be few, and must not depend on a call's
 * lengths or addresses. */
bool device_is_general(const rn_device *device);

/* And that code runs one item at a time, unless a kernel uses subgroups. */
bool device_is_scalar(const rn_device *device);

/* Has a device that records general code keep all of the program's kernels, launched or not. */
rn_status program_record(rn_program *program);

/* Whether it belongs to a sequence. False for null. */
bool queue_is_deferred(const rn_queue *queue);

#endif
