/* Prints the file around the code: definitions, constant data and slots. */
#include "emit/printer.h"

#include <string.h>

enum {
    BYTES_PER_LINE = 24
};

emitter *emit_begin(arena *memory, const dialect *language, bool is_for_debugger) {
    emitter *e = ARENA_NEW(memory, emitter);
    *e = (emitter){.memory = memory,
                   .language = language,
                   .is_for_debugger = is_for_debugger,
                   .spellings = prelude_open(memory, language),
                   .preface.memory = memory,
                   .globals.memory = memory,
                   .code.memory = memory};
    prelude_include(e->spellings, "target");
    prelude_include(e->spellings, "types");
    prelude_include(e->spellings, "vector_types");
    prelude_include(e->spellings, "mask_types");
    return e;
}

bool emit_has_builtin(emitter *e, const char *name) {
    return prelude_has(e->spellings, name);
}

spelling printer_data(emitter *e, const ir_data *data) {
    uint32_t index = 0;
    while (index < e->data.count && e->data.items[index] != data)
        index++;
    if (index == e->data.count) {
        VEC_PUSH(e->memory, &e->data, data);
        text_printf(&e->globals, "%su8 data%u[%u] RN_ALIGN(%u) = {", e->language->constant_prefix,
                    index, data->size_bytes + !data->size_bytes, data->align_bytes);
        for (uint32_t i = 0; i < data->size_bytes; i++)
            text_printf(&e->globals, "%s%u,", i % BYTES_PER_LINE ? " " : "\n    ", data->bytes[i]);
        text_add(&e->globals, "};\n\n");
    }
    return (spelling){arena_printf(e->memory, "(ptr)data%u", index), false};
}

void printer_bytes(emitter *e, const ir_node *slot, uint32_t align_bytes) {
    ir_object object = slot->object;
    const char *name = printer_name(e, slot->name);
    e->values[slot->id].value = (spelling){name, true};
    printer_line(e, "%su8 %s[%u] RN_ALIGN(%u);",
                 object.space == IR_LOCAL ? e->language->local_prefix : "", name,
                 object.size_bytes + !object.size_bytes, align_bytes);
}

static void count_uses(emitter *e, ir_list values, const ir_block *block) {
    for (uint32_t i = 0; i < values.count; i++) {
        printed *value = &e->values[values.items[i]->id];
        value->uses++;
        value->is_used_in_other_block =
            value->is_used_in_other_block || values.items[i]->parent != block;
    }
}

static void count_all_uses(emitter *e, const ir_block *body) {
    IR_EACH_NESTED (node, body) {
        count_uses(e, node->args, node->parent);
        if (ir_is_access(node) && ir_access_values(node).count > 1 && node->op != IR_ATOMIC)
            count_uses(e, (ir_list){node->args.items, IR_ENABLED}, node->parent);
        /* Compilers make a branch of `?:` with arms to compute, and may leave it one. */
        if (node->op == IR_SELECT && node->type.lanes == 1)
            count_uses(e, ir_list_from(node->args, 1), node->parent);
        for (uint32_t i = 0; i < ir_block_count(node); i++)
            count_uses(e, node->blocks[i].yields, &node->blocks[i]);
    }
}

static void begin_function(emitter *e, const ir_function *function) {
    e->values = ARENA_ARRAY(e->memory, printed, function->node_count);
    e->stems = (name_table){0};
    e->stem_uses.count = 0;
    count_all_uses(e, &function->body);
    count_uses(e, function->body.yields, &function->body);
}

bool emit_has_function(const emitter *e, const char *name) {
    return names_find(&e->functions, name, strlen(name), &(uint32_t){0});
}

/* Results go through pointers if there are several, as for a prelude's built-ins. */
void emit_function(emitter *e, const char *name, const ir_function *function) {
    ir_list params = function->body.params, results = function->body.yields;
    names_intern(e->memory, &e->functions, name, strlen(name));
    begin_function(e, function);
    text list = {.memory = e->memory};
    for (uint32_t i = 0; i < params.count; i++) {
        spelling *param = &e->values[params.items[i]->id].value;
        *param = (spelling){printer_name(e, params.items[i]->name), true};
        text_printf(&list, "%s%s %s", i ? ", " : "", printer_type(e, params.items[i]->type),
                    param->text);
    }
    for (uint32_t i = 0; results.count > 1 && i < results.count; i++)
        text_printf(&list, ", %s *result%u", printer_type(e, results.items[i]->type), i);
    printer_line(e, "%s%s %s(%s) {", e->language->function_prefix,
                 results.count == 1 ? printer_type(e, results.items[0]->type) : "void", name,
                 text_string(&list));
    e->indent++;
    IR_EACH (node, &function->body)
        if (node->op == IR_SLOT)
            printer_bytes(e, node, node->object.align_bytes);
    printer_block(e, &function->body);
    for (uint32_t i = 0; i < results.count; i++)
        printer_line(e, "%s %s;",
                     results.count > 1 ? arena_printf(e->memory, "*result%u =", i) : "return",
                     printer_value(e, results.items[i]).text);
    e->indent--;
    printer_line(e, "}\n");
}

uint64_t emit_kernel(emitter *e, const emit_entry *entry) {
    static void (*const heads[])(emitter *,
                                 const emit_entry *) = {[DIALECT_ENTRY_BLOCKS] = entry_blocks,
                                                        [DIALECT_ENTRY_VALUES] = entry_values,
                                                        [DIALECT_ENTRY_SHADER] = entry_shader,
                                                        [DIALECT_ENTRY_FRAGMENT] = entry_fragment,
                                                        [DIALECT_ENTRY_OPENCL] = entry_opencl};
    begin_function(e, entry->function);
    e->entry = entry;
    e->scratch_bytes = 0;
    e->is_fenced = false;
    e->ending = "";
    heads[e->language->entry](e, entry);
    printer_block(e, &entry->function->body);
    e->indent--;
    printer_line(e, "}\n%s", e->ending);
    return e->scratch_bytes;
}

text emit_end(emitter *e) {
    text file = {.memory = e->memory};
    if (prelude_has(e->spellings, "first_line"))
        text_printf(&file, "%s\n", printer_spell(e, "first_line", NULL, 0).text);
    text_printf(&file, "/* Generated by Runnel. */\n%s", text_string(&e->preface));
    text_add(&file, prelude_definitions(e->spellings));
    text_add(&file, text_string(&e->globals));
    text_add(&file, text_string(&e->code));
    return file;
}
