/* Pinned memory is a buffer that stays mapped, and is never given to a command: drivers know its
 * pointer, and copy from it in the background. OpenCL cannot wait for all queues, so the buffer has
 * a queue of its own, which waits for each copy and at last unmaps it. */
#include "backends/opencl/opencl.h"

#include <stdlib.h>

typedef struct opencl_pinned {
    cl_mem buffer;
    cl_command_queue queue;
} opencl_pinned;

static cl_int create_and_map(const opencl_device *device, size_t size_bytes,
                             backend_memory *memory) {
    opencl_pinned *self = memory->block;
    cl_int result = CL_SUCCESS;
    self->queue = opencl.clCreateCommandQueue(device->context, device->id, 0, &result);
    if (result)
        return result;
    self->buffer =
        opencl.clCreateBuffer(device->context, CL_MEM_ALLOC_HOST_PTR, size_bytes, NULL, &result);
    if (result)
        return result;
    memory->host =
        opencl.clEnqueueMapBuffer(self->queue, self->buffer, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0,
                                  size_bytes, 0, NULL, NULL, &result);
    return result;
}

rn_status opencl_pin(backend_device *device, size_t size_bytes, backend_memory *memory) {
    memory->block = calloc(1, sizeof(opencl_pinned));
    if (!memory->block)
        return OUT_OF_HOST_MEMORY();
    const cl_int result = create_and_map(opencl_device_of(device), size_bytes, memory);
    if (result)
        opencl_unpin(memory);
    return opencl_status(result, "pin host memory");
}

void opencl_unpin(backend_memory *memory) {
    opencl_pinned *self = memory->block;
    if (memory->host)
        opencl.clEnqueueUnmapMemObject(self->queue, self->buffer, memory->host, 0, NULL, NULL);
    if (self->queue) {
        opencl.clFinish(self->queue);
        opencl.clReleaseCommandQueue(self->queue);
    }
    if (self->buffer)
        opencl.clReleaseMemObject(self->buffer);
    free(self);
}

cl_int opencl_note_copy(cl_command_queue queue, const backend_memory *pinned) {
    const opencl_pinned *self = pinned->block;
    cl_event copied = NULL;
    cl_int result = opencl.clEnqueueMarkerWithWaitList(queue, 0, NULL, &copied);
    if (result)
        return result;
    opencl.clFlush(queue);
    result = opencl.clEnqueueBarrierWithWaitList(self->queue, 1, &copied, NULL);
    opencl.clFlush(self->queue);
    opencl.clReleaseEvent(copied);
    return result;
}
