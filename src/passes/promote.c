/* Turns private slots into variables. A slot is cut into cells wherever an access starts or ends;
 * an access that covers several cells, as through a union or a cast, is put together with shifts.
 */
#include "passes/passes.h"
#include "passes/rewrite.h"

enum {
    MAX_SLOT_BYTES = 2048
};

typedef struct cell {
    bool starts_here;
    ir_kind kind; /* of an access that starts here; VOID where nothing is accessed */
    uint32_t bytes;
    ir_node *var;
} cell;

typedef struct promoter {
    rewriter r;
    cell **cells; /* by slot: one for each byte and one more; null if it stays in memory */
} promoter;

static bool is_fixed_access(const ir_node *node, const ir_node *slot) {
    if (node->op != IR_LOAD && node->op != IR_STORE)
        return false;
    ir_list values = ir_access_values(node);
    int64_t start = node->access.displacement_bytes;
    return ir_is_const(ir_arg(node, IR_OFFSET), 0) && ir_is_const(ir_arg(node, IR_ENABLED), 1) &&
           start >= 0 &&
           start + values.count * ir_kind_bytes(values.items[0]->type.kind) <=
               slot->object.size_bytes;
}

static void cut_at(cell *cells, const ir_node *access) {
    ir_list values = ir_access_values(access);
    ir_kind kind = values.items[0]->type.kind;
    cell *at = cells + access->access.displacement_bytes;
    at->starts_here = true;
    for (uint32_t i = 0; i < values.count; i++) {
        for (uint32_t byte = 0; byte < ir_kind_bytes(kind); byte++)
            (at++)->kind = kind;
        at->starts_here = true;
    }
}

static void keep_in_memory(promoter *p, ir_list values) {
    for (uint32_t i = 0; i < values.count; i++)
        p->cells[values.items[i]->id] = NULL;
}

static void find_cells(promoter *p, arena *memory, const ir_block *body) {
    IR_EACH_NESTED (node, body) {
        if (node->op == IR_SLOT && node->object.space == IR_PRIVATE &&
            node->object.size_bytes <= MAX_SLOT_BYTES)
            p->cells[node->id] = ARENA_ARRAY(memory, cell, node->object.size_bytes + 1);
        cell *cells = node->args.count ? p->cells[ir_arg(node, 0)->id] : NULL;
        bool is_fixed = cells && is_fixed_access(node, ir_arg(node, 0));
        if (is_fixed)
            cut_at(cells, node);
        if (node->args.count)
            keep_in_memory(p, ir_list_from(node->args, is_fixed));
        for (uint32_t i = 0; i < ir_block_count(node); i++)
            keep_in_memory(p, node->blocks[i].yields);
    }
    keep_in_memory(p, body->yields);
}

static void make_vars(promoter *p, const ir_node *slot) {
    cell *cells = p->cells[slot->id];
    for (uint32_t at = 0; at < slot->object.size_bytes; at += cells[at].bytes) {
        cell *c = &cells[at];
        c->bytes = 1;
        if (c->kind == IR_VOID)
            continue;
        while (!c[c->bytes].starts_here)
            c->bytes++;
        c->bytes = 1U << (31 - __builtin_clz(c->bytes)); /* the rest becomes the next cell */
        if (c->bytes != ir_kind_bytes(c->kind))
            c->kind = ir_int_kind(c->bytes);
        c->var = ir_var(&p->r.b, ir_scalar(c->kind), slot->name);
    }
}

static ir_node *read_cells(ir_builder *b, const cell *cells, ir_kind kind) {
    uint32_t bytes = ir_kind_bytes(kind);
    ir_node *whole = ir_int(b, ir_int_kind(bytes), 0);
    for (uint32_t at = 0; at < bytes; at += cells[at].bytes) {
        ir_node *piece =
            ir_convert(b, IR_BITCAST, ir_int_kind(cells[at].bytes), ir_get(b, cells[at].var));
        whole = ir_binary(
            b, IR_OR, whole,
            ir_binary_const(b, IR_SHL, ir_resize(b, whole->type.kind, piece, false), 8 * at));
    }
    return ir_convert(b, IR_BITCAST, kind, whole);
}

static void write_cells(ir_builder *b, const cell *cells, ir_node *value) {
    uint32_t bytes = ir_kind_bytes(value->type.kind);
    ir_node *whole = ir_convert(b, IR_BITCAST, ir_int_kind(bytes), value);
    for (uint32_t at = 0; at < bytes; at += cells[at].bytes) {
        ir_node *piece = ir_resize(b, ir_int_kind(cells[at].bytes),
                                   ir_binary_const(b, IR_USHR, whole, 8 * at), false);
        ir_set(b, cells[at].var, ir_convert(b, IR_BITCAST, cells[at].kind, piece));
    }
}

static bool visit(rewriter *r, ir_node *old) {
    promoter *p = (promoter *)r;
    if (p->cells[old->id]) {
        make_vars(p, old);
        return true;
    }
    const cell *cells = ir_is_access(old) ? p->cells[ir_arg(old, IR_POINTER)->id] : NULL;
    if (!cells)
        return false;
    cells += old->access.displacement_bytes;
    ir_list values = ir_access_values(old);
    for (uint32_t i = 0; i < values.count; i++) {
        ir_node *value = values.items[i];
        if (old->op == IR_LOAD)
            rewrite_bind(r, value, read_cells(&r->b, cells, value->type.kind));
        else
            write_cells(&r->b, cells, rewrite_value(r, value));
        cells += ir_kind_bytes(value->type.kind);
    }
    return true;
}

ir_function *pass_promote(arena *memory, const ir_function *function) {
    promoter p = {.r.visit = visit, .cells = ARENA_ARRAY(memory, cell *, function->node_count)};
    find_cells(&p, memory, &function->body);
    IR_EACH (node, &function->body)
        if (p.cells[node->id])
            return rewrite_function(&p.r, memory, function);
    return NULL;
}
