/* Memory objects: buffers, sub-buffers and images. An object has storage on its context's first
 * device, and on the others from its first use there. */
#ifndef RUNNEL_ICD_MEMORY_H
#define RUNNEL_ICD_MEMORY_H

#include "queue.h"

typedef struct memory_storage {
    rn_buffer *buffer;
    rn_texture *texture;
} memory_storage;

typedef struct memory_destructor memory_destructor;

typedef struct memory_mapping {
    struct memory_mapping *next;
    void *pointer;
    icd_command write_back;
} memory_mapping;

struct _cl_mem {
    icd_object object;
    cl_context context;
    cl_mem_object_type type;
    cl_mem_flags flags;
    size_t size_bytes;
    cl_mem parent;       /* of a sub-buffer, or of an image in a buffer */
    cl_mem root;         /* owns the bytes: itself, or the last of its parents */
    size_t offset_bytes; /* in the root */

    /* Images only. The pitches in `texture` are those that mappings have. */
    cl_image_format format;
    rn_texture_desc texture;
    size_t texel_bytes;

    /* Roots only. Mappings point into `host`: the caller's memory, the storage itself, or a copy
     * that is allocated for the first of them. */
    unsigned char *host;
    bool is_host_storage, owns_host;
    slot_set current; /* where the storage is up to date */

    pthread_mutex_t lock; /* for the two lists, and for allocating `host` */
    memory_mapping *mappings;
    memory_destructor *destructors;
    memory_storage storage[]; /* by slot */
};

struct _cl_sampler {
    icd_object object;
    cl_context context;
    cl_addressing_mode addressing;
    cl_filter_mode filter;
    rn_sampler sampler;
};

static inline bool memory_is_image(cl_mem memory) {
    return memory->type != CL_MEM_OBJECT_BUFFER;
}

/* Checks the flags of a new object, and adds those that it inherits from `parent`, if any. */
cl_int memory_check_flags(cl_mem_flags *flags, cl_mem parent, const void *host_ptr);

/* An object without storage, or null. `offset_bytes` is in the parent. */
cl_mem memory_create(cl_context context, cl_mem_object_type type, cl_mem_flags flags, cl_mem parent,
                     size_t offset_bytes, size_t size_bytes);

/* Finishes a clCreate call: gives the object its first storage, or releases it. */
cl_mem memory_publish(cl_mem memory, void *host_ptr, cl_int *errcode);

/* Whether some device of the context can hold that many bytes in one object. */
bool memory_fits(cl_context context, size_t size_bytes);

/* Checks the queue and the object that a command is given. */
cl_int memory_check_buffer(cl_command_queue queue, cl_mem buffer);
cl_int memory_check_image(cl_command_queue queue, cl_mem image);
cl_int memory_check_any(cl_command_queue queue, cl_mem memory);

/* Checks that the object's flags let the host read it, write it, or both. */
cl_int memory_check_host_access(cl_mem memory, bool is_read, bool is_written);

/* Makes the object's storage on the queue's device exist and be up to date, for a command that is
 * being issued. With several devices it may copy the whole root from another. That is safe since
 * one command is issued at a time, and a device's commands all go to its default queue. */
rn_status memory_use(cl_mem memory, cl_command_queue queue, bool is_written);

/* Creates the storage in one slot. Its contents come from `host_ptr`, if that is not null. */
rn_status memory_add_storage(cl_mem memory, uint32_t slot, void *host_ptr);

/* Issues a command that copies `size` from `from` to `to`. */
command_step transfer_issue;

/* Checks a region of an image, and makes it one side of a transfer. */
cl_int image_side(cl_mem image, const size_t *origin, const size_t *region, transfer_side *side);

/* Turns OpenCL's pitches for a box of texels into a layout. False if they are too small. */
bool image_layout(rn_texture_shape shape, size_t texel_bytes, const size_t *size, size_t row_pitch,
                  size_t slice_pitch, rn_layout *layout);

/* The slice pitch of a mapping, as OpenCL means it. */
size_t image_slice_pitch(cl_mem image);

#endif
