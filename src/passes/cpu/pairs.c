/* Computes sums of bytes or shorts times constants, as in a filter, two terms at a time: x86 can
 * multiply pairs of shorts and add each pair's products in 32 bits. That saves extending each term
 * to 32 bits, and the slow multiplication there. Bytes of equal weight are added first, as shorts.
 *
 * The loads before a sum are put off until it needs them, or they would not fit the registers. */
#include "ir/fold.h"
#include "passes/cpu/cpu.h"
#include "passes/rewrite.h"
#include "passes/sums.h"

enum {
    MIN_REGISTER_BYTES = 32,
    UNSIGNED_BIAS = 0x8000,
    MAX_PUT_OFF = 512,
};

typedef enum node_role {
    ROLE_NONE,
    ROLE_CUT, /* its low bits are taken, which pass_narrow() computes by themselves */
    ROLE_SUM,
    ROLE_PUT_OFF,
} node_role;

typedef struct pairer {
    rewriter r;
    const bool *ends;
    node_role *roles; /* by id */
} pairer;

/* Terms of one weight, whose sum fits a signed short. */
typedef struct group {
    uint64_t members; /* a bit for each term */
    int32_t weight;
    int64_t low, high;
} group;

static bool is_short_term(sum_term term) {
    const ir_node *x = term.value;
    return (x->op == IR_ZEXT || x->op == IR_SEXT) && x->type.lanes > 1 &&
           ir_is_int(ir_arg(x, 0)->type.kind) && term.weight >= INT16_MIN &&
           term.weight <= INT16_MAX;
}

/* What makes it fit a signed short, when taken off. */
static int64_t bias_of(const ir_node *value) {
    return ir_fits(value, IR_I16, true) ? 0 : UNSIGNED_BIAS;
}

static uint32_t find_groups(const weighted_sum *sum, group *groups) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < sum->count; i++) {
        const sum_term term = sum->terms[i];
        if (!is_short_term(term))
            continue;
        const int64_t low = term.value->facts.low - bias_of(term.value),
                      high = term.value->facts.high - bias_of(term.value);
        group *g = groups;
        while (g < groups + count &&
               (g->weight != term.weight || g->low + low < INT16_MIN || g->high + high > INT16_MAX))
            g++;
        count += g == groups + count;
        *g = (group){g->members | 1ULL << i, term.weight, g->low + low, g->high + high};
    }
    return count;
}

static ir_node *as_shorts(rewriter *r, const weighted_sum *sum, uint64_t members, uint32_t lanes) {
    ir_node *total = ir_const(&r->b, (ir_type){IR_I16, lanes}, 0);
    for (; members; members &= members - 1) {
        ir_node *term = sum->terms[__builtin_ctzll(members)].value;
        ir_node *narrow = ir_resize(&r->b, IR_I16, rewrite_value(r, term), false);
        total =
            ir_binary(&r->b, IR_ADD, total, ir_binary_const(&r->b, IR_XOR, narrow, bias_of(term)));
    }
    return total;
}

static ir_node *sum_of_pairs(rewriter *r, const weighted_sum *sum, ir_type type) {
    ir_builder *b = &r->b;
    group groups[SUM_MAX_TERMS + 1] = {{0}};
    const uint32_t count = find_groups(sum, groups);
    ir_node *total = ir_const(b, type, 0);
    for (const group *g = groups; g < groups + count; g += 2) {
        ir_node *first = as_shorts(r, sum, g[0].members, type.lanes),
                *second = as_shorts(r, sum, g[1].members, type.lanes);
        ir_node *pairs =
            ir_emit(b, &(ir_node){.op = IR_ZIP, .type = type, .args = IR_LIST(first, second)});
        ir_node *weights = ir_const(b, type, (uint16_t)g[0].weight | (uint32_t)g[1].weight << 16);
        total = ir_emit(
            b,
            &(ir_node){.op = IR_DOT2_SHORTS, .type = type, .args = IR_LIST(pairs, weights, total)});
    }
    return ir_apply(b, IR_UNZIP, type, total);
}

static void build_sum(pairer *p, ir_node *old) {
    ir_builder *b = &p->r.b;
    weighted_sum sum;
    sums_collect(p->ends, old, &sum);
    ir_node *rest = ir_const(b, old->type, 0);
    for (const sum_term *term = sum.terms; term < sum.terms + sum.count; term++) {
        ir_node *value = is_short_term(*term) ? ir_int(b, IR_I32, bias_of(term->value))
                                              : rewrite_value(&p->r, term->value);
        rest = ir_binary(b, IR_ADD, rest, ir_binary_const(b, IR_MUL, value, term->weight));
    }
    ir_node *total = ir_binary(b, IR_ADD, sum_of_pairs(&p->r, &sum, old->type), rest);
    total->facts = old->facts;
    rewrite_bind(&p->r, old, total);
}

static ir_node *find(rewriter *r, ir_node *old) {
    if (!r->map[old->id])
        rewrite_copy(r, old->op == IR_RESULT ? old->part.owner : old);
    return r->map[old->id];
}

static bool visit(rewriter *r, ir_node *old) {
    pairer *p = (pairer *)r;
    if (p->roles[old->id] != ROLE_SUM)
        return p->roles[old->id] == ROLE_PUT_OFF;
    build_sum(p, old);
    for (ir_node *node = old->previous; node && p->roles[node->id] == ROLE_PUT_OFF;
         node = node->previous)
        find(r, node->results.count ? node->results.items[0] : node);
    return true;
}

static bool is_worth_pairing(const pairer *p, ir_node *node) {
    weighted_sum sum;
    if (p->roles[node->id] == ROLE_CUT || !sums_collect(p->ends, node, &sum) ||
        ir_fits(node, IR_I16, true) || ir_fits(node, IR_I16, false))
        return false;
    uint32_t products = 0;
    for (const sum_term *term = sum.terms; term < sum.terms + sum.count; term++)
        products += is_short_term(*term) && term->weight != 1 && term->weight != -1;
    return products >= 2;
}

static void mark_sum(pairer *p, const ir_node *sum) {
    p->roles[sum->id] = ROLE_SUM;
    const ir_node *node = sum->previous;
    for (uint32_t i = 0; i < MAX_PUT_OFF && node && p->roles[node->id] != ROLE_SUM;
         i++, node = node->previous) {
        if (!ir_has_flag(node, IR_PURE) && (node->op != IR_LOAD || node->access.is_volatile))
            break;
        p->roles[node->id] = ROLE_PUT_OFF;
    }
}

ir_function *pass_pairs(arena *memory, ir_function *function, uint32_t register_bytes) {
    if (register_bytes < MIN_REGISTER_BYTES)
        return function;
    pairer p = {{.visit = visit, .find = find},
                sums_find_ends(memory, function),
                ARENA_ARRAY(memory, node_role, function->node_count)};
    IR_EACH_NESTED (node, &function->body)
        if (node->op == IR_TRUNC)
            p.roles[ir_arg(node, 0)->id] = ROLE_CUT;
    bool has_sums = false;
    IR_EACH_NESTED (node, &function->body) {
        if (node->type.lanes * sizeof(int16_t) < register_bytes || !is_worth_pairing(&p, node))
            continue;
        mark_sum(&p, node);
        has_sums = true;
    }
    return has_sums ? rewrite_function(&p.r, memory, function) : function;
}
