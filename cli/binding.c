/* Turns NAME=VALUE and --out into a kernel's arguments, and arguments back into files. */
#include "binding.h"
#include "fail.h"
#include "files/formats.h"
#include "files/output.h"
#include "literal.h"

#include <err.h>
#include <stdlib.h>
#include <string.h>

static bool is_texture(const binding *self) {
    return self->param->kind == RN_PARAM_TEXTURE;
}

static bool holds_array(const binding *self) {
    rn_param_kind kind = self->param->kind;
    return kind != RN_PARAM_VALUE && kind != RN_PARAM_LOCAL && kind != RN_PARAM_SAMPLER;
}

static binding *find_binding(const binding_list *list, const char *name) {
    for (size_t i = 0; i < list->count; i++)
        if (strcmp(list->items[i].param->name, name) == 0)
            return &list->items[i];
    warnx("the kernel has no parameter '%s'%s", name, list->count ? "; it has:" : "");
    for (size_t i = 0; i < list->count; i++)
        fprintf(stderr, "  %s %s\n", list->items[i].param->type_name, list->items[i].param->name);
    exit(EXIT_BAD_INPUT);
}

static void take_part(binding *self, const part_option *part) {
    if (self->part)
        fail("%s: has two --part options", part->name);
    if (!holds_array(self) || is_texture(self) || self->param->kind == RN_PARAM_BUFFER)
        fail("%s: --part is for streams only", part->name);
    self->part = part;
}

/* The operands are the file, the kernel, and then the values. */
static void match_names(const binding_list *list, const options *given) {
    for (size_t i = 2; i < given->operand_count; i++) {
        const char *value = options_split_assignment(given->operands[i]);
        binding *item = find_binding(list, given->operands[i]);
        if (item->value)
            fail("%s: has two values", item->param->name);
        item->value = value;
    }
    for (size_t i = 0; i < given->output_count; i++) {
        binding *item = find_binding(list, given->outputs[i].name);
        if (item->output)
            fail("%s: has two --out options", item->param->name);
        if (!holds_array(item))
            fail("%s: --out saves buffers, streams and textures only", item->param->name);
        item->output = &given->outputs[i];
    }
    for (size_t i = 0; i < given->part_count; i++)
        take_part(find_binding(list, given->parts[i].name), &given->parts[i]);
    for (size_t i = 0; i < list->param_count; i++) {
        const binding *item = &list->items[i];
        const char *name = item->param->name;
        if (!item->value && !item->output)
            fail(holds_array(item) ? "%s: needs an input, %s=FILE, or an output, --out %s=FILE"
                                   : "%s: needs a value, %s=VALUE",
                 name, name, name);
    }
}

void binding_read_input(binding *self) {
    if (literal_is_numbers(self->value))
        fail("%s: the parameter's type is %s, which takes a file, not '%s'", self->param->name,
             self->param->type_name, self->value);
    self->data = file_read_array(self->value);
    (is_texture(self) ? texture_take_input : buffer_take_input)(self);
    const output_option *output = self->output;
    if (output && output->has_shape && !shape_equal(&output->shape, &self->elements))
        fail("%s: --out gives the shape %s, but the input is %s", self->param->name,
             shape_format(&output->shape).text, shape_format(&self->elements).text);
}

static void take_value(binding *self) {
    const rn_param_info *param = self->param;
    const char *dot = strrchr(self->value, '.');
    if (param->scalar == RN_UNTYPED || (dot && strcasecmp(dot, ".npy") == 0)) {
        binding_read_input(self);
        if (shape_count(&self->elements) != 1)
            fail("%s: takes one %s, but %s has %zu", param->name, param->type_name, self->value,
                 shape_count(&self->elements));
    } else {
        self->data = literal_numbers(param->name, self->value, param->scalar, param->components);
        buffer_take_input(self);
    }
    self->arg = rn_arg_bytes(binding_device_bytes(self), param->element_bytes);
}

static void take_given(binding *self) {
    const char *name = self->param->name;
    if (self->param->kind == RN_PARAM_VALUE) {
        take_value(self);
    } else if (self->param->kind == RN_PARAM_SAMPLER) {
        self->arg = rn_arg_sampler(literal_sampler(name, self->value));
    } else if (self->param->kind == RN_PARAM_LOCAL) {
        uint64_t size_bytes = 0;
        self->data = literal_numbers(name, self->value, RN_U64, 1);
        memcpy(&size_bytes, self->data.bytes, sizeof size_bytes);
        self->arg = rn_arg_local(size_bytes);
    } else {
        binding_read_input(self);
    }
}

static const binding *first_input(const binding_list *list, bool must_be_texture) {
    for (size_t i = 0; i < list->param_count; i++) {
        const binding *item = &list->items[i];
        if (item->value && (must_be_texture ? is_texture(item) : holds_array(item)))
            return item;
    }
    return NULL;
}

/* An output that is not cut itself is as large as the part of its model. */
static array_shape shape_like(const binding *self, const binding *model) {
    array_shape shape = model->elements;
    for (size_t axis = 0; model->part && !self->part && axis < shape.rank && axis < RN_MAX_RANK;
         axis++)
        shape.extent[shape.rank - 1 - axis] = model->part->part.extent[axis];
    return shape;
}

static void take_zeros(binding *self, const binding_list *list) {
    if (self->param->kind == RN_PARAM_REDUCE && !self->output->has_shape) {
        buffer_take_shape(self, (array_shape){.rank = 1, .extent = {1}});
        return;
    }
    const binding *model = first_input(list, is_texture(self));
    model = model ? model : first_input(list, false);
    if (!model && !self->output->has_shape)
        fail("%s: no input gives a shape; add one, as in --out %s=%s:480x640", self->param->name,
             self->param->name, self->output->path);
    if (is_texture(self))
        texture_take_zeros(self, model);
    else
        buffer_take_shape(self,
                          self->output->has_shape ? self->output->shape : shape_like(self, model));
}

static void check_output(const binding *self) {
    const char *path = self->output->path;
    file_check_array(path, &self->data);
    /* Otherwise a row of vectors, or a 3D texture, would pass for an image. */
    bool is_shaped = is_texture(self) || self->data.shape.rank > self->elements.rank;
    if (file_format_for(path)->channel_counts && is_shaped && self->elements.rank != 2)
        fail("%s: an image is ROWSxCOLUMNS, but this output is %s", path,
             shape_format(&self->elements).text);
}

static void list_parameters(binding_list *list, const rn_kernel *kernel) {
    list->count = list->param_count = rn_kernel_describe(kernel)->param_count;
    while (rn_kernel_variable(kernel, list->count - list->param_count))
        list->count++;
    list->items = allocate(list->count, sizeof *list->items);
    for (size_t i = 0; i < list->count; i++) {
        const rn_param_info *param = i < list->param_count
                                         ? rn_kernel_param(kernel, i)
                                         : rn_kernel_variable(kernel, i - list->param_count);
        list->items[i].param = buffer_recognise_vector(param, &list->items[i].retyped);
    }
}

void bindings_create(binding_list *list, const options *given, rn_device *device,
                     rn_program *program, const rn_kernel *kernel) {
    list_parameters(list, kernel);
    match_names(list, given);
    for (size_t i = 0; i < list->param_count; i++)
        if (list->items[i].value)
            take_given(&list->items[i]);
    for (size_t i = 0; i < list->count; i++) {
        binding *item = &list->items[i];
        if (i >= list->param_count)
            variable_take(item, program);
        else if (!item->value)
            take_zeros(item, list);
        if (item->output)
            check_output(item);
        if (i < list->param_count && holds_array(item))
            (is_texture(item) ? texture_create : buffer_create)(item, device);
    }
}

const unsigned char *binding_device_bytes(const binding *self) {
    return self->padded.bytes ? self->padded.bytes : self->data.bytes;
}

static void save(const binding *self) {
    array result = {.scalar = self->data.scalar, .shape = self->data.shape};
    bool is_padded = result.shape.rank > self->elements.rank && shape_last(&result.shape) == 3 &&
                     (is_texture(self) || buffer_is_padded(self->param));
    if (is_padded)
        result.shape = shape_append(self->elements, 4);
    array_allocate(&result);
    check(is_texture(self)
              ? rn_texture_read(NULL, self->arg.as.texture, NULL, result.bytes, NULL)
              : rn_buffer_read(NULL, self->arg.as.buffer, 0, result.size_bytes, result.bytes));
    if (is_padded) {
        array packed = array_with_last_extent(&result, 3, NULL);
        free(result.bytes);
        result = packed;
    }
    file_write_array(self->output->path, &result);
    free(result.bytes);
}

void bindings_save(const binding_list *list) {
    for (size_t i = 0; i < list->count; i++)
        if (list->items[i].output)
            save(&list->items[i]);
    output_commit();
}

void bindings_reset(const binding_list *list) {
    for (size_t i = 0; i < list->count; i++) {
        const binding *item = &list->items[i];
        const rn_param_info *param = item->param;
        if ((param->kind != RN_PARAM_BUFFER && param->kind != RN_PARAM_SCATTER) ||
            param->is_const || param->is_constant_space)
            continue;
        rn_buffer *buffer = item->arg.as.buffer;
        size_t size_bytes = rn_buffer_describe(buffer)->size_bytes;
        const unsigned char *bytes = binding_device_bytes(item);
        check(bytes ? rn_buffer_write(NULL, buffer, 0, size_bytes, bytes)
                    : rn_buffer_fill(NULL, buffer, 0, size_bytes, &(char){0}, 1));
    }
}

void bindings_free(binding_list *list) {
    for (size_t i = 0; i < list->count; i++) {
        binding *item = &list->items[i];
        if (item->arg.kind == RN_ARG_BUFFER && i < list->param_count)
            rn_buffer_release(item->arg.as.buffer);
        else if (item->arg.kind == RN_ARG_TEXTURE)
            rn_texture_release(item->arg.as.texture);
        free(item->data.bytes);
        free(item->padded.bytes);
    }
    free(list->items);
}
