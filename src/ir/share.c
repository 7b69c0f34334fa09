#include "ir/share.h"

#include <string.h>

typedef struct entry {
    ir_node *node;
    uint32_t hash, epoch;
} entry;

struct ir_shared {
    entry *entries;
    uint32_t size, used;
    uint32_t epochs[IR_GENERIC + 1]; /* writes so far, by space */
};

static ir_shared *table_of(ir_builder *b) {
    if (!b->shared)
        b->shared = ARENA_NEW(b->memory, ir_shared);
    return b->shared;
}

static bool reads_memory(const ir_node *node) {
    return ir_has_flag(node, IR_READS);
}

static uint64_t payload_word(const ir_node *node) {
    switch (node->op) {
    case IR_CONST: return node->bits;
    case IR_QUERY: return (uint64_t)node->query.what << 8 | node->query.axis;
    case IR_DATA: return (uintptr_t)node->data;
    case IR_RAMP: return (uint64_t)node->ramp.start;
    case IR_CONVERT_LOW: return node->conversion;
    case IR_LOAD:
    case IR_GATHER: return (uint32_t)node->access.displacement_bytes;
    default: return node->may_contract;
    }
}

/* Each space counts its own epochs, so loads from two spaces cannot be compared. */
static bool same_load(const ir_node *a, const ir_node *b) {
    return a->access.space == b->access.space && a->results.count == b->results.count &&
           ir_same_type(a->results.items[0]->type, b->results.items[0]->type) &&
           a->access.stride_bytes == b->access.stride_bytes &&
           a->access.lane_count == b->access.lane_count;
}

static bool same_node(const ir_node *a, const ir_node *b) {
    if (a->op != b->op || !ir_same_type(a->type, b->type) || payload_word(a) != payload_word(b))
        return false;
    for (uint32_t i = 0; i < a->args.count; i++)
        if (ir_arg(a, i) != ir_arg(b, i))
            return false;
    if (a->op == IR_PERMUTE)
        return memcmp(a->picks, b->picks, a->type.lanes) == 0;
    if (a->op == IR_RAMP)
        return a->ramp.step == b->ramp.step;
    return !reads_memory(a) || same_load(a, b);
}

static uint32_t hash_node(const ir_node *node) {
    const uint64_t odd = 0x9e3779b97f4a7c15;
    uint64_t hash =
        (payload_word(node) * odd >> 7 ^ ((uint64_t)node->op << 8 | node->type.kind)) * odd;
    for (uint32_t i = 0; i < node->args.count; i++)
        hash = (hash >> 21 ^ ir_arg(node, i)->id) * odd;
    return (uint32_t)(hash >> 32);
}

static void grow(ir_builder *b, ir_shared *table) {
    uint32_t size = table->size ? table->size * 4 : 32;
    while (size < b->expected_nodes)
        size *= 2;
    entry *entries = ARENA_ARRAY(b->memory, entry, size);
    table->used = 0;
    for (uint32_t i = 0; i < table->size; i++) {
        if (!table->entries[i].node || !ir_is_visible(b, table->entries[i].node))
            continue;
        uint32_t at = table->entries[i].hash;
        while (entries[at & (size - 1)].node)
            at++;
        entries[at & (size - 1)] = table->entries[i];
        table->used++;
    }
    table->entries = entries;
    table->size = size;
}

ir_node **ir_share_place(ir_builder *b, const ir_node *model) {
    ir_shared *table = table_of(b);
    if (table->used * 4 >= table->size * 3)
        grow(b, table);
    uint32_t hash = hash_node(model);
    uint32_t epoch = reads_memory(model) ? table->epochs[model->access.space] : 0;
    for (uint32_t at = hash;; at++) {
        entry *found = &table->entries[at & (table->size - 1)];
        if (found->node && (found->hash != hash || !same_node(found->node, model)))
            continue;
        table->used += !found->node;
        if (!found->node || found->epoch != epoch || !ir_is_visible(b, found->node))
            *found = (entry){NULL, hash, epoch};
        return &found->node;
    }
}

void ir_share_clobber(ir_builder *b, ir_space space) {
    for (ir_space other = IR_PRIVATE; other <= IR_GENERIC; other++)
        table_of(b)->epochs[other] +=
            other == space || other == IR_GENERIC || (space == IR_GENERIC && other != IR_CONSTANT);
}

void ir_share_clobber_all(ir_builder *b) {
    ir_share_clobber(b, IR_PRIVATE);
    ir_share_clobber(b, IR_LOCAL);
    ir_share_clobber(b, IR_GLOBAL);
}
