/* Joins an item's accesses to neighbouring fields, as in rgb[3 * i + k], so that the lanes together
 * touch one contiguous range. Loads move up to the first of them, stores down to the last. Narrow
 * components that fill a word may then travel as that word. */
#include "passes/access.h"
#include "passes/rewrite.h"
#include "passes/uniformity.h"

enum {
    MAX_COMPONENTS = 16,
    MAX_DISTANCE = 400
};

typedef struct bundle {
    const ir_node *members[MAX_COMPONENTS];
    uint32_t count;
    int32_t start, end; /* displacements */
} bundle;

typedef struct combiner {
    rewriter r;
    uniformity shapes;
    bool is_disjoint, makes_words;
    bundle **bundles; /* by access */
} combiner;

static bool is_candidate(const combiner *c, const ir_node *node) {
    if (!access_is_plain(node))
        return false;
    shape address = uniformity_of_address(&c->shapes, node);
    return address.kind == SHAPE_VARYING || address.stride > access_element_bytes(node) ||
           address.stride < -access_element_bytes(node);
}

static bool try_join(const combiner *c, bundle *group, const ir_node *node) {
    const ir_node *leader = group->members[0];
    if (node->op != leader->op || !access_same_base(node, leader) ||
        access_kind(node) != access_kind(leader) || c->bundles[node->id])
        return false;
    int32_t start = node->access.displacement_bytes < group->start ? node->access.displacement_bytes
                                                                   : group->start;
    int32_t end = access_end(node) > group->end ? access_end(node) : group->end;
    if ((node->access.displacement_bytes - group->start) % access_element_bytes(node) ||
        end - start > MAX_COMPONENTS * access_element_bytes(node) || group->count == MAX_COMPONENTS)
        return false;
    group->members[group->count++] = node;
    group->start = start;
    group->end = end;
    return true;
}

/* Whether the bundle's members cannot move past `node`. */
static bool blocks(const combiner *c, const bundle *group, const ir_node *node) {
    const ir_node *leader = group->members[0];
    if (!access_is_plain(node))
        return !ir_has_flag(node, IR_PURE);
    if (leader->op == IR_LOAD) /* a load that is still to join could overlap any store beside it */
        return node->op == IR_STORE &&
               (access_same_base(leader, node) || access_may_overlap(leader, node, c->is_disjoint));
    for (uint32_t i = 0; i < group->count; i++)
        if (access_may_overlap(group->members[i], node, c->is_disjoint))
            return true;
    return false;
}

static bool has_gap(const bundle *group) {
    int32_t bytes = 0;
    for (uint32_t i = 0; i < group->count; i++)
        bytes += access_end(group->members[i]) - group->members[i]->access.displacement_bytes;
    return bytes != group->end - group->start;
}

static void gather_bundle(combiner *c, arena *memory, const ir_node *leader) {
    bundle *group = ARENA_NEW(memory, bundle);
    *group = (bundle){{leader}, 1, leader->access.displacement_bytes, access_end(leader)};
    bundle whole = *group; /* the longest so far that can be one access */
    uint32_t distance = 0;
    for (const ir_node *node = leader->next;
         node && distance < MAX_DISTANCE && !blocks(c, group, node); node = node->next) {
        if (access_is_plain(node) && try_join(c, group, node) &&
            (leader->op == IR_LOAD || !has_gap(group)))
            whole = *group;
        distance++;
    }
    *group = whole;
    for (uint32_t i = 0; i < group->count; i++)
        c->bundles[group->members[i]->id] = group;
}

/* The kind in which the bundle's bytes travel. */
static ir_kind carrier_kind(const combiner *c, const bundle *group) {
    const ir_node *leader = group->members[0];
    int64_t sizes =
        (group->end - group->start) | uniformity_of_address(&c->shapes, leader).stride | 4;
    int64_t word_bytes = sizes & -sizes;
    return c->makes_words && word_bytes > access_element_bytes(leader)
               ? ir_int_kind((uint32_t)word_bytes)
               : access_kind(leader);
}

static ir_access bundle_access(const bundle *group) {
    ir_access access = group->members[0]->access;
    for (uint32_t i = 1; i < group->count; i++)
        if (group->members[i]->access.displacement_bytes == group->start)
            access = group->members[i]->access;
    return access;
}

/* Moves each member's components out of loaded `words`, or into those to be stored. */
static void move_components(rewriter *r, const bundle *group, ir_list words) {
    ir_builder *b = &r->b;
    ir_kind carrier = words.items[0]->type.kind;
    uint32_t word_bytes = ir_kind_bytes(carrier);
    for (uint32_t m = 0; m < group->count; m++) {
        const ir_node *member = group->members[m];
        ir_list values = ir_access_values(member);
        for (uint32_t i = 0; i < values.count; i++) {
            uint32_t at = (uint32_t)(member->access.displacement_bytes - group->start +
                                     (int32_t)i * access_element_bytes(member));
            ir_node **word = &words.items[at / word_bytes];
            uint32_t shift = at % word_bytes * 8;
            if (carrier == access_kind(member) && member->op == IR_LOAD)
                rewrite_bind(r, values.items[i], *word);
            else if (carrier == access_kind(member))
                *word = rewrite_value(r, values.items[i]);
            else if (member->op == IR_LOAD)
                rewrite_bind(r, values.items[i],
                             ir_resize(b, access_kind(member),
                                       ir_binary_const(b, IR_USHR, *word, shift), false));
            else
                *word = ir_binary(
                    b, IR_OR, *word,
                    ir_binary_const(b, IR_SHL,
                                    ir_resize(b, carrier, rewrite_value(r, values.items[i]), false),
                                    shift));
        }
    }
}

static bool visit(rewriter *r, ir_node *old) {
    combiner *c = (combiner *)r;
    const bundle *group = c->bundles[old->id];
    if (!group || old != group->members[old->op == IR_LOAD ? 0 : group->count - 1])
        return group != NULL;
    ir_type carrier = ir_scalar(carrier_kind(c, group));
    uint32_t count = (uint32_t)(group->end - group->start) / ir_kind_bytes(carrier.kind);
    ir_list args = ir_list_new(r->b.memory, IR_FIRST_VALUE + (old->op == IR_STORE ? count : 0));
    for (uint32_t i = 0; i < args.count; i++)
        args.items[i] =
            i < IR_FIRST_VALUE ? rewrite_value(r, ir_arg(old, i)) : ir_const(&r->b, carrier, 0);
    if (old->op == IR_STORE)
        move_components(r, group, ir_list_from(args, IR_FIRST_VALUE));
    ir_node *access = ir_access_node(&r->b, old->op, bundle_access(group), args, carrier, count);
    if (old->op == IR_LOAD)
        move_components(r, group, access->results);
    return true;
}

ir_function *pass_combine(arena *memory, ir_function *function, lane_id lane, bool is_disjoint,
                          bool makes_words) {
    combiner c = {.r.visit = visit,
                  .shapes.lane = lane,
                  .is_disjoint = is_disjoint,
                  .makes_words = makes_words,
                  .bundles = ARENA_ARRAY(memory, bundle *, function->node_count)};
    uniformity_begin(&c.shapes, memory, function);
    uniformity_analyse(&c.shapes, &function->body);
    bool found = false;
    IR_EACH_NESTED (node, &function->body)
        if (!c.bundles[node->id] && is_candidate(&c, node)) {
            gather_bundle(&c, memory, node);
            found = true;
        }
    return found ? rewrite_function(&c.r, memory, function) : function;
}
