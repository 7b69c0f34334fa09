/* Host access to a range of a buffer: in place if its memory is the host's, else through a copy. */
#include "runtime/objects.h"

#include <stdlib.h>

enum {
    COPY_ALIGN_BYTES = 128
};

struct buffer_mapping {
    buffer_mapping *next;
    void *bytes;
    size_t offset_bytes, size_bytes;
    rn_map_access access;
    bool is_copy;
};

static void free_mapping(buffer_mapping *mapping) {
    if (mapping->is_copy)
        free(mapping->bytes);
    free(mapping);
}

static rn_status expose(rn_queue *queue, rn_buffer *buffer, buffer_mapping *mapping) {
    unsigned char *host = buffer->info.host_memory;
    mapping->is_copy = !host;
    mapping->bytes =
        host ? host + mapping->offset_bytes
             : aligned_alloc(COPY_ALIGN_BYTES, round_up(mapping->size_bytes + 1, COPY_ALIGN_BYTES));
    if (!mapping->bytes)
        return OUT_OF_HOST_MEMORY();
    TRY(rn_queue_finish(queue));
    if (host || mapping->access == RN_MAP_OVERWRITE)
        return RN_OK;
    return rn_buffer_read(queue, buffer, mapping->offset_bytes, mapping->size_bytes,
                          mapping->bytes);
}

rn_status rn_buffer_map(rn_queue *queue, rn_buffer *buffer, size_t offset_bytes, size_t size_bytes,
                        rn_map_access access, void **mapped) {
    REQUIRE_AND_CLEAR(mapped);
    REQUIRE_GIVEN(buffer);
    REQUIRE((unsigned)access <= RN_MAP_OVERWRITE, "%d is no rn_map_access", (int)access);
    TRY(buffer_check_range(buffer, offset_bytes, size_bytes));
    rn_device *device = buffer->info.device;
    TRY(queue_resolve(device, &queue));
    buffer_mapping *mapping = malloc(sizeof *mapping);
    if (!mapping)
        return OUT_OF_HOST_MEMORY();
    *mapping =
        (buffer_mapping){.offset_bytes = offset_bytes, .size_bytes = size_bytes, .access = access};
    const rn_status status = expose(queue, buffer, mapping);
    if (status != RN_OK) {
        free_mapping(mapping);
        return status;
    }
    *mapped = mapping->bytes;
    pthread_mutex_lock(&device->mapping_lock);
    mapping->next = buffer->mappings;
    buffer->mappings = mapping;
    pthread_mutex_unlock(&device->mapping_lock);
    return RN_OK;
}

static buffer_mapping *take_mapping(rn_buffer *buffer, const void *mapped) {
    pthread_mutex_lock(&buffer->info.device->mapping_lock);
    buffer_mapping **link = &buffer->mappings;
    while (*link && (*link)->bytes != mapped)
        link = &(*link)->next;
    buffer_mapping *mapping = *link;
    if (mapping)
        *link = mapping->next;
    pthread_mutex_unlock(&buffer->info.device->mapping_lock);
    return mapping;
}

rn_status rn_buffer_unmap(rn_queue *queue, rn_buffer *buffer, void *mapped) {
    REQUIRE_GIVEN(buffer);
    TRY(queue_resolve(buffer->info.device, &queue));
    buffer_mapping *mapping = take_mapping(buffer, mapped);
    REQUIRE(mapping, "the pointer is not one at which this buffer is mapped");
    const rn_status status =
        mapping->is_copy && mapping->access != RN_MAP_READ
            ? rn_buffer_write(queue, buffer, mapping->offset_bytes, mapping->size_bytes, mapped)
            : RN_OK;
    free_mapping(mapping);
    return status;
}

void buffer_drop_mappings(rn_buffer *buffer) {
    while (buffer->mappings) {
        buffer_mapping *mapping = buffer->mappings;
        buffer->mappings = mapping->next;
        free_mapping(mapping);
    }
}
