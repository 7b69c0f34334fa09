/* Buffers: typed, shaped arrays in a device's memory. runnel.h has the rules for every call. */
#ifndef RUNNEL_BUFFER_H
#define RUNNEL_BUFFER_H

#include <runnel/queue.h>

#ifdef __cplusplus
extern "C" {
#endif

#define RN_MAX_RANK 4

typedef struct rn_buffer rn_buffer;

typedef enum rn_scalar {
    RN_UNTYPED = 0, /* raw bytes or a struct; an untyped buffer fits any parameter */
    RN_I8 = 1,
    RN_U8 = 2,
    RN_I16 = 3,
    RN_U16 = 4,
    RN_I32 = 5,
    RN_U32 = 6,
    RN_I64 = 7,
    RN_U64 = 8,
    RN_F16 = 9,
    RN_F32 = 10,
    RN_F64 = 11,
} rn_scalar;

typedef struct rn_buffer_desc {
    rn_scalar scalar;
    uint32_t components;    /* 1 (default), 2, 3, 4, 8 or 16; three take the room of four */
    uint32_t element_bytes; /* for RN_UNTYPED: a struct's size; by default 1 */
    uint32_t rank;          /* by default up to the last extent that is not zero, and at least 1 */
    size_t extent[RN_MAX_RANK]; /* in elements, x first; zero within the rank makes it empty */
    const void *data;           /* copied in; without it the buffer reads as zero */
    /* Used in place, contents included, instead of new memory. It stays the caller's and must
     * outlive the buffer and its views. Needs RN_FEATURE_WRAP_HOST; not together with `data`. */
    void *host_memory;
    /* The buffer is new host memory, at rn_buffer_info.host_memory, which the device copies to and
     * from at full speed and in the background. Kernels take it with RN_FEATURE_ADDRESSES. */
    bool is_pinned;
    uint64_t reserved[7];
} rn_buffer_desc;

typedef struct rn_buffer_info {
    rn_device *device; /* borrowed */
    rn_scalar scalar;
    uint32_t components, element_bytes, rank;
    size_t extent[RN_MAX_RANK]; /* 1 past the rank */
    size_t element_count, size_bytes;
    void *host_memory; /* the buffer's own bytes if they are the host's, else null */
    /* Of the first byte, among all of the device's: two buffers share memory if their ranges of
     * `size_bytes` from there overlap. */
    uint64_t place;
} rn_buffer_info;

/* Where a box of bytes lies in a buffer or in host memory. */
typedef struct rn_layout {
    size_t offset_bytes; /* of the box's first byte */
    size_t row_bytes;    /* from one row to the next; zero: rows are packed */
    size_t slice_bytes;  /* from one slice to the next; zero: slices are packed */
} rn_layout;

typedef struct rn_box_copy {
    size_t size[3]; /* bytes in a row, rows, slices; any zero copies nothing */
    rn_layout from, to;
} rn_box_copy;

typedef enum rn_map_access {
    RN_MAP_READ_WRITE = 0,
    RN_MAP_READ = 1,
    RN_MAP_OVERWRITE = 2, /* the old contents are not needed; the caller writes every byte */
} rn_map_access;

/* The name in kernels ("uchar"; "void" for RN_UNTYPED), owned by the library, and the size (1 for
 * RN_UNTYPED). Null and 0 for a value that is no rn_scalar. Neither blocks. */
RN_API const char *rn_scalar_name(rn_scalar scalar);
RN_API size_t rn_scalar_bytes(rn_scalar scalar);

/* The components that a kernel's vectors of this type should have: on a GPU those that fill a word,
 * which helps where the kernel cannot be widened; on the CPU one. Zero if the device lacks the
 * type. Does not block. */
RN_API uint32_t rn_device_preferred_width(const rn_device *device, rn_scalar scalar);

/* The caller releases the buffer. Blocks until the contents are ready for every queue. */
RN_API rn_status rn_buffer_create(rn_device *device, const rn_buffer_desc *desc,
                                  rn_buffer **buffer);

/* Part of `buffer`'s memory with the type and shape in `desc`, which has no `data` or
 * `host_memory`. The caller releases the view. Does not block. */
RN_API rn_status rn_buffer_view(rn_buffer *buffer, size_t offset_bytes, const rn_buffer_desc *desc,
                                rn_buffer **view);

/* A rank-1 view of `count` elements from `first`, of the same type. Otherwise as above. */
RN_API rn_status rn_buffer_slice(rn_buffer *buffer, size_t first, size_t count, rn_buffer **view);

/* May block until work that uses the memory is done. */
RN_API void rn_buffer_release(rn_buffer *buffer);

/* Null for null. Does not block. */
RN_API const rn_buffer_info *rn_buffer_describe(const rn_buffer *buffer);

/* What a `global` pointer to the first byte holds in a kernel, for structs with pointers in them.
 * Valid while the buffer lives. Needs RN_FEATURE_ADDRESSES. Does not block. */
RN_API rn_status rn_buffer_address(const rn_buffer *buffer, uint64_t *address);

/* Reads run in the queue's order, and block until the bytes are in `to`. */
RN_API rn_status rn_buffer_read(rn_queue *queue, rn_buffer *buffer, size_t offset_bytes,
                                size_t size_bytes, void *to);
RN_API rn_status rn_buffer_read_box(rn_queue *queue, rn_buffer *buffer, const rn_box_copy *box,
                                    void *to);

/* Writes run in the queue's order, and block until the bytes are in the buffer. */
RN_API rn_status rn_buffer_write(rn_queue *queue, rn_buffer *buffer, size_t offset_bytes,
                                 size_t size_bytes, const void *from);
RN_API rn_status rn_buffer_write_box(rn_queue *queue, rn_buffer *buffer, const rn_box_copy *box,
                                     const void *from);

/* Queue a copy within one device. No byte may be both read and written. */
RN_API rn_status rn_buffer_copy(rn_queue *queue, rn_buffer *to, size_t to_offset_bytes,
                                rn_buffer *from, size_t from_offset_bytes, size_t size_bytes);
RN_API rn_status rn_buffer_copy_box(rn_queue *queue, rn_buffer *to, rn_buffer *from,
                                    const rn_box_copy *box);

/* Queues a fill with a pattern of 1 to 128 bytes, whose size divides `size_bytes`. */
RN_API rn_status rn_buffer_fill(rn_queue *queue, rn_buffer *buffer, size_t offset_bytes,
                                size_t size_bytes, const void *pattern, size_t pattern_bytes);

/* Gives host access to a range until rn_buffer_unmap() or the buffer's release; meanwhile commands
 * must not write the range, nor read it if the host may write. It is the buffer's own memory if
 * that is the host's, else a copy. Blocks until the queue's earlier commands have run. */
RN_API rn_status rn_buffer_map(rn_queue *queue, rn_buffer *buffer, size_t offset_bytes,
                               size_t size_bytes, rn_map_access access, void **mapped);

/* Ends one rn_buffer_map() of this handle. Blocks until what the host wrote is in the buffer. */
RN_API rn_status rn_buffer_unmap(rn_queue *queue, rn_buffer *buffer, void *mapped);

#ifdef __cplusplus
}
#endif
#endif
