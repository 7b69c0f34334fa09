/* Gives each access the address space that its object has in OpenCL C.
 *
 * By-value arguments are private there, or global once they are spilled; a texture's description is
 * always private. Devices limit the number and size of `constant` buffers, so those become global
 * unless a pointer may lead either to one or to the program's constant data. */
#include "passes/shader/origins.h"
#include "passes/shader/shader.h"

static ir_space space_of(const origins *o, uint32_t object, bool keeps_constant) {
    if (object == origins_fixed(o, ORIGIN_BLOCK))
        return kernel_spills_fields(o->signature) ? IR_GLOBAL : IR_PRIVATE;
    if (object < o->signature->param_count &&
        kernel_is_constant_buffer(&o->signature->params[object]))
        return keeps_constant ? IR_CONSTANT : IR_GLOBAL;
    return o->objects.items[object].space;
}

/* A bit for the space of each object that it may touch. */
static uint32_t spaces_touched(const origins *o, const ir_node *access, bool keeps_constant) {
    uint32_t spaces = 0;
    for (uint32_t object = origins_next(o, access, 0); object < o->objects.count;
         object = origins_next(o, access, object + 1))
        spaces |= 1U << space_of(o, object, keeps_constant);
    return spaces;
}

static bool is_texture(const ir_node *pointer, const kernel_signature *signature) {
    return pointer->op == IR_PARAM && !pointer->part.owner &&
           signature->params[pointer->part.index].role == KERNEL_TEXTURE;
}

bool pass_spaces(arena *memory, ir_function *function, const kernel_signature *signature) {
    origins o = {.memory = memory, .signature = signature};
    origins_analyse(&o, function);
    bool keeps_constant = false;
    IR_EACH_NESTED (node, &function->body)
        if (ir_is_access(node) && node->access.space == IR_CONSTANT)
            keeps_constant |= __builtin_popcount(spaces_touched(&o, node, false)) > 1;
    IR_EACH_NESTED (node, &function->body) {
        if (!ir_is_access(node))
            continue;
        uint32_t spaces = spaces_touched(&o, node, keeps_constant);
        if (is_texture(ir_arg(node, IR_POINTER), signature))
            node->access.space = IR_PRIVATE;
        else if (__builtin_popcount(spaces) == 1)
            node->access.space = (ir_space)__builtin_ctz(spaces);
    }
    return keeps_constant;
}
