/* Gives each generic access its address space, by following its pointer back to a slot, a parameter
 * or constant data. Pointers are followed through integers too. One that is loaded may be any that
 * was stored in that space, and one from a buffer or an argument, or from nowhere, is global. */
#include "passes/passes.h"
#include "passes/rewrite.h"

typedef uint8_t space_set; /* a bit for each ir_space */

typedef struct finder {
    rewriter r;
    space_set *sets; /* by id */
    space_set stored[IR_GENERIC];
    bool has_grown;
} finder;

static space_set only(ir_space space) {
    return (space_set)(1U << space);
}

static void grow(finder *f, space_set *set, space_set more) {
    f->has_grown |= (more & ~*set) != 0;
    *set |= more;
}

static void flow(finder *f, ir_list from, ir_list to) {
    for (uint32_t i = 0; i < from.count && i < to.count; i++)
        grow(f, &f->sets[to.items[i]->id], f->sets[from.items[i]->id]);
}

static void follow_access(finder *f, const ir_node *node) {
    space_set reached = node->access.space == IR_GENERIC ? f->sets[ir_arg(node, IR_POINTER)->id]
                                                         : only(node->access.space);
    ir_list values = ir_access_values(node);
    for (ir_space space = IR_PRIVATE; space < IR_GENERIC; space++) {
        for (uint32_t i = 0; (reached & only(space)) && i < values.count; i++) {
            space_set *own = &f->sets[values.items[i]->id];
            bool is_outside = space == IR_GLOBAL || space == IR_CONSTANT;
            if (values.items[i]->type.kind != IR_PTR)
                continue;
            if (node->op == IR_LOAD)
                grow(f, own, is_outside ? only(IR_GLOBAL) : f->stored[space]);
            else
                grow(f, &f->stored[space], *own);
        }
    }
}

/* The operands that a value may take an address from. A difference of addresses is none. */
static ir_list carriers(const finder *f, const ir_node *node) {
    switch (node->op) {
    case IR_PTR_ADD:
    case IR_SHUFFLE:
    case IR_BITCAST: return (ir_list){node->args.items, 1};
    case IR_SUB: return (ir_list){node->args.items, !f->sets[ir_arg(node, 1)->id]};
    case IR_SELECT: return ir_list_from(node->args, 1);
    case IR_ADD:
    case IR_AND:
    case IR_OR:
    case IR_XOR: return node->args;
    default: return IR_NONE;
    }
}

static void follow(finder *f, const ir_node *node) {
    space_set *own = &f->sets[node->id];
    if (ir_is_access(node)) {
        follow_access(f, node);
    } else if (node->op == IR_SLOT || node->op == IR_DATA) {
        grow(f, own, only(node->op == IR_SLOT ? node->object.space : IR_CONSTANT));
    } else if (node->op == IR_IF) {
        flow(f, node->blocks[0].yields, node->results);
        flow(f, node->blocks[1].yields, node->results);
    } else if (node->op == IR_LOOP) {
        flow(f, node->args, node->blocks->params);
        flow(f, node->blocks->yields, node->blocks->params);
    } else if (node->op == IR_BREAK_IF) {
        flow(f, ir_list_from(node->args, 1), node->parent->owner->results);
    } else {
        ir_list from = carriers(f, node);
        for (uint32_t i = 0; i < from.count; i++)
            grow(f, own, f->sets[from.items[i]->id]);
    }
}

static _Noreturn void fail_mixed(const finder *f, const ir_node *access, space_set set) {
    static const char *const names[] = {[IR_PRIVATE] = "a thread's own",
                                        [IR_LOCAL] = "shared",
                                        [IR_GLOBAL] = "global",
                                        [IR_CONSTANT] = "constant"};
    source_fail(f->r.b.memory, access->place ? *access->place : (source_place){0}, RN_ERROR_SOURCE,
                "this pointer may point into %s or into %s memory; use a separate pointer, in a "
                "branch of its own, for each",
                names[__builtin_ctz(set)], names[__builtin_ctz(set & (set - 1U))]);
}

static bool visit(rewriter *r, ir_node *old) {
    const finder *f = (finder *)r;
    if (!ir_is_access(old) || old->access.space != IR_GENERIC)
        return false;
    space_set set = f->sets[ir_arg(old, IR_POINTER)->id];
    if (set & (set - 1))
        fail_mixed(f, old, set);
    ir_node placed = *old;
    placed.access.space = set ? (ir_space)__builtin_ctz(set) : IR_GLOBAL;
    placed.access.is_volatile &=
        placed.access.space == IR_GLOBAL || placed.access.space == IR_LOCAL;
    if (placed.access.space == IR_CONSTANT && old->op != IR_LOAD)
        source_fail(r->b.memory, old->place ? *old->place : (source_place){0}, RN_ERROR_SOURCE,
                    "this writes to constant memory");
    if (placed.access.space == IR_PRIVATE && old->op == IR_ATOMIC)
        source_fail(r->b.memory, old->place ? *old->place : (source_place){0}, RN_ERROR_SOURCE,
                    "atomics work only on global and shared memory");
    rewrite_copy_with(r, &placed, rewrite_values(r, old->args));
    return true;
}

static bool has_generic_access(const ir_function *function) {
    IR_EACH_NESTED (node, &function->body)
        if (ir_is_access(node) && node->access.space == IR_GENERIC)
            return true;
    return false;
}

ir_function *pass_generic(arena *memory, const ir_function *function,
                          const kernel_signature *signature) {
    if (!has_generic_access(function))
        return NULL;
    finder f = {.r.visit = visit, .sets = ARENA_ARRAY(memory, space_set, function->node_count)};
    for (uint32_t i = 0; i < signature->param_count; i++) {
        const kernel_param *param = &signature->params[i];
        const ir_node *value = function->body.params.items[i];
        bool is_field = param->role == KERNEL_VALUE || param->role == KERNEL_TEXTURE;
        if (value->type.kind == IR_PTR)
            f.sets[value->id] = only(is_field ? IR_CONSTANT : param->space);
    }
    do {
        f.has_grown = false;
        IR_EACH_NESTED (node, &function->body)
            follow(&f, node);
    } while (f.has_grown);
    return rewrite_function(&f.r, memory, function);
}
