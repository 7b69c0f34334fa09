/* Prints loads, stores and atomics. */
#include "emit/printer.h"

static const char *grouped(emitter *e, spelling s) {
    return s.is_primary ? s.text : arena_printf(e->memory, "(%s)", s.text);
}

static const char *signed_text(emitter *e, const ir_node *integer) {
    return arena_printf(e->memory, "(s%u)%s", ir_kind_bits(integer->type.kind), grouped(e, printer_value(e, integer)));
}

static spelling address_of(emitter *e, const ir_node *access, int64_t further) {
    const ir_node *offset = ir_arg(access, IR_OFFSET);
    long long displacement = access->access.displacement_bytes + further;
    text sum = {.memory = e->memory};
    text_add(&sum, grouped(e, printer_value(e, ir_arg(access, IR_POINTER))));
    if (offset->type.lanes == 1 && !ir_is_const(offset, 0))
        text_printf(&sum, " + %s", signed_text(e, offset));
    if (displacement)
        text_printf(&sum, " %c %lld", displacement < 0 ? '-' : '+', displacement < 0 ? -displacement : displacement);
    return (spelling){text_string(&sum), false};
}

static spelling call(emitter *e, const char *operation, ir_type type, const spelling *operands, uint32_t count) {
    return prelude_spell(e->spellings, arena_printf(e->memory, "%s_%s", operation, printer_type(e, type)), operands, count);
}

/* Prints a helper that takes the address, then `between`, then the value if it stores one. */
static void print_call(emitter *e, const ir_node *access, const char *operation, uint32_t component, ir_list between) {
    const ir_node *value = ir_access_values(access).items[component];
    spelling operands[4] = {address_of(e, access, (int64_t)component * ir_kind_bytes(value->type.kind))};
    uint32_t count = 1;
    for (uint32_t i = 0; i < between.count; i++)
        operands[count++] = printer_value(e, between.items[i]);
    if (access->results.count) {
        printer_declare(e, value, call(e, operation, value->type, operands, count).text);
        return;
    }
    operands[count++] = printer_value(e, value);
    printer_line(e, "%s;", call(e, operation, value->type, operands, count).text);
}

static void print_vector(emitter *e, const ir_node *access) {
    ir_type type = ir_access_values(access).items[0]->type;
    const char *verb = ir_ops[access->op].spelling;
    if (access->op == IR_GATHER || access->op == IR_SCATTER)
        print_call(e, access, verb, 0, (ir_list){access->args.items + IR_OFFSET, 2});
    else if (!ir_is_const(ir_arg(access, IR_ENABLED), 1))
        print_call(e, access, arena_printf(e->memory, "%s_masked", verb), 0, (ir_list){access->args.items + IR_ENABLED, 1});
    else if (access->access.lane_count < type.lanes)
        print_call(e, access, arena_printf(e->memory, "%s%u", verb, access->access.lane_count * ir_kind_bytes(type.kind)), 0, (ir_list){0});
    else
        print_call(e, access, verb, 0, (ir_list){0});
}

/* `name[index]` where the access is one element of a typed pointer, else a cast address. */
static const char *element_of(emitter *e, const ir_node *access, uint32_t component) {
    ir_type type = ir_access_values(access).items[0]->type;
    uint32_t bytes = ir_kind_bytes(type.kind);
    const printed *pointer = &e->values[ir_arg(access, IR_POINTER)->id];
    const ir_node *offset = ir_arg(access, IR_OFFSET);
    bool is_scaled = offset->op == IR_MUL && offset->type.kind == IR_I64 && ir_is_const(ir_arg(offset, 1), bytes) && e->values[offset->id].nesting;
    if (pointer->element == type.kind && !access->access.is_volatile && !access->access.displacement_bytes && !component && is_scaled)
        return arena_printf(e->memory, "%s[%s]", pointer->typed_name, printer_value(e, ir_arg(offset, 0)).text);
    return arena_printf(e->memory, "*(%s %s*)(%s)", printer_type(e, type), access->access.is_volatile ? "volatile " : "",
                        address_of(e, access, (int64_t)component * bytes).text);
}

static void print_component(emitter *e, const ir_node *access, uint32_t component) {
    const ir_node *value = ir_access_values(access).items[component];
    if (access->access.align_bytes < ir_kind_bytes(value->type.kind))
        print_call(e, access, access->op == IR_LOAD ? "load_unaligned" : "store_unaligned", component, (ir_list){0});
    else if (access->op == IR_LOAD)
        printer_declare(e, value, element_of(e, access, component));
    else
        printer_line(e, "%s = %s;", element_of(e, access, component), printer_value(e, value).text);
}

static void print_wide(emitter *e, const ir_node *access) {
    ir_list values = ir_access_values(access);
    const char *type = arena_printf(e->memory, "group%u_%s", values.count, printer_type(e, values.items[0]->type));
    const char *name = printer_name(e, NULL);
    prelude_include(e->spellings, type);
    if (access->op == IR_LOAD) {
        printer_line(e, "rn_%s %s = *(rn_%s *)(%s);", type, name, type, address_of(e, access, 0).text);
        for (uint32_t i = 0; i < values.count; i++)
            e->values[values.items[i]->id].value = (spelling){arena_printf(e->memory, "%s.at[%u]", name, i), true};
        return;
    }
    printer_line(e, "rn_%s %s;", type, name);
    for (uint32_t i = 0; i < values.count; i++)
        printer_line(e, "%s.at[%u] = %s;", name, i, printer_value(e, values.items[i]).text);
    printer_line(e, "*(rn_%s *)(%s) = %s;", type, address_of(e, access, 0).text, name);
}

static void print_atomic(emitter *e, const ir_node *atomic) {
    static const char *const names[] = {"load", "store", "exchange", "compare_exchange", "add", "and", "or", "xor", "smin", "smax", "umin", "umax"};
    spelling operands[3] = {address_of(e, atomic, 0)};
    ir_list values = ir_access_values(atomic);
    for (uint32_t i = 0; i < values.count; i++)
        operands[i + 1] = printer_value(e, values.items[i]);
    const char *made = call(e, arena_printf(e->memory, "atomic_%s", names[atomic->access.atomic]), atomic->type, operands, values.count + 1).text;
    if (e->values[atomic->id].uses)
        printer_declare(e, atomic, made);
    else
        printer_line(e, "%s;", made);
}

void printer_access(emitter *e, const ir_node *access) {
    ir_list values = ir_access_values(access);
    if (access->op == IR_ATOMIC)
        print_atomic(e, access);
    else if (values.items[0]->type.lanes > 1)
        print_vector(e, access);
    else if (values.count > 1 && e->language->has_wide_access && !access->access.is_volatile)
        print_wide(e, access);
    else
        for (uint32_t i = 0; i < values.count; i++)
            print_component(e, access, i);
}
