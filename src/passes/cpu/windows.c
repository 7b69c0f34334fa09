/* Takes a filter's overlapping loads out of a few registers. On AVX-512 each such load spans two
 * cache lines, and many of them in a row halve the rate at which lines arrive from memory.
 *
 * Only loads that are whole words apart share registers: moving words is one instruction on every
 * processor. No byte is read before the first load's start or after the last one's end. */
#include "passes/access.h"
#include "passes/cpu/cpu.h"
#include "passes/rewrite.h"

#include <stdlib.h>

enum {
    REGISTER_BYTES = 64,
    WORD_BYTES = 4,
    WORDS = REGISTER_BYTES / WORD_BYTES,
    REACH_BYTES = 8 * REGISTER_BYTES, /* from a window's first load to its others */
    MAX_CHUNKS = 2 * REACH_BYTES / REGISTER_BYTES + 1,
    MIN_LOADS_PER_CHUNK = 3,
    MAX_SCANNED_NODES = 1000,
};

/* Loads from `low` to `high`, as displacements. Chunks start a register apart, but for the last. */
typedef struct window {
    int32_t low, high;
    uint32_t load_count;
    ir_node *chunks[MAX_CHUNKS];
} window;

typedef struct windower {
    rewriter r;
    window **windows; /* by a load's id */
} windower;

static bool is_plain_load(const ir_node *node) {
    return node->op == IR_LOAD && access_is_plain(node);
}

static bool loads_register(const ir_node *node) {
    return is_plain_load(node) && node->access.space == IR_GLOBAL &&
           ir_is_const(ir_arg(node, IR_ENABLED), 1) &&
           node->access.lane_count * ir_kind_bytes(access_kind(node)) == REGISTER_BYTES;
}

static bool overlaps(const ir_node *first, const ir_node *other) {
    const int64_t distance =
        (int64_t)other->access.displacement_bytes - first->access.displacement_bytes;
    return access_same_base(first, other) && distance % WORD_BYTES == 0 &&
           llabs(distance) <= REACH_BYTES;
}

static void gather_window(windower *w, arena *memory, const ir_node *first) {
    window *own = ARENA_NEW(memory, window);
    own->low = own->high = first->access.displacement_bytes;
    const ir_node *node = first;
    for (uint32_t i = 0; i < MAX_SCANNED_NODES && node; i++, node = node->next) {
        if (!ir_has_flag(node, IR_PURE) && !is_plain_load(node))
            break;
        if (!loads_register(node) || w->windows[node->id] || !overlaps(first, node))
            continue;
        const int32_t at = node->access.displacement_bytes;
        own->low = at < own->low ? at : own->low;
        own->high = at > own->high ? at : own->high;
        own->load_count++;
        w->windows[node->id] = own;
    }
}

static bool is_worth_it(const window *own) {
    if (!own)
        return false;
    const int32_t chunk_count = (own->high - own->low + REGISTER_BYTES - 1) / REGISTER_BYTES + 1;
    return own->load_count >= (uint32_t)(MIN_LOADS_PER_CHUNK * chunk_count);
}

static int32_t chunk_start(const window *own, int32_t index) {
    const int32_t start = own->low + index * REGISTER_BYTES;
    return start < own->high ? start : own->high;
}

static ir_node *chunk(rewriter *r, const ir_node *load, window *own, int32_t index) {
    if (!own->chunks[index]) {
        ir_access access = load->access;
        access.displacement_bytes = chunk_start(own, index);
        access.align_bytes = 1;
        access.stride_bytes = WORD_BYTES;
        access.lane_count = WORDS;
        own->chunks[index] = ir_access_node(&r->b, IR_LOAD, access, rewrite_values(r, load->args),
                                            (ir_type){IR_I32, WORDS}, 1)
                                 ->results.items[0];
    }
    return own->chunks[index];
}

static bool visit(rewriter *r, ir_node *old) {
    window *own = ((windower *)r)->windows[old->id];
    if (!is_worth_it(own))
        return false;
    const int32_t at = old->access.displacement_bytes;
    const int32_t index =
        (at - own->low + (at == own->high ? REGISTER_BYTES - 1 : 0)) / REGISTER_BYTES;
    ir_node *words = chunk(r, old, own, index);
    const int32_t skipped = (at - chunk_start(own, index)) / WORD_BYTES;
    if (skipped) {
        const int32_t next = (chunk_start(own, index + 1) - at) / WORD_BYTES;
        uint8_t picks[WORDS];
        for (int32_t i = 0; i < WORDS; i++)
            picks[i] = (uint8_t)(skipped + i < WORDS ? skipped + i : WORDS + i - next);
        words = ir_permute(&r->b, words, chunk(r, old, own, index + 1), picks);
    }
    const ir_node *value = old->results.items[0];
    rewrite_bind(r, value, ir_apply(&r->b, IR_REINTERPRET, value->type, words));
    return true;
}

ir_function *pass_windows(arena *memory, ir_function *function) {
    windower w = {{.visit = visit}, ARENA_ARRAY(memory, window *, function->node_count)};
    bool has_windows = false;
    IR_EACH_NESTED (node, &function->body)
        if (loads_register(node) && !w.windows[node->id]) {
            gather_window(&w, memory, node);
            has_windows = has_windows || is_worth_it(w.windows[node->id]);
        }
    return has_windows ? rewrite_function(&w.r, memory, function) : function;
}
