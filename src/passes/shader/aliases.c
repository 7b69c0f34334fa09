/* Puts a fence between a store and a load that may reach the same bytes through different storage
 * blocks. Mesa takes blocks to be apart, even `volatile` ones, and drops or forwards the store. */
#include "passes/rewrite.h"
#include "passes/shader/shader.h"

/* Storage blocks: a bit for each binding's array of words, and for its array of quads. */
typedef struct block_set {
    uint64_t words, quads;
} block_set;

typedef struct alias_pass {
    rewriter r;
    const kernel_block *block;
    bool is_disjoint;
    bool *needs_fence; /* by id */
} alias_pass;

static block_set joined(block_set a, block_set b) {
    return (block_set){a.words | b.words, a.quads | b.quads};
}

static block_set block_of(const alias_pass *p, const ir_node *node) {
    const ir_node *array = ir_is_access(node) ? ir_arg(node, IR_POINTER) : node;
    uint64_t bit = 0;
    for (uint32_t i = 0;
         array->op == IR_PARAM && i < p->block->buffer_count && i < COUNT_OF(p->block->buffers);
         i++)
        bit |= (uint64_t)(p->block->buffers[i] == array->part.index) << i;
    return bit && ir_access_values(node).count == 4 ? (block_set){0, bit} : (block_set){bit, 0};
}

static block_set stores_in(const alias_pass *p, const ir_block *block) {
    block_set stored = {0};
    IR_EACH_NESTED (node, block)
        if (ir_has_flag(node, IR_WRITES))
            stored = joined(stored, block_of(p, node));
    return stored;
}

static bool may_meet(const alias_pass *p, block_set stored, block_set loaded) {
    uint64_t others = (stored.words & ~loaded.words) | (stored.quads & ~loaded.quads);
    uint64_t own = loaded.words | loaded.quads;
    return own && (p->is_disjoint ? others & own : others);
}

/* Takes and gives the blocks that were stored to since the last fence. */
static block_set find_fences(const alias_pass *p, const ir_block *block, block_set stored) {
    IR_EACH (node, block) {
        if (node->op == IR_IF) {
            stored = joined(find_fences(p, &node->blocks[0], stored),
                            find_fences(p, &node->blocks[1], stored));
        } else if (node->op == IR_LOOP) {
            stored = joined(stored, stores_in(p, node->blocks));
            find_fences(p, node->blocks, stored);
        } else {
            p->needs_fence[node->id] =
                ir_has_flag(node, IR_READS) && may_meet(p, stored, block_of(p, node));
            if (p->needs_fence[node->id] || (node->op == IR_BARRIER && !node->is_local_only))
                stored = (block_set){0};
            if (ir_has_flag(node, IR_WRITES))
                stored = joined(stored, block_of(p, node));
        }
    }
    return stored;
}

static bool visit(rewriter *r, ir_node *old) {
    if (((alias_pass *)r)->needs_fence[old->id])
        ir_add_fence(&r->b, IR_FENCE_GROUP);
    return false;
}

ir_function *pass_aliases(arena *memory, const ir_function *function, const kernel_block *block,
                          bool is_disjoint) {
    alias_pass p = {
        {.visit = visit}, block, is_disjoint, ARENA_ARRAY(memory, bool, function->node_count)};
    find_fences(&p, &function->body, (block_set){0});
    return rewrite_function(&p.r, memory, function);
}
