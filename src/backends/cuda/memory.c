/* Device memory, copies and fills. Host and device addresses are one space, as on every 64-bit
 * system that CUDA supports. */
#include "backends/cuda/cuda.h"

static int allocate_zeroed(backend_queue *queue, size_t size_bytes, uint64_t *address) {
    int result = cuda.cuMemAlloc(address, size_bytes);
    if (result)
        return result;
    result = cuda.cuMemsetD8Async(*address, 0, size_bytes, queue);
    if (result)
        cuda.cuMemFree(*address);
    return result;
}

rn_status cuda_allocate(backend_device *device, backend_queue *queue, size_t size_bytes,
                        backend_memory *memory) {
    return CUDA_CALL(device, "allocate a buffer",
                     allocate_zeroed(queue, size_bytes, &memory->address));
}

static int register_host(void *host, size_t size_bytes, uint64_t *address) {
    int result = cuda.cuMemHostRegister(host, size_bytes, CUDA_REGISTER_DEVICE_MAP);
    if (result)
        return result;
    result = cuda.cuMemHostGetDevicePointer(address, host, 0);
    if (result)
        cuda.cuMemHostUnregister(host);
    return result;
}

rn_status cuda_wrap(backend_device *device, void *host, size_t size_bytes, backend_memory *memory) {
    memory->host = host;
    return CUDA_CALL(device, "use host memory in place",
                     register_host(host, size_bytes, &memory->address));
}

rn_status cuda_pin(backend_device *device, size_t size_bytes, backend_memory *memory) {
    TRY(CUDA_CALL(device, "pin host memory", cuda.cuMemAllocHost(&memory->block, size_bytes)));
    memory->host = memory->block;
    memory->address = (uintptr_t)memory->block;
    return RN_OK;
}

void cuda_free(backend_device *device, backend_memory *memory) {
    if (!cuda_enter(device))
        return;
    cuda.cuCtxSynchronize();
    if (memory->block)
        cuda.cuMemFreeHost(memory->block);
    else if (memory->host)
        cuda.cuMemHostUnregister(memory->host);
    else if (!memory->is_borrowed)
        cuda.cuMemFree(memory->address);
    cuda_leave(0, NULL);
}

static uint64_t address_of_row(const backend_place *place, size_t y, size_t z) {
    return (place->memory ? place->memory->address : (uintptr_t)place->host) +
           backend_row_offset(place, y, z);
}

static cuda_copy_side side_of_slice(const backend_place *place, size_t z) {
    cuda_copy_side side = {.row_bytes = place->layout.row_bytes};
    if (place->memory) {
        side.type = CUDA_MEMORY_UNIFIED;
        side.address = address_of_row(place, 0, z);
    } else {
        side.type = CUDA_MEMORY_HOST;
        side.host = place->host + backend_row_offset(place, 0, z);
    }
    return side;
}

static int copy_slice(const cuda_device *device, backend_queue *queue, const backend_place *to,
                      const backend_place *from, const size_t size[3], size_t z) {
    if (size[1] > 1 &&
        greatest(to->layout.row_bytes, from->layout.row_bytes) <= device->max_pitch_bytes) {
        const cuda_copy_2d copy = {side_of_slice(from, z), side_of_slice(to, z), size[0], size[1]};
        return cuda.cuMemcpy2DAsync(&copy, queue);
    }
    int result = 0;
    for (size_t y = 0; y < size[1] && !result; y++)
        result = cuda.cuMemcpyAsync(address_of_row(to, y, z), address_of_row(from, y, z), size[0],
                                    queue);
    return result;
}

rn_status cuda_copy(backend_device *device, backend_queue *queue, const backend_place *to,
                    const backend_place *from, const size_t size[3]) {
    for (size_t z = 0; z < size[2]; z++)
        TRY(CUDA_CALL(device, "copy",
                      copy_slice(cuda_device_of(device), queue, to, from, size, z)));
    return RN_OK;
}

static bool repeats_every(const unsigned char *pattern, size_t pattern_bytes, size_t period) {
    return pattern_bytes % period == 0 &&
           memcmp(pattern, pattern + period, pattern_bytes - period) == 0;
}

rn_status cuda_fill(backend_device *device, backend_queue *queue, const backend_place *to,
                    size_t size_bytes, const unsigned char *pattern, size_t pattern_bytes) {
    const uint64_t address = address_of_row(to, 0, 0);
    uint32_t word = 0;
    if (repeats_every(pattern, pattern_bytes, 1))
        return CUDA_CALL(device, "fill a buffer",
                         cuda.cuMemsetD8Async(address, pattern[0], size_bytes, queue));
    if (!repeats_every(pattern, pattern_bytes, sizeof word) || address % sizeof word)
        return backend_fill_by_copies(&cuda_backend, device, queue, to, size_bytes, pattern,
                                      pattern_bytes);
    memcpy(&word, pattern, sizeof word);
    return CUDA_CALL(device, "fill a buffer",
                     cuda.cuMemsetD32Async(address, word, size_bytes / sizeof word, queue));
}
