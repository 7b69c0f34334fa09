#include "passes/gpu/bytes.h"

enum {
    MAX_DEPTH = 10
};

static word_bytes own_bytes(ir_node *value) {
    uint64_t most =
        value->facts.low < 0 ? ir_kind_mask(value->type.kind) : (uint64_t)value->facts.high;
    word_bytes own = {{{0}}};
    for (uint32_t i = 0; i < WORD_BYTES && most >> 8 * i; i++)
        own.at[i] = (byte_source){value, i};
    return own;
}

/* Moves them up by `distance`, and keeps those whose byte of `mask` is set. */
static word_bytes moved(word_bytes from, int32_t distance, uint64_t mask) {
    word_bytes to = {{{0}}};
    for (int32_t i = 0; i < WORD_BYTES; i++)
        if (i - distance >= 0 && i - distance < WORD_BYTES && mask >> 8 * i & 255)
            to.at[i] = from.at[i - distance];
    return to;
}

static bool keeps_whole_bytes(uint64_t mask) {
    return (mask & 0x01010101) * 255 == mask;
}

static word_bytes trace(ir_node *value, uint32_t depth);

static word_bytes trace_union(ir_node *value, uint32_t depth) {
    word_bytes x = trace(ir_arg(value, 0), depth), y = trace(ir_arg(value, 1), depth);
    for (uint32_t i = 0; i < WORD_BYTES; i++) {
        if (x.at[i].word && y.at[i].word)
            return own_bytes(value);
        x.at[i] = x.at[i].word ? x.at[i] : y.at[i];
    }
    return x;
}

static word_bytes trace(ir_node *value, uint32_t depth) {
    ir_node *x = value->args.count ? ir_arg(value, 0) : NULL;
    if (!depth-- || !x || x->type.kind < IR_I8 || x->type.kind > IR_I32)
        return own_bytes(value);
    const ir_node *y = ir_arg(value, value->args.count - 1);
    uint64_t mask = ir_kind_mask(value->type.kind);
    bool is_by_bytes = y->op == IR_CONST && y->bits % 8 == 0;
    if (value->op == IR_ZEXT || value->op == IR_TRUNC)
        return moved(trace(x, depth), 0, mask);
    if (is_by_bytes && (value->op == IR_SHL || value->op == IR_USHR))
        return moved(trace(x, depth), (int32_t)y->bits / (value->op == IR_SHL ? 8 : -8), mask);
    if (value->op == IR_AND && y->op == IR_CONST && keeps_whole_bytes(y->bits))
        return moved(trace(x, depth), 0, y->bits);
    return value->op == IR_OR ? trace_union(value, depth) : own_bytes(value);
}

word_bytes bytes_of(ir_node *value) {
    return trace(value, MAX_DEPTH);
}

word_field bytes_field_of(ir_node *value) {
    const bool is_signed = value->op == IR_SEXT && ir_is_int(ir_arg(value, 0)->type.kind);
    const word_bytes bytes = bytes_of(is_signed ? ir_arg(value, 0) : value);
    const byte_source low = bytes.at[0], high = bytes.at[1];
    const uint32_t size_bytes = is_signed   ? ir_kind_bytes(ir_arg(value, 0)->type.kind)
                                : high.word ? 2
                                            : 1;
    const bool is_short =
        high.word == low.word && high.index == low.index + 1 && low.index % 2 == 0;
    const bool is_part = low.word && low.word->op != IR_CONST && !bytes.at[2].word &&
                         !bytes.at[3].word && (size_bytes == 1 || is_short) &&
                         bytes_of(low.word).at[size_bytes].word;
    return is_part ? (word_field){low.word, size_bytes, is_signed, low.index / size_bytes}
                   : (word_field){.word = value};
}

/* The different words, with null for zero last, and for each byte which of them it is from. */
typedef struct word_list {
    ir_node *words[WORD_BYTES];
    uint32_t count, of_byte[WORD_BYTES];
    uint64_t filled; /* a mask of the bytes that are not zero */
} word_list;

static word_list list_words(word_bytes bytes) {
    word_list list = {.count = 0};
    for (uint32_t i = 0; i < WORD_BYTES; i++) {
        if (!bytes.at[i].word)
            continue;
        while (list.of_byte[i] < list.count && list.words[list.of_byte[i]] != bytes.at[i].word)
            list.of_byte[i]++;
        list.words[list.of_byte[i]] = bytes.at[i].word;
        list.count += list.of_byte[i] == list.count;
        list.filled |= (uint64_t)255 << 8 * i;
    }
    return list;
}

static bool is_in_place(word_bytes bytes, const word_list *list) {
    bool is_so = list->count == 1;
    for (uint32_t i = 0; i < WORD_BYTES; i++)
        is_so = is_so && (!bytes.at[i].word || bytes.at[i].index == i);
    return is_so;
}

uint32_t bytes_cost(word_bytes bytes) {
    word_list list = list_words(bytes);
    bool has_zeros = list.filled != UINT32_MAX;
    if (is_in_place(bytes, &list))
        return has_zeros;
    return list.count > 2 ? 3U : list.count == 2 && has_zeros ? 2U : 1U;
}

static ir_node *pick(ir_builder *b, ir_node *x, ir_node *y, uint32_t selector) {
    return ir_emit(b, &(ir_node){.op = IR_PICK_BYTES,
                                 .type = ir_scalar(IR_I32),
                                 .args = IR_LIST(ir_resize(b, IR_I32, x, false),
                                                 ir_resize(b, IR_I32, y, false),
                                                 ir_int(b, IR_I32, selector))});
}

/* Of one or two words. Only with one are the bytes that are zero right. */
static ir_node *pick_from(ir_builder *b, word_bytes bytes) {
    word_list list = list_words(bytes);
    uint32_t selector = 0;
    for (uint32_t i = 0; i < WORD_BYTES; i++)
        selector |=
            (bytes.at[i].word ? WORD_BYTES * list.of_byte[i] + bytes.at[i].index : WORD_BYTES)
            << 4 * i;
    ir_node *zero = ir_int(b, IR_I32, 0);
    return list.count ? pick(b, list.words[0], list.count > 1 ? list.words[1] : zero, selector)
                      : zero;
}

ir_node *bytes_join(ir_builder *b, word_bytes bytes) {
    word_list list = list_words(bytes);
    bool is_constant = true;
    uint64_t bits = 0;
    for (uint32_t i = 0; i < WORD_BYTES; i++) {
        const ir_node *word = bytes.at[i].word;
        is_constant = is_constant && (!word || word->op == IR_CONST);
        bits |= word && is_constant ? (word->bits >> 8 * bytes.at[i].index & 255) << 8 * i : 0;
    }
    if (is_constant)
        return ir_const(b, ir_scalar(IR_I32), bits);
    if (list.count == 1 && !is_in_place(bytes, &list))
        return pick_from(b, bytes);
    ir_node *word = list.count == 1   ? ir_resize(b, IR_I32, list.words[0], false)
                    : list.count == 2 ? pick_from(b, bytes)
                                      : pick(b, pick_from(b, moved(bytes, 0, 0xffff)),
                                             pick_from(b, moved(bytes, -2, 0xffff)), 0x5410);
    return ir_binary(b, IR_AND, word, ir_const(b, word->type, list.filled));
}

/* The bytes that one shift of one word brings into place, if byte `first` is the lowest of them. */
static uint32_t mask_led_by(word_bytes bytes, uint32_t first) {
    const byte_source lead = bytes.at[first];
    uint32_t mask = 0;
    for (uint32_t i = 0; lead.word && i < WORD_BYTES; i++)
        if (bytes.at[i].word == lead.word && bytes.at[i].index + first == lead.index + i)
            mask |= 255U << 8 * i;
    return mask & ((1U << 8 * first) - 1) ? 0 : mask;
}

uint32_t bytes_shifting_cost(word_bytes bytes) {
    uint32_t cost = 0;
    for (uint32_t i = 0; i < WORD_BYTES; i++) {
        const uint32_t mask = mask_led_by(bytes, i);
        cost += mask ? (uint32_t)(mask != UINT32_MAX) + (bytes.at[i].index != i) : 0;
    }
    return cost;
}

ir_node *bytes_shift_together(ir_builder *b, word_bytes bytes) {
    ir_node *whole = ir_int(b, IR_I32, 0);
    for (uint32_t i = 0; i < WORD_BYTES; i++) {
        const uint32_t mask = mask_led_by(bytes, i), from = bytes.at[i].index;
        if (!mask)
            continue;
        ir_node *word = ir_resize(b, IR_I32, bytes.at[i].word, false);
        word = ir_binary_const(b, from < i ? IR_SHL : IR_USHR, word,
                               8 * (int64_t)(from < i ? i - from : from - i));
        whole = ir_binary(b, IR_OR, whole, ir_binary_const(b, IR_AND, word, mask));
    }
    return whole;
}
