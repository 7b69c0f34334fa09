/* Computes the narrow values that are stored as one word side by side in that word: four bytes, or
 * two values of up to 16 bits. It works back from the store for as long as the values come from the
 * same operation, and that saves instructions; what lies beyond is put together from its bytes. */
#include "ir/fold.h"
#include "passes/gpu/bytes.h"
#include "passes/gpu/gpu.h"
#include "passes/rewrite.h"

#include <assert.h>
#include <string.h>

enum {
    MAX_DEPTH = 48,
    LOW_BYTES = 0x00ff00ff,
    SEVEN_BITS = 0x7f7f7f7f,
    MAX_FINITE_HALF = 0x7bff,
};

/* Old values, each zero-extended or cut to its field of the word. */
typedef struct pack {
    ir_node *fields[WORD_BYTES];
    uint32_t count; /* 2 or 4 */
} pack;

typedef struct verdict {
    pack of;
    int32_t gain; /* instructions saved */
    bool is_computed;
} verdict;

typedef struct packer {
    rewriter r;
    packed_rules rules;
    verdict *verdicts; /* by the first field's id */
    ir_node **built;   /* likewise */
} packer;

static pack operands(pack p, uint32_t index) {
    for (uint32_t i = 0; i < p.count; i++)
        p.fields[i] = ir_arg(p.fields[i], index);
    return p;
}

static bool are_alike(pack p) {
    bool is_so =
        ir_has_flag(p.fields[0], IR_PURE) && p.fields[0]->args.count && p.fields[0] != p.fields[1];
    for (uint32_t i = 1; i < p.count; i++)
        is_so = is_so && p.fields[i]->op == p.fields[0]->op &&
                p.fields[i]->type.kind == p.fields[0]->type.kind &&
                ir_arg(p.fields[i], 0)->type.kind == ir_arg(p.fields[0], 0)->type.kind;
    return is_so;
}

/* Whether each field holds the whole value. */
static bool fits(pack p, ir_kind kind, bool is_signed) {
    bool is_so = true;
    for (uint32_t i = 0; i < p.count; i++) {
        ir_kind own = p.fields[i]->type.kind;
        is_so = is_so &&
                (own == kind || (own < kind ? !is_signed : ir_fits(p.fields[i], kind, is_signed)));
    }
    return is_so;
}

static bool operands_fit(pack p, bool is_signed) {
    return fits(operands(p, 0), IR_I16, is_signed) && fits(operands(p, 1), IR_I16, is_signed);
}

/* Whether a signed operation can be done as an unsigned one. */
static bool has_natural_operands(pack p) {
    return p.fields[0]->type.kind == IR_I32 && operands_fit(p, false);
}

/* Whether the device can find the lesser or greater of the operands, if each fits its field. */
static bool can_order(const packer *k, pack p) {
    bool is_so = p.count == 2;
    for (uint32_t i = 0; k->rules.orders_as_halves && i < 2 * p.count; i++) {
        const ir_node *x = ir_arg(p.fields[i / 2], i % 2);
        is_so = is_so &&
                (x->type.kind == IR_I8 || (x->facts.low >= 0 && x->facts.high <= MAX_FINITE_HALF));
    }
    return is_so;
}

/* An operation on halves, which is done on floats and rounded; that gives the same. */
static bool is_on_halves(pack p) {
    pack real = operands(p, 0);
    ir_op op = real.fields[0]->op;
    return are_alike(real) && (op == IR_ADD || op == IR_SUB || op == IR_MUL) &&
           are_alike(operands(real, 0)) && are_alike(operands(real, 1)) &&
           ir_arg(real.fields[0], 0)->op == IR_FROM_HALF &&
           ir_arg(real.fields[0], 1)->op == IR_FROM_HALF;
}

/* The instructions that do the fields' operation on whole words, or -1 if none do. */
static int32_t packed_cost(const packer *k, pack p) {
    const ir_node *first = p.fields[0];
    ir_kind field = p.count == 2 ? IR_I16 : IR_I8, kind = first->type.kind,
            from = ir_arg(first, 0)->type.kind;
    bool is_pair = p.count == 2;
    switch (first->op) {
    case IR_AND:
    case IR_OR:
    case IR_XOR: return 1;
    case IR_ZEXT: return from == IR_BOOL ? -1 : 0;
    case IR_SEXT: return from >= field ? 0 : -1;
    case IR_TRUNC:
        return from <= IR_I32 && (kind >= field || fits(operands(p, 0), kind, false)) ? 0 : -1;
    case IR_ADD:
    case IR_SUB:
        return is_pair && kind == IR_I32 && fits(p, IR_I16, false) && operands_fit(p, false) ? 1
               : kind >= field                                                               ? 5
                                                                                             : -1;
    case IR_SMIN:
    case IR_SMAX:
        return can_order(k, p) && (operands_fit(p, true) || has_natural_operands(p)) ? 1 : -1;
    case IR_UMIN:
    case IR_UMAX: return can_order(k, p) && operands_fit(p, false) ? 1 : -1;
    case IR_UADD_SAT:
    case IR_USUB_SAT: return is_pair && kind == IR_I8 ? 2 : -1;
    case IR_TO_HALF: return is_pair && k->rules.has_halves && is_on_halves(p) ? 1 : -1;
    default: return -1;
    }
}

static word_bytes gathered(pack p, rewriter *r) {
    word_bytes whole = {{{0}}};
    uint32_t field_bytes = WORD_BYTES / p.count;
    for (uint32_t i = 0; i < WORD_BYTES; i++) {
        ir_node *field = p.fields[i / field_bytes];
        whole.at[i] = bytes_of(r ? rewrite_value(r, field) : field).at[i % field_bytes];
    }
    return whole;
}

static int32_t cost_of_joining(const packer *k, word_bytes bytes) {
    return (int32_t)(k->rules.picks_bytes ? bytes_cost : bytes_shifting_cost)(bytes);
}

static ir_node *join(packer *k, word_bytes bytes) {
    return (k->rules.picks_bytes ? bytes_join : bytes_shift_together)(&k->r.b, bytes);
}

/* Fields that are only cut out of words need no longer be. */
static int32_t gain_of_gathering(const packer *k, pack p) {
    word_bytes whole = gathered(p, NULL);
    int32_t cuts = 0;
    for (uint32_t i = 0; i < p.count; i++) {
        const ir_node *word = whole.at[i * WORD_BYTES / p.count].word;
        cuts += word && word != p.fields[i] && word->op == IR_RESULT && word->type.kind == IR_I32;
    }
    return p.fields[0]->op == IR_CONST && p.fields[1]->op == IR_CONST
               ? 0
               : cuts - cost_of_joining(k, whole);
}

/* The packs that its operation takes. */
static pack input(pack p, uint32_t index) {
    return p.fields[0]->op == IR_TO_HALF ? operands(operands(operands(p, 0), index), 0)
                                         : operands(p, index);
}

static uint32_t input_count(pack p) {
    return p.fields[0]->op == IR_TO_HALF ? 2 : p.fields[0]->args.count;
}

static bool is_known(const packer *k, pack p) {
    const pack *known = &k->verdicts[p.fields[0]->id].of;
    return known->count == p.count && !memcmp(known->fields, p.fields, p.count * sizeof(ir_node *));
}

static verdict judge(packer *k, pack p, uint32_t depth) {
    if (is_known(k, p))
        return k->verdicts[p.fields[0]->id];
    verdict best = {p, gain_of_gathering(k, p), false};
    int32_t cost = depth && are_alike(p) ? packed_cost(k, p) : -1;
    if (cost >= 0) {
        int32_t gain = (cost ? (int32_t)(p.count * ir_ops[p.fields[0]->op].cost) : 0) - cost;
        for (uint32_t i = 0; i < input_count(p); i++)
            gain += judge(k, input(p, i), depth - 1).gain;
        if (gain > best.gain)
            best = (verdict){p, gain < INT16_MAX ? gain : INT16_MAX, true};
    }
    /* The first pack that a value leads is remembered; any other is only gathered. */
    if (!k->verdicts[p.fields[0]->id].of.count)
        k->verdicts[p.fields[0]->id] = best;
    return best;
}

static ir_node *on_pairs(ir_builder *b, ir_op op, ir_node *x, ir_node *y) {
    return ir_emit(b, &(ir_node){.op = op, .type = ir_scalar(IR_I32), .args = IR_LIST(x, y)});
}

/* The top bit of each field is left out and put right afterwards, so that no carry passes it. */
static ir_node *wrapping(ir_builder *b, ir_op op, ir_node *x, ir_node *y, uint32_t count) {
    int64_t low = count == 2 ? 0x7fff7fff : SEVEN_BITS;
    ir_node *left =
        op == IR_ADD ? ir_binary_const(b, IR_AND, x, low) : ir_binary_const(b, IR_OR, x, ~low);
    ir_node *tops = ir_binary(b, IR_XOR, x, op == IR_ADD ? y : ir_unary(b, IR_NOT, y));
    return ir_binary(b, IR_XOR, ir_binary(b, op, left, ir_binary_const(b, IR_AND, y, low)),
                     ir_binary_const(b, IR_AND, tops, ~low));
}

static ir_node *extreme(packer *k, ir_op op, ir_node *x, ir_node *y) {
    const ir_op on_halves =
        op == IR_PAIR_SMIN || op == IR_PAIR_UMIN ? IR_HALVES_MIN : IR_HALVES_MAX;
    return on_pairs(&k->r.b, k->rules.orders_as_halves ? on_halves : op, x, y);
}

static ir_node *compute(packer *k, pack p, ir_node *x, ir_node *y) {
    ir_builder *b = &k->r.b;
    ir_op op = p.fields[0]->op;
    switch (op) {
    case IR_ZEXT:
    case IR_SEXT:
    case IR_TRUNC: return x;
    case IR_SMIN: return extreme(k, has_natural_operands(p) ? IR_PAIR_UMIN : IR_PAIR_SMIN, x, y);
    case IR_SMAX: return extreme(k, has_natural_operands(p) ? IR_PAIR_UMAX : IR_PAIR_SMAX, x, y);
    case IR_UMIN: return extreme(k, IR_PAIR_UMIN, x, y);
    case IR_UMAX: return extreme(k, IR_PAIR_UMAX, x, y);
    case IR_UADD_SAT:
        return extreme(k, IR_PAIR_UMIN, ir_binary(b, IR_ADD, x, y), ir_int(b, IR_I32, LOW_BYTES));
    case IR_USUB_SAT: return ir_binary(b, IR_SUB, extreme(k, IR_PAIR_UMAX, x, y), y);
    case IR_TO_HALF:
        op = ir_arg(p.fields[0], 0)->op;
        return on_pairs(b,
                        op == IR_ADD   ? IR_HALVES_ADD
                        : op == IR_SUB ? IR_HALVES_SUB
                                       : IR_HALVES_MUL,
                        x, y);
    default:
        return packed_cost(k, p) == 1 ? ir_binary(b, op, x, y) : wrapping(b, op, x, y, p.count);
    }
}

static ir_node *build(packer *k, pack p) {
    assert(p.fields[0]);
    uint32_t id = p.fields[0]->id;
    if (!is_known(k, p) || !k->verdicts[id].is_computed)
        return join(k, gathered(p, &k->r));
    if (k->built[id] && ir_is_visible(&k->r.b, k->built[id]))
        return k->built[id];
    ir_node *x = build(k, input(p, 0)), *y = build(k, input(p, input_count(p) - 1));
    return k->built[id] = compute(k, p, x, y);
}

/* Null unless each `step` bytes from `first` on are the low ones of a value. */
static pack fields_of(word_bytes whole, uint32_t first, uint32_t count, uint32_t step) {
    pack p = {.count = count};
    for (uint32_t i = 0; i < count * step; i++) {
        byte_source source = whole.at[first + i];
        p.fields[i / step] = i % step ? p.fields[i / step] : source.word;
        if (!source.word || source.word != p.fields[i / step] || source.index != i % step)
            return (pack){.count = 0};
    }
    return p;
}

static int32_t gain_of(packer *k, pack p) {
    return p.count ? judge(k, p, MAX_DEPTH).gain : INT16_MIN;
}

/* Puts the bytes that go together side by side, or back again. Every other byte of a word is a pair
 * as it stands, which saves shifts. */
static word_bytes in_pairs(const packer *k, word_bytes w) {
    return k->rules.picks_bytes ? w : (word_bytes){{w.at[0], w.at[2], w.at[1], w.at[3]}};
}

/* Null if the word is best left as it is. */
static ir_node *packed_word(packer *k, ir_node *word) {
    word_bytes whole = bytes_of(word);
    pack shorts = fields_of(whole, 0, 2, 2), bytes = fields_of(whole, 0, 4, 1);
    const word_bytes paired = in_pairs(k, whole);
    pack low = fields_of(paired, 0, 2, 1), high = fields_of(paired, 2, 2, 1);
    int32_t plain = -cost_of_joining(k, whole);
    if (gain_of(k, shorts) > plain)
        return build(k, shorts);
    bool wraps = bytes.count && bytes.fields[0]->op != IR_UADD_SAT && are_alike(bytes) &&
                 packed_cost(k, bytes) > 0;
    if (wraps && gain_of(k, bytes) > plain)
        return build(k, bytes);
    if (gain_of(k, low) + gain_of(k, high) - (k->rules.picks_bytes ? 1 : 3) <= plain)
        return NULL;
    ir_node *first = build(k, low), *second = build(k, high);
    return join(k, in_pairs(k, (word_bytes){{{first, 0}, {first, 2}, {second, 0}, {second, 2}}}));
}

static bool visit(rewriter *r, ir_node *old) {
    if (old->op != IR_STORE || ir_arg(old, IR_FIRST_VALUE)->type.kind != IR_I32)
        return false;
    ir_list args = rewrite_values(r, old->args);
    for (uint32_t i = IR_FIRST_VALUE; i < args.count; i++) {
        ir_node *word =
            ir_arg(old, i)->op == IR_OR ? packed_word((packer *)r, ir_arg(old, i)) : NULL;
        args.items[i] = word ? word : args.items[i];
    }
    rewrite_copy_with(r, old, args);
    return true;
}

ir_function *pass_packed(arena *memory, const ir_function *function, packed_rules rules) {
    packer k = {{.visit = visit},
                rules,
                ARENA_ARRAY(memory, verdict, function->node_count),
                ARENA_ARRAY(memory, ir_node *, function->node_count)};
    return rewrite_function(&k.r, memory, function);
}
