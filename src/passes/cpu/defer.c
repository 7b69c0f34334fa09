/* Gathers a CPU thread's atomic additions in a private table, and applies them as its work ends.
 * Threads that count into the same few cache lines would otherwise spend their time passing those
 * lines around. It is invisible if the kernel does nothing to the buffer but add to it, ignores
 * the old values, and has no fence that could publish the additions early. */
#include "passes/counted.h"
#include "passes/cpu/cpu.h"
#include "passes/rewrite.h"

enum {
    ENTRIES = 1024
};

typedef struct counters {
    const ir_node *addition; /* one of them; null if there are none, or they cannot wait */
    bool has_other_use;
    ir_node *offsets, *sums; /* direct-mapped by offset; a sum of zero marks a free entry */
} counters;

typedef struct deferrer {
    rewriter r;
    counters *params;
} deferrer;

static bool is_param(const ir_node *value) {
    return value->op == IR_PARAM && !value->part.owner;
}

static void note_uses(deferrer *d, ir_list values) {
    for (uint32_t i = 0; i < values.count; i++) {
        const ir_node *value = values.items[i];
        const ir_node *root = value->op == IR_ATOMIC ? ir_arg(value, IR_POINTER) : value;
        if (is_param(root))
            d->params[root->part.index].has_other_use = true;
    }
}

static bool can_wait(const deferrer *d, const ir_node *node) {
    if (node->op != IR_ATOMIC || node->access.atomic != IR_ATOMIC_ADD ||
        !ir_is_int(node->type.kind) || !is_param(ir_arg(node, IR_POINTER)) ||
        ir_arg(node, IR_OFFSET)->type.kind != IR_I32)
        return false;
    const ir_node *earlier = d->params[ir_arg(node, IR_POINTER)->part.index].addition;
    return node->access.space == IR_GLOBAL && (!earlier || earlier->type.kind == node->type.kind);
}

static bool survey(deferrer *d, const ir_function *function) {
    IR_EACH_NESTED (node, &function->body) {
        if (node->op == IR_FENCE && node->fence == IR_FENCE_DEVICE)
            return false;
        bool waits = can_wait(d, node);
        if (waits)
            d->params[ir_arg(node, IR_POINTER)->part.index].addition = node;
        if (node->args.count)
            note_uses(d, ir_list_from(node->args, waits));
        for (uint32_t i = 0; i < ir_block_count(node); i++)
            note_uses(d, node->blocks[i].yields);
    }
    bool found = false;
    for (uint32_t i = 0; i < function->body.params.count; i++) {
        d->params[i].addition = d->params[i].has_other_use ? NULL : d->params[i].addition;
        found = found || d->params[i].addition;
    }
    return found;
}

/* Reads an entry, or writes `value` to it. */
static ir_node *move_entry(ir_builder *b, ir_node *table, ir_kind kind, ir_node *index,
                           ir_node *value) {
    ir_access access = {.space = IR_PRIVATE, .align_bytes = ir_kind_bytes(kind)};
    ir_node *place =
        ir_binary(b, IR_PTR_ADD, table, ir_binary_const(b, IR_MUL, index, access.align_bytes));
    if (!value)
        return ir_load(b, access, place, kind, 1).items[0];
    ir_store(b, access, place, IR_LIST(value));
    return value;
}

static void apply_entry(deferrer *d, const counters *c, ir_node *index) {
    ir_builder *b = &d->r.b;
    ir_node *sum = move_entry(b, c->sums, c->addition->type.kind, index, NULL);
    ir_access access = c->addition->access;
    access.displacement_bytes = 0;
    ir_begin_if(b, ir_binary_const(b, IR_NE, sum, 0));
    ir_node *buffer = rewrite_value(&d->r, ir_arg(c->addition, IR_POINTER));
    ir_atomic_access(
        b, access, ir_binary(b, IR_PTR_ADD, buffer, move_entry(b, c->offsets, IR_I32, index, NULL)),
        sum, NULL);
    move_entry(b, c->sums, sum->type.kind, index, ir_const(b, sum->type, 0));
    ir_end_if(b, IR_NONE);
}

static bool visit(rewriter *r, ir_node *old) {
    deferrer *d = (deferrer *)r;
    ir_builder *b = &r->b;
    const counters *c = old->op == IR_ATOMIC && is_param(ir_arg(old, IR_POINTER))
                            ? &d->params[ir_arg(old, IR_POINTER)->part.index]
                            : NULL;
    if (!c || !c->addition)
        return false;
    ir_kind kind = old->type.kind;
    ir_node *offset = ir_binary_const(b, IR_ADD, rewrite_value(r, ir_arg(old, IR_OFFSET)),
                                      old->access.displacement_bytes);
    ir_node *index = ir_binary_const(
        b, IR_UREM, ir_binary_const(b, IR_UDIV, offset, ir_kind_bytes(kind)), ENTRIES);
    ir_begin_if(b, ir_binary(b, IR_NE, move_entry(b, c->offsets, IR_I32, index, NULL), offset));
    apply_entry(d, c, index);
    move_entry(b, c->offsets, IR_I32, index, offset);
    ir_end_if(b, IR_NONE);
    move_entry(b, c->sums, kind, index,
               ir_binary(b, IR_ADD, move_entry(b, c->sums, kind, index, NULL),
                         rewrite_value(r, ir_arg(old, IR_FIRST_VALUE))));
    return true;
}

static void open_table(ir_builder *b, counters *c) {
    ir_kind kind = c->addition->type.kind;
    uint32_t bytes = ir_kind_bytes(kind);
    c->offsets = ir_slot(b, (ir_object){IR_PRIVATE, ENTRIES * 4, 4}, "offsets");
    c->sums = ir_slot(b, (ir_object){IR_PRIVATE, ENTRIES * bytes, bytes}, "sums");
    ir_node *index = counted_begin(b, ir_int(b, IR_I64, 0), ir_int(b, IR_I64, ENTRIES), "entry");
    move_entry(b, c->offsets, IR_I32, index, ir_int(b, IR_I32, 0));
    move_entry(b, c->sums, kind, index, ir_int(b, kind, 0));
    counted_end(b, index);
}

ir_function *pass_defer(arena *memory, ir_function *function) {
    uint32_t count = function->body.params.count;
    deferrer d = {.r.visit = visit, .params = ARENA_ARRAY(memory, counters, count)};
    if (!survey(&d, function))
        return function;
    ir_builder *b = &d.r.b;
    rewrite_begin(&d.r, memory, function);
    for (uint32_t i = 0; i < count; i++)
        if (d.params[i].addition)
            open_table(b, &d.params[i]);
    rewrite_block(&d.r, &function->body);
    for (uint32_t i = 0; i < count; i++)
        if (d.params[i].addition) {
            ir_node *index =
                counted_begin(b, ir_int(b, IR_I64, 0), ir_int(b, IR_I64, ENTRIES), "entry");
            apply_entry(&d, &d.params[i], index);
            counted_end(b, index);
        }
    return rewrite_end(&d.r, function);
}
