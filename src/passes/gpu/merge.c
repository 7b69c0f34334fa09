/* Joins a thread's accesses that differ only in their displacement. Loads move up to the first of
 * them and stores down to the last, as far as no access between may touch the same bytes. */
#include "passes/access.h"
#include "passes/gpu/runs.h"
#include "passes/rewrite.h"

enum {
    MAX_OPEN_BUNDLES = 32,
    MAX_GAP_BYTES = 32,
    MAX_SPAN_BYTES = 128,
};

typedef struct bundle {
    VEC(const ir_node *) members;
    int32_t start, end; /* displacements */
} bundle;

typedef struct merger {
    rewriter r;
    arena *memory;
    const gpu_layout *layout;
    bundle **bundles; /* by access */
    uniformity shapes;
} merger;

/* Those that later accesses of a block may still join, oldest first. */
typedef struct open_bundles {
    bundle *items[MAX_OPEN_BUNDLES];
    uint32_t count;
} open_bundles;

/* Whether the bundle's members, present and to come, cannot move past `node`. */
static bool blocks(const merger *m, const bundle *group, const ir_node *node) {
    const ir_node *leader = group->members.items[0];
    for (uint32_t i = 0; i < ir_block_count(node); i++)
        IR_EACH (inner, &node->blocks[i])
            if (blocks(m, group, inner))
                return true;
    if (!access_is_plain(node))
        return !ir_has_flag(node, IR_PURE) && node->op != IR_IF && node->op != IR_SLOT;
    if (leader->op == IR_LOAD)
        return node->op == IR_STORE && (access_same_base(leader, node) ||
                                        access_may_overlap(leader, node, m->layout->is_disjoint));
    for (uint32_t i = 0; i < group->members.count; i++)
        if (access_may_overlap(group->members.items[i], node, m->layout->is_disjoint))
            return true;
    return false;
}

static bool can_join(const bundle *group, const ir_node *node) {
    const ir_node *leader = group->members.items[0];
    int32_t start = node->access.displacement_bytes, end = access_end(node);
    return node->op == leader->op && access_same_base(node, leader) &&
           access_kind(node) == access_kind(leader) && node->access.space == leader->access.space &&
           !((start - group->start) % access_element_bytes(node)) &&
           start - group->end <= MAX_GAP_BYTES && group->start - end <= MAX_GAP_BYTES &&
           end - group->start <= MAX_SPAN_BYTES && group->end - start <= MAX_SPAN_BYTES;
}

static bool may_be_joined(const ir_node *node) {
    return access_is_plain(node) && node->access.space != IR_PRIVATE && !node->access.is_argument &&
           !node->access.is_texture_field &&
           (int32_t)node->access.align_bytes >= access_element_bytes(node);
}

static void add_member(merger *m, open_bundles *open, const ir_node *node) {
    bundle *group = NULL;
    for (uint32_t i = 0; i < open->count && may_be_joined(node); i++)
        group = can_join(open->items[i], node) ? open->items[i] : group;
    if (!group) {
        group = ARENA_NEW(m->memory, bundle);
        *group = (bundle){.start = INT32_MAX, .end = INT32_MIN};
        if (may_be_joined(node))
            open->items[open->count++] = group;
    }
    VEC_PUSH(m->memory, &group->members, node);
    group->start = node->access.displacement_bytes < group->start ? node->access.displacement_bytes
                                                                  : group->start;
    group->end = access_end(node) > group->end ? access_end(node) : group->end;
    m->bundles[node->id] = group;
}

static void find_bundles(merger *m, const ir_block *block) {
    open_bundles open = {.count = 0};
    IR_EACH (node, block) {
        if (ir_has_flag(node, IR_PURE))
            continue;
        uint32_t kept = 0;
        for (uint32_t i = open.count == MAX_OPEN_BUNDLES; i < open.count; i++)
            if (!blocks(m, open.items[i], node))
                open.items[kept++] = open.items[i];
        open.count = kept;
        if (node->op == IR_LOAD || node->op == IR_STORE)
            add_member(m, &open, node);
        for (uint32_t i = 0; i < ir_block_count(node); i++)
            find_bundles(m, &node->blocks[i]);
    }
}

static ir_node **element_of(const run *whole, const bundle *group, const ir_node *member,
                            uint32_t component) {
    int32_t first =
        (member->access.displacement_bytes - group->start) / access_element_bytes(member);
    return &whole->elements.items[(uint32_t)first + component];
}

static void move_bundle(merger *m, const bundle *group, const ir_node *old) {
    rewriter *r = &m->r;
    run whole = {.b = &r->b,
                 .pointer = rewrite_value(r, ir_arg(old, IR_POINTER)),
                 .offset = rewrite_value(r, ir_arg(old, IR_OFFSET)),
                 .kind = access_kind(old),
                 .is_shared = uniformity_of_address(&m->shapes, old).kind == SHAPE_UNIFORM,
                 .elements = ir_list_new(m->memory, (uint32_t)((group->end - group->start) /
                                                               access_element_bytes(old)))};
    for (uint32_t k = 0; k < group->members.count; k++) {
        const ir_node *member = group->members.items[k];
        ir_list values = ir_access_values(member);
        if (member->access.displacement_bytes == group->start)
            whole.access = member->access;
        for (uint32_t i = 0; i < values.count; i++)
            *element_of(&whole, group, member, i) =
                old->op == IR_LOAD ? values.items[i] : rewrite_value(r, values.items[i]);
    }
    run_move(whole, old->op, m->layout);
    for (uint32_t k = 0; k < group->members.count; k++) {
        const ir_node *member = group->members.items[k];
        for (uint32_t i = 0; i < member->results.count; i++)
            rewrite_bind(r, member->results.items[i], *element_of(&whole, group, member, i));
    }
}

static bool visit(rewriter *r, ir_node *old) {
    const bundle *group = ((merger *)r)->bundles[old->id];
    if (group && old == group->members.items[old->op == IR_LOAD ? 0 : group->members.count - 1])
        move_bundle((merger *)r, group, old);
    return group != NULL;
}

ir_function *pass_merge(arena *memory, const ir_function *function, const gpu_layout *layout) {
    merger m = {{.visit = visit},
                memory,
                layout,
                ARENA_ARRAY(memory, bundle *, function->node_count),
                gpu_thread_shapes(memory, function, layout)};
    find_bundles(&m, &function->body);
    return rewrite_function(&m.r, memory, function);
}
