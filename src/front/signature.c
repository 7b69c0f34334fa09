/* Checks a kernel's parameters, and describes them and their argument block for the runtime. */
#include "front/stream.h"

enum {
    ARGUMENT_BLOCK_ALIGN_BYTES = 128
};

kernel_element signature_element(const type *t) {
    if (!type_is_complete(t))
        return (kernel_element){KERNEL_UNTYPED, 1, 1, 1};
    const record *r = t->record;
    if (r && r->as_vector && r->tag && type_size(t) == type_size(r->as_vector) &&
        type_named(r->tag->name) == r->as_vector) /* CUDA's float4 is a struct */
        return (kernel_element){scalars[r->as_vector->scalar].element, r->as_vector->count,
                                type_size(t), type_align(t)};
    if (t->kind != TYPE_NUMBER)
        return (kernel_element){KERNEL_UNTYPED, 1, type_size(t), type_align(t)};
    return (kernel_element){scalars[t->scalar].element, t->count, type_size(t), type_align(t)};
}

static void set_field(kernel_param *param, kernel_role role, size_t size_bytes,
                      size_t align_bytes) {
    param->role = role;
    param->size_bytes = (uint32_t)size_bytes;
    param->align_bytes = (uint32_t)align_bytes;
}

static void describe_pointer(arena *memory, const variable *v, kernel_param *param) {
    const type *pointee = v->type->base;
    param->space = type_space(pointee);
    if (param->space == IR_PRIVATE)
        FAIL_AT(memory, v->at,
                "the kernel parameter '%s' must point at global, constant or local memory",
                v->name);
    set_field(param, param->space == IR_LOCAL ? KERNEL_LOCAL : KERNEL_BUFFER, sizeof(uint64_t),
              sizeof(uint64_t));
    param->is_const = pointee->qualifiers & (QUALIFIER_CONST | QUALIFIER_CONSTANT);
    param->is_volatile = pointee->qualifiers & QUALIFIER_VOLATILE;
    param->is_restrict = v->type->qualifiers & QUALIFIER_RESTRICT;
    while (pointee->kind == TYPE_ARRAY)
        pointee = pointee->base;
    param->element = signature_element(pointee);
}

static void describe_stream(const variable *v, kernel_param *param) {
    static const kernel_role roles[] = {[STREAM_IN] = KERNEL_STREAM_IN,
                                        [STREAM_OUT] = KERNEL_STREAM_OUT,
                                        [STREAM_GATHER] = KERNEL_GATHER,
                                        [STREAM_SCATTER] = KERNEL_SCATTER,
                                        [STREAM_REDUCE] = KERNEL_REDUCE};
    param->is_const = v->stream == STREAM_IN || v->stream == STREAM_GATHER;
    param->space = IR_GLOBAL;
    param->gather_rank = v->gather_rank;
    set_field(param, roles[v->stream], sizeof(uint64_t), sizeof(uint64_t));
}

static void describe_texture(const type *t, kernel_param *param) {
    set_field(param, KERNEL_TEXTURE, sizeof(kernel_texture), _Alignof(kernel_texture));
    param->space = IR_GLOBAL;
    param->texture_shape = t->shape;
    param->is_write_only = t->qualifiers & QUALIFIER_WRITE_ONLY;
    param->is_const = !(t->qualifiers & (QUALIFIER_WRITE_ONLY | QUALIFIER_READ_WRITE));
}

static kernel_param describe_param(arena *memory, const variable *v) {
    const type *t = v->type;
    kernel_param param = {.name = v->name,
                          .type_name = type_spell_plain(memory, t),
                          .element = signature_element(t),
                          .place = v->at->place};
    if (v->stream != STREAM_NONE)
        describe_stream(v, &param);
    else if (t->kind == TYPE_POINTER)
        describe_pointer(memory, v, &param);
    else if (t->kind == TYPE_IMAGE)
        describe_texture(t, &param);
    else if (t->kind == TYPE_EVENT || (t->kind == TYPE_NUMBER && t->scalar == SCALAR_BOOL) ||
             !type_size(t))
        FAIL_AT(memory, v->at, "a kernel's parameter cannot have type '%s'", param.type_name);
    else
        set_field(&param, t->kind == TYPE_SAMPLER ? KERNEL_SAMPLER : KERNEL_VALUE, type_size(t),
                  t->kind == TYPE_RECORD ? type_align(t) : type_size(t));
    if (param.align_bytes > ARGUMENT_BLOCK_ALIGN_BYTES)
        FAIL_AT(memory, v->at, "an argument's alignment cannot pass the limit of %d bytes",
                ARGUMENT_BLOCK_ALIGN_BYTES);
    return param;
}

kernel_signature signature_describe(arena *memory, const function *f) {
    if (f->result->kind != TYPE_VOID)
        FAIL_AT(memory, f->at, "a kernel must return void");
    if (f->is_static || f->is_overloadable)
        FAIL_AT(memory, f->at, "a kernel cannot be static or overloadable");
    kernel_param *params = ARENA_ARRAY(memory, kernel_param, f->params.count);
    kernel_signature result = {.name = f->name,
                               .params = params,
                               .param_count = f->params.count,
                               .attributes = f->attributes,
                               .is_stream = f->is_reduction || stream_has_param(f, STREAM_NONE),
                               .is_reduction = f->is_reduction,
                               .place = f->at->place};
    for (uint32_t axis = 0; axis < 3; axis++)
        result.required_local_size[axis] = f->required_local_size[axis];
    result.resident_groups = f->resident_groups;
    if (result.is_stream)
        stream_check_kernel(memory, f);
    for (uint32_t i = 0, streams = 0; i < f->params.count; i++) {
        kernel_param *param = &params[i];
        *param = describe_param(memory, f->params.items[i]);
        if (kernel_is_stream(param))
            param->number.stream = (uint8_t)streams++;
        param->offset_bytes = (uint32_t)align_up(result.argument_bytes, param->align_bytes);
        result.argument_bytes = param->offset_bytes + param->size_bytes;
        if (result.argument_bytes > KERNEL_MAX_ARGUMENT_BYTES)
            FAIL_AT(memory, f->params.items[i]->at,
                    "with '%s' the arguments of '%s' take %u bytes, past the limit of %d; pass "
                    "large data in a buffer",
                    param->name, f->name, result.argument_bytes, KERNEL_MAX_ARGUMENT_BYTES);
    }
    return result;
}
