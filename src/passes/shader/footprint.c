/* Finds the buffers that a kernel may write, for a back end that orders launches itself. */
#include "passes/shader/origins.h"
#include "passes/shader/shader.h"

kernel_footprint footprint_of(arena *memory, const kernel_signature *signature,
                              const ir_function *function) {
    origins o = {.memory = memory, .signature = signature};
    origins_analyse(&o, function);
    kernel_footprint found = {0};
    IR_EACH_NESTED (node, &function->body) {
        if (!ir_is_access(node) || node->access.space == IR_PRIVATE ||
            node->access.space == IR_LOCAL)
            continue;
        found.goes_elsewhere =
            found.goes_elsewhere || origins_is_unknown(&o, ir_arg(node, IR_POINTER));
        for (uint32_t i = 0;
             node->op != IR_LOAD && (i = origins_next(&o, node, i)) < signature->param_count; i++)
            found.written_params |= kernel_param_bit(i);
    }
    return found;
}
