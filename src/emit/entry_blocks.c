/* The head of an entry that gets the argument block, the launch and scratch memory by address. */
#include "emit/printer.h"

/* Objects on the stack are known not to alias, but the caller's stack may be small. */
enum {
    MAX_STACK_BYTES = 24 << 10,
    SCRATCH_ALIGN_BYTES = 64
};

static uint64_t round_up(uint64_t bytes, uint64_t align) {
    return (bytes + align - 1) / align * align;
}

static void place_in_scratch(emitter *e, const ir_node *slot, uint32_t align) {
    const char *start =
        arena_printf(e->memory, "scratch + %llu", (unsigned long long)e->scratch_bytes);
    bool needs_more = align > SCRATCH_ALIGN_BYTES;
    printer_declare(e, slot,
                    needs_more ? arena_printf(e->memory, "(ptr)((u64)(%s + %u) & -%ull)", start,
                                              align - 1, align)
                               : start);
    e->scratch_bytes +=
        round_up(slot->object.size_bytes + (needs_more ? align : 0), SCRATCH_ALIGN_BYTES);
}

static void print_slots(emitter *e, const ir_block *body) {
    uint32_t register_bytes = e->language->register_bytes;
    uint64_t stack_bytes = 0;
    IR_EACH (node, body) {
        if (node->op != IR_SLOT)
            continue;
        ir_object object = node->object;
        uint32_t align = object.size_bytes >= register_bytes && register_bytes > object.align_bytes
                             ? register_bytes
                             : object.align_bytes;
        if (stack_bytes + object.size_bytes > MAX_STACK_BYTES) {
            place_in_scratch(e, node, align);
        } else {
            stack_bytes += object.size_bytes;
            printer_bytes(e, node, align);
        }
    }
}

void entry_blocks(emitter *e, const emit_entry *entry) {
    printer_line(
        e,
        "%svoid %s(const u8 *restrict arguments, const rn_launch *restrict launch, ptr scratch) {",
        e->language->entry_prefix, entry->symbol);
    e->indent++;
    debugger_declare_names(e, entry->function);
    print_slots(e, &entry->function->body);
    for (uint32_t i = 0; i < entry->signature->param_count; i++) {
        const kernel_param *param = &entry->signature->params[i];
        const ir_node *value = entry->function->body.params.items[i];
        const char *field = arena_printf(e->memory, "(arguments + %u)", param->offset_bytes);
        if (!e->values[value->id].uses)
            continue;
        if (param->role == KERNEL_LOCAL)
            printer_declare(e, value,
                            arena_printf(e->memory, "scratch + %llu + *(u64 *)%s",
                                         (unsigned long long)e->scratch_bytes, field));
        else if (printer_is_by_address(param, value))
            printer_declare(e, value, arena_printf(e->memory, "(ptr)%s", field));
        else
            printer_declare(
                e, value,
                arena_printf(e->memory, "*(%s *)%s", printer_type(e, value->type), field));
    }
}
