/* Turns sums of bytes times small constants, as in a filter, into dot products of the words that
 * hold the bytes. That saves taking the words apart, and uses a unit that is otherwise idle. */
#include "passes/gpu/bytes.h"
#include "passes/gpu/gpu.h"
#include "passes/rewrite.h"

enum {
    MAX_TERMS = 64,
    MAX_DEPTH = 64
};

/* Either a word's bytes, each with its weight, or a value with the first. */
typedef struct term {
    ir_node *value;
    bool is_bytes;
    int32_t weights[WORD_BYTES];
} term;

typedef struct sum {
    term terms[MAX_TERMS];
    uint32_t count, visits;
    bool shares_words;
} sum;

typedef struct dotter {
    rewriter r;
    bool has_dots;
    bool *ends_sum; /* by id: something other than a larger sum uses it */
} dotter;

static bool is_linear(const ir_node *node) {
    bool is_scaled = (node->op == IR_MUL || node->op == IR_SHL) && ir_arg(node, 1)->op == IR_CONST;
    return node->type.kind == IR_I32 &&
           (node->op == IR_ADD || node->op == IR_SUB || node->op == IR_NEG || is_scaled);
}

static bool is_weight(int64_t factor) {
    return factor >= INT8_MIN && factor <= INT8_MAX;
}

static void add_term(sum *s, ir_node *value, uint32_t factor) {
    word_bytes bytes = bytes_of(value);
    byte_source only = bytes.at[0];
    int64_t weight = ir_sign_extend(IR_I32, factor);
    bool is_byte = only.word && only.word->op != IR_CONST && !bytes.at[1].word &&
                   !bytes.at[2].word && !bytes.at[3].word && is_weight(weight) &&
                   bytes_of(only.word).at[1].word;
    for (uint32_t i = 0; is_byte && i < s->count; i++) {
        term *same = &s->terms[i];
        if (same->is_bytes && same->value == only.word &&
            is_weight(same->weights[only.index] + weight)) {
            same->weights[only.index] += (int32_t)weight;
            s->shares_words = true;
            return;
        }
    }
    term *added = &s->terms[s->count++];
    *added = (term){is_byte ? only.word : value, is_byte, {0}};
    added->weights[is_byte ? only.index : 0] = (int32_t)weight;
}

/* False if the sum is too long. A part that others use too stays whole. */
static bool collect(const dotter *d, sum *s, ir_node *x, uint32_t factor, uint32_t depth) {
    if (s->count == MAX_TERMS || depth > MAX_DEPTH || ++s->visits > 4 * MAX_TERMS)
        return false;
    if (!is_linear(x) || (depth && d->ends_sum[x->id])) {
        add_term(s, x, factor);
        return true;
    }
    ir_node *left = ir_arg(x, 0), *right = ir_arg(x, x->args.count - 1);
    switch (x->op) {
    case IR_NEG: return collect(d, s, left, -factor, depth + 1);
    case IR_MUL: return collect(d, s, left, factor * (uint32_t)right->bits, depth + 1);
    case IR_SHL: return collect(d, s, left, factor << right->bits, depth + 1);
    default:
        return collect(d, s, left, factor, depth + 1) &&
               collect(d, s, right, x->op == IR_SUB ? -factor : factor, depth + 1);
    }
}

static ir_node *build_sum(rewriter *r, const sum *s) {
    ir_builder *b = &r->b;
    ir_node *total = ir_int(b, IR_I32, 0);
    for (const term *t = s->terms; t < s->terms + s->count; t++)
        if (!t->is_bytes)
            total =
                ir_binary(b, IR_ADD, total,
                          ir_binary_const(b, IR_MUL, rewrite_value(r, t->value), t->weights[0]));
    for (const term *t = s->terms; t < s->terms + s->count; t++) {
        uint32_t weights = 0;
        for (uint32_t i = 0; i < WORD_BYTES; i++)
            weights |= (uint32_t)(uint8_t)t->weights[i] << 8 * i;
        if (t->is_bytes)
            total = ir_ternary(b, IR_DOT4, ir_resize(b, IR_I32, rewrite_value(r, t->value), false),
                               ir_int(b, IR_I32, weights), total);
    }
    return total;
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
    const dotter *d = (dotter *)r;
    if (!d->has_dots && old->op == IR_DOT4) {
        rewrite_bind(r, old, spelled_out(&r->b, rewrite_values(r, old->args)));
        return true;
    }
    if (!d->has_dots || !is_linear(old) || !d->ends_sum[old->id])
        return false;
    sum s = {.count = 0};
    if (!collect(d, &s, old, 1, 0) || !s.shares_words)
        return false;
    ir_node *total = build_sum(r, &s);
    if (total->op == IR_DOT4)
        total->facts = old->facts;
    rewrite_bind(r, old, total);
    return true;
}

static void mark_ends(dotter *d, ir_list values) {
    for (uint32_t i = 0; i < values.count; i++)
        d->ends_sum[values.items[i]->id] = true;
}

ir_function *pass_dots(arena *memory, const ir_function *function, bool has_dots) {
    dotter d = {{.visit = visit}, has_dots, ARENA_ARRAY(memory, bool, function->node_count)};
    IR_EACH_NESTED (node, &function->body) {
        if (!is_linear(node))
            mark_ends(&d, node->args);
        for (uint32_t i = 0; i < ir_block_count(node); i++)
            mark_ends(&d, node->blocks[i].yields);
    }
    return rewrite_function(&d.r, memory, function);
}
