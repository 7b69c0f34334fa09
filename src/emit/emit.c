/* Prints the file around the code: definitions, constant data, and each entry's head. */
#include "emit/printer.h"

/* Objects on the stack are known not to alias, but the caller's stack may be small. */
enum { MAX_STACK_BYTES = 24 << 10, SCRATCH_ALIGN_BYTES = 64, BYTES_PER_LINE = 24 };

emitter *emit_begin(arena *memory, const dialect *language) {
    emitter *e = ARENA_NEW(memory, emitter);
    *e = (emitter){.memory = memory, .language = language, .spellings = prelude_open(memory, language), .globals.memory = memory, .code.memory = memory};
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
        text_printf(&e->globals, "%su8 data%u[%u] RN_ALIGN(%u) = {", e->language->constant_prefix, index, data->size_bytes + !data->size_bytes, data->align_bytes);
        for (uint32_t i = 0; i < data->size_bytes; i++)
            text_printf(&e->globals, "%s%u,", i % BYTES_PER_LINE ? " " : "\n    ", data->bytes[i]);
        text_add(&e->globals, "};\n\n");
    }
    return (spelling){arena_printf(e->memory, "(ptr)data%u", index), false};
}

static uint64_t round_up(uint64_t bytes, uint64_t align) {
    return (bytes + align - 1) / align * align;
}

static void print_slot(emitter *e, const ir_node *slot) {
    ir_object object = slot->object;
    uint32_t register_bytes = e->language->register_bytes;
    uint32_t align = object.size_bytes >= register_bytes && register_bytes > object.align_bytes ? register_bytes : object.align_bytes;
    if (e->language->takes_blocks && e->stack_bytes + object.size_bytes > MAX_STACK_BYTES) {
        const char *start = arena_printf(e->memory, "scratch + %llu", (unsigned long long)e->scratch_bytes);
        bool needs_more = align > SCRATCH_ALIGN_BYTES;
        printer_declare(e, slot, needs_more ? arena_printf(e->memory, "(ptr)((u64)(%s + %u) & -%ull)", start, align - 1, align) : start);
        e->scratch_bytes += round_up(object.size_bytes + (needs_more ? align : 0), SCRATCH_ALIGN_BYTES);
        return;
    }
    const char *name = printer_name(e, slot->name);
    e->stack_bytes += object.size_bytes;
    e->values[slot->id].value = (spelling){name, true};
    printer_line(e, "%su8 %s[%u] RN_ALIGN(%u);", object.space == IR_LOCAL ? e->language->local_prefix : "", name, object.size_bytes + !object.size_bytes, align);
}

static void count_uses(emitter *e, ir_list values, const ir_block *block) {
    for (uint32_t i = 0; i < values.count; i++) {
        printed *value = &e->values[values.items[i]->id];
        value->uses++;
        value->is_used_in_other_block = value->is_used_in_other_block || values.items[i]->parent != block;
    }
}

static void count_all_uses(emitter *e, const ir_block *body) {
    IR_EACH_NESTED(node, body) {
        count_uses(e, node->args, node->parent);
        if (ir_is_access(node) && ir_access_values(node).count > 1 && node->op != IR_ATOMIC)
            count_uses(e, (ir_list){node->args.items, IR_ENABLED}, node->parent);
        for (uint32_t i = 0; i < ir_block_count(node); i++)
            count_uses(e, node->blocks[i].yields, &node->blocks[i]);
    }
}

/* Parameters. */

static bool is_by_address(const kernel_param *param, const ir_node *value) {
    return value->type.kind == IR_PTR && (param->role == KERNEL_VALUE || param->role == KERNEL_TEXTURE);
}

static void print_block_head(emitter *e, const emit_entry *entry) {
    printer_line(e, "%svoid %s(const u8 *restrict arguments, const rn_launch *restrict launch, ptr scratch) {", e->language->entry_prefix, entry->symbol);
    e->indent++;
    IR_EACH(node, &entry->function->body)
        if (node->op == IR_SLOT)
            print_slot(e, node);
    for (uint32_t i = 0; i < entry->signature->param_count; i++) {
        const kernel_param *param = &entry->signature->params[i];
        const ir_node *value = entry->function->body.params.items[i];
        const char *field = arena_printf(e->memory, "(arguments + %u)", param->offset_bytes);
        if (!e->values[value->id].uses)
            continue;
        if (param->role == KERNEL_LOCAL)
            printer_declare(e, value, arena_printf(e->memory, "scratch + %llu + *(u64 *)%s", (unsigned long long)e->scratch_bytes, field));
        else if (is_by_address(param, value))
            printer_declare(e, value, arena_printf(e->memory, "(ptr)%s", field));
        else
            printer_declare(e, value, arena_printf(e->memory, "*(%s *)%s", printer_type(e, value->type), field));
    }
}

/* Whether the kernel surely never writes through this parameter, nor waits for others to. */
static bool is_read_only(const ir_function *function, const ir_node *param) {
    IR_EACH_NESTED(node, &function->body) {
        if (!ir_is_access(node) || node->access.space != IR_GLOBAL || (node->op == IR_LOAD && !node->access.is_volatile))
            continue;
        const ir_node *pointer = ir_arg(node, IR_POINTER);
        if (pointer == param || pointer->op != IR_PARAM || pointer->part.owner)
            return false;
    }
    return true;
}

static ir_kind element_kind(const kernel_param *param) {
    static const ir_kind kinds[] = {IR_I8, IR_I8, IR_I8, IR_I16, IR_I16, IR_I32, IR_I32, IR_I64, IR_I64, IR_I16, IR_F32, IR_F64};
    return kinds[param->element.scalar];
}

static const char *declare_param(emitter *e, const emit_entry *entry, uint32_t index) {
    const kernel_param *param = &entry->signature->params[index];
    const ir_node *value = entry->function->body.params.items[index];
    printed *own = &e->values[value->id];
    const char *name = printer_name(e, param->name);
    own->value = (spelling){name, true};
    if (param->role == KERNEL_LOCAL) {
        prelude_include(e->spellings, "dynamic_local");
        own->value = (spelling){arena_printf(e->memory, "rn_dynamic_local + %s", name), false};
        return arena_printf(e->memory, "u64 %s", name);
    }
    if (is_by_address(param, value)) {
        own->value = (spelling){arena_printf(e->memory, "(ptr)&%s", name), false};
        return arena_printf(e->memory, "RN_BYTES_PARAM(%u, %u) %s", param->size_bytes, param->align_bytes, name);
    }
    if (value->type.kind != IR_PTR)
        return arena_printf(e->memory, "%s %s", printer_type(e, value->type), name);
    *own = (printed){.value = {arena_printf(e->memory, "(ptr)%s", name), false}, .typed_name = name, .element = element_kind(param)};
    bool is_unshared = entry->is_disjoint && is_read_only(entry->function, value);
    return arena_printf(e->memory, "%s%s *%s%s", is_unshared ? "const " : "", printer_type(e, ir_scalar(own->element)),
                        is_unshared || param->is_restrict ? "__restrict__ " : "", name);
}

static void print_value_head(emitter *e, const emit_entry *entry) {
    printer_line(e, "%svoid %s(", e->language->entry_prefix, entry->symbol);
    e->indent += 2;
    for (uint32_t i = 0; i < entry->signature->param_count; i++)
        printer_line(e, "%s,", declare_param(e, entry, i));
    printer_line(e, "const rn_launch launch) {");
    e->indent--;
    IR_EACH(node, &entry->function->body)
        if (node->op == IR_SLOT)
            print_slot(e, node);
}

uint64_t emit_kernel(emitter *e, const emit_entry *entry) {
    e->values = ARENA_ARRAY(e->memory, printed, entry->function->node_count);
    e->stems = (name_table){0};
    e->stem_uses.count = 0;
    e->stack_bytes = e->scratch_bytes = 0;
    count_all_uses(e, &entry->function->body);
    (e->language->takes_blocks ? print_block_head : print_value_head)(e, entry);
    printer_block(e, &entry->function->body);
    e->indent--;
    printer_line(e, "}\n");
    return e->scratch_bytes;
}

text emit_end(emitter *e) {
    text file = {.memory = e->memory};
    text_printf(&file, "/* Generated by Runnel. */\n%s%s%s", prelude_definitions(e->spellings), text_string(&e->globals), text_string(&e->code));
    return file;
}
