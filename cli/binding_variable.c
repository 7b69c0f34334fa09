/* A CUDA kernel's __device__ and __constant__ variables, where the command line names them. */
#include "binding.h"
#include "fail.h"

static rn_buffer *buffer_of(const binding *self, rn_program *program) {
    rn_buffer *buffer = NULL;
    check(rn_program_find_variable(program, self->param->name, &buffer));
    return buffer;
}

void variable_take_zeros(binding *self, rn_program *program) {
    size_t count =
        rn_buffer_describe(buffer_of(self, program))->size_bytes / self->param->element_bytes;
    buffer_take_zeros(self, &(binding){.param = self->param, .elements = {1, {count}}});
}

/* An input fills the variable from its start, as cudaMemcpyToSymbol does. */
void variable_adopt(binding *self, rn_program *program) {
    rn_buffer *own = buffer_of(self, program);
    rn_buffer *given = self->arg.as.buffer;
    size_t size_bytes = rn_buffer_describe(given)->size_bytes;
    if (size_bytes > rn_buffer_describe(own)->size_bytes)
        fail("%s: the variable has %zu bytes, but is given %zu", self->param->name,
             rn_buffer_describe(own)->size_bytes, size_bytes);
    if (self->value)
        check(rn_buffer_copy(NULL, own, 0, given, 0, size_bytes));
    check(rn_buffer_slice(own, 0, size_bytes / self->param->element_bytes, &self->arg.as.buffer));
    rn_buffer_release(given);
}
