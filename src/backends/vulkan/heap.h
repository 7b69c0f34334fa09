/* Device memory. A driver's allocations are slow and few, so small buffers share large blocks. */
#ifndef RUNNEL_BACKENDS_VULKAN_HEAP_H
#define RUNNEL_BACKENDS_VULKAN_HEAP_H

#include "backends/vulkan/adapter.h"

#include <pthread.h>

enum {
    HEAP_ALIGN_BYTES = 256
};

typedef enum vulkan_usage {
    USAGE_DEVICE,   /* the host cannot reach it */
    USAGE_UPLOAD,   /* the host only writes it */
    USAGE_READBACK, /* the host also reads it */
} vulkan_usage;

/* One allocation, with one buffer over all of it. All zero is none. */
typedef struct vulkan_block {
    VkDeviceMemory memory;
    VkBuffer buffer;
    uint64_t address, size_bytes;
    uint32_t memory_type;
    unsigned char *host;
} vulkan_block;

typedef struct heap_slab heap_slab;

typedef struct vulkan_heap {
    const vulkan_adapter *adapter;
    VkDevice device;
    vulkan_usage usage; /* of its slabs */
    pthread_mutex_t lock;
    heap_slab *slabs;
} vulkan_heap;

rn_status heap_create_block(const vulkan_heap *heap, uint64_t size_bytes, vulkan_usage usage,
                            vulkan_block *block);
void heap_destroy_block(const vulkan_heap *heap, vulkan_block *block);

/* The memory is aligned, rounded up to HEAP_ALIGN_BYTES, and holds anything. */
rn_status heap_take(vulkan_heap *heap, size_t size_bytes, backend_memory *memory);
/* Part of a block that is the caller's, and so has no `memory`. It is given back like any other. */
rn_status heap_borrow(vulkan_block block, uint64_t offset_bytes, size_t size_bytes,
                      backend_memory *memory);
/* The device has finished with the memory. */
void heap_give_back(vulkan_heap *heap, const backend_memory *memory);
const vulkan_block *heap_block_of(const backend_memory *memory);
/* All memory has been given back. */
void heap_destroy(vulkan_heap *heap);

#endif
