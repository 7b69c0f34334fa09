/* Turns sums of bytes or shorts times constants, as in a filter, into dot products of the words
 * that hold them. That saves taking the words apart, and does several multiplications at once. */
#include "passes/gpu/bytes.h"
#include "passes/gpu/gpu.h"
#include "passes/rewrite.h"
#include "passes/sums.h"

enum {
    MAX_WIDE_WEIGHT = 0x7f7f, /* the most that two signed bytes give, as 256 * high + low */
};

/* The fields of one word, each with its weight. */
typedef struct term {
    word_field of;
    int32_t weights[WORD_BYTES];
} term;

typedef struct sum {
    term terms[SUM_MAX_TERMS];
    uint32_t count;
    uint32_t joined_count; /* of fields that share a word with an earlier one */
    bool has_wide_weights;
} sum;

typedef struct dotter {
    rewriter r;
    gpu_dots dots;
    const bool *ends;
} dotter;

static bool is_narrow(int64_t weight) {
    return weight >= INT8_MIN && weight <= INT8_MAX;
}

static bool can_weigh(const dotter *d, word_field f, int64_t weight) {
    if (f.size_bytes == 1)
        return weight >= INT16_MIN && weight <= MAX_WIDE_WEIGHT;
    return f.size_bytes == 2 && d->dots == GPU_DOTS_OF_SHORTS_TOO && is_narrow(weight);
}

static void add_term(const dotter *d, sum *s, ir_node *value, int64_t weight) {
    word_field f = bytes_field_of(value);
    f = can_weigh(d, f, weight) ? f : (word_field){.word = value};
    s->has_wide_weights |= f.size_bytes && !is_narrow(weight);
    for (term *same = s->terms; f.size_bytes && same < s->terms + s->count; same++) {
        if (same->of.word == f.word && same->of.size_bytes == f.size_bytes &&
            same->of.is_signed == f.is_signed && can_weigh(d, f, same->weights[f.index] + weight)) {
            same->weights[f.index] += (int32_t)weight;
            s->joined_count++;
            return;
        }
    }
    term *added = &s->terms[s->count++];
    *added = (term){f, {0}};
    added->weights[f.index] = (int32_t)weight;
}

/* The instructions take unsigned bytes and signed shorts. The others have their top bits flipped,
 * which adds this much to each. */
static int64_t bias_of(word_field f) {
    return f.size_bytes == 1 && f.is_signed    ? 0x80
           : f.size_bytes == 2 && !f.is_signed ? -0x8000
                                               : 0;
}

static ir_node *word_of(rewriter *r, word_field f) {
    return ir_binary_const(&r->b, IR_XOR, ir_resize(&r->b, IR_I32, rewrite_value(r, f.word), false),
                           !bias_of(f)         ? 0
                           : f.size_bytes == 1 ? 0x80808080
                                               : 0x80008000);
}

/* The first weights side by side, as many as fit. */
static ir_node *joined(ir_builder *b, const int32_t *weights, uint32_t bits) {
    uint32_t word = 0;
    for (uint32_t i = 0; i < 32 / bits; i++)
        word |= ((uint32_t)weights[i] & ((1U << bits) - 1)) << bits * i;
    return ir_int(b, IR_I32, word);
}

static ir_node *add_dot(ir_builder *b, ir_op op, ir_node *x, ir_node *y, ir_node *total) {
    return ir_is_const(x, 0) || ir_is_const(y, 0) ? total : ir_ternary(b, op, x, y, total);
}

/* It is `low` + 256 * `high`. */
typedef struct split_sum {
    ir_node *low, *high;
} split_sum;

static split_sum add_fields(dotter *d, const term *t, split_sum so_far) {
    ir_builder *b = &d->r.b;
    ir_node *word = word_of(&d->r, t->of);
    if (t->of.size_bytes == 2)
        return (split_sum){add_dot(b, IR_DOT2_SIGNED, word, joined(b, t->weights, 8), so_far.low),
                           so_far.high};
    int32_t high_weights[WORD_BYTES];
    for (uint32_t i = 0; i < WORD_BYTES; i++)
        high_weights[i] = (t->weights[i] - (int8_t)t->weights[i]) / 256;
    ir_node *highs = joined(b, high_weights, 8);
    if (d->dots == GPU_DOTS_OF_SHORTS_TOO && !ir_is_const(highs, 0)) {
        ir_node *first = add_dot(b, IR_DOT2_LOW, joined(b, t->weights, 16), word, so_far.low);
        return (split_sum){add_dot(b, IR_DOT2_HIGH, joined(b, t->weights + 2, 16), word, first),
                           so_far.high};
    }
    return (split_sum){add_dot(b, IR_DOT4, word, joined(b, t->weights, 8), so_far.low),
                       add_dot(b, IR_DOT4, word, highs, so_far.high)};
}

static ir_node *build_sum(dotter *d, const sum *s) {
    ir_builder *b = &d->r.b;
    ir_node *zero = ir_int(b, IR_I32, 0);
    split_sum so_far = {zero, zero};
    for (const term *t = s->terms; t < s->terms + s->count; t++) {
        const int64_t weight =
            (int64_t)t->weights[0] + t->weights[1] + t->weights[2] + t->weights[3];
        ir_node *plain = t->of.size_bytes ? ir_int(b, IR_I32, -bias_of(t->of))
                                          : rewrite_value(&d->r, t->of.word);
        so_far.low = ir_binary(b, IR_ADD, so_far.low, ir_binary_const(b, IR_MUL, plain, weight));
    }
    for (const term *t = s->terms; t < s->terms + s->count; t++)
        so_far = t->of.size_bytes ? add_fields(d, t, so_far) : so_far;
    return ir_binary(b, IR_ADD, so_far.low, ir_binary_const(b, IR_SHL, so_far.high, 8));
}

static ir_node *spelled_out(ir_builder *b, ir_list operands) {
    ir_node *total = operands.items[2];
    for (int64_t shift = 0; shift < 32; shift += 8) {
        ir_node *x =
            ir_binary_const(b, IR_AND, ir_binary_const(b, IR_USHR, operands.items[0], shift), 255);
        ir_node *y = ir_binary_const(b, IR_SSHR,
                                     ir_binary_const(b, IR_SHL, operands.items[1], 24 - shift), 24);
        total = ir_binary(b, IR_ADD, total, ir_binary(b, IR_MUL, x, y));
    }
    return total;
}

static bool visit(rewriter *r, ir_node *old) {
    dotter *d = (dotter *)r;
    if (d->dots == GPU_DOTS_NONE && old->op == IR_DOT4) {
        rewrite_bind(r, old, spelled_out(&r->b, rewrite_values(r, old->args)));
        return true;
    }
    weighted_sum plain;
    if (d->dots == GPU_DOTS_NONE || !sums_collect(d->ends, old, &plain))
        return false;
    sum s = {.count = 0};
    for (uint32_t i = 0; i < plain.count; i++)
        add_term(d, &s, plain.terms[i].value, plain.terms[i].weight);
    if (s.joined_count <= s.has_wide_weights) /* those may take two instructions a word */
        return false;
    ir_node *value = build_sum(d, &s);
    if (value->op != IR_CONST)
        value->facts = old->facts;
    rewrite_bind(r, old, value);
    return true;
}

ir_function *pass_dots(arena *memory, const ir_function *function, gpu_dots dots) {
    dotter d = {{.visit = visit}, dots, sums_find_ends(memory, function)};
    return rewrite_function(&d.r, memory, function);
}
