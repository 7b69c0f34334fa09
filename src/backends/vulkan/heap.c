#include "backends/vulkan/heap.h"

#include <stdlib.h>

enum {
    SLAB_BYTES = 32 << 20,
    MAX_SHARED_BYTES = SLAB_BYTES / 4,
};

/* A run of a slab's bytes. Together they cover it in order, and no two free ones are neighbours. */
typedef struct heap_span {
    struct heap_span *previous, *next;
    heap_slab *slab;
    uint64_t address, size_bytes;
    bool is_free;
} heap_span;

struct heap_slab {
    heap_slab *next;
    vulkan_block block;
    heap_span *spans;
    uint64_t free_bytes;
};

/* Blocks. */

/* The driver lists its types best first. */
static VkResult allocate(const vulkan_heap *heap, VkMemoryRequirements needs,
                         VkMemoryPropertyFlags flags, vulkan_block *block) {
    const VkPhysicalDeviceMemoryProperties *types = &heap->adapter->memory;
    const VkMemoryAllocateFlagsInfo addressed = {.sType =
                                                     VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO,
                                                 .flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};
    for (uint32_t i = 0; i < types->memoryTypeCount; i++) {
        const VkMemoryType *type = &types->memoryTypes[i];
        if (!(needs.memoryTypeBits >> i & 1) || (type->propertyFlags & flags) != flags ||
            needs.size > types->memoryHeaps[type->heapIndex].size)
            continue;
        const VkMemoryAllocateInfo info = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, &addressed,
                                           needs.size, i};
        VkDeviceMemory memory = VK_NULL_HANDLE;
        const VkResult result = vk.AllocateMemory(heap->device, &info, NULL, &memory);
        block->memory = result == VK_SUCCESS ? memory : VK_NULL_HANDLE;
        block->memory_type = i;
        block->size_bytes = needs.size;
        return result;
    }
    return VK_ERROR_OUT_OF_DEVICE_MEMORY;
}

static VkResult back_buffer(const vulkan_heap *heap, vulkan_usage usage, vulkan_block *block) {
    static const VkMemoryPropertyFlags preferred[] = {
        [USAGE_DEVICE] = VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT,
        [USAGE_UPLOAD] = VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT,
        [USAGE_READBACK] = VK_MEMORY_PROPERTY_HOST_CACHED_BIT};
    const VkMemoryPropertyFlags mapped =
        usage == USAGE_DEVICE
            ? 0
            : VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
    VkMemoryRequirements needs;
    vk.GetBufferMemoryRequirements(heap->device, block->buffer, &needs);
    VkResult result = allocate(heap, needs, mapped | preferred[usage], block);
    if (result != VK_SUCCESS && mapped)
        result = allocate(heap, needs, mapped, block);
    if (result != VK_SUCCESS)
        return result;
    void *host = NULL;
    result = vk.BindBufferMemory(heap->device, block->buffer, block->memory, 0);
    if (result == VK_SUCCESS && mapped)
        result = vk.MapMemory(heap->device, block->memory, 0, VK_WHOLE_SIZE, 0, &host);
    block->host = host;
    return result;
}

rn_status heap_create_block(const vulkan_heap *heap, uint64_t size_bytes, vulkan_usage usage,
                            vulkan_block *block) {
    const vulkan_adapter *adapter = heap->adapter;
    const VkBufferCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
        .size = size_bytes,
        .sharingMode =
            adapter->copy_queue_count ? VK_SHARING_MODE_CONCURRENT : VK_SHARING_MODE_EXCLUSIVE,
        .queueFamilyIndexCount = 2,
        .pQueueFamilyIndices = (const uint32_t[]){adapter->family, adapter->copy_family},
        .usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT |
                 VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT |
                 (usage == USAGE_UPLOAD ? VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT
                                        : VK_BUFFER_USAGE_STORAGE_BUFFER_BIT)};
    VkBuffer buffer = VK_NULL_HANDLE;
    TRY(vulkan_status(vk.CreateBuffer(heap->device, &info, NULL, &buffer), "create a buffer"));
    *block = (vulkan_block){.buffer = buffer};
    const rn_status status = vulkan_status(back_buffer(heap, usage, block), "allocate a buffer");
    const VkBufferDeviceAddressInfo which = {.sType = VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO,
                                             .buffer = buffer};
    if (status == RN_OK)
        block->address = vk.GetBufferDeviceAddress(heap->device, &which);
    else
        heap_destroy_block(heap, block);
    return status;
}

void heap_destroy_block(const vulkan_heap *heap, vulkan_block *block) {
    vk.DestroyBuffer(heap->device, block->buffer, NULL);
    vk.FreeMemory(heap->device, block->memory, NULL);
    *block = (vulkan_block){0};
}

/* Slabs. */

/* Vulkan promises little about the alignment of a buffer's address, so there is room to spare. */
static rn_status add_slab(vulkan_heap *heap, uint64_t size_bytes) {
    heap_slab *slab = calloc(1, sizeof *slab);
    heap_span *span = malloc(sizeof *span);
    const rn_status status = slab && span ? heap_create_block(heap, size_bytes + HEAP_ALIGN_BYTES,
                                                              heap->usage, &slab->block)
                                          : OUT_OF_HOST_MEMORY();
    if (status != RN_OK) {
        free(slab);
        free(span);
        return status;
    }
    *span = (heap_span){.slab = slab,
                        .address = round_up(slab->block.address, HEAP_ALIGN_BYTES),
                        .size_bytes = size_bytes,
                        .is_free = true};
    slab->spans = span;
    slab->free_bytes = size_bytes;
    slab->next = heap->slabs;
    heap->slabs = slab;
    return RN_OK;
}

static bool is_unused(const heap_slab *slab) {
    return slab->spans->is_free && !slab->spans->next;
}

/* Keeps up to `spare_count` shared slabs for the next buffers. */
static void drop_unused_slabs(vulkan_heap *heap, int spare_count) {
    for (heap_slab **link = &heap->slabs, *slab = *link; slab; slab = *link) {
        if (!is_unused(slab) || (slab->free_bytes == SLAB_BYTES && spare_count-- > 0)) {
            link = &slab->next;
            continue;
        }
        *link = slab->next;
        heap_destroy_block(heap, &slab->block);
        free(slab->spans);
        free(slab);
    }
}

static heap_span *find_room(const vulkan_heap *heap, uint64_t size_bytes) {
    for (const heap_slab *slab = heap->slabs; slab; slab = slab->next)
        for (heap_span *span = slab->spans; span && slab->free_bytes >= size_bytes;
             span = span->next)
            if (span->is_free && span->size_bytes >= size_bytes)
                return span;
    return NULL;
}

/* Takes the end of the room, which keeps the rest near the start of the list. */
static rn_status take(vulkan_heap *heap, uint64_t size_bytes, heap_span **taken) {
    heap_span *room = size_bytes <= MAX_SHARED_BYTES ? find_room(heap, size_bytes) : NULL;
    if (!room) {
        TRY(add_slab(heap, size_bytes <= MAX_SHARED_BYTES ? SLAB_BYTES : size_bytes));
        room = heap->slabs->spans;
    }
    heap_span *span = room->size_bytes == size_bytes ? room : malloc(sizeof *span);
    if (!span)
        return OUT_OF_HOST_MEMORY();
    if (span != room) {
        room->size_bytes -= size_bytes;
        *span = (heap_span){room,       room->next, room->slab, room->address + room->size_bytes,
                            size_bytes, true};
        if (room->next)
            room->next->previous = span;
        room->next = span;
    }
    span->is_free = false;
    span->slab->free_bytes -= size_bytes;
    *taken = span;
    return RN_OK;
}

rn_status heap_take(vulkan_heap *heap, size_t size_bytes, backend_memory *memory) {
    heap_span *span = NULL;
    pthread_mutex_lock(&heap->lock);
    const rn_status status = take(heap, round_up(size_bytes, HEAP_ALIGN_BYTES), &span);
    pthread_mutex_unlock(&heap->lock);
    if (status == RN_OK)
        *memory = (backend_memory){
            .address = span->address, .block = span, .block_bytes = span->size_bytes};
    return status;
}

rn_status heap_borrow(vulkan_block block, uint64_t offset_bytes, size_t size_bytes,
                      backend_memory *memory) {
    heap_slab *slab = malloc(sizeof *slab);
    heap_span *span = malloc(sizeof *span);
    if (!slab || !span) {
        free(slab);
        free(span);
        return OUT_OF_HOST_MEMORY();
    }
    *slab = (heap_slab){.block = block};
    *span = (heap_span){.slab = slab};
    *memory = (backend_memory){.address = block.address + offset_bytes,
                               .block = span,
                               .block_bytes = size_bytes,
                               .is_borrowed = true};
    return RN_OK;
}

static void join_next(heap_span *span) {
    heap_span *next = span ? span->next : NULL;
    if (!next || !span->is_free || !next->is_free)
        return;
    span->size_bytes += next->size_bytes;
    span->next = next->next;
    if (next->next)
        next->next->previous = span;
    free(next);
}

void heap_give_back(vulkan_heap *heap, const backend_memory *memory) {
    heap_span *span = memory->block;
    if (memory->is_borrowed) {
        free(span->slab);
        free(span);
        return;
    }
    pthread_mutex_lock(&heap->lock);
    span->is_free = true;
    span->slab->free_bytes += span->size_bytes;
    join_next(span);
    join_next(span->previous);
    drop_unused_slabs(heap, 1);
    pthread_mutex_unlock(&heap->lock);
}

const vulkan_block *heap_block_of(const backend_memory *memory) {
    return &((const heap_span *)memory->block)->slab->block;
}

void heap_destroy(vulkan_heap *heap) {
    drop_unused_slabs(heap, 0);
}
