/* What a CUDA kernel takes besides its arguments: the program's __device__ and __constant__
 * variables, and dynamic shared memory. */
#include "runtime/kernel.h"

#include <stdlib.h>
#include <string.h>

static const front_variable *listed(const rn_program *program, uint32_t *count) {
    return front_variables(compiler_front(program->unit), count);
}

rn_status variables_create(rn_program *program) {
    uint32_t count = 0;
    const front_variable *variables = listed(program, &count);
    if (!count || !program->device)
        return RN_OK;
    program->variables = calloc(count, sizeof *program->variables);
    if (!program->variables)
        return OUT_OF_HOST_MEMORY();
    for (; program->variable_count < count; program->variable_count++) {
        const front_variable *v = &variables[program->variable_count];
        const bool is_typed = v->element.scalar != KERNEL_UNTYPED;
        const rn_buffer_desc desc = {.scalar = (rn_scalar)v->element.scalar,
                                     .components = v->element.components,
                                     .element_bytes = is_typed ? 0 : v->element.size_bytes,
                                     .extent = {v->count},
                                     .data = v->bytes};
        TRY(rn_buffer_create(program->device, &desc, &program->variables[program->variable_count]));
    }
    return RN_OK;
}

void variables_release(rn_program *program) {
    for (uint32_t i = 0; i < program->variable_count; i++)
        rn_buffer_release(program->variables[i]);
    free(program->variables);
}

rn_status rn_program_find_variable(rn_program *program, const char *name, rn_buffer **buffer) {
    REQUIRE_AND_CLEAR(buffer);
    REQUIRE_GIVEN(program);
    REQUIRE_GIVEN(name);
    REQUIRE(program->device, "the program has no device");
    uint32_t count = 0;
    const front_variable *variables = listed(program, &count);
    for (uint32_t i = 0; i < count; i++) {
        if (strcmp(variables[i].name, name) == 0) {
            *buffer = program->variables[i];
            return RN_OK;
        }
    }
    return ERROR_SET(RN_ERROR_ARGUMENT,
                     "there is no __device__ or __constant__ variable named \"%.200s\" that is not "
                     "const",
                     name);
}

const rn_param_info *rn_kernel_variable(const rn_kernel *kernel, size_t index) {
    for (size_t i = kernel ? kernel->info.param_count : 0;
         kernel && i < kernel->signature->param_count; i++)
        if (kernel->params[i].kind == RN_PARAM_BUFFER && !index--)
            return &kernel->params[i];
    return NULL;
}

static rn_status add_hidden(const rn_kernel *kernel, size_t shared_bytes, rn_arg *all) {
    for (uint32_t i = kernel->info.param_count; i < kernel->signature->param_count; i++) {
        const rn_param_info *param = &kernel->params[i];
        if (param->kind == RN_PARAM_LOCAL) {
            REQUIRE(shared_bytes, "needs a size for its extern __shared__ array '%s'", param->name);
            all[i] = rn_arg_local(shared_bytes);
        } else {
            all[i] = rn_arg_buffer(NULL);
            TRY(rn_program_find_variable(kernel->program, param->name, &all[i].as.buffer));
        }
    }
    return RN_OK;
}

rn_status variables_pack(const rn_kernel *kernel, size_t shared_bytes, const rn_arg *args,
                         launch_state *state) {
    const uint32_t count = kernel->signature->param_count;
    rn_arg *all = calloc(count, sizeof *all);
    if (!all)
        return OUT_OF_HOST_MEMORY();
    for (uint32_t i = 0; i < kernel->info.param_count; i++)
        all[i] = args[i];
    rn_status status = add_hidden(kernel, shared_bytes, all);
    if (status == RN_OK)
        status = arguments_pack(kernel, all, state);
    free(all);
    return status;
}
