/* Cuts a kernel at its barriers. The barriers, and the branches and loops around them, form a
 * skeleton that runs once for the group. Each run of other nodes becomes a region: an ITEMS block.
 *
 * A value that outlives its region is handled in one of three ways. A uniform one is brought out
 * into the skeleton. An index that follows from ids is computed again, so that it stays linear.
 * Any other gets a home, a private slot, which is written as its region ends. */
#include "passes/cpu/cpu.h"
#include "passes/rewrite.h"
#include "passes/uniformity.h"

enum {
    MAX_RECOMPUTED_DEPTH = 24
};

typedef struct life {
    uint32_t region;   /* counted in program order; 0 for the skeleton's parameters and results */
    uint32_t last_use; /* a region */
    uint32_t depth;    /* of its recomputation; 0 if it cannot be recomputed */
    bool outlives;
    const ir_node *shares_with; /* the value whose home it uses, if not its own */
    ir_node *home;
} life;

typedef struct splitter {
    rewriter r;
    uniformity shapes;
    life *lives; /* by id */
    uint32_t region;
} splitter;

static bool is_skeleton(const ir_node *node) {
    for (uint32_t i = 0; i < ir_block_count(node); i++)
        IR_EACH_NESTED (inner, &node->blocks[i])
            if (inner->op == IR_BARRIER || inner->op == IR_GROUP_ANY)
                return true;
    return node->op == IR_BARRIER || node->op == IR_GROUP_ANY || node->op == IR_BREAK_IF;
}

static bool is_uniform(const splitter *s, const ir_node *value) {
    return uniformity_is_uniform(&s->shapes, value);
}

/* Finding what outlives its region. */

static void note_outliving(splitter *s, const ir_node *value) {
    life *l = &s->lives[value->id];
    if (l->outlives)
        return;
    l->outlives = true;
    for (uint32_t i = 0; l->depth && i < value->args.count; i++)
        note_outliving(s, ir_arg(value, i));
}

static void note_uses(splitter *s, ir_list values, bool by_skeleton) {
    for (uint32_t i = 0; i < values.count; i++) {
        const ir_node *value = values.items[i];
        s->lives[value->id].last_use = s->region;
        if (s->lives[value->id].region != s->region || (by_skeleton && is_uniform(s, value)))
            note_outliving(s, value);
    }
}

static uint32_t recomputation_depth(const splitter *s, const ir_node *node) {
    if (node->op == IR_SLOT || ir_is_argument_load(node))
        return 1;
    if (!ir_has_flag(node, IR_PURE) || (ir_is_float(node->type.kind) && !is_uniform(s, node)))
        return 0;
    uint32_t depth = 0;
    for (uint32_t i = 0; i < node->args.count; i++) {
        uint32_t operand = s->lives[ir_arg(node, i)->id].depth;
        if (!operand && !is_uniform(s, ir_arg(node, i)))
            return 0;
        depth = operand > depth ? operand : depth;
    }
    return depth < MAX_RECOMPUTED_DEPTH ? depth + 1 : 0;
}

static void place_in_region(splitter *s, ir_list values) {
    for (uint32_t i = 0; i < values.count; i++)
        s->lives[values.items[i]->id].region = s->region;
}

static void survey_node(splitter *s, ir_node *node) {
    note_uses(s, node->args, false);
    for (uint32_t i = 0; i < ir_block_count(node); i++) {
        place_in_region(s, node->blocks[i].params);
        IR_EACH (inner, &node->blocks[i])
            survey_node(s, inner);
        note_uses(s, node->blocks[i].yields, false);
    }
    place_in_region(s, IR_LIST(node));
    place_in_region(s, node->results);
    s->lives[node->id].depth = recomputation_depth(s, node);
    for (uint32_t i = 0; i < node->results.count; i++)
        s->lives[node->results.items[i]->id].depth = s->lives[node->id].depth;
}

static const ir_node *home_owner(const splitter *s, const ir_node *value) {
    while (s->lives[value->id].shares_with)
        value = s->lives[value->id].shares_with;
    return value;
}

static bool has_own_home_in(const splitter *s, const ir_node *value, const ir_block *block) {
    return value->parent == block && !is_uniform(s, value) && !s->lives[value->id].depth;
}

/* Saves copies between homes. A parameter's next value can replace it once it is no longer read,
 * and a result can stay where the only break finds it. */
static void share_loop_homes(splitter *s, const ir_node *loop) {
    const ir_block *body = loop->blocks;
    for (uint32_t i = 0; i < body->params.count; i++) {
        life *next = &s->lives[body->yields.items[i]->id];
        if (has_own_home_in(s, body->yields.items[i], body) && !next->shares_with && next->region &&
            next->region >= s->lives[body->params.items[i]->id].last_use && next->outlives)
            next->shares_with = body->params.items[i];
    }
    const ir_node *only = NULL;
    uint32_t breaks = 0;
    IR_EACH (node, body)
        if (node->op == IR_BREAK_IF && !breaks++)
            only = node;
    for (uint32_t i = 0; breaks == 1 && i < loop->results.count; i++)
        if (has_own_home_in(s, ir_arg(only, i + 1), body))
            s->lives[loop->results.items[i]->id].shares_with = ir_arg(only, i + 1);
}

static void survey_block(splitter *s, const ir_block *block) {
    s->region++;
    IR_EACH (node, block) {
        if (!is_skeleton(node)) {
            survey_node(s, node);
            continue;
        }
        s->region += node->op == IR_BREAK_IF; /* its values must survive the region before it */
        note_uses(s, node->args, true);
        for (uint32_t i = 0; i < ir_block_count(node); i++)
            survey_block(s, &node->blocks[i]);
        if (node->op == IR_LOOP)
            share_loop_homes(s, node);
        s->region++;
    }
    note_uses(s, block->yields, true);
}

/* Homes. */

static ir_kind stored_kind(const ir_node *value) {
    return value->type.kind == IR_BOOL ? IR_I32 : value->type.kind;
}

static ir_access home_access(const splitter *s, const ir_node *value) {
    return (ir_access){.space = is_uniform(s, value) ? IR_LOCAL : IR_PRIVATE,
                       .align_bytes = ir_kind_bytes(stored_kind(value))};
}

static ir_node *home_of(splitter *s, const ir_node *value) {
    life *l = &s->lives[home_owner(s, value)->id];
    ir_access access = home_access(s, value);
    if (!l->home)
        l->home =
            ir_slot(&s->r.b, (ir_object){access.space, access.align_bytes, access.align_bytes},
                    value->name);
    return l->home;
}

static void write_home(splitter *s, const ir_node *old, ir_node *value) {
    ir_node *stored = ir_convert(&s->r.b, IR_ZEXT, stored_kind(old), value);
    ir_store(&s->r.b, home_access(s, old), home_of(s, old), IR_LIST(stored));
}

static ir_node *read_home(splitter *s, const ir_node *old) {
    ir_node *stored =
        ir_load(&s->r.b, home_access(s, old), home_of(s, old), stored_kind(old), 1).items[0];
    return old->type.kind == IR_BOOL ? ir_binary_const(&s->r.b, IR_NE, stored, 0) : stored;
}

static ir_node *find(rewriter *r, ir_node *old) {
    splitter *s = (splitter *)r;
    if (r->map[old->id] && ir_is_visible(&r->b, r->map[old->id]))
        return r->map[old->id];
    if (s->lives[old->id].depth)
        return rewrite_copy_with(r, old, rewrite_values(r, old->args));
    rewrite_bind(r, old, read_home(s, old));
    return r->map[old->id];
}

/* Building regions and the skeleton. */

/* Values that the skeleton passes on, and the parameters or results that receive them. */
typedef struct transfer {
    ir_list values, targets;
    const ir_node *vote; /* or the GROUP_ANY that follows the region */
} transfer;

static ir_list values_of(ir_node **node) {
    return (*node)->type.kind == IR_VOID ? (*node)->results : (ir_list){node, 1};
}

static void end_region(splitter *s, ir_node *first, const ir_node *end, transfer out) {
    rewriter *r = &s->r;
    ir_list moved = ir_list_new(r->b.memory, out.targets.count); /* read all, then write all */
    for (uint32_t i = 0; i < out.targets.count; i++)
        if (!is_uniform(s, out.targets.items[i]) &&
            home_owner(s, out.values.items[i]) != home_owner(s, out.targets.items[i]))
            moved.items[i] = rewrite_value(r, out.values.items[i]);
    if (out.vote) {
        ir_begin_if(&r->b, rewrite_value(r, ir_arg(out.vote, 0)));
        write_home(s, out.vote, ir_int(&r->b, IR_BOOL, 1));
        ir_end_if(&r->b, IR_NONE);
    }
    for (ir_node *node = first; node != end; node = node->next) {
        ir_list values = values_of(&node);
        for (uint32_t i = 0; i < values.count; i++)
            if (s->lives[values.items[i]->id].outlives && !s->lives[values.items[i]->id].depth)
                write_home(s, values.items[i], rewrite_value(r, values.items[i]));
    }
    for (uint32_t i = 0; i < out.targets.count; i++)
        if (moved.items[i])
            write_home(s, out.targets.items[i], moved.items[i]);
    ir_end_items(&r->b);
}

/* Uniform arithmetic on what the skeleton already has need not wait for the region. */
static void hoist_uniform(splitter *s, ir_node *node) {
    bool is_ready =
        (ir_has_flag(node, IR_PURE) || ir_is_argument_load(node)) && is_uniform(s, node);
    for (uint32_t i = 0; is_ready && i < node->args.count; i++)
        is_ready = ir_arg(node, i)->op == IR_CONST || s->r.map[ir_arg(node, i)->id];
    if (is_ready)
        rewrite_node(&s->r, node);
}

static void split_region(splitter *s, ir_node *first, const ir_node *end, transfer out) {
    rewriter *r = &s->r;
    if (out.vote)
        write_home(s, out.vote, ir_int(&r->b, IR_BOOL, 0));
    for (ir_node *node = first; node != end; node = node->next)
        hoist_uniform(s, node);
    ir_begin_items(&r->b);
    for (ir_node *node = first; node != end; node = node->next)
        rewrite_node(r, node);
    end_region(s, first, end, out);
    for (ir_node *node = first; node != end; node = node->next) {
        ir_list values = values_of(&node);
        for (uint32_t i = 0; i < values.count; i++)
            if (s->lives[values.items[i]->id].outlives && is_uniform(s, values.items[i]))
                find(r, values.items[i]);
    }
}

/* Those of `list` that go to, or are, uniform targets. */
static ir_list uniform_part(splitter *s, ir_list list, ir_list targets) {
    ir_list part = ir_list_new(s->r.b.memory, targets.count);
    part.count = 0;
    for (uint32_t i = 0; i < targets.count; i++)
        if (is_uniform(s, targets.items[i]))
            part.items[part.count++] = list.items[i];
    return part;
}

static ir_list uniform_values(splitter *s, transfer t) {
    return rewrite_values(&s->r, uniform_part(s, t.values, t.targets));
}

static void bind_uniform(splitter *s, ir_list targets, ir_list values) {
    rewrite_bind_all(&s->r, uniform_part(s, targets, targets), values);
}

static ir_list split_block(splitter *s, const ir_block *block, ir_list targets);

static transfer transfer_into(const ir_node *node) {
    switch (node->op) {
    case IR_LOOP: return (transfer){node->args, node->blocks->params, NULL};
    case IR_BREAK_IF:
        return (transfer){ir_list_from(node->args, 1), node->parent->owner->results, NULL};
    default: return (transfer){.vote = node->op == IR_GROUP_ANY ? node : NULL};
    }
}

static void split_skeleton_node(splitter *s, ir_node *old) {
    ir_builder *b = &s->r.b;
    if (old->op == IR_IF) {
        ir_begin_if(b, rewrite_value(&s->r, ir_arg(old, 0)));
        ir_else(b, split_block(s, &old->blocks[0], old->results));
        bind_uniform(s, old->results, ir_end_if(b, split_block(s, &old->blocks[1], old->results)));
    } else if (old->op == IR_LOOP) {
        bind_uniform(s, old->blocks->params,
                     ir_begin_loop(b, uniform_values(s, transfer_into(old)))->blocks->params);
        bind_uniform(s, old->results,
                     ir_end_loop(b, split_block(s, old->blocks, old->blocks->params)));
    } else if (old->op == IR_BREAK_IF) {
        ir_break_if(b, rewrite_value(&s->r, ir_arg(old, 0)), uniform_values(s, transfer_into(old)));
    } else if (old->op == IR_GROUP_ANY) {
        rewrite_bind(&s->r, old, read_home(s, old));
    }
}

/* Gives the uniform yields. */
static ir_list split_block(splitter *s, const ir_block *block, ir_list targets) {
    ir_node *first = block->first;
    IR_EACH (node, block)
        if (is_skeleton(node)) {
            split_region(s, first, node, transfer_into(node));
            split_skeleton_node(s, node);
            first = node->next;
        }
    transfer out = {block->yields, targets, NULL};
    split_region(s, first, NULL, out);
    return uniform_values(s, out);
}

ir_function *pass_split(arena *memory, const ir_function *function) {
    splitter s = {.r.find = find,
                  .shapes.is_group_wide = true,
                  .lives = ARENA_ARRAY(memory, life, function->node_count)};
    uniformity_begin(&s.shapes, memory, function);
    uniformity_analyse(&s.shapes, &function->body);
    survey_block(&s, &function->body);
    rewrite_begin(&s.r, memory, function);
    split_block(&s, &function->body, IR_NONE);
    return rewrite_end(&s.r, function);
}
