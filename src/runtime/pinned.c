#include "runtime/pinned.h"

#include <stdlib.h>
#include <string.h>

enum {
    PAGE_BYTES = 4096
};

rn_status pinned_allocate(rn_device *device, size_t size_bytes, backend_memory *memory) {
    if (device->api->pin) {
        TRY(device->api->pin(device->native, size_bytes, memory));
    } else {
        memory->host = aligned_alloc(PAGE_BYTES, round_up(size_bytes, PAGE_BYTES));
        if (!memory->host)
            return OUT_OF_HOST_MEMORY();
    }
    memset(memory->host, 0, size_bytes);
    memory->is_host_only = !(device->native->info.features & RN_FEATURE_ADDRESSES);
    if (memory->is_host_only)
        memory->address = (uintptr_t)memory->host;
    return RN_OK;
}

void pinned_or_plain_free(rn_device *device, backend_memory *memory) {
    if (memory->is_host_only && !device->api->pin)
        free(memory->host);
    else
        device->api->free(device->native, memory);
}

static backend_place as_seen(const backend_place *place) {
    if (!place->memory || !place->memory->is_host_only)
        return *place;
    return (backend_place){
        .host = place->memory->host, .pinned = place->memory, .layout = place->layout};
}

rn_status pinned_or_plain_copy(rn_queue *queue, const backend_place *to, const backend_place *from,
                               const size_t size[3]) {
    const rn_device *device = queue->device;
    const backend_place target = as_seen(to), source = as_seen(from);
    if (target.memory || source.memory)
        return device->api->copy(device->native, queue->native, &target, &source, size);
    TRY(rn_queue_finish(queue));
    for (size_t z = 0; z < size[2]; z++)
        for (size_t y = 0; y < size[1]; y++)
            memcpy(target.host + backend_row_offset(&target, y, z),
                   source.host + backend_row_offset(&source, y, z), size[0]);
    return RN_OK;
}

rn_status pinned_or_plain_fill(rn_queue *queue, const backend_place *to, size_t size_bytes,
                               const unsigned char *pattern, size_t pattern_bytes) {
    const rn_device *device = queue->device;
    if (!to->memory->is_host_only)
        return device->api->fill(device->native, queue->native, to, size_bytes, pattern,
                                 pattern_bytes);
    TRY(rn_queue_finish(queue));
    unsigned char *bytes = to->memory->host + to->layout.offset_bytes;
    memmove(bytes, pattern, pattern_bytes);
    for (size_t done = pattern_bytes; done < size_bytes; done *= 2)
        memcpy(bytes + done, bytes, least(done, size_bytes - done));
    return RN_OK;
}
