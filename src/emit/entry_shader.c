/* The head of a compute shader: a comment on how to call it, its arrays, and main(). Shaders have
 * no parameters and no pointers to objects; see pass_arrays(). */
#include "emit/printer.h"

#include <string.h>

enum {
    WORDS_PER_LINE = 8
};

/* The comment. */

/* The count of bindings if the buffer has none. */
static uint32_t binding_of(const emitter *e, uint32_t buffer) {
    uint32_t binding = 0;
    while (binding < e->entry->block.buffer_count && e->entry->block.buffers[binding] != buffer)
        binding++;
    return binding;
}

static const char *describe_address(emitter *e, uint32_t buffer) {
    uint32_t binding = binding_of(e, buffer);
    if (e->language->has_addresses)
        return "the buffer's device address";
    if (binding == e->entry->block.buffer_count)
        return "an address that is never followed";
    return arena_printf(e->memory,
                        e->entry->fragments ? "an address in the texture rn_inputs[%u]"
                                            : "an address in the storage buffer at binding %u",
                        binding);
}

static const char *describe_number(emitter *e, stream_number number) {
    static const char *const meanings[STREAM_FIELD_COUNT] = {
        [STREAM_EXTENT] = "the output's extent",
        [STREAM_STEP_BYTES] = "the stream's bytes from one element to the next",
        [STREAM_REPEAT] = "the instances that share an element",
        [STREAM_SKIP] = "the elements that a step passes",
        [STREAM_LAST] = "the stream's extent less one",
        [STREAM_BLOCK_EXTENT] = "a block's extent",
        [STREAM_BLOCK_STEP_BYTES] = "a block's bytes from one element to the next"};
    if (number.field == STREAM_BLOCK_LENGTH)
        return "the elements to fold";
    return arena_printf(e->memory, "%s, on axis %u", meanings[number.field], number.axis);
}

static const char *describe_role(emitter *e, const kernel_param *param, uint32_t index) {
    const char *buffer = describe_address(e, index);
    const kernel_signature *signature = e->entry->signature;
    if (signature->form && index >= signature->param_count - signature->hidden_count)
        return describe_number(e, param->number);
    switch (param->role) {
    case KERNEL_VALUE: return "the value";
    case KERNEL_LOCAL: return "a byte offset into RN_DYNAMIC_LOCAL_BYTES of shared memory";
    case KERNEL_SAMPLER: return "OpenCL's sampler flags";
    case KERNEL_TEXTURE:
        return arena_printf(
            e->memory, "format and size[3] as u32; as u64, %s, and row and slice bytes", buffer);
    default: return buffer;
    }
}

static void describe_launch(emitter *e, text *out, const emit_entry *entry) {
    static const struct {
        const char *name, *meaning, *for_fragments;
    } fields[] = {{"global_size", "work-items in the launch", "the output's extent"},
                  {"global_offset", "the first work-item's id; usually 0", NULL},
                  {"local_size", "work-items in a group", NULL},
                  {"group_count", "groups in the launch", NULL},
                  {"begin", "0, unless the launch is cut into several dispatches",
                   "0, or what to add to each fragment's number"},
                  {"end", "work-items in the launch, or where this dispatch ends",
                   "the elements of an output"},
                  {"rank", "the launch's dimensions", NULL},
                  {"printf_buffer", "the address of printf's records", NULL},
                  {"status_word",
                   "the address of a word that is set if a loop is cut short or a pointer strays",
                   NULL}};
    const uint32_t axis_fields = offsetof(kernel_launch, rank) / sizeof(uint64_t);
    for (uint32_t i = 0; i < KERNEL_LAUNCH_WORDS / 2; i++) {
        uint64_t words = entry->block.launch_words >> 2 * i & 3;
        uint32_t field = i < axis_fields ? i / 3 : axis_fields / 3 + i - axis_fields;
        if (words)
            text_printf(out, " *   %4u %4u  %s%s: %s\n",
                        kernel_block_offset(entry->signature, &entry->block, 2 * i),
                        words == 3 ? 8 : 4, fields[field].name,
                        i < axis_fields ? arena_printf(e->memory, ".%c", "xyz"[i % 3]) : "",
                        entry->fragments && fields[field].for_fragments
                            ? fields[field].for_fragments
                            : fields[field].meaning);
    }
}

void shader_describe_kernel(emitter *e) {
    text_printf(&e->preface, "/* Kernel %s.", e->entry->signature->name);
    if (e->entry->has_siblings)
        text_printf(&e->preface, " Define %s to compile it.", e->entry->symbol);
    text_add(&e->preface, "\n");
}

void shader_describe_block(emitter *e) {
    const emit_entry *entry = e->entry;
    const kernel_signature *signature = entry->signature;
    text *out = &e->preface;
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
}

static void describe(emitter *e, const emit_entry *entry) {
    const kernel_signature *signature = entry->signature;
    text *out = &e->preface;
    shader_describe_kernel(e);
    text_printf(out, " * %s\n", printer_spell(e, "about_dispatch", NULL, 0).text);
    if (entry->is_flat)
        text_add(out, " * It uses subgroups: give x the whole group, and y and z a size of 1.\n");
    shader_describe_block(e);
    if (binding_of(e, signature->param_count) < entry->block.buffer_count)
        text_printf(out, " * printf's records are at binding %u.\n",
                    binding_of(e, signature->param_count));
    if (!e->language->has_addresses)
        text_add(
            out,
            " * An address is two words: a byte offset, then a number that is the buffer's alone, "
            "such as\n * its name in OpenGL. Buffers are a multiple of 16 bytes long.\n");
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

static const char *qualifiers_of(const emitter *e, const printed *buffer) {
    if (buffer->is_volatile)
        return "coherent volatile ";
    if (!buffer->is_written && e->entry->is_disjoint)
        return "restrict readonly ";
    return e->is_fenced ? "coherent " : "";
}

static void print_storage_buffer(emitter *e, const ir_node *root) {
    const printed *own = &e->values[root->id];
    uint32_t buffer = root->op == IR_PARAM ? root->part.index
                                           : e->entry->signature->param_count +
                                                 printer_is_query(root, IR_STATUS_WORD);
    ir_type type = ir_scalar(own->element);
    spelling operands[] = {number(e, binding_of(e, buffer)),
                           {qualifiers_of(e, own), true},
                           {printer_type(e, type), true},
                           own->value};
    if (own->has_elements)
        printer_line(e, "%s;",
                     printer_spell(e, "storage_buffer", operands, COUNT_OF(operands)).text);
    if (!own->quad_name)
        return;
    operands[2] = (spelling){printer_spell_typed(e, "quad", type, operands, 0).text, true};
    operands[3].text = own->quad_name;
    printer_line(e, "%s;", printer_spell(e, "storage_buffer", operands, COUNT_OF(operands)).text);
}

static void print_array(emitter *e, const ir_node *root) {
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
        print_storage_buffer(e, root);
}

static bool is_in_loop(const ir_node *node) {
    for (const ir_node *outer = node->parent->owner; outer; outer = outer->parent->owner)
        if (outer->op == IR_LOOP)
            return true;
    return false;
}

/* Whether there is a fence, or may be a barrier between two accesses to buffers that can change. */
static bool orders_buffers(const ir_block *body) {
    bool has_access = false, has_barrier_after = false, has_looped_access = false,
         has_looped_barrier = false;
    IR_EACH_NESTED (node, body) {
        if (node->op == IR_BARRIER && !node->is_local_only) {
            has_barrier_after = has_access;
            has_looped_barrier = has_looped_barrier || is_in_loop(node);
        }
        bool is_access = ir_is_access(node) && node->access.space == IR_GLOBAL;
        if (node->op == IR_FENCE || (is_access && has_barrier_after))
            return true;
        has_access = has_access || is_access;
        has_looped_access = has_looped_access || (is_access && is_in_loop(node));
    }
    return has_looped_access && has_looped_barrier;
}

void shader_declare_arrays(emitter *e) {
    const emit_entry *entry = e->entry;
    const ir_block *body = &entry->function->body;
    IR_EACH_NESTED (node, body) {
        if (!ir_is_access(node) || !node->access.is_indexed)
            continue;
        printed *root = &e->values[ir_arg(node, IR_POINTER)->id];
        root->element = ir_access_values(node).items[0]->type.kind;
        root->is_written = root->is_written || ir_has_flag(node, IR_WRITES);
        root->is_volatile = root->is_volatile || node->access.is_volatile;
        bool is_quad = node->op != IR_ATOMIC && ir_access_values(node).count == 4;
        root->has_elements = root->has_elements || !is_quad;
        if (is_quad && !root->quad_name)
            root->quad_name = printer_name(e, arena_printf(e->memory, "%s_quads",
                                                           ir_arg(node, IR_POINTER)->name
                                                               ? ir_arg(node, IR_POINTER)->name
                                                               : "buffer"));
    }
    if (entry->has_siblings)
        printer_line(e, "#ifdef %s", entry->symbol);
    for (uint32_t i = 0; i < body->params.count; i++)
        print_array(e, body->params.items[i]);
    IR_EACH (node, body)
        print_array(e, node);
}

void shader_begin_main(emitter *e) {
    printer_line(e, "\nvoid main() {");
    e->indent++;
    e->ending = e->entry->has_siblings ? "#endif\n" : "";
}

void entry_shader(emitter *e, const emit_entry *entry) {
    e->is_fenced = orders_buffers(&entry->function->body);
    prelude_include(e->spellings, "group_shape");
    shader_declare_arrays(e);
    describe(e, entry);
    shader_begin_main(e);
}
