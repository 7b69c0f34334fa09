/* Reading, writing, copying and filling images. */
#include "memory.h"

cl_int image_side(cl_mem image, const size_t *origin, const size_t *region, transfer_side *side) {
    if (!origin || !region)
        return CL_INVALID_VALUE;
    for (int axis = 0; axis < 3; axis++) {
        if (region[axis] == 0 || size_add(origin[axis], region[axis]) > image->texture.extent[axis])
            return CL_INVALID_VALUE;
        side->origin[axis] = origin[axis];
    }
    side->memory = image;
    return CL_SUCCESS;
}

static cl_int submit_region(cl_command_queue queue, icd_command *command, const size_t *region,
                            command_events events) {
    memcpy(command->size, region, sizeof command->size);
    return queue_submit(queue, command, events);
}

static cl_int host_side(cl_mem image, const void *ptr, const size_t *region, size_t row_pitch,
                        size_t slice_pitch, transfer_side *side) {
    return ptr && image_layout(image->texture.shape, image->texel_bytes, region, row_pitch,
                               slice_pitch, &side->layout)
               ? CL_SUCCESS
               : CL_INVALID_VALUE;
}

cl_int clEnqueueReadImage(cl_command_queue queue, cl_mem image, cl_bool blocking,
                          const size_t *origin, const size_t *region, size_t row_pitch,
                          size_t slice_pitch, void *ptr, cl_uint num_events,
                          const cl_event *wait_list, cl_event *event) {
    icd_command command = {.type = CL_COMMAND_READ_IMAGE,
                           .issue = transfer_issue,
                           .is_blocking = blocking,
                           .to.host_to = ptr};
    TRY(memory_check_image(queue, image));
    TRY(image_side(image, origin, region, &command.from));
    TRY(host_side(image, ptr, region, row_pitch, slice_pitch, &command.to));
    TRY(memory_check_host_access(image, true, false));
    return submit_region(queue, &command, region, (command_events){num_events, wait_list, event});
}

cl_int clEnqueueWriteImage(cl_command_queue queue, cl_mem image, cl_bool blocking,
                           const size_t *origin, const size_t *region, size_t row_pitch,
                           size_t slice_pitch, const void *ptr, cl_uint num_events,
                           const cl_event *wait_list, cl_event *event) {
    icd_command command = {.type = CL_COMMAND_WRITE_IMAGE,
                           .issue = transfer_issue,
                           .is_blocking = blocking,
                           .from.host_from = ptr};
    TRY(memory_check_image(queue, image));
    TRY(image_side(image, origin, region, &command.to));
    TRY(host_side(image, ptr, region, row_pitch, slice_pitch, &command.from));
    TRY(memory_check_host_access(image, false, true));
    return submit_region(queue, &command, region, (command_events){num_events, wait_list, event});
}

static bool regions_overlap(const size_t *first, const size_t *second, const size_t *region) {
    for (int axis = 0; axis < 3; axis++)
        if (first[axis] + region[axis] <= second[axis] ||
            second[axis] + region[axis] <= first[axis])
            return false;
    return true;
}

cl_int clEnqueueCopyImage(cl_command_queue queue, cl_mem src_image, cl_mem dst_image,
                          const size_t *src_origin, const size_t *dst_origin, const size_t *region,
                          cl_uint num_events, const cl_event *wait_list, cl_event *event) {
    icd_command command = {.type = CL_COMMAND_COPY_IMAGE, .issue = transfer_issue};
    TRY(memory_check_image(queue, src_image));
    TRY(memory_check_image(queue, dst_image));
    if (src_image->texture.order != dst_image->texture.order ||
        src_image->texture.type != dst_image->texture.type)
        return CL_IMAGE_FORMAT_MISMATCH;
    TRY(image_side(src_image, src_origin, region, &command.from));
    TRY(image_side(dst_image, dst_origin, region, &command.to));
    if (src_image == dst_image && regions_overlap(src_origin, dst_origin, region))
        return CL_MEM_COPY_OVERLAP;
    return submit_region(queue, &command, region, (command_events){num_events, wait_list, event});
}

/* Fills in both sides of a copy between an image and packed texels in a buffer. */
static cl_int image_and_buffer_sides(cl_command_queue queue, cl_mem image, const size_t *origin,
                                     const size_t *region, transfer_side *texels, cl_mem buffer,
                                     size_t offset, transfer_side *bytes) {
    TRY(memory_check_image(queue, image));
    TRY(memory_check_buffer(queue, buffer));
    if (image->parent == buffer)
        return CL_INVALID_MEM_OBJECT;
    TRY(image_side(image, origin, region, texels));
    *bytes = (transfer_side){.memory = buffer, .layout.offset_bytes = offset};
    size_t size_bytes = region[0] * region[1] * region[2] * image->texel_bytes;
    return size_add(offset, size_bytes) <= buffer->size_bytes ? CL_SUCCESS : CL_INVALID_VALUE;
}

cl_int clEnqueueCopyImageToBuffer(cl_command_queue queue, cl_mem image, cl_mem buffer,
                                  const size_t *origin, const size_t *region, size_t offset,
                                  cl_uint num_events, const cl_event *wait_list, cl_event *event) {
    icd_command command = {.type = CL_COMMAND_COPY_IMAGE_TO_BUFFER, .issue = transfer_issue};
    TRY(image_and_buffer_sides(queue, image, origin, region, &command.from, buffer, offset,
                               &command.to));
    return submit_region(queue, &command, region, (command_events){num_events, wait_list, event});
}

cl_int clEnqueueCopyBufferToImage(cl_command_queue queue, cl_mem buffer, cl_mem image,
                                  size_t offset, const size_t *origin, const size_t *region,
                                  cl_uint num_events, const cl_event *wait_list, cl_event *event) {
    icd_command command = {.type = CL_COMMAND_COPY_BUFFER_TO_IMAGE, .issue = transfer_issue};
    TRY(image_and_buffer_sides(queue, image, origin, region, &command.to, buffer, offset,
                               &command.from));
    return submit_region(queue, &command, region, (command_events){num_events, wait_list, event});
}

static rn_status issue_fill(cl_command_queue queue, const icd_command *command) {
    cl_mem image = command->to.memory;
    rn_status status = memory_use(image, queue, true);
    if (status != RN_OK)
        return status;
    rn_region region;
    memcpy(region.origin, command->to.origin, sizeof region.origin);
    memcpy(region.size, command->size, sizeof region.size);
    return rn_texture_fill(queue->target, image->storage[queue->slot].texture, &region,
                           &command->color);
}

cl_int clEnqueueFillImage(cl_command_queue queue, cl_mem image, const void *color,
                          const size_t *origin, const size_t *region, cl_uint num_events,
                          const cl_event *wait_list, cl_event *event) {
    icd_command command = {.type = CL_COMMAND_FILL_IMAGE, .issue = issue_fill};
    TRY(memory_check_image(queue, image));
    TRY(image_side(image, origin, region, &command.to));
    if (!color)
        return CL_INVALID_VALUE;
    memcpy(&command.color, color, sizeof command.color);
    return submit_region(queue, &command, region, (command_events){num_events, wait_list, event});
}
