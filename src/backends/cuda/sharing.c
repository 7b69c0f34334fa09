/* Other code's device pointers and streams. It must work in the primary context, as CUDA's runtime
 * does. */
#include "backends/cuda/cuda.h"

#include <inttypes.h>

enum {
    POINTER_DEVICE_ORDINAL = 9,
    LEGACY_STREAM = 1,
};

static bool is_own_byte(backend_device *device, uint64_t address) {
    int owner = -1;
    return CUDA_CALL(device, "find a pointer",
                     cuda.cuPointerGetAttribute(&owner, POINTER_DEVICE_ORDINAL, address)) ==
               RN_OK &&
           owner == cuda_device_of(device)->handle;
}

static rn_status adopt_buffer(backend_device *device, rn_native_buffer native, size_t size_bytes,
                              backend_memory *memory) {
    const uint64_t first = native.handle + native.offset_bytes;
    if (!is_own_byte(device, first) || !is_own_byte(device, first + size_bytes - 1))
        return ERROR_SET(RN_ERROR_ARGUMENT, "the %zu bytes at 0x%" PRIx64 " are not memory of %s",
                         size_bytes, first, device->info.name);
    *memory = (backend_memory){.address = first, .is_borrowed = true};
    return RN_OK;
}

static rn_status locate_buffer(backend_device *device, const backend_memory *memory,
                               rn_native_buffer *native) {
    (void)device;
    *native = (rn_native_buffer){memory->address, 0};
    return RN_OK;
}

static backend_queue *adopt_stream(void *stream) {
    return stream ? stream : (backend_queue *)LEGACY_STREAM; // NOLINT(performance-no-int-to-ptr)
}

const backend_sharing cuda_sharing = {
    .adopt_buffer = adopt_buffer, .locate_buffer = locate_buffer, .adopt_stream = adopt_stream};
