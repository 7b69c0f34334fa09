/* Images and arrays as textures: the rules for their formats and shapes. */
#include "binding.h"
#include "fail.h"
#include "files/formats.h"

#include <stdlib.h>

enum {
    RGB = 3,
    RGBA = 4
};

typedef struct channel_format {
    rn_scalar scalar;
    rn_channel_type type;
    uint32_t one; /* the bits that read as 1, for the alpha that three channels lack */
} channel_format;

static const channel_format channel_formats[] = {
    {RN_U8, RN_CHANNEL_UNORM8, UINT8_MAX}, {RN_U16, RN_CHANNEL_UNORM16, UINT16_MAX},
    {RN_I8, RN_CHANNEL_SNORM8, INT8_MAX},  {RN_I16, RN_CHANNEL_SNORM16, INT16_MAX},
    {RN_F16, RN_CHANNEL_F16, 0x3c00},      {RN_F32, RN_CHANNEL_F32, 0x3f800000},
    {RN_I32, RN_CHANNEL_I32, 1},           {RN_U32, RN_CHANNEL_U32, 1},
};

static const size_t shape_ranks[] = {
    [RN_TEXTURE_1D] = 1,       [RN_TEXTURE_1D_BUFFER] = 1, [RN_TEXTURE_2D] = 2,
    [RN_TEXTURE_1D_ARRAY] = 2, [RN_TEXTURE_2D_ARRAY] = 3,  [RN_TEXTURE_3D] = 3,
};

static const channel_format *format_of(const binding *self) {
    for (size_t i = 0; i < sizeof channel_formats / sizeof *channel_formats; i++)
        if (channel_formats[i].scalar == self->data.scalar)
            return &channel_formats[i];
    fail("%s: a texture cannot hold %s values", self->param->name,
         rn_scalar_name(self->data.scalar));
}

static size_t channel_count(const binding *self) {
    return self->data.shape.rank > self->elements.rank ? shape_last(&self->data.shape) : 1;
}

static void find_elements(binding *self) {
    size_t rank = shape_ranks[self->param->texture_shape];
    const array_shape *shape = &self->data.shape;
    self->elements = shape->rank > rank ? shape_drop_last(*shape) : *shape;
    if (self->elements.rank != rank || channel_count(self) < 1 || channel_count(self) > RGBA)
        fail("%s: %s needs %zu %s and at most %d channels after that, not %s", self->param->name,
             self->param->type_name, rank, rank == 1 ? "axis" : "axes", RGBA,
             shape_format(shape).text);
}

void texture_take_input(binding *self) {
    if (self->data.is_image) {
        if (self->param->texture_shape != RN_TEXTURE_2D)
            fail("%s: an image file is no %s", self->param->name, self->param->type_name);
        array rgba = array_as_rgba(&self->data);
        free(self->data.bytes);
        self->data = rgba;
    }
    find_elements(self);
    if (channel_count(self) == RGB)
        self->padded = array_with_last_extent(&self->data, RGBA, &format_of(self)->one);
}

void texture_take_zeros(binding *self, const binding *model) {
    const file_format *format = file_format_for(self->output->path);
    bool has_model = model && model->param->kind == RN_PARAM_TEXTURE;
    self->data.scalar = has_model ? model->data.scalar : RN_F32;
    if (format->channel_counts && !(self->data.scalar == RN_U16 && format->has_16_bits))
        self->data.scalar = RN_U8;

    size_t rank = shape_ranks[self->param->texture_shape];
    array_shape shape = model && !self->output->has_shape ? model->elements : self->output->shape;
    if (shape.rank == rank)
        shape = shape_append(shape, format == &jpeg_format ? RGB : RGBA);
    self->data.shape = shape;
    find_elements(self);
}

void texture_create(binding *self, rn_device *device) {
    static const rn_channel_order orders[] = {RN_ORDER_R, RN_ORDER_RG, RN_ORDER_RGBA,
                                              RN_ORDER_RGBA};
    rn_texture_desc desc = {
        .shape = self->param->texture_shape,
        .order = orders[channel_count(self) - 1],
        .type = format_of(self)->type,
        .data = binding_device_bytes(self),
    };
    for (size_t axis = 0; axis < self->elements.rank; axis++)
        desc.extent[axis] = self->elements.extent[self->elements.rank - 1 - axis];
    rn_texture *texture = NULL;
    check(rn_texture_create(device, &desc, &texture));
    self->arg = rn_arg_texture(texture);
}
