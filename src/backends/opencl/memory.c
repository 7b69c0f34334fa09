/* Buffers, copies and fills. The driver keeps a released buffer until its work is done. */
#include "backends/opencl/opencl.h"

#include <stdatomic.h>

enum {
    ADDRESS_ALIGN_BYTES = 4096,
    WORD_BYTES = 4,
    FIRST_FILL_BYTES = 1 << 30, /* at most; see opencl_fill() */
};

/* Drivers allocate late, so the first fill is also what finds exhausted memory. */
static rn_status clear(backend_device *device, backend_queue *queue, const backend_memory *memory,
                       size_t size_bytes) {
    static const unsigned char zeros[WORD_BYTES];
    const size_t first_bytes = least(size_bytes, FIRST_FILL_BYTES);
    TRY(opencl_status(opencl.clEnqueueFillBuffer(opencl_queue_of(queue), opencl_buffer_of(memory),
                                                 zeros, sizeof zeros, 0, first_bytes, 0, NULL,
                                                 NULL),
                      "allocate a buffer"));
    const backend_place rest = {memory, .layout.offset_bytes = first_bytes};
    return first_bytes < size_bytes
               ? opencl_fill(device, queue, &rest, size_bytes - first_bytes, zeros, sizeof zeros)
               : RN_OK;
}

rn_status opencl_allocate(backend_device *device, backend_queue *queue, size_t size_bytes,
                          backend_memory *memory) {
    opencl_device *self = opencl_device_of(device);
    size_bytes = round_up(size_bytes, WORD_BYTES);
    cl_int result = CL_SUCCESS;
    cl_mem buffer =
        opencl.clCreateBuffer(self->context, CL_MEM_READ_WRITE, size_bytes, NULL, &result);
    TRY(opencl_status(result, "allocate a buffer"));
    memory->block = buffer;
    memory->address =
        atomic_fetch_add(&self->next_address, round_up(size_bytes, ADDRESS_ALIGN_BYTES));
    const rn_status status = clear(device, queue, memory, size_bytes);
    if (status != RN_OK)
        opencl.clReleaseMemObject(buffer);
    return status;
}

void opencl_free(backend_device *device, backend_memory *memory) {
    (void)device;
    if (memory->is_host_only)
        opencl_unpin(memory);
    else
        opencl.clReleaseMemObject(opencl_buffer_of(memory));
}

static cl_int copy_row(cl_command_queue queue, const backend_place *to, size_t to_bytes,
                       const backend_place *from, size_t from_bytes, size_t size_bytes) {
    cl_mem target = opencl_buffer_of(to->memory), source = opencl_buffer_of(from->memory);
    if (!target)
        return opencl.clEnqueueReadBuffer(queue, source, CL_FALSE, from_bytes, size_bytes,
                                          to->host + to_bytes, 0, NULL, NULL);
    if (!source)
        return opencl.clEnqueueWriteBuffer(queue, target, CL_FALSE, to_bytes, size_bytes,
                                           from->host + from_bytes, 0, NULL, NULL);
    return opencl.clEnqueueCopyBuffer(queue, source, target, from_bytes, to_bytes, size_bytes, 0,
                                      NULL, NULL);
}

static cl_int copy_rectangle(cl_command_queue queue, const backend_place *to, size_t to_bytes,
                             const backend_place *from, size_t from_bytes, const size_t size[3]) {
    cl_mem target = opencl_buffer_of(to->memory), source = opencl_buffer_of(from->memory);
    const size_t to_origin[3] = {to_bytes}, from_origin[3] = {from_bytes};
    const size_t region[3] = {size[0], size[1], 1};
    const size_t to_pitch = to->layout.row_bytes, from_pitch = from->layout.row_bytes;
    if (!target)
        return opencl.clEnqueueReadBufferRect(queue, source, CL_FALSE, from_origin, to_origin,
                                              region, from_pitch, 0, to_pitch, 0, to->host, 0, NULL,
                                              NULL);
    if (!source)
        return opencl.clEnqueueWriteBufferRect(queue, target, CL_FALSE, to_origin, from_origin,
                                               region, to_pitch, 0, from_pitch, 0, from->host, 0,
                                               NULL, NULL);
    return opencl.clEnqueueCopyBufferRect(queue, source, target, from_origin, to_origin, region,
                                          from_pitch, 0, to_pitch, 0, 0, NULL, NULL);
}

/* OpenCL restricts rectangles within one buffer, so those go row by row. So does every last row:
 * NVIDIA's driver wants a whole pitch after a rectangle's last row to lie in the buffer. */
static cl_int copy_slice(cl_command_queue queue, const backend_place *to, const backend_place *from,
                         const size_t size[3], size_t z) {
    size_t y = size[1] > 2 && to->memory != from->memory ? size[1] - 1 : 0;
    cl_int result = y ? copy_rectangle(queue, to, backend_row_offset(to, 0, z), from,
                                       backend_row_offset(from, 0, z), (size_t[]){size[0], y, 1})
                      : CL_SUCCESS;
    for (; y < size[1] && !result; y++)
        result = copy_row(queue, to, backend_row_offset(to, y, z), from,
                          backend_row_offset(from, y, z), size[0]);
    return result;
}

rn_status opencl_copy(backend_device *device, backend_queue *queue, const backend_place *to,
                      const backend_place *from, const size_t size[3]) {
    (void)device;
    for (size_t z = 0; z < size[2]; z++)
        TRY(opencl_status(copy_slice(opencl_queue_of(queue), to, from, size, z), "copy"));
    const backend_memory *pinned = to->pinned ? to->pinned : from->pinned;
    return pinned ? opencl_status(opencl_note_copy(opencl_queue_of(queue), pinned), "copy") : RN_OK;
}

rn_status opencl_fill(backend_device *device, backend_queue *queue, const backend_place *to,
                      size_t size_bytes, const unsigned char *pattern, size_t pattern_bytes) {
    const size_t offset_bytes = to->layout.offset_bytes;
    /* NVIDIA's fill wraps round at 4 GiB. */
    if ((pattern_bytes & (pattern_bytes - 1)) || offset_bytes % pattern_bytes ||
        offset_bytes + size_bytes > UINT32_MAX)
        return backend_fill_by_copies(&opencl_backend, device, queue, to, size_bytes, pattern,
                                      pattern_bytes);
    return opencl_status(
        opencl.clEnqueueFillBuffer(opencl_queue_of(queue), opencl_buffer_of(to->memory), pattern,
                                   pattern_bytes, offset_bytes, size_bytes, 0, NULL, NULL),
        "fill a buffer");
}
