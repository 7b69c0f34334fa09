/* What the reader and the writer of COCO JSON share. */
#ifndef RUNNEL_CLI_COCO_H
#define RUNNEL_CLI_COCO_H

#include "formats.h"

/* Masks of one size, one after another in host memory. */
typedef struct mask_stack {
    size_t width, height, count;
    unsigned char *pixels;
} mask_stack;

/* The masks from `first` on that one call of the codec should take. */
mask_stack mask_batch(const mask_stack *all, size_t first);

/* As files_buffer(), with the shape that the codec wants. */
rn_buffer *mask_buffer(const mask_stack *masks, bool is_input);

array coco_read(file_job *job);
void coco_write(file_job *job, const array *data);

#endif
