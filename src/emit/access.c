/* Prints loads, stores and atomics. */
#include "emit/printer.h"

#include <stdlib.h>

static const char *grouped(emitter *e, spelling s) {
    return s.is_primary ? s.text : arena_printf(e->memory, "(%s)", s.text);
}

static const char *displaced(emitter *e, const char *sum, long long displacement,
                             const char *suffix) {
    return displacement ? arena_printf(e->memory, "%s %c %lld%s", sum, displacement < 0 ? '-' : '+',
                                       llabs(displacement), suffix)
                        : sum;
}

static spelling address_of(emitter *e, const ir_node *access, int64_t further) {
    const ir_node *offset = ir_arg(access, IR_OFFSET);
    const char *bytes = e->values[ir_arg(access, IR_POINTER)->id].bytes;
    spelling pointer =
        bytes ? (spelling){bytes, true} : printer_value(e, ir_arg(access, IR_POINTER));
    const char *sum = offset->type.lanes == 1 && !ir_is_const(offset, 0)
                          ? printer_spell_typed(e, "offset", offset->type,
                                                (spelling[]){pointer, printer_value(e, offset)}, 2)
                                .text
                          : grouped(e, pointer);
    return (spelling){displaced(e, sum, access->access.displacement_bytes + further, ""), false};
}

/* Spells an operation on memory. A prelude may have its own for each address space. */
static spelling call(emitter *e, const ir_node *access, const char *operation,
                     const spelling *operands, uint32_t count) {
    static const char *const spaces[] = {"private", "local", "global", "constant"};
    ir_type type = ir_access_values(access).items[0]->type;
    const char *own = arena_printf(e->memory, "%s_%s_%s", operation, spaces[access->access.space],
                                   printer_type(e, type));
    return type.lanes == 1 && prelude_has(e->spellings, own)
               ? printer_spell(e, own, operands, count)
               : printer_spell_typed(e, operation, type, operands, count);
}

/* The lvalue at an address. A shader's plain accesses are not ordered by its barriers. */
static const char *memory_at(emitter *e, const ir_node *access, const char *operation,
                             int64_t further) {
    if (access->access.is_volatile || (e->is_fenced && access->access.space == IR_GLOBAL))
        operation = arena_printf(e->memory, "%s_volatile", operation);
    return call(e, access, operation, (spelling[]){address_of(e, access, further)}, 1).text;
}

/* The lvalue of an indexed access. A uniform block's words come in fours. */
static spelling array_element(emitter *e, const ir_node *access) {
    const ir_node *array = ir_arg(access, IR_POINTER), *offset = ir_arg(access, IR_OFFSET);
    bool is_quad = access->op != IR_ATOMIC && ir_access_values(access).count == 4;
    const char *name = is_quad ? e->values[array->id].quad_name : printer_value(e, array).text;
    uint32_t fixed = (uint32_t)access->access.displacement_bytes;
    bool is_fixed = ir_is_const(offset, 0);
    const char *index = is_fixed ? arena_printf(e->memory, "%u", fixed)
                                 : displaced(e,
                                             fixed ? grouped(e, printer_value(e, offset))
                                                   : printer_value(e, offset).text,
                                             access->access.displacement_bytes, "u");
    if (array->op == IR_PARAM && e->entry->fragments)
        return printer_spell_typed(
            e, is_quad ? "buffer_quad" : "buffer_element", access->results.items[0]->type,
            (spelling[]){{name, true},
                         {is_fixed ? arena_printf(e->memory, "%uu", fixed) : index, false}},
            2);
    if (!printer_is_query(array, IR_BLOCK))
        return (spelling){arena_printf(e->memory, "%s[%s]", name, index), true};
    return (spelling){
        is_fixed ? arena_printf(e->memory, "%s[%u].%c", name, fixed / 4, "xyzw"[fixed % 4])
                 : arena_printf(e->memory, "%s[(%s) / 4u][(%s) %% 4u]", name, index, index),
        true};
}

static void print_quad(emitter *e, const ir_node *access) {
    ir_list values = ir_access_values(access);
    const char *type =
        printer_spell_typed(e, "quad", values.items[0]->type, &(spelling){"", true}, 0).text;
    const char *whole = array_element(e, access).text, *parts[4];
    if (access->op == IR_STORE) {
        for (uint32_t i = 0; i < 4; i++)
            parts[i] = printer_value(e, values.items[i]).text;
        printer_line(e, "%s = %s(%s, %s, %s, %s);", whole, type, parts[0], parts[1], parts[2],
                     parts[3]);
        return;
    }
    const char *name = printer_name(e, NULL);
    printer_line(e, "%s %s = %s;", type, name, whole);
    for (uint32_t i = 0; i < 4; i++)
        e->values[values.items[i]->id].value =
            (spelling){arena_printf(e->memory, "%s.%c", name, "xyzw"[i]), true};
}

static void print_indexed(emitter *e, const ir_node *access) {
    const ir_node *value = ir_access_values(access).items[0];
    spelling element = array_element(e, access);
    if (access->op == IR_STORE)
        printer_line(e, "%s = %s;", element.text, printer_value(e, value).text);
    else if (access->access.space == IR_CONSTANT && ir_is_const(ir_arg(access, IR_OFFSET), 0) &&
             !value->name)
        e->values[value->id].value = element;
    else
        printer_declare(e, value, element.text);
}

/* Prints a helper that takes the address, then `between`, then the value if it stores one. */
static void print_call(emitter *e, const ir_node *access, const char *operation, uint32_t component,
                       ir_list between) {
    const ir_node *value = ir_access_values(access).items[component];
    spelling operands[4] = {
        address_of(e, access, (int64_t)component * ir_kind_bytes(value->type.kind))};
    uint32_t count = 1;
    for (uint32_t i = 0; i < between.count; i++)
        operands[count++] = printer_value(e, between.items[i]);
    if (access->results.count) {
        printer_declare(e, value, call(e, access, operation, operands, count).text);
        return;
    }
    operands[count++] = printer_value(e, value);
    printer_line(e, "%s;", call(e, access, operation, operands, count).text);
}

static void print_vector(emitter *e, const ir_node *access) {
    ir_type type = ir_access_values(access).items[0]->type;
    const char *verb = ir_ops[access->op].spelling;
    if (access->op == IR_GATHER || access->op == IR_SCATTER)
        print_call(e, access, verb, 0, (ir_list){access->args.items + IR_OFFSET, 2});
    else if (!ir_is_const(ir_arg(access, IR_ENABLED), 1))
        print_call(
            e, access,
            arena_printf(e->memory, "%s_%s", verb, access->access.is_packed ? "packed" : "masked"),
            0, (ir_list){access->args.items + IR_ENABLED, 1});
    else if (access->access.lane_count < type.lanes)
        print_call(e, access,
                   arena_printf(e->memory, "%s%u", verb,
                                access->access.lane_count * ir_kind_bytes(type.kind)),
                   0, (ir_list){0});
    else
        print_call(e, access, access->access.bypasses_cache ? "store_bypassing" : verb, 0,
                   (ir_list){0});
}

/* `name[index]` where the access is one element of a typed pointer, else a cast address. */
static const char *element_of(emitter *e, const ir_node *access, uint32_t component) {
    ir_type type = ir_access_values(access).items[0]->type;
    uint32_t bytes = ir_kind_bytes(type.kind);
    const printed *pointer = &e->values[ir_arg(access, IR_POINTER)->id];
    const ir_node *offset = ir_arg(access, IR_OFFSET);
    bool is_scaled = offset->op == IR_MUL && offset->type.kind == IR_I64 &&
                     ir_is_const(ir_arg(offset, 1), bytes) && e->values[offset->id].nesting;
    if (pointer->element == type.kind && !access->access.is_volatile &&
        !access->access.displacement_bytes && !component && is_scaled)
        return arena_printf(e->memory, "%s[%s]", pointer->typed_name,
                            printer_value(e, ir_arg(offset, 0)).text);
    return memory_at(e, access, "at", (int64_t)component * bytes);
}

static void print_component(emitter *e, const ir_node *access, uint32_t component) {
    const ir_node *value = ir_access_values(access).items[component];
    if (access->access.align_bytes < ir_kind_bytes(value->type.kind))
        print_call(e, access, access->op == IR_LOAD ? "load_unaligned" : "store_unaligned",
                   component, (ir_list){0});
    else if (access->op == IR_LOAD)
        printer_declare(e, value, element_of(e, access, component));
    else
        printer_line(e, "%s = %s;", element_of(e, access, component), printer_value(e, value).text);
}

static void print_wide(emitter *e, const ir_node *access) {
    ir_list values = ir_access_values(access);
    const char *type =
        arena_printf(e->memory, "group%u_%s", values.count, printer_type(e, values.items[0]->type));
    const char *name = printer_name(e, NULL);
    prelude_include(e->spellings, type);
    const char *whole = memory_at(e, access, arena_printf(e->memory, "at%u", values.count), 0);
    bool is_load = access->op == IR_LOAD;
    printer_line(e, "rn_%s %s%s%s;", type, name, is_load ? " = " : "", is_load ? whole : "");
    for (uint32_t i = 0; i < values.count; i++) {
        const spelling operands[] = {{name, true}, {arena_printf(e->memory, "%u", i), true}};
        const char *member = printer_spell(e, "member", operands, 2).text;
        if (is_load)
            e->values[values.items[i]->id].value = (spelling){member, true};
        else
            printer_line(e, "%s = %s;", member, printer_value(e, values.items[i]).text);
    }
    if (!is_load)
        printer_line(e, "%s = %s;", whole, name);
}

static void print_atomic(emitter *e, const ir_node *atomic) {
    static const char *const names[] = {"load", "store", "exchange", "compare_exchange",
                                        "add",  "and",   "or",       "xor",
                                        "smin", "smax",  "umin",     "umax"};
    bool is_swapped =
        atomic->access.atomic == IR_ATOMIC_ADD && e->entry->swapped_kinds >> atomic->type.kind & 1;
    bool is_indexed = atomic->access.is_indexed;
    spelling operands[3] = {is_indexed ? array_element(e, atomic) : address_of(e, atomic, 0)};
    ir_list values = ir_access_values(atomic);
    for (uint32_t i = 0; i < values.count; i++)
        operands[i + 1] = printer_value(e, values.items[i]);
    const char *made =
        call(e, atomic,
             arena_printf(e->memory, "%s_%s", is_indexed ? "element" : "atomic",
                          is_swapped ? "add_by_swaps" : names[atomic->access.atomic]),
             operands, values.count + 1)
            .text;
    if (e->values[atomic->id].uses)
        printer_declare(e, atomic, made);
    else
        printer_line(e, "%s;", made);
}

void printer_access(emitter *e, const ir_node *access) {
    ir_list values = ir_access_values(access);
    if (access->op == IR_ATOMIC)
        print_atomic(e, access);
    else if (access->access.is_indexed)
        (values.count == 4 ? print_quad : print_indexed)(e, access);
    else if (values.items[0]->type.lanes > 1)
        print_vector(e, access);
    else if (values.count > 1 && e->language->has_wide_access && !access->access.is_volatile)
        print_wide(e, access);
    else
        for (uint32_t i = 0; i < values.count; i++)
            print_component(e, access, i);
}
