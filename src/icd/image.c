/* Creating and describing images. Runnel counts a 1D array's layers as rows, so there OpenCL's
 * slice pitch is Runnel's row pitch. */
#include "memory.h"

static const cl_channel_order orders[] = {
    [RN_ORDER_RGBA] = CL_RGBA,
    [RN_ORDER_R] = CL_R,
    [RN_ORDER_A] = CL_A,
    [RN_ORDER_RG] = CL_RG,
    [RN_ORDER_RA] = CL_RA,
    [RN_ORDER_BGRA] = CL_BGRA,
    [RN_ORDER_ARGB] = CL_ARGB,
    [RN_ORDER_INTENSITY] = CL_INTENSITY,
    [RN_ORDER_LUMINANCE] = CL_LUMINANCE,
};

static const cl_channel_type channel_types[] = {
    [RN_CHANNEL_UNORM8] = CL_UNORM_INT8,  [RN_CHANNEL_UNORM16] = CL_UNORM_INT16,
    [RN_CHANNEL_SNORM8] = CL_SNORM_INT8,  [RN_CHANNEL_SNORM16] = CL_SNORM_INT16,
    [RN_CHANNEL_F16] = CL_HALF_FLOAT,     [RN_CHANNEL_F32] = CL_FLOAT,
    [RN_CHANNEL_I8] = CL_SIGNED_INT8,     [RN_CHANNEL_I16] = CL_SIGNED_INT16,
    [RN_CHANNEL_I32] = CL_SIGNED_INT32,   [RN_CHANNEL_U8] = CL_UNSIGNED_INT8,
    [RN_CHANNEL_U16] = CL_UNSIGNED_INT16, [RN_CHANNEL_U32] = CL_UNSIGNED_INT32,
};

static const cl_mem_object_type image_types[] = {
    [RN_TEXTURE_2D] = CL_MEM_OBJECT_IMAGE2D,
    [RN_TEXTURE_1D] = CL_MEM_OBJECT_IMAGE1D,
    [RN_TEXTURE_1D_BUFFER] = CL_MEM_OBJECT_IMAGE1D_BUFFER,
    [RN_TEXTURE_1D_ARRAY] = CL_MEM_OBJECT_IMAGE1D_ARRAY,
    [RN_TEXTURE_2D_ARRAY] = CL_MEM_OBJECT_IMAGE2D_ARRAY,
    [RN_TEXTURE_3D] = CL_MEM_OBJECT_IMAGE3D,
};

/* The index of `value`, or -1. */
static int find(const cl_uint *table, size_t count, cl_uint value) {
    for (size_t i = 0; i < count; i++)
        if (table[i] == value)
            return (int)i;
    return -1;
}
#define FIND(table, value) find(table, COUNT_OF(table), value)

static cl_int read_format(const cl_image_format *format, rn_texture_desc *texture) {
    if (!format)
        return CL_INVALID_IMAGE_FORMAT_DESCRIPTOR;
    cl_channel_order given_order = format->image_channel_order;
    cl_channel_type given_type = format->image_channel_data_type;
    int order = FIND(orders, given_order), type = FIND(channel_types, given_type);
    if (order >= 0 && type >= 0) {
        texture->order = (rn_channel_order)order;
        texture->type = (rn_channel_type)type;
        return rn_texel_bytes(texture->order, texture->type) ? CL_SUCCESS
                                                             : CL_INVALID_IMAGE_FORMAT_DESCRIPTOR;
    }
    bool is_packed = given_type >= CL_UNORM_SHORT_565 && given_type <= CL_UNORM_INT_101010;
    bool is_valid = is_packed ? given_order == CL_RGB || given_order == CL_RGBx
                              : type >= 0 && (given_order == CL_Rx || given_order == CL_RGx);
    return is_valid ? CL_IMAGE_FORMAT_NOT_SUPPORTED : CL_INVALID_IMAGE_FORMAT_DESCRIPTOR;
}

static bool has_height(rn_texture_shape shape) {
    return shape == RN_TEXTURE_2D || shape == RN_TEXTURE_2D_ARRAY || shape == RN_TEXTURE_3D;
}

static cl_int read_shape(const cl_image_desc *desc, rn_texture_desc *texture) {
    int shape = desc ? FIND(image_types, desc->image_type) : -1;
    if (shape < 0 || desc->num_mip_levels || desc->num_samples)
        return CL_INVALID_IMAGE_DESCRIPTOR;
    texture->shape = (rn_texture_shape)shape;
    texture->extent[0] = desc->image_width;
    texture->extent[1] = has_height(texture->shape)     ? desc->image_height
                         : shape == RN_TEXTURE_1D_ARRAY ? desc->image_array_size
                                                        : 1;
    texture->extent[2] = shape == RN_TEXTURE_3D         ? desc->image_depth
                         : shape == RN_TEXTURE_2D_ARRAY ? desc->image_array_size
                                                        : 1;
    bool is_buffer = object_is(desc->buffer, OBJECT_MEMORY) && !memory_is_image(desc->buffer);
    if (shape == RN_TEXTURE_1D_BUFFER ? !is_buffer : desc->buffer != NULL)
        return CL_INVALID_IMAGE_DESCRIPTOR;
    return CL_SUCCESS;
}

static uint64_t axis_limit(const rn_device_info *info, rn_texture_shape shape, int axis) {
    if (shape == RN_TEXTURE_3D)
        return info->max_texture_extent_3d;
    if (shape == RN_TEXTURE_1D_BUFFER)
        return info->max_texture_buffer_texels;
    bool counts_layers = axis == 2 || (axis == 1 && shape == RN_TEXTURE_1D_ARRAY);
    return counts_layers ? info->max_texture_layers : info->max_texture_extent;
}

static bool extents_fit(cl_context context, const rn_texture_desc *texture) {
    for (uint32_t slot = 0; slot < context->device_count; slot++) {
        bool fits = true;
        for (int axis = 0; axis < 3; axis++)
            fits = fits && texture->extent[axis] > 0 &&
                   texture->extent[axis] <=
                       axis_limit(context->devices[slot]->info, texture->shape, axis);
        if (fits)
            return true;
    }
    return false;
}

bool image_layout(rn_texture_shape shape, size_t texel_bytes, const size_t *size, size_t row_pitch,
                  size_t slice_pitch, rn_layout *layout) {
    size_t least_row_bytes = size[0] * texel_bytes;
    *layout = (rn_layout){.row_bytes = row_pitch ? row_pitch : least_row_bytes};
    if (layout->row_bytes < least_row_bytes)
        return false;
    if (shape == RN_TEXTURE_1D_ARRAY && slice_pitch) {
        if (slice_pitch < layout->row_bytes)
            return false;
        layout->row_bytes = slice_pitch;
    }
    size_t least_slice_bytes = size_multiply(layout->row_bytes, size[1]);
    bool has_slices = shape == RN_TEXTURE_3D || shape == RN_TEXTURE_2D_ARRAY;
    layout->slice_bytes = has_slices && slice_pitch ? slice_pitch : least_slice_bytes;
    return layout->slice_bytes >= least_slice_bytes &&
           size_multiply(layout->slice_bytes, size[2]) <= PTRDIFF_MAX;
}

static cl_int check_image(cl_context context, cl_mem_flags *flags, const cl_image_format *format,
                          const cl_image_desc *desc, const void *host_ptr,
                          rn_texture_desc *texture) {
    if (!object_is(context, OBJECT_CONTEXT))
        return CL_INVALID_CONTEXT;
    TRY(read_format(format, texture));
    TRY(read_shape(desc, texture));
    if (desc->buffer && desc->buffer->context != context)
        return CL_INVALID_IMAGE_DESCRIPTOR;
    TRY(memory_check_flags(flags, desc->buffer, host_ptr));
    if (!extents_fit(context, texture))
        return CL_INVALID_IMAGE_SIZE;

    size_t texel_bytes = rn_texel_bytes(texture->order, texture->type);
    rn_layout layout;
    if ((!host_ptr && (desc->image_row_pitch || desc->image_slice_pitch)) ||
        !image_layout(texture->shape, texel_bytes, texture->extent, desc->image_row_pitch,
                      desc->image_slice_pitch, &layout) ||
        layout.row_bytes % texel_bytes || layout.slice_bytes % layout.row_bytes)
        return CL_INVALID_IMAGE_DESCRIPTOR;
    texture->row_bytes = layout.row_bytes;
    texture->slice_bytes = layout.slice_bytes;
    if (desc->buffer && layout.row_bytes > desc->buffer->size_bytes)
        return CL_INVALID_IMAGE_SIZE;
    return CL_SUCCESS;
}

cl_mem clCreateImage(cl_context context, cl_mem_flags flags, const cl_image_format *format,
                     const cl_image_desc *desc, void *host_ptr, cl_int *errcode) {
    rn_texture_desc texture = {0};
    cl_int error = check_image(context, &flags, format, desc, host_ptr, &texture);
    if (error)
        return object_result(NULL, error, errcode);
    cl_mem image = memory_create(context, desc->image_type, flags, desc->buffer, 0,
                                 texture.slice_bytes * texture.extent[2]);
    if (image) {
        image->format = *format;
        image->texture = texture;
        image->texel_bytes = rn_texel_bytes(texture.order, texture.type);
    }
    return memory_publish(image, host_ptr, errcode);
}

/* OpenCL 1.1 has no descriptor, and calls a bad pitch a bad size. */
static cl_mem create_old_image(cl_context context, cl_mem_flags flags,
                               const cl_image_format *format, const cl_image_desc *desc,
                               void *host_ptr, cl_int *errcode) {
    cl_int error;
    cl_mem image = clCreateImage(context, flags, format, desc, host_ptr, &error);
    return object_result(
        image, error == CL_INVALID_IMAGE_DESCRIPTOR ? CL_INVALID_IMAGE_SIZE : error, errcode);
}

cl_mem clCreateImage2D(cl_context context, cl_mem_flags flags, const cl_image_format *format,
                       size_t width, size_t height, size_t row_pitch, void *host_ptr,
                       cl_int *errcode) {
    cl_image_desc desc = {.image_type = CL_MEM_OBJECT_IMAGE2D,
                          .image_width = width,
                          .image_height = height,
                          .image_row_pitch = row_pitch};
    return create_old_image(context, flags, format, &desc, host_ptr, errcode);
}

cl_mem clCreateImage3D(cl_context context, cl_mem_flags flags, const cl_image_format *format,
                       size_t width, size_t height, size_t depth, size_t row_pitch,
                       size_t slice_pitch, void *host_ptr, cl_int *errcode) {
    cl_image_desc desc = {.image_type = CL_MEM_OBJECT_IMAGE3D,
                          .image_width = width,
                          .image_height = height,
                          .image_depth = depth > 1 ? depth : 0,
                          .image_row_pitch = row_pitch,
                          .image_slice_pitch = slice_pitch};
    return create_old_image(context, flags, format, &desc, host_ptr, errcode);
}

cl_int clGetSupportedImageFormats(cl_context context, cl_mem_flags flags,
                                  cl_mem_object_type image_type, cl_uint num_entries,
                                  cl_image_format *formats, cl_uint *num_image_formats) {
    if (!object_is(context, OBJECT_CONTEXT))
        return CL_INVALID_CONTEXT;
    if (memory_check_flags(&flags, NULL, NULL) == CL_INVALID_VALUE ||
        FIND(image_types, image_type) < 0 || (formats && num_entries == 0))
        return CL_INVALID_VALUE;
    cl_uint count = 0;
    for (size_t order = 0; order < COUNT_OF(orders); order++) {
        for (size_t type = 0; type < COUNT_OF(channel_types); type++) {
            if (!rn_texel_bytes((rn_channel_order)order, (rn_channel_type)type))
                continue;
            if (formats && count < num_entries)
                formats[count] = (cl_image_format){orders[order], channel_types[type]};
            count++;
        }
    }
    if (num_image_formats)
        *num_image_formats = count;
    return CL_SUCCESS;
}

size_t image_slice_pitch(cl_mem image) {
    switch (image->texture.shape) {
    case RN_TEXTURE_1D_ARRAY: return image->texture.row_bytes;
    case RN_TEXTURE_2D_ARRAY:
    case RN_TEXTURE_3D: return image->texture.slice_bytes;
    default: return 0;
    }
}

cl_int clGetImageInfo(cl_mem image, cl_image_info name, size_t size, void *value,
                      size_t *size_ret) {
    if (!object_is(image, OBJECT_MEMORY) || !memory_is_image(image))
        return CL_INVALID_MEM_OBJECT;
    icd_query query = query_make(size, value, size_ret);
    rn_texture_shape shape = image->texture.shape;
    const size_t *extent = image->texture.extent;
    switch (name) {
    case CL_IMAGE_FORMAT: return ANSWER(query, cl_image_format, image->format);
    case CL_IMAGE_ELEMENT_SIZE: return ANSWER(query, size_t, image->texel_bytes);
    case CL_IMAGE_ROW_PITCH: return ANSWER(query, size_t, image->texture.row_bytes);
    case CL_IMAGE_SLICE_PITCH: return ANSWER(query, size_t, image_slice_pitch(image));
    case CL_IMAGE_WIDTH: return ANSWER(query, size_t, extent[0]);
    case CL_IMAGE_HEIGHT: return ANSWER(query, size_t, has_height(shape) ? extent[1] : 0);
    case CL_IMAGE_DEPTH: return ANSWER(query, size_t, shape == RN_TEXTURE_3D ? extent[2] : 0);
    case CL_IMAGE_ARRAY_SIZE:
        return ANSWER(query, size_t,
                      shape == RN_TEXTURE_1D_ARRAY   ? extent[1]
                      : shape == RN_TEXTURE_2D_ARRAY ? extent[2]
                                                     : 0);
    case CL_IMAGE_BUFFER: return ANSWER(query, cl_mem, image->parent);
    case CL_IMAGE_NUM_MIP_LEVELS:
    case CL_IMAGE_NUM_SAMPLES: return ANSWER(query, cl_uint, 0);
    default: return CL_INVALID_VALUE;
    }
}
