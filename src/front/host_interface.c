/* Writes a typed C function for launching each kernel, and the header that declares them. */
#include "front/ast.h"
#include "front/front.h"
#include "front/host_types.h"

#include <string.h>

typedef struct host_param {
    const char *declaration, *argument;
} host_param;

/* A buffer's structs are declared too, for the host to fill it with. */
static void declare_elements(host_types *host, const type *t) {
    while (t->kind == TYPE_POINTER || t->kind == TYPE_ARRAY)
        t = t->base;
    if (type_is_vector(t) || (t->kind == TYPE_RECORD && t->record->is_complete))
        host_spell(host, t);
}

static host_param describe(host_types *host, const kernel_param *param, const type *t,
                           uint32_t index) {
    arena *memory = host->definitions.memory;
    const bool is_usable = param->name && *param->name && strncmp(param->name, "rn_", 3) != 0;
    const char *name = is_usable ? host_identifier(memory, param->name)
                                 : arena_printf(memory, "rn_argument%u", index);
#define PARAM(spelling, call)                                                                      \
    (host_param) {                                                                                 \
        arena_printf(memory, "%s%s", spelling, name), arena_printf(memory, call, name)             \
    }
    switch (param->role) {
    case KERNEL_LOCAL: return PARAM("size_t ", "rn_arg_local(%s)");
    case KERNEL_TEXTURE: return PARAM("rn_texture *", "rn_arg_texture(%s)");
    case KERNEL_SAMPLER: return PARAM("rn_sampler ", "rn_arg_sampler(%s)");
    case KERNEL_VALUE: break;
    default: declare_elements(host, t); return PARAM("rn_buffer *", "rn_arg_buffer(%s)");
    }
    if (type_is_scalar_number(t) && t->scalar == SCALAR_HALF)
        return PARAM("float ", "rn_arg_float(%s)");
#undef PARAM
    /* Compilers have disagreed on how a widely aligned struct is passed. */
    const bool is_scalar = type_is_scalar_number(t);
    return (host_param){
        arena_printf(memory, is_scalar ? "%s %s" : "const %s *%s", host_spell(host, t), name),
        arena_printf(memory, "rn_arg_bytes(%s%s, %u)", is_scalar ? "&" : "", name,
                     param->size_bytes)};
}

static void add_kernel(host_types *host, const kernel_definition *kernel, uint32_t index,
                       text *declarations, text *functions) {
    const kernel_signature *signature = &kernel->signature;
    const uint32_t count = signature->param_count - signature->hidden_count;
    text head = {.memory = functions->memory}, arguments = {.memory = functions->memory};
    text_printf(&head, "rn_status %s_run_", host->prefix);
    for (const char *at = signature->name; *at; at++)
        text_printf(&head, "%c", strchr(" <>:,*-", *at) ? '_' : *at);
    text_printf(&head, "(%s_program rn_self, const rn_launch_desc *rn_launch", host->prefix);
    for (uint32_t i = 0; i < count; i++) {
        const host_param param =
            describe(host, &signature->params[i], kernel->function->params.items[i]->type, i);
        text_printf(&head, ",\n        %s", param.declaration);
        text_printf(&arguments, "        %s,\n", param.argument);
    }
    text_printf(declarations, "%s);\n\n", text_string(&head));
    text_printf(functions, "%s) {\n", text_string(&head));
    if (count)
        text_printf(functions, "    const rn_arg rn_args[] = {\n%s    };\n",
                    text_string(&arguments));
    text_printf(functions,
                "    return rn_kernel_launch(rn_program_kernel(rn_self.program, %u), rn_launch, "
                "%s, %u);\n}\n\n",
                index, count ? "rn_args" : "NULL", count);
}

void front_host_interface(const front_unit *unit, const char *prefix, text *header,
                          text *functions) {
    arena *memory = header->memory;
    host_types host = {prefix, {.memory = memory}, .padding_count = 0};
    VEC_PUSH(memory, &host.known, (host_type){NULL, arena_printf(memory, "%s_program", prefix)});
    VEC_PUSH(memory, &host.known, (host_type){NULL, arena_printf(memory, "%s_load", prefix)});
    text declarations = {.memory = memory};
    for (uint32_t i = 0; i < unit->kernels.count; i++)
        if (!unit->kernels.items[i].signature.error)
            add_kernel(&host, &unit->kernels.items[i], i, &declarations, functions);
    const char *all = arena_printf(
        memory,
        "%stypedef struct %s_program {\n    rn_program *program;\n} %s_program;\n\n"
        "/* For any device. The caller releases `loaded->program`. */\n"
        "rn_status %s_load(rn_device *device, %s_program *loaded);\n\n"
        "/* Each of these is rn_kernel_launch() for one kernel. */\n\n%s",
        text_string(&host.definitions), prefix, prefix, prefix, prefix, text_string(&declarations));
    front_host_header(prefix, all, header);
}

void front_host_header(const char *prefix, const char *declarations, text *header) {
    text_printf(header,
                "/* Made by `runnel compile`. */\n#ifndef RUNNEL_COMPILED_%s\n#define "
                "RUNNEL_COMPILED_%s\n\n"
                "#include <assert.h>\n#include <runnel/runnel.h>\n\n"
                "#ifdef __cplusplus\nextern \"C\" {\n#endif\n\n%s"
                "#ifdef __cplusplus\n}\n#endif\n#endif\n",
                prefix, prefix, declarations);
}
