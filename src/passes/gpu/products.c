/* Turns sums of products of two narrow variables, as in a quantised dot product, into dot products
 * of the words that hold them. dots.c has the products with constants. */
#include "passes/gpu/bytes.h"
#include "passes/gpu/gpu.h"
#include "passes/rewrite.h"
#include "passes/sums.h"

static const uint32_t TOP_BITS = 0x80808080;

/* An instruction. Its lead operand stays as it lies in its word; the other is bytes. */
typedef struct dot_form {
    ir_op op;
    uint32_t lead_bytes;
    bool is_lead_signed, is_other_signed;
} dot_form;

static const dot_form FORMS[] = {
    {IR_DOT4, 1, false, true},           {IR_DOT4_SIGNED, 1, true, true},
    {IR_DOT4_UNSIGNED, 1, false, false}, {IR_DOT2_LOW, 2, true, false},
    {IR_DOT2_SIGNED, 2, true, true},
};

/* The products of one word's fields. */
typedef struct dot {
    const dot_form *form;
    ir_node *lead;
    word_bytes others; /* each at the index of its factor in `lead` */
    uint32_t count;
} dot;

typedef struct dot_list {
    dot dots[SUM_MAX_TERMS];
    uint32_t count;
    const dot *of_term[SUM_MAX_TERMS]; /* null if it is no such product */
} dot_list;

typedef struct multiplier {
    rewriter r;
    gpu_dots dots;
    const bool *ends;
} multiplier;

static const dot_form *form_of(const multiplier *m, word_field lead, word_field other) {
    if (other.size_bytes != 1 || (lead.size_bytes == 2 && m->dots != GPU_DOTS_OF_SHORTS_TOO))
        return NULL;
    for (const dot_form *form = FORMS; form < FORMS + COUNT_OF(FORMS); form++)
        if (form->lead_bytes == lead.size_bytes && form->is_lead_signed == lead.is_signed &&
            form->is_other_signed == other.is_signed)
            return form;
    return NULL;
}

static const dot *add_to(dot *d, word_field lead, word_field other) {
    d->others.at[lead.index] = (byte_source){other.word, other.index};
    d->count++;
    return d;
}

static const dot *add_product(const multiplier *m, dot_list *list, sum_term term) {
    if (term.weight != 1 || term.value->op != IR_MUL)
        return NULL;
    const word_field x[2] = {bytes_field_of(ir_arg(term.value, 0)),
                             bytes_field_of(ir_arg(term.value, 1))};
    const dot_form *forms[2] = {form_of(m, x[0], x[1]), form_of(m, x[1], x[0])};
    for (dot *d = list->dots; d < list->dots + list->count; d++)
        for (uint32_t i = 0; i < 2; i++)
            if (d->form == forms[i] && d->lead == x[i].word && !d->others.at[x[i].index].word)
                return add_to(d, x[i], x[1 - i]);
    const uint32_t lead = !forms[0];
    if (!forms[lead])
        return NULL;
    list->dots[list->count] = (dot){.form = forms[lead], .lead = x[lead].word};
    return add_to(&list->dots[list->count++], x[lead], x[1 - lead]);
}

/* A product with shorts ignores the upper two bytes, so those are whatever is nearest. */
static word_bytes others_of(const dot *d) {
    word_bytes others = d->others;
    for (uint32_t i = 2; d->form->lead_bytes == 2 && i < WORD_BYTES; i++)
        others.at[i] = (byte_source){others.at[0].word, i};
    return others;
}

static bool picks_bytes(const multiplier *m) {
    return m->dots == GPU_DOTS_OF_SHORTS_TOO;
}

static bool pays(const multiplier *m, const dot *d) {
    return d && d->count > 1 &&
           (picks_bytes(m) ? bytes_cost : bytes_shifting_cost)(others_of(d)) <= d->count;
}

static ir_node *add_dot(multiplier *m, const dot *d, ir_node *total) {
    ir_builder *b = &m->r.b;
    word_bytes others = others_of(d);
    for (byte_source *byte = others.at; byte < others.at + WORD_BYTES; byte++)
        byte->word = byte->word ? rewrite_value(&m->r, byte->word) : NULL;
    return ir_ternary(b, d->form->op, ir_resize(b, IR_I32, rewrite_value(&m->r, d->lead), false),
                      (picks_bytes(m) ? bytes_join : bytes_shift_together)(b, others), total);
}

static ir_node *with_dots(multiplier *m, const weighted_sum *sum) {
    dot_list list = {.count = 0};
    bool any_pays = false;
    for (uint32_t i = 0; i < sum->count; i++)
        list.of_term[i] = add_product(m, &list, sum->terms[i]);
    for (uint32_t i = 0; i < list.count; i++)
        any_pays |= pays(m, &list.dots[i]);
    if (!any_pays)
        return NULL;
    ir_builder *b = &m->r.b;
    ir_node *total = ir_int(b, IR_I32, 0);
    for (const sum_term *t = sum->terms; t < sum->terms + sum->count; t++)
        if (!pays(m, list.of_term[t - sum->terms]))
            total =
                ir_binary(b, IR_ADD, total,
                          ir_binary_const(b, IR_MUL, rewrite_value(&m->r, t->value), t->weight));
    for (const dot *d = list.dots; d < list.dots + list.count; d++)
        total = pays(m, d) ? add_dot(m, d, total) : total;
    return total;
}

static bool flips_top_bits(const ir_node *node) {
    return node->op == IR_XOR && ir_is_const(ir_arg(node, 1), TOP_BITS);
}

/* The built-in dot products of like signs flip one operand's top bits, and subtract the excess that
 * this gives. Where the device has both signs, the same excess added here cancels that. */
static ir_node *without_flip(rewriter *r, const ir_node *old) {
    const uint32_t side = flips_top_bits(ir_arg(old, 1));
    if (!flips_top_bits(ir_arg(old, side)) || ir_arg(old, 1 - side)->op == IR_CONST)
        return NULL;
    ir_builder *b = &r->b;
    ir_node **x = rewrite_values(r, old->args).items;
    x[side] = ir_int(b, IR_I32, TOP_BITS);
    ir_node *excess = ir_ternary(b, IR_DOT4, x[0], x[1], ir_int(b, IR_I32, 0));
    x[side] = rewrite_value(r, ir_arg(ir_arg(old, side), 0));
    return ir_binary(b, IR_ADD,
                     ir_ternary(b, side ? IR_DOT4_UNSIGNED : IR_DOT4_SIGNED, x[0], x[1], x[2]),
                     excess);
}

static bool visit(rewriter *r, ir_node *old) {
    multiplier *m = (multiplier *)r;
    weighted_sum sum;
    ir_node *value = old->op == IR_DOT4                 ? without_flip(r, old)
                     : sums_collect(m->ends, old, &sum) ? with_dots(m, &sum)
                                                        : NULL;
    if (value)
        rewrite_bind(r, old, value);
    return value;
}

ir_function *pass_products(arena *memory, const ir_function *function, gpu_dots dots) {
    multiplier m = {{.visit = visit}, dots, sums_find_ends(memory, function)};
    return rewrite_function(&m.r, memory, function);
}
