/* Buffers whose surroundings show an access outside them. */
#ifndef RUNNEL_TESTS_SUPPORT_GUARDED_H
#define RUNNEL_TESTS_SUPPORT_GUARDED_H

#include <runnel/runnel.h>

/* Guard bytes catch writes. A hole is an unmapped page: it catches reads too, and needs
 * RN_FEATURE_HOST_MEMORY. */
typedef enum guarded_place {
    GUARDED_ALIGNED,     /* guards on both sides */
    GUARDED_SHIFTED,     /* the same, one element further on */
    GUARDED_BEFORE_HOLE, /* the last byte ends a page */
    GUARDED_AFTER_HOLE,  /* the first byte starts a page */
    GUARDED_PLACE_COUNT,
} guarded_place;

typedef struct guarded_desc {
    const void *data;
    size_t element_bytes, count;
    guarded_place place;
    size_t skew; /* elements to move on by, where there is no hole */
} guarded_desc;

typedef struct guarded {
    rn_buffer *view; /* untyped, for the kernel */
    rn_buffer *whole;
    size_t front_bytes, size_bytes, whole_bytes;
    unsigned char *pages;
    size_t pages_bytes;
} guarded;

const char *guarded_place_name(guarded_place place);
bool guarded_can_place(const rn_device *device, guarded_place place);

guarded guarded_create(rn_device *device, const guarded_desc *desc);

/* Copies the contents out. False, after a message, if a guard byte has changed. */
bool guarded_read(const guarded *buffer, void *to);

void guarded_release(guarded *buffer);

#endif
