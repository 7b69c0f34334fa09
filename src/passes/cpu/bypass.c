/* Sends stores past the caches, for launches whose data would not fit there. A plain store first
 * reads its line from memory, which is a third of a copy's traffic.
 *
 * The thread itself sees such stores in order, so only speed depends on which ones are chosen.
 * Other threads see them after a fence at the end, so a kernel that can signal is left alone. */
#include "passes/cpu/cpu.h"
#include "passes/rewrite.h"

#include <stdlib.h>

enum {
    MAX_BUFFERS = 16,
};

typedef struct buffer_use {
    const ir_node *root;
    uint32_t item_bytes;
    bool is_read, fills_lines;
} buffer_use;

typedef struct bypasser {
    rewriter r;
    buffer_use buffers[MAX_BUFFERS];
} bypasser;

static bool is_buffer_access(const ir_node *node) {
    return ir_is_access(node) && node->access.space == IR_GLOBAL && !node->access.is_argument;
}

/* Null if there are too many. */
static buffer_use *buffer_of(bypasser *p, const ir_node *access) {
    const ir_node *root = ir_arg(access, IR_POINTER);
    while (root->op == IR_PTR_ADD)
        root = ir_arg(root, 0);
    for (buffer_use *use = p->buffers; use < p->buffers + MAX_BUFFERS; use++)
        if (!use->root || use->root == root) {
            use->root = root;
            return use;
        }
    return NULL;
}

static uint32_t step_bytes(const ir_node *access) {
    return (uint32_t)abs(access->access.stride_bytes);
}

static bool fills_lines(const ir_node *node) {
    if (node->op != IR_STORE || !is_buffer_access(node) || node->access.is_packed ||
        !ir_is_const(ir_arg(node, IR_ENABLED), 1))
        return false;
    const ir_list values = ir_access_values(node);
    const ir_type type = values.items[0]->type;
    return step_bytes(node) == values.count * ir_kind_bytes(type.kind) &&
           step_bytes(node) * type.lanes % CPU_LINE_BYTES == 0;
}

static bool survey(bypasser *p, const ir_function *function) {
    IR_EACH_NESTED (node, &function->body) {
        if (node->op == IR_FENCE || (ir_is_access(node) && node->access.is_volatile))
            return false;
        if (!is_buffer_access(node))
            continue;
        buffer_use *use = buffer_of(p, node);
        if (!use || node->op == IR_ATOMIC)
            return false;
        use->item_bytes = step_bytes(node) > use->item_bytes ? step_bytes(node) : use->item_bytes;
        use->is_read = use->is_read || node->op == IR_LOAD;
        use->fills_lines = use->fills_lines || fills_lines(node);
    }
    return true;
}

uint32_t cpu_bytes_to_bypass(const ir_function *function, uint32_t register_bytes) {
    bypasser p = {0};
    if (register_bytes < CPU_AVX2_BYTES || !survey(&p, function))
        return 0;
    uint32_t total = 0;
    bool can_gain = false;
    for (const buffer_use *use = p.buffers; use < p.buffers + MAX_BUFFERS; use++) {
        total += use->item_bytes;
        can_gain = can_gain || (use->fills_lines && !use->is_read);
    }
    return can_gain ? total : 0;
}

static bool visit(rewriter *r, ir_node *old) {
    if (!fills_lines(old) || buffer_of((bypasser *)r, old)->is_read)
        return false;
    ir_node marked = *old;
    marked.access.bypasses_cache = true;
    rewrite_copy_with(r, &marked, rewrite_values(r, old->args));
    return true;
}

ir_function *pass_bypass(arena *memory, const ir_function *function) {
    bypasser p = {.r.visit = visit};
    survey(&p, function);
    rewrite_begin(&p.r, memory, function);
    rewrite_block(&p.r, &function->body);
    ir_call(&p.r.b, ir_builtin(&p.r.b, "fence_bypassing"), IR_NONE, NULL, 0);
    return rewrite_end(&p.r, function);
}
