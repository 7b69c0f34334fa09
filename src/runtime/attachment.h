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

#endif
