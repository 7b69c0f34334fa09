/* Arrays as buffers, streams and values: the rules for their types and shapes. */
#include "binding.h"
#include "fail.h"

#include <stdio.h>
#include <string.h>

static bool is_struct(const rn_param_info *param) {
    return param->scalar == RN_UNTYPED && param->element_bytes > 1;
}

const rn_param_info *buffer_recognise_vector(const rn_param_info *param, rn_param_info *retyped) {
    for (rn_scalar scalar = RN_I8; is_struct(param) && scalar <= RN_F64; scalar++) {
        char name[sizeof "double3"];
        size_t length = (size_t)snprintf(name, sizeof name, "%s3", rn_scalar_name(scalar));
        if (strcspn(param->type_name, "*") == length &&
            memcmp(param->type_name, name, length) == 0 &&
            param->element_bytes == 3 * rn_scalar_bytes(scalar)) {
            *retyped = *param;
            retyped->scalar = scalar;
            retyped->components = 3;
            return retyped;
        }
    }
    return param;
}

bool buffer_is_padded(const rn_param_info *param) {
    return param->components == 3 && param->element_bytes == 4 * rn_scalar_bytes(param->scalar);
}

/* The elements are the leading axes whose remainder is one struct, if there are such. */
static array_shape struct_elements(const binding *self) {
    size_t element_bytes = self->param->element_bytes, size_bytes = self->data.size_bytes;
    if (size_bytes % element_bytes)
        fail("%s: %s has %zu bytes, which is no multiple of the %zu that %s has", self->param->name,
             self->value, size_bytes, element_bytes, self->param->type_name);
    array_shape shape = self->data.shape;
    size_t inner_bytes = rn_scalar_bytes(self->data.scalar);
    for (; shape.rank && inner_bytes < element_bytes; shape = shape_drop_last(shape))
        inner_bytes *= shape_last(&shape);
    if (inner_bytes == element_bytes)
        return shape;
    return (array_shape){.rank = 1, .extent = {size_bytes / element_bytes}};
}

void buffer_take_input(binding *self) {
    const rn_param_info *param = self->param;
    const array *data = &self->data;
    self->elements = is_struct(param) ? struct_elements(self) : data->shape;
    if (param->scalar == RN_UNTYPED)
        return;
    if (data->scalar != param->scalar)
        fail("%s: the parameter's type is %s, but %s holds %s values", param->name,
             param->type_name, self->value, rn_scalar_name(data->scalar));
    if (param->components == 1)
        return;
    if (shape_last(&data->shape) != param->components || (data->is_image && data->shape.rank == 2))
        fail("%s: the parameter's type is %s, which needs %u %s, but %s is %s", param->name,
             param->type_name, param->components,
             data->is_image ? "channels" : "components as the last axis", self->value,
             shape_format(&data->shape).text);
    self->elements = shape_drop_last(data->shape);
    if (buffer_is_padded(param))
        self->padded = array_with_last_extent(data, 4, &(uint64_t){0});
}

void buffer_take_shape(binding *self, array_shape elements) {
    const rn_param_info *param = self->param;
    self->elements = elements;
    self->data.scalar = param->scalar == RN_UNTYPED ? RN_U8 : param->scalar;
    size_t inner = is_struct(param) ? param->element_bytes : param->components;
    self->data.shape = inner > 1 ? shape_append(self->elements, inner) : self->elements;
}

void buffer_create(binding *self, rn_device *device) {
    const rn_param_info *param = self->param;
    rn_buffer_desc desc = {
        .rank = 1,
        .extent = {shape_count(&self->elements)},
        .data = binding_device_bytes(self),
    };
    if (param->scalar != RN_UNTYPED && (param->components != 3 || buffer_is_padded(param))) {
        desc.scalar = param->scalar;
        desc.components = param->components;
    } else {
        bool is_void = param->element_bytes == 1;
        desc.element_bytes =
            is_void ? (uint32_t)rn_scalar_bytes(self->data.scalar) : param->element_bytes;
    }

    size_t rank = self->elements.rank;
    if (param->kind != RN_PARAM_BUFFER && rank) {
        if (rank > RN_MAX_RANK)
            fail("%s: a stream may have %d axes, but this one is %s", param->name, RN_MAX_RANK,
                 shape_format(&self->elements).text);
        desc.rank = (uint32_t)rank;
        for (size_t axis = 0; axis < rank; axis++)
            desc.extent[axis] = self->elements.extent[rank - 1 - axis];
    }
    if (self->part && self->part->rank != rank)
        fail("%s: --part needs a range for each axis of %s", param->name,
             shape_format(&self->elements).text);
    rn_buffer *buffer = NULL;
    check(rn_buffer_create(device, &desc, &buffer));
    self->arg = rn_arg_substream(buffer, self->part ? &self->part->part : NULL);
}
