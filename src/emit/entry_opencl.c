/* The head of an OpenCL C kernel. A `ptr` is an integer there, because a pointer's type would need
 * an address space; objects also keep a real pointer, which their accesses use. */
#include "emit/printer.h"

static const char CALLING_RULES[] =
    "/* A kernel takes, in this order:\n"
    " * - its own parameters. A buffer is followed by a byte offset into it. A texture is the "
    "buffer\n"
    " *   of its texels and then its description, whose third word is such an offset. A `local`\n"
    " *   pointer is a byte offset into rn_local;\n"
    " * - the launch. `begin` is zero; `end` counts work-items, or groups if the kernel uses "
    "them;\n"
    " * - where it has them: rn_local; rn_fields, which holds all that would be passed by value "
    "if\n"
    " *   that is too much; rn_printf. */\n";

_Static_assert(sizeof(kernel_launch) == 21 * sizeof(uint64_t), "as rn_launch in opencl.h");
_Static_assert(sizeof(kernel_texture) == 64 && offsetof(kernel_texture, address) == 16,
               "a texture is a ulong8 whose .s2 is its address");

/* A parameter, and the names of what OpenCL passes for it. */
typedef struct passed {
    const kernel_param *param;
    const ir_node *value;
    const char *name, *field;
} passed;

static void bind_object(emitter *e, const ir_node *pointer, const char *bytes) {
    e->values[pointer->id].bytes = bytes;
    e->values[pointer->id].value = (spelling){arena_printf(e->memory, "(ptr)%s", bytes), false};
}

static const char *space_of(const emitter *e, const kernel_param *param) {
    return e->entry->keeps_constant && kernel_is_constant_buffer(param) ? "constant" : "global";
}

static const char *field_type(emitter *e, const passed *own) {
    if (!printer_is_by_address(own->param, own->value))
        return printer_type(e,
                            own->value->type.kind == IR_PTR ? ir_scalar(IR_I64) : own->value->type);
    const char *name = arena_printf(e->memory, "%s_%s", e->entry->symbol, own->field);
    text_printf(&e->globals, "typedef struct RN_ALIGN(%u) { u8 bytes[%u]; } %s;\n\n",
                own->param->align_bytes, own->param->size_bytes, name);
    return name;
}

static void declare_param(emitter *e, const passed *own) {
    const kernel_param *param = own->param;
    if (kernel_has_memory(param)) {
        bool is_unshared = e->entry->is_disjoint && param->role != KERNEL_TEXTURE &&
                           ir_is_read_only(e->entry->function, own->value);
        printer_line(e, "%s %s%s *%s%s,", space_of(e, param), is_unshared ? "const " : "",
                     printer_type(e, ir_scalar(printer_element_kind(param))),
                     is_unshared || param->is_restrict ? "restrict " : "", own->name);
    }
    if (!kernel_spills_fields(e->entry->signature))
        printer_line(e, "%s %s,", field_type(e, own), own->field);
}

static void bind_param(emitter *e, const passed *own) {
    const kernel_param *param = own->param;
    bool is_spilled = kernel_spills_fields(e->entry->signature);
    const char *place = is_spilled
                            ? arena_printf(e->memory, "(rn_fields + %u)", param->offset_bytes)
                            : arena_printf(e->memory, "((u8 *)&%s)", own->field);
    const char *field = is_spilled ? arena_printf(e->memory, "*(global %s *)%s",
                                                  printer_type(e, own->value->type), place)
                                   : own->field;
    printed *value = &e->values[own->value->id];
    if (param->role == KERNEL_TEXTURE) {
        /* Each item needs a copy of its own, in which the offset becomes an address. */
        const char *copy = printer_name(e, param->name);
        printer_line(e, "ulong8 %s = vload8(0, (%s ulong *)%s);", copy,
                     is_spilled ? "global" : "private", place);
        printer_line(e, "%s.s2 += (ptr)%s;", copy, own->name);
        place = arena_printf(e->memory, "((u8 *)&%s)", copy);
    }
    if (printer_is_by_address(param, own->value)) {
        bind_object(e, own->value, place);
    } else if (param->role == KERNEL_LOCAL) {
        bind_object(e, own->value, arena_printf(e->memory, "((local u8 *)rn_local + %s)", field));
    } else if (kernel_has_memory(param)) {
        const char *space = space_of(e, param);
        const char *bytes = arena_printf(e->memory, "((%s u8 *)%s)", space, own->name);
        value->typed_name = own->name;
        value->element = printer_element_kind(param);
        printer_line(e, "%s = (%s void *)(%s + %s);", own->name, space, bytes, field);
        bind_object(e, own->value, bytes);
    } else {
        value->value = (spelling){field, !is_spilled};
    }
}

static bool prints(const ir_function *function) {
    IR_EACH (node, &function->body)
        if (printer_is_query(node, IR_PRINTF_BUFFER))
            return true;
    return false;
}

void entry_opencl(emitter *e, const emit_entry *entry) {
    const kernel_signature *signature = entry->signature;
    passed *params = ARENA_ARRAY(e->memory, passed, signature->param_count);
    if (!e->preface.length)
        text_add(&e->preface, CALLING_RULES);
    printer_line(e, "kernel void %s(", entry->symbol);
    e->indent += 2;
    for (uint32_t i = 0; i < signature->param_count; i++) {
        const kernel_param *param = &signature->params[i];
        const char *name = printer_name(e, param->name);
        const char *ending = param->role == KERNEL_TEXTURE ? "_description" : "_offset";
        params[i] =
            (passed){param, entry->function->body.params.items[i], name,
                     arena_printf(e->memory, "%s%s", name, kernel_has_memory(param) ? ending : "")};
        declare_param(e, &params[i]);
    }
    printer_line(e, "const rn_launch launch%s%s%s) {",
                 kernel_has_local_params(signature) ? ", local ulong16 *rn_local" : "",
                 kernel_spills_fields(signature) ? ", global u8 *rn_fields" : "",
                 prints(entry->function) ? ", global u8 *rn_printf" : "");
    e->indent--;
    IR_EACH (node, &entry->function->body) {
        if (node->op != IR_SLOT)
            continue;
        printer_bytes(e, node, node->object.align_bytes);
        bind_object(e, node, e->values[node->id].value.text);
        if (node->object.space == IR_LOCAL)
            printer_line(e, "RN_KEEP_SHARED(%s);", e->values[node->id].bytes);
    }
    for (uint32_t i = 0; i < signature->param_count; i++)
        if (e->values[params[i].value->id].uses)
            bind_param(e, &params[i]);
}
