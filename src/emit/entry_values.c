/* The head of an entry that gets its parameters and the launch by value. */
#include "emit/printer.h"

enum {
    MAX_PREDICATED_COST = 8,
    MANY_STORES = 16,
    LARGE_SLOT_BYTES = 1024,
    MAX_BLOCK_THREADS = 1024,
};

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
    if (printer_is_by_address(param, value)) {
        own->value = (spelling){arena_printf(e->memory, "(ptr)&%s", name), false};
        return arena_printf(e->memory, "RN_BYTES_PARAM(%u, %u) %s", param->size_bytes,
                            param->align_bytes, name);
    }
    if (value->type.kind != IR_PTR)
        return arena_printf(e->memory, "%s %s", printer_type(e, value->type), name);
    *own = (printed){.value = {arena_printf(e->memory, "(ptr)%s", name), false},
                     .typed_name = name,
                     .element = printer_element_kind(param)};
    bool is_unshared = entry->is_disjoint && ir_is_read_only(entry->function, value);
    return arena_printf(e->memory, "%s%s *%s%s", is_unshared ? "const " : "",
                        printer_type(e, ir_scalar(own->element)),
                        is_unshared || param->is_restrict ? "__restrict__ " : "", name);
}

/* For sm_90, ptxas computes a shared array's address afresh under each condition, in four
 * instructions. Hiding where it comes from stops that, and costs a register. */
static bool has_many_conditional_stores(const ir_block *body) {
    uint32_t count = 0;
    IR_EACH_NESTED (node, body)
        count += node->op == IR_STORE && node->access.space == IR_LOCAL && node->parent->owner &&
                 node->parent->owner->op == IR_IF &&
                 ir_block_cost(node->parent) <= MAX_PREDICATED_COST;
    return count >= MANY_STORES;
}

static void declare_slot(emitter *e, const ir_node *slot, bool hides_local) {
    printer_bytes(e, slot, slot->object.align_bytes);
    if (hides_local && slot->object.space == IR_LOCAL &&
        slot->object.size_bytes >= LARGE_SLOT_BYTES)
        printer_declare(e, slot,
                        printer_spell(e, "hide_local", &e->values[slot->id].value, 1).text);
}

static const char *spell_residence(emitter *e, uint32_t group_items, uint32_t groups) {
    const spelling numbers[] = {{arena_printf(e->memory, "%u", group_items), true},
                                {arena_printf(e->memory, "%u", groups), true}};
    return arena_printf(e->memory, "%s ", printer_spell(e, "residence", numbers, 2).text);
}

/* What limits a kernel's registers, so that its resident_groups_hint is met; or lets it have as
 * many as the largest group can. */
static const char *residence_of(emitter *e, const emit_entry *entry) {
    const uint32_t *size = entry->signature->required_local_size;
    if (entry->signature->resident_groups && size[0])
        return spell_residence(e, size[0] * size[1] * size[2], entry->signature->resident_groups);
    return entry->wants_registers ? spell_residence(e, MAX_BLOCK_THREADS, 1) : "";
}

void entry_values(emitter *e, const emit_entry *entry) {
    printer_line(e, "%svoid %s%s(", e->language->entry_prefix, residence_of(e, entry),
                 entry->symbol);
    e->indent += 2;
    for (uint32_t i = 0; i < entry->signature->param_count; i++)
        printer_line(e, "%s,", declare_param(e, entry, i));
    printer_line(e, "const rn_launch launch) {");
    e->indent--;
    const bool hides_local = has_many_conditional_stores(&entry->function->body);
    IR_EACH (node, &entry->function->body)
        if (node->op == IR_SLOT)
            declare_slot(e, node, hides_local);
}
