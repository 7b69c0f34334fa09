#include "passes/shader/elements.h"
#include "passes/shader/shader.h"

enum {
    MAX_DEPTH = 4
};

/* Some of the bits of one element. */
typedef struct field {
    ir_node *index, *shift;
    ir_kind kind;
} field;

static ir_kind bits_kind(ir_kind kind) {
    return ir_int_kind(ir_kind_bytes(kind));
}

static ir_node *bits_of(ir_builder *b, ir_node *value) {
    return ir_convert(b, IR_BITCAST, bits_kind(value->type.kind), value);
}

/* Whether it is a sum of constants and products that all show the factor. */
static bool is_scaled(const ir_node *offset, uint32_t bytes, uint32_t depth) {
    if (offset->op == IR_CONST)
        return ir_const_int(offset) % bytes == 0;
    if (!depth || (offset->op != IR_MUL && offset->op != IR_ADD) ||
        !is_scaled(ir_arg(offset, 1), bytes, depth - 1))
        return false;
    return offset->op == IR_MUL || is_scaled(ir_arg(offset, 0), bytes, depth - 1);
}

/* Rounds down, and undoes the scaling that made an index into an offset. */
static ir_node *divide(ir_builder *b, ir_node *offset, uint32_t bytes) {
    bool adds_whole = offset->op == IR_ADD && ir_arg(offset, 1)->op == IR_CONST &&
                      is_scaled(ir_arg(offset, 1), bytes, 0);
    if (offset->op == IR_CONST || !(adds_whole || is_scaled(offset, bytes, MAX_DEPTH)))
        return ir_binary_const(b, IR_SSHR, offset, __builtin_ctz(bytes));
    ir_node *rest = offset->op == IR_ADD ? divide(b, ir_arg(offset, 0), bytes) : ir_arg(offset, 0);
    return ir_binary(b, offset->op, rest, divide(b, ir_arg(offset, 1), bytes));
}

static field field_at(const element_place *at, uint32_t further_bytes, ir_kind kind) {
    ir_builder *b = at->b;
    uint32_t bytes = ir_kind_bytes(at->element);
    ir_node *offset = ir_binary_const(b, IR_ADD, at->offset_bytes, further_bytes);
    field found = {divide(b, offset, bytes), ir_int(b, IR_I32, further_bytes % bytes), kind};
    if (at->access.align_bytes < bytes)
        found.shift = ir_binary_const(b, IR_AND, offset, bytes - 1);
    found.shift =
        ir_resize(b, bits_kind(at->element), ir_binary_const(b, IR_MUL, found.shift, 8), false);
    return found;
}

static ir_node *access_element(const element_place *at, ir_op op, ir_atomic atomic, ir_node *index,
                               ir_list values) {
    ir_access access = at->access;
    access.is_indexed = true;
    access.align_bytes = ir_kind_bytes(at->element);
    access.atomic = atomic;
    ir_node *args[IR_FIRST_VALUE + 2] = {at->array, index, ir_int(at->b, IR_BOOL, 1)};
    for (uint32_t i = 0; i < values.count; i++)
        args[IR_FIRST_VALUE + i] = values.items[i];
    ir_node *made =
        ir_access_node(at->b, op, access, (ir_list){args, IR_FIRST_VALUE + values.count},
                       ir_scalar(at->element), 1);
    return op == IR_LOAD ? made->results.items[0] : made;
}

static ir_node *load_element(const element_place *at, ir_node *index) {
    return access_element(at, IR_LOAD, 0, index, IR_NONE);
}

static ir_node *extract(ir_builder *b, field part, ir_node *element) {
    return ir_resize(b, part.kind, ir_binary(b, IR_USHR, bits_of(b, element), part.shift), false);
}

static ir_node *in_position(ir_builder *b, field part, ir_node *bits) {
    return ir_binary(b, IR_SHL, ir_resize(b, part.shift->type.kind, bits, false), part.shift);
}

static ir_node *other_bits(ir_builder *b, field part) {
    return ir_unary(b, IR_NOT, in_position(b, part, ir_int(b, part.kind, -1)));
}

static ir_node *insert(ir_builder *b, field part, ir_node *element, ir_node *bits) {
    return ir_binary(b, IR_OR, ir_binary(b, IR_AND, element, other_bits(b, part)),
                     in_position(b, part, bits));
}

static void store_field(const element_place *at, field part, ir_node *bits) {
    ir_builder *b = at->b;
    if (part.kind == bits_kind(at->element)) {
        access_element(at, IR_STORE, 0, part.index,
                       IR_LIST(ir_convert(b, IR_BITCAST, at->element, bits)));
    } else if (at->access.space == IR_PRIVATE) {
        access_element(at, IR_STORE, 0, part.index,
                       IR_LIST(insert(b, part, load_element(at, part.index), bits)));
    } else { /* items that store one value never make another appear */
        access_element(
            at, IR_ATOMIC, IR_ATOMIC_AND, part.index,
            IR_LIST(ir_binary(b, IR_OR, other_bits(b, part), in_position(b, part, bits))));
        access_element(at, IR_ATOMIC, IR_ATOMIC_OR, part.index,
                       IR_LIST(in_position(b, part, bits)));
    }
}

/* The size of the pieces in which a value moves, each within one element. */
static uint32_t piece_bytes(const element_place *at, ir_kind kind) {
    uint32_t sizes = ir_kind_bytes(kind) | ir_kind_bytes(at->element) | at->access.align_bytes;
    return sizes & -sizes;
}

ir_node *elements_load(const element_place *at, ir_kind kind, uint32_t component) {
    ir_builder *b = at->b;
    uint32_t bytes = ir_kind_bytes(kind), step = piece_bytes(at, kind);
    ir_node *bits = ir_int(b, bits_kind(kind), 0);
    for (uint32_t done = 0; done < bytes; done += step) {
        field part = field_at(at, component * bytes + done, ir_int_kind(step));
        ir_node *piece = extract(b, part, load_element(at, part.index));
        piece = ir_binary_const(b, IR_SHL, ir_resize(b, bits_kind(kind), piece, false), done * 8);
        bits = ir_binary(b, IR_OR, bits, piece);
    }
    return ir_convert(b, IR_BITCAST, kind, bits);
}

void elements_store(const element_place *at, ir_node *value, uint32_t component) {
    ir_builder *b = at->b;
    uint32_t bytes = ir_kind_bytes(value->type.kind), step = piece_bytes(at, value->type.kind);
    for (uint32_t done = 0; done < bytes; done += step) {
        field part = field_at(at, component * bytes + done, ir_int_kind(step));
        ir_node *piece = ir_binary_const(b, IR_USHR, bits_of(b, value), done * 8);
        store_field(at, part, ir_resize(b, part.kind, piece, false));
    }
}

static ir_node *access_quad(const element_place *at, ir_op op, ir_list words) {
    ir_access access = at->access;
    access.is_indexed = true;
    ir_node *args[IR_FIRST_VALUE + 4] = {at->array, divide(at->b, at->offset_bytes, 16),
                                         ir_int(at->b, IR_BOOL, 1)};
    for (uint32_t i = 0; i < words.count; i++)
        args[IR_FIRST_VALUE + i] = words.items[i];
    return ir_access_node(at->b, op, access, (ir_list){args, IR_FIRST_VALUE + words.count},
                          ir_scalar(at->element), 4);
}

void elements_load_quad(const element_place *at, ir_kind kind, ir_list values) {
    ir_builder *b = at->b;
    ir_node **words = access_quad(at, IR_LOAD, IR_NONE)->results.items;
    for (uint32_t i = 0; i < values.count; i++) {
        ir_node *bits = words[i];
        if (values.count == 2)
            bits = ir_binary(
                b, IR_OR, ir_resize(b, IR_I64, words[2 * i], false),
                ir_binary_const(b, IR_SHL, ir_resize(b, IR_I64, words[2 * i + 1], false), 32));
        values.items[i] = ir_convert(b, IR_BITCAST, kind, bits);
    }
}

void elements_store_quad(const element_place *at, ir_list values) {
    ir_builder *b = at->b;
    ir_node *words[4];
    for (uint32_t i = 0, each = 4 / values.count; i < 4; i++) {
        ir_node *bits =
            ir_binary_const(b, IR_USHR, bits_of(b, values.items[i / each]), i % each * 32);
        words[i] = ir_convert(b, IR_BITCAST, at->element, ir_resize(b, IR_I32, bits, false));
    }
    access_quad(at, IR_STORE, (ir_list){words, 4});
}

/* The bits that an atomic leaves in place of `old`. */
static ir_node *updated(ir_builder *b, ir_atomic atomic, ir_node *old, ir_list operands) {
    static const ir_op ops[] = {
        [IR_ATOMIC_ADD] = IR_ADD,   [IR_ATOMIC_AND] = IR_AND,   [IR_ATOMIC_OR] = IR_OR,
        [IR_ATOMIC_XOR] = IR_XOR,   [IR_ATOMIC_SMIN] = IR_SMIN, [IR_ATOMIC_SMAX] = IR_SMAX,
        [IR_ATOMIC_UMIN] = IR_UMIN, [IR_ATOMIC_UMAX] = IR_UMAX};
    ir_node *value = operands.items[0];
    switch (atomic) {
    case IR_ATOMIC_LOAD: return old;
    case IR_ATOMIC_STORE:
    case IR_ATOMIC_EXCHANGE: return bits_of(b, value);
    case IR_ATOMIC_COMPARE_EXCHANGE:
        return ir_ternary(b, IR_SELECT, ir_binary(b, IR_EQ, old, bits_of(b, operands.items[1])),
                          bits_of(b, value), old);
    default:
        return bits_of(
            b, ir_binary(b, ops[atomic], ir_convert(b, IR_BITCAST, value->type.kind, old), value));
    }
}

static ir_node *update_until_undisturbed(const element_place *at, field part, ir_list operands) {
    ir_builder *b = at->b;
    ir_node *first = access_element(at, IR_ATOMIC, IR_ATOMIC_LOAD, part.index,
                                    IR_LIST(ir_int(b, at->element, 0)));
    ir_node *seen = ir_begin_loop(b, IR_LIST(first))->blocks->params.items[0];
    ir_node *old = extract(b, part, seen);
    ir_node *wanted = insert(b, part, seen, updated(b, at->access.atomic, old, operands));
    ir_node *found = access_element(at, IR_ATOMIC, IR_ATOMIC_COMPARE_EXCHANGE, part.index,
                                    IR_LIST(wanted, seen));
    ir_break_if(b, ir_binary(b, IR_EQ, found, seen), IR_LIST(old));
    return ir_end_loop(b, IR_LIST(found)).items[0];
}

ir_node *elements_atomic(const element_place *at, ir_list operands) {
    ir_builder *b = at->b;
    ir_kind kind = operands.items[0]->type.kind;
    ir_atomic atomic = at->access.atomic;
    field part = field_at(at, 0, bits_kind(kind));
    bool needs_other_type = atomic == IR_ATOMIC_SMIN || atomic == IR_ATOMIC_SMAX ||
                            (atomic == IR_ATOMIC_ADD && ir_is_float(kind));
    if (needs_other_type || part.kind != at->element)
        return ir_convert(b, IR_BITCAST, kind, update_until_undisturbed(at, part, operands));
    ir_node *bits[2] = {0};
    for (uint32_t i = 0; i < operands.count; i++)
        bits[i] = bits_of(b, operands.items[i]);
    return ir_convert(
        b, IR_BITCAST, kind,
        access_element(at, IR_ATOMIC, atomic, part.index, (ir_list){bits, operands.count}));
}
