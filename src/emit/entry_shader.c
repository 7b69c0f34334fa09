/* The head of a compute shader: a comment on how to call it, its arrays, and main(). Shaders have
 * no parameters and no pointers to objects; see pass_arrays(). */
#include "emit/printer.h"

#include <string.h>

enum {
    WORDS_PER_LINE = 8
};

/* The comment. */

static const char *describe_role(emitter *e, const kernel_param *param, uint32_t index) {
    const char *buffer =
        e->language->has_addresses
            ? "the buffer's device address"
            : arena_printf(e->memory, "a byte offset into the storage buffer at binding %u",
                           e->values[e->entry->function->body.params.items[index]->id].binding);
    switch (param->role) {
    case KERNEL_VALUE: return "the value";
    case KERNEL_LOCAL: return "a byte offset into RN_DYNAMIC_LOCAL_BYTES of shared memory";
    case KERNEL_SAMPLER: return "OpenCL's sampler flags";
    case KERNEL_TEXTURE: return "format and size[3] as u32; address, row and slice bytes as u64";
    default: return buffer;
    }
}

static void describe_launch(emitter *e, text *out, const emit_entry *entry) {
    static const struct {
        const char *name, *meaning;
    } fields[] = {
        {"global_size", "work-items in the launch"},
        {"global_offset", "the first work-item's id; usually 0"},
        {"local_size", "work-items in a group"},
        {"group_count", "groups in the launch"},
        {"begin", "0, unless the launch is cut into several dispatches"},
        {"end", "work-items in the launch, or where this dispatch ends"},
        {"rank", "the launch's dimensions"},
        {"skew", "0"},
        {"printf_buffer", "the address of printf's records"},
        {"status_word", "the address of a word that is set if the driver cuts a loop short"}};
    const uint32_t axis_fields = offsetof(kernel_launch, rank) / sizeof(uint64_t);
    for (uint32_t i = 0; i < KERNEL_LAUNCH_WORDS / 2; i++) {
        uint64_t words = entry->block.launch_words >> 2 * i & 3;
        uint32_t field = i < axis_fields ? i / 3 : axis_fields / 3 + i - axis_fields;
        if (words)
            text_printf(out, " *   %4u %4u  %s%s: %s\n",
                        kernel_block_offset(entry->signature, &entry->block, 2 * i),
                        words == 3 ? 8 : 4, fields[field].name,
                        i < axis_fields ? arena_printf(e->memory, ".%c", "xyz"[i % 3]) : "",
                        fields[field].meaning);
    }
}

static void describe(emitter *e, const emit_entry *entry) {
    const kernel_signature *signature = entry->signature;
    text *out = &e->preface;
    text_printf(out, "/* Kernel %s.", signature->name);
    if (entry->has_siblings)
        text_printf(out, " Define %s to compile it.", entry->symbol);
    text_printf(out, "\n * %s\n", printer_spell(e, "about_dispatch", NULL, 0).text);
    if (entry->is_flat)
        text_add(out, " * It uses subgroups: give x the whole group, and y and z a size of 1.\n");
    if (entry->block.size_bytes)
        text_printf(
            out, " * Its arguments are %u bytes of %s:\n * offset size\n", entry->block.size_bytes,
            printer_spell(e, entry->block.is_pushed ? "about_pushed_block" : "about_uniform_block",
                          NULL, 0)
                .text);
    for (uint32_t i = 0; i < signature->param_count; i++) {
        const kernel_param *param = &signature->params[i];
        text_printf(out, " *   %4u %4u  %s %s: %s\n", param->offset_bytes, param->size_bytes,
                    param->type_name, param->name, describe_role(e, param, i));
    }
    describe_launch(e, out, entry);
    text_add(out, " */\n");
}

/* Arrays. */

static spelling number(emitter *e, uint32_t value) {
    return (spelling){arena_printf(e->memory, "%u", value), true};
}

static void print_data(emitter *e, const char *name, const ir_data *data) {
    uint32_t count = data->size_bytes / 4 + (data->size_bytes % 4 || !data->size_bytes);
    text_printf(&e->code, "const u32 %s[%u] = u32[](", name, count);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t word = 0;
        for (uint32_t at = 4 * i; at < 4 * i + 4 && at < data->size_bytes; at++)
            word |= (uint32_t)data->bytes[at] << at % 4 * 8;
        text_printf(&e->code, "%s%s0x%08xu", i ? "," : "", i % WORDS_PER_LINE ? " " : "\n    ",
                    word);
    }
    printer_line(e, ");");
}

static void print_storage_buffer(emitter *e, const ir_node *root, uint32_t binding) {
    printed *own = &e->values[root->id];
    const char *access = !own->is_written ? "readonly " : e->is_fenced ? "coherent " : "";
    const spelling operands[] = {number(e, binding),
                                 {access, true},
                                 {printer_type(e, ir_scalar(own->element)), true},
                                 own->value};
    own->binding = binding;
    printer_line(e, "%s;", printer_spell(e, "storage_buffer", operands, COUNT_OF(operands)).text);
}

static void print_array(emitter *e, const ir_node *root, uint32_t *binding_count) {
    printed *own = &e->values[root->id];
    if (!own->element)
        return;
    const char *type = printer_type(e, ir_scalar(own->element));
    uint32_t bytes = ir_kind_bytes(own->element);
    const char *name = printer_is_query(root, IR_BLOCK)
                           ? "rn_arguments"
                           : printer_name(e, root->op == IR_DATA ? root->data->name : root->name);
    own->value = (spelling){name, true};
    if (root->op == IR_SLOT && root->object.space == IR_LOCAL)
        e->scratch_bytes += (uint64_t)(root->object.size_bytes + bytes - 1) / bytes * bytes;
    if (root->op == IR_SLOT)
        printer_line(e, "%s%s %s[%u];",
                     root->object.space == IR_LOCAL ? e->language->local_prefix : "", type, name,
                     root->object.size_bytes ? (root->object.size_bytes + bytes - 1) / bytes : 1);
    else if (root->op == IR_DATA)
        print_data(e, name, root->data);
    else if (printer_is_query(root, IR_DYNAMIC_LOCAL))
        printer_line(e, "%s%s %s[(RN_DYNAMIC_LOCAL_BYTES + %uu) / %uu];", e->language->local_prefix,
                     type, name, bytes - 1, bytes);
    else if (printer_is_query(root, IR_BLOCK))
        printer_line(e, "%s;",
                     printer_spell(e, e->entry->block.is_pushed ? "pushed_block" : "uniform_block",
                                   (spelling[]){number(e, e->entry->block.size_bytes / 16)}, 1)
                         .text);
    else
        print_storage_buffer(e, root, (*binding_count)++);
}

void entry_shader(emitter *e, const emit_entry *entry) {
    const ir_block *body = &entry->function->body;
    IR_EACH_NESTED (node, body) {
        e->is_fenced = e->is_fenced || node->op == IR_BARRIER || node->op == IR_FENCE;
        if (!ir_is_access(node) || !node->access.is_indexed)
            continue;
        printed *root = &e->values[ir_arg(node, IR_POINTER)->id];
        root->element = ir_access_values(node).items[0]->type.kind;
        root->is_written = root->is_written || ir_has_flag(node, IR_WRITES);
    }
    prelude_include(e->spellings, "group_shape");
    if (entry->has_siblings)
        printer_line(e, "#ifdef %s", entry->symbol);
    uint32_t binding_count = 0;
    for (uint32_t i = 0; i < body->params.count; i++)
        print_array(e, body->params.items[i], &binding_count);
    IR_EACH (node, body)
        print_array(e, node, &binding_count);
    describe(e, entry);
    printer_line(e, "\nvoid main() {");
    e->indent++;
    e->ending = entry->has_siblings ? "#endif\n" : "";
}
