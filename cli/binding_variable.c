/* A CUDA file's __device__ and __constant__ variables, which the command line may set and save. */
#include "binding.h"
#include "fail.h"
#include "literal.h"

#include <stdlib.h>

/* A value fills the variable from its start, as cudaMemcpyToSymbol does. */
static void write_value(binding *self, rn_buffer *buffer) {
    const rn_param_info *param = self->param;
    if (param->scalar != RN_UNTYPED && literal_is_numbers(self->value)) {
        size_t count = (literal_count(self->value) + param->components - 1) / param->components;
        self->data =
            literal_numbers(param->name, self->value, param->scalar, count * param->components);
    } else {
        binding_read_input(self);
    }
    size_t room_bytes = rn_buffer_describe(buffer)->size_bytes;
    if (self->data.size_bytes > room_bytes)
        fail("%s: the variable has %zu bytes, but %s has %zu", param->name, room_bytes, self->value,
             self->data.size_bytes);
    check(rn_buffer_write(NULL, buffer, 0, self->data.size_bytes, self->data.bytes));
    free(self->data.bytes);
}

void variable_take(binding *self, rn_program *program) {
    rn_buffer *buffer = NULL;
    check(rn_program_find_variable(program, self->param->name, &buffer));
    if (self->value)
        write_value(self, buffer);

    size_t count = rn_buffer_describe(buffer)->element_count;
    const output_option *output = self->output;
    bool has_shape = output && output->has_shape;
    if (has_shape && shape_count(&output->shape) != count)
        fail("%s: --out gives the shape %s, but the variable has %zu elements", self->param->name,
             shape_format(&output->shape).text, count);
    buffer_take_shape(self, has_shape ? output->shape : (array_shape){1, {count}});
    array_allocate(&self->data);
    check(rn_buffer_read(NULL, buffer, 0, self->data.size_bytes, self->data.bytes));
    self->arg = rn_arg_buffer(buffer);
}
