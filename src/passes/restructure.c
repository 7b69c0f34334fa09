/* Removes jumps. An exit sets its target's flag; the code that it would have skipped is put under a
 * test of that flag, or into the other arm of the `if` that always exits. Directly in a loop the
 * test is a `break_if`, which keeps the loop's counter outside every branch. */
#include "passes/passes.h"
#include "passes/rewrite.h"

/* The flags of the targets that some code may exit to. */
typedef VEC(ir_node *) flag_set;

static void add_flags(rewriter *r, flag_set *set, flag_set more, const ir_node *except) {
    for (uint32_t i = 0; i < more.count; i++) {
        bool is_new = more.items[i] != except;
        for (uint32_t j = 0; j < set->count; j++)
            is_new = is_new && set->items[j] != more.items[i];
        if (is_new)
            VEC_PUSH(r->b.memory, set, more.items[i]);
    }
}

static ir_node *any_flag(rewriter *r, flag_set set) {
    ir_node *any = ir_int(&r->b, IR_BOOL, 0);
    for (uint32_t i = 0; i < set.count; i++)
        any = ir_binary(&r->b, IR_OR, any, ir_get(&r->b, set.items[i]));
    return any;
}

/* Tells the `ssa` pass what it could not see: where no exit was taken, the flags are clear. */
static void clear_flags(rewriter *r, flag_set set) {
    for (uint32_t i = 0; i < set.count; i++)
        ir_set(&r->b, set.items[i], ir_int(&r->b, IR_BOOL, 0));
}

static bool always_exits(const ir_block *block) {
    IR_EACH (node, block)
        if (node->op == IR_EXIT)
            return true;
    return false;
}

static void lower_from(rewriter *r, ir_node *first, flag_set *exits);

static flag_set lower_arm(rewriter *r, const ir_block *arm, ir_node *rest) {
    flag_set exits = {0};
    lower_from(r, arm->first, &exits);
    bool is_guarded = rest && exits.count;
    if (is_guarded)
        ir_begin_if(&r->b, ir_unary(&r->b, IR_NOT, any_flag(r, exits)));
    lower_from(r, rest, &exits);
    if (is_guarded)
        ir_end_if(&r->b, IR_NONE);
    return exits;
}

/* `rest` is null, or the code after an `if` with an arm that always exits. */
static flag_set lower_if(rewriter *r, const ir_node *old, ir_node *rest) {
    bool then_exits = always_exits(&old->blocks[0]);
    bool else_exits = always_exits(&old->blocks[1]);
    ir_begin_if(&r->b, rewrite_value(r, ir_arg(old, 0)));
    flag_set exits = lower_arm(r, &old->blocks[0], then_exits ? NULL : rest);
    ir_else(&r->b, rewrite_values(r, old->blocks[0].yields));
    add_flags(r, &exits, lower_arm(r, &old->blocks[1], else_exits ? NULL : rest), NULL);
    rewrite_bind_all(r, old->results, ir_end_if(&r->b, rewrite_values(r, old->blocks[1].yields)));
    return exits;
}

static flag_set lower_node(rewriter *r, ir_node *old);

static void lower_loop(rewriter *r, const ir_node *old, flag_set *exits) {
    ir_begin_loop(&r->b, IR_NONE)->unroll = old->unroll;
    IR_EACH (node, old->blocks) {
        flag_set taken = lower_node(r, node);
        if (taken.count)
            ir_break_if(&r->b, any_flag(r, taken), IR_NONE);
        clear_flags(r, taken);
        add_flags(r, exits, taken, NULL);
        if (node->op == IR_EXIT)
            break;
    }
    ir_end_loop(&r->b, IR_NONE);
}

static flag_set lower_target(rewriter *r, const ir_node *old) {
    ir_node *flag = ir_var(&r->b, ir_scalar(IR_BOOL), NULL);
    r->map[old->id] = flag;
    ir_set(&r->b, flag, ir_int(&r->b, IR_BOOL, 0));
    flag_set inner = {0};
    if (old->op == IR_LOOP)
        lower_loop(r, old, &inner);
    else
        lower_from(r, old->blocks->first, &inner);
    flag_set outer = {0};
    add_flags(r, &outer, inner, flag);
    return outer;
}

static flag_set lower_node(rewriter *r, ir_node *old) {
    flag_set exits = {0};
    r->b.place = old->place;
    switch (old->op) {
    case IR_IF: return lower_if(r, old, NULL);
    case IR_SCOPE:
    case IR_LOOP: return lower_target(r, old);
    case IR_EXIT:
        VEC_PUSH(r->b.memory, &exits, r->map[old->target->id]);
        ir_set(&r->b, exits.items[0], ir_int(&r->b, IR_BOOL, 1));
        return exits;
    default: rewrite_copy(r, old); return exits;
    }
}

/* Lowers `first` and the rest of its block. */
static void lower_from(rewriter *r, ir_node *first, flag_set *exits) {
    uint32_t guards = 0;
    for (ir_node *node = first; node; node = node->next) {
        if (node->op == IR_IF &&
            (always_exits(&node->blocks[0]) || always_exits(&node->blocks[1]))) {
            r->b.place = node->place;
            add_flags(r, exits, lower_if(r, node, node->next), NULL);
            break;
        }
        flag_set taken = lower_node(r, node);
        add_flags(r, exits, taken, NULL);
        if (node->op == IR_EXIT)
            break;
        if (taken.count && node->next) {
            ir_begin_if(&r->b, ir_unary(&r->b, IR_NOT, any_flag(r, taken)));
            guards++;
        }
    }
    while (guards--)
        ir_end_if(&r->b, IR_NONE);
}

ir_function *pass_restructure(arena *memory, const ir_function *function) {
    rewriter r = {0};
    rewrite_begin(&r, memory, function);
    flag_set exits = {0};
    lower_from(&r, function->body.first, &exits);
    return rewrite_end(&r, function);
}
