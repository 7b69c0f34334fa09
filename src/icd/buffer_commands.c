/* Reading, writing, copying and filling buffers. A range is a rectangle of one row. */
#include "memory.h"

/* One side of a rectangle, as a call gives it. */
typedef struct rectangle {
    cl_mem buffer; /* null for host memory */
    const size_t *origin;
    size_t row_pitch, slice_pitch;
} rectangle;

/* The offset of a byte, given as column, row and slice. */
static size_t offset_of(const rn_layout *layout, size_t column, size_t row, size_t slice) {
    return size_add(
        size_add(size_add(layout->offset_bytes, column), size_multiply(row, layout->row_bytes)),
        size_multiply(slice, layout->slice_bytes));
}

static cl_int rectangle_side(rectangle given, const size_t *region, transfer_side *side) {
    if (!given.origin || !region || !region[0] || !region[1] || !region[2])
        return CL_INVALID_VALUE;
    rn_layout *layout = &side->layout;
    layout->row_bytes = given.row_pitch ? given.row_pitch : region[0];
    size_t least_slice_bytes = size_multiply(layout->row_bytes, region[1]);
    layout->slice_bytes = given.slice_pitch ? given.slice_pitch : least_slice_bytes;
    if (layout->row_bytes < region[0] || layout->slice_bytes < least_slice_bytes)
        return CL_INVALID_VALUE;
    layout->offset_bytes = offset_of(layout, given.origin[0], given.origin[1], given.origin[2]);
    side->memory = given.buffer;
    size_t end = offset_of(layout, region[0], region[1] - 1, region[2] - 1);
    return end <= (given.buffer ? given.buffer->size_bytes : (size_t)PTRDIFF_MAX)
               ? CL_SUCCESS
               : CL_INVALID_VALUE;
}

static size_t row_in_root(const transfer_side *side, const size_t *size, size_t row) {
    return side->memory->offset_bytes + offset_of(&side->layout, 0, row % size[1], row / size[1]);
}

/* Rows ascend on each side, so one merging walk finds any two that meet. */
static bool sides_overlap(const icd_command *command) {
    const size_t *size = command->size;
    size_t rows = size[1] * size[2];
    for (size_t from_row = 0, to_row = 0; from_row < rows && to_row < rows;) {
        size_t from = row_in_root(&command->from, size, from_row);
        size_t to = row_in_root(&command->to, size, to_row);
        if (from + size[0] <= to)
            from_row++;
        else if (to + size[0] <= from)
            to_row++;
        else
            return true;
    }
    return false;
}

/* `command` has its type and host pointer. */
static cl_int submit_rectangle(cl_command_queue queue, icd_command *command, rectangle to,
                               rectangle from, const size_t *region, command_events events) {
    TRY(rectangle_side(from, region, &command->from));
    TRY(rectangle_side(to, region, &command->to));
    memcpy(command->size, region, sizeof command->size);
    if (from.buffer && to.buffer && from.buffer->root == to.buffer->root && sides_overlap(command))
        return CL_MEM_COPY_OVERLAP;
    command->issue = transfer_issue;
    return queue_submit(queue, command, events);
}

static cl_int submit_read(cl_command_queue queue, cl_command_type type, cl_bool is_blocking,
                          void *ptr, rectangle to, rectangle from, const size_t *region,
                          command_events events) {
    TRY(memory_check_buffer(queue, from.buffer));
    if (!ptr)
        return CL_INVALID_VALUE;
    TRY(memory_check_host_access(from.buffer, true, false));
    icd_command command = {.type = type, .is_blocking = is_blocking, .to.host_to = ptr};
    return submit_rectangle(queue, &command, to, from, region, events);
}

static cl_int submit_write(cl_command_queue queue, cl_command_type type, cl_bool is_blocking,
                           const void *ptr, rectangle to, rectangle from, const size_t *region,
                           command_events events) {
    TRY(memory_check_buffer(queue, to.buffer));
    if (!ptr)
        return CL_INVALID_VALUE;
    TRY(memory_check_host_access(to.buffer, false, true));
    icd_command command = {.type = type, .is_blocking = is_blocking, .from.host_from = ptr};
    return submit_rectangle(queue, &command, to, from, region, events);
}

static cl_int submit_copy(cl_command_queue queue, cl_command_type type, rectangle to,
                          rectangle from, const size_t *region, command_events events) {
    TRY(memory_check_buffer(queue, from.buffer));
    TRY(memory_check_buffer(queue, to.buffer));
    return submit_rectangle(queue, &(icd_command){.type = type}, to, from, region, events);
}

#define RANGE_AT(buffer, offset) ((rectangle){buffer, (const size_t[3]){offset}, 0, 0})

cl_int clEnqueueReadBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset,
                           size_t size, void *ptr, cl_uint num_events, const cl_event *wait_list,
                           cl_event *event) {
    return submit_read(queue, CL_COMMAND_READ_BUFFER, blocking, ptr, RANGE_AT(NULL, 0),
                       RANGE_AT(buffer, offset), (size_t[]){size, 1, 1},
                       (command_events){num_events, wait_list, event});
}

cl_int clEnqueueWriteBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset,
                            size_t size, const void *ptr, cl_uint num_events,
                            const cl_event *wait_list, cl_event *event) {
    return submit_write(queue, CL_COMMAND_WRITE_BUFFER, blocking, ptr, RANGE_AT(buffer, offset),
                        RANGE_AT(NULL, 0), (size_t[]){size, 1, 1},
                        (command_events){num_events, wait_list, event});
}

cl_int clEnqueueCopyBuffer(cl_command_queue queue, cl_mem src_buffer, cl_mem dst_buffer,
                           size_t src_offset, size_t dst_offset, size_t size, cl_uint num_events,
                           const cl_event *wait_list, cl_event *event) {
    return submit_copy(queue, CL_COMMAND_COPY_BUFFER, RANGE_AT(dst_buffer, dst_offset),
                       RANGE_AT(src_buffer, src_offset), (size_t[]){size, 1, 1},
                       (command_events){num_events, wait_list, event});
}

cl_int clEnqueueReadBufferRect(cl_command_queue queue, cl_mem buffer, cl_bool blocking,
                               const size_t *buffer_origin, const size_t *host_origin,
                               const size_t *region, size_t buffer_row_pitch,
                               size_t buffer_slice_pitch, size_t host_row_pitch,
                               size_t host_slice_pitch, void *ptr, cl_uint num_events,
                               const cl_event *wait_list, cl_event *event) {
    return submit_read(queue, CL_COMMAND_READ_BUFFER_RECT, blocking, ptr,
                       (rectangle){NULL, host_origin, host_row_pitch, host_slice_pitch},
                       (rectangle){buffer, buffer_origin, buffer_row_pitch, buffer_slice_pitch},
                       region, (command_events){num_events, wait_list, event});
}

cl_int clEnqueueWriteBufferRect(cl_command_queue queue, cl_mem buffer, cl_bool blocking,
                                const size_t *buffer_origin, const size_t *host_origin,
                                const size_t *region, size_t buffer_row_pitch,
                                size_t buffer_slice_pitch, size_t host_row_pitch,
                                size_t host_slice_pitch, const void *ptr, cl_uint num_events,
                                const cl_event *wait_list, cl_event *event) {
    return submit_write(queue, CL_COMMAND_WRITE_BUFFER_RECT, blocking, ptr,
                        (rectangle){buffer, buffer_origin, buffer_row_pitch, buffer_slice_pitch},
                        (rectangle){NULL, host_origin, host_row_pitch, host_slice_pitch}, region,
                        (command_events){num_events, wait_list, event});
}

cl_int clEnqueueCopyBufferRect(cl_command_queue queue, cl_mem src_buffer, cl_mem dst_buffer,
                               const size_t *src_origin, const size_t *dst_origin,
                               const size_t *region, size_t src_row_pitch, size_t src_slice_pitch,
                               size_t dst_row_pitch, size_t dst_slice_pitch, cl_uint num_events,
                               const cl_event *wait_list, cl_event *event) {
    return submit_copy(queue, CL_COMMAND_COPY_BUFFER_RECT,
                       (rectangle){dst_buffer, dst_origin, dst_row_pitch, dst_slice_pitch},
                       (rectangle){src_buffer, src_origin, src_row_pitch, src_slice_pitch}, region,
                       (command_events){num_events, wait_list, event});
}

static rn_status issue_fill(cl_command_queue queue, const icd_command *command) {
    cl_mem buffer = command->to.memory;
    rn_status status = memory_use(buffer, queue, true);
    if (status != RN_OK)
        return status;
    return rn_buffer_fill(queue->target, buffer->storage[queue->slot].buffer,
                          command->to.layout.offset_bytes, command->size[0], command->pattern.bytes,
                          command->pattern.size_bytes);
}

cl_int clEnqueueFillBuffer(cl_command_queue queue, cl_mem buffer, const void *pattern,
                           size_t pattern_size, size_t offset, size_t size, cl_uint num_events,
                           const cl_event *wait_list, cl_event *event) {
    TRY(memory_check_buffer(queue, buffer));
    icd_command command = {.type = CL_COMMAND_FILL_BUFFER,
                           .issue = issue_fill,
                           .to = {.memory = buffer, .layout.offset_bytes = offset},
                           .size = {size},
                           .pattern.size_bytes = pattern_size};
    /* The sizes that divide 128 are those of OpenCL's types. */
    if (!pattern || pattern_size == 0 || sizeof command.pattern.bytes % pattern_size ||
        offset % pattern_size || size % pattern_size || size_add(offset, size) > buffer->size_bytes)
        return CL_INVALID_VALUE;
    memcpy(command.pattern.bytes, pattern, pattern_size);
    return queue_submit(queue, &command, (command_events){num_events, wait_list, event});
}
