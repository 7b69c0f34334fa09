/* Checks printf against its format, and lowers it to a record in the launch's buffer. The format
 * that is kept has length modifiers that say how wide each argument really is. */
#include "front/builtin.h"
#include "front/check.h"
#include "front/printf.h"
#include "front/printf_format.h"

#include <string.h>

enum {
    WORD_BYTES = sizeof(uint64_t)
};

static const expr *without_conversions(const expr *e) {
    while (e->kind == EXPR_CONVERT && e->operands[0]->type->kind == TYPE_POINTER)
        e = e->operands[0];
    return e;
}

static const char *literal_text(parser *p, const expr *e, const char *what) {
    e = without_conversions(e);
    const expr *array = e->kind == EXPR_ADDRESS ? e->operands[0] : e;
    const ir_data *data = array->kind == EXPR_VARIABLE ? array->variable->data : NULL;
    if (!data || array->type->kind != TYPE_ARRAY || type_size(array->type->base) != 1)
        FAIL(p, e->at, "%s must be a string literal", what);
    return arena_string(p->memory, (const char *)data->bytes,
                        strnlen((const char *)data->bytes, data->size_bytes));
}

static expr *string_index(parser *p, const token *at, const char *string, uint32_t added) {
    uint32_t index = names_intern(p->memory, &p->unit->printf_strings, string, strlen(string));
    return expr_constant(p, at, type_scalar(SCALAR_ULONG), index + added);
}

static expr *check_string(parser *p, const expr *e) {
    e = without_conversions(e);
    if (e->kind != EXPR_CONDITIONAL)
        return string_index(p, e->at, literal_text(p, e, "the argument of %s"), 0);
    expr *first = check_string(p, e->operands[1]);
    return check_conditional(p, e->at, e->operands[0], first, check_string(p, e->operands[2]));
}

static expr *check_value_for(parser *p, printf_spec *spec, expr *e) {
    const type *t = e->type;
    if (spec->conversion == 's')
        return check_string(p, e);
    if (t->kind == TYPE_POINTER && spec->count == 1 && !printf_takes_float(spec))
        return check_cast(p, e->at, e, type_scalar(SCALAR_ULONG));
    if (t->kind != TYPE_NUMBER || t->count != spec->count)
        FAIL(p, e->at, "'%s' does not fit the format's %%%c for %u component%s", SPELL(p, t),
             spec->conversion, spec->count, spec->count == 1 ? "" : "s");
    scalar word = SCALAR_LONG;
    if (printf_takes_float(spec)) {
        word = t->scalar == SCALAR_DOUBLE ? SCALAR_DOUBLE : SCALAR_FLOAT;
        spec->bytes = scalars[word].bytes;
    } else if (!spec->bytes && spec->count > 1) {
        spec->bytes = scalars[t->scalar].bytes;
    }
    return EXPR(p, EXPR_CONVERT, e->at, type_vector(word, t->count), e);
}

static void write_spec(text *out, const printf_spec *spec) {
    static const char *const modifiers[] = {[0] = "", [1] = "hh", [2] = "h", [4] = "hl", [8] = "l"};
    text_printf(out, "%%%s", spec->style);
    if (spec->count > 1)
        text_printf(out, "v%u", spec->count);
    text_printf(out, "%s%c", modifiers[spec->bytes], spec->conversion);
}

expr_list builtin_check_printf(parser *p, const token *name, expr_list arguments) {
    check_argument_count(p, name, arguments.count, 1, MAX_PARAMETERS);
    const token *at = arguments.items[0]->at;
    const char *format = literal_text(p, arguments.items[0], "the format of printf");
    text kept = {.memory = p->memory};
    uint32_t used = 1;
    uint32_t words = 1;
    while (*format) {
        printf_spec spec;
        if (!skip_prefix(&format, "%")) {
            text_add_bytes(&kept, format++, 1);
            continue;
        }
        const char *start = format;
        if (!printf_read_spec(&format, &spec))
            FAIL(p, at, "the format has a malformed conversion at '%%%.12s'", start);
        if (spec.conversion != '%') {
            if (used == arguments.count)
                FAIL(p, at, "the format needs more arguments than are given");
            arguments.items[used] = check_value_for(p, &spec, arguments.items[used]);
            used++;
            words += spec.count;
        }
        write_spec(&kept, &spec);
    }
    if (words > PRINTF_MAX_RECORD_BYTES / WORD_BYTES)
        FAIL(p, name, "printf is given more than the limit of %d values",
             PRINTF_MAX_RECORD_BYTES / WORD_BYTES - 1);
    for (; used < arguments.count; used++)
        arguments.items[used] = check_cast(p, at, arguments.items[used], &type_void);
    arguments.items[0] = string_index(p, at, text_string(&kept), 1);
    return arguments;
}

static void store_words(const builtin_call *c, ir_node *entry, ir_list words) {
    location start = location_at(type_scalar(SCALAR_ULONG), entry, IR_GLOBAL);
    for (uint32_t i = 0; i < words.count; i++) {
        location at = location_part(c->l, &start, start.type, i * WORD_BYTES);
        ir_node *word = ir_resize(c->b, IR_I64, scalar_bits(c->l, words.items[i]), false);
        location_store(c->l, &at, IR_LIST(word));
    }
}

/* Once the buffer is full nobody adds to `used_bytes`, so that it cannot wrap around. */
ir_list builtin_printf(const builtin_call *c) {
    ir_builder *b = c->b;
    ir_list words = lower_join(c->l, c->args, c->e->count);
    ir_node *buffer = ir_ask(b, IR_PRINTF_BUFFER, 0);
    ir_access field = {.space = IR_GLOBAL, .align_bytes = sizeof(uint32_t)};
    ir_node *capacity_at =
        ir_binary_const(b, IR_PTR_ADD, buffer, offsetof(printf_header, capacity_bytes));
    ir_node *capacity = ir_load(b, field, capacity_at, IR_I32, 1).items[0];
    ir_node *size = ir_int(b, IR_I32, words.count * WORD_BYTES);
    ir_node *status = ir_var(b, ir_scalar(IR_I32), NULL);
    ir_set(b, status, ir_int(b, IR_I32, -1));

    field.atomic = IR_ATOMIC_LOAD;
    ir_begin_if(b, ir_binary(b, IR_ULE, ir_atomic_access(b, field, buffer, size, NULL), capacity));
    field.atomic = IR_ATOMIC_ADD;
    ir_node *start = ir_atomic_access(b, field, buffer, size, NULL);
    ir_node *offset = ir_binary_const(b, IR_ADD, start, sizeof(printf_header));
    ir_node *entry = ir_binary(b, IR_PTR_ADD, buffer, offset);
    ir_begin_if(b, ir_binary(b, IR_ULE, ir_binary(b, IR_ADD, start, size), capacity));
    store_words(c, entry, words);
    ir_set(b, status, ir_int(b, IR_I32, 0));
    ir_else(b, IR_NONE);
    ir_begin_if(b, ir_binary(b, IR_ULE, ir_binary_const(b, IR_ADD, start, WORD_BYTES), capacity));
    store_words(c, entry, IR_LIST(ir_int(b, IR_I64, 0)));
    ir_end_if(b, IR_NONE);
    ir_end_if(b, IR_NONE);
    ir_end_if(b, IR_NONE);
    return lower_single(c->l, ir_get(b, status));
}
