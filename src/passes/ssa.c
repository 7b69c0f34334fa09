/* Removes variables. The map holds each variable's current value; an `if` yields those that its
 * arms set, and a loop carries those that its body sets. The sweep drops the ones nobody reads. */
#include "passes/passes.h"
#include "passes/rewrite.h"

typedef struct ssa {
    rewriter r;
    const ir_node **seen_in; /* by variable: the construct that last listed it */
    ir_list loop_vars;       /* of the innermost loop */
} ssa;

static ir_list assigned_vars(ssa *s, const ir_node *construct) {
    VEC(ir_node *) vars = {0};
    for (uint32_t i = 0; i < ir_block_count(construct); i++)
        IR_EACH_NESTED (node, &construct->blocks[i]) {
            if (node->op != IR_SET || s->seen_in[ir_arg(node, 0)->id] == construct)
                continue;
            s->seen_in[ir_arg(node, 0)->id] = construct;
            VEC_PUSH(s->r.b.memory, &vars, ir_arg(node, 0));
        }
    return (ir_list){vars.items, vars.count};
}

/* The new values of `old`, then the current values of `vars`. */
static ir_list with_vars(ssa *s, ir_list old, ir_list vars) {
    ir_list values = ir_list_new(s->r.b.memory, old.count + vars.count);
    for (uint32_t i = 0; i < old.count; i++)
        values.items[i] = rewrite_value(&s->r, old.items[i]);
    for (uint32_t i = 0; i < vars.count; i++)
        values.items[old.count + i] = rewrite_value(&s->r, vars.items[i]);
    return values;
}

static void bind_with_vars(ssa *s, ir_list old, ir_list vars, ir_list values) {
    rewrite_bind_all(&s->r, old, values);
    rewrite_bind_all(&s->r, vars, ir_list_from(values, old.count));
}

static bool visit_if(ssa *s, const ir_node *old) {
    rewriter *r = &s->r;
    ir_list vars = assigned_vars(s, old);
    ir_node *condition = rewrite_value(r, ir_arg(old, 0));
    if (!vars.count || condition->op == IR_CONST)
        return false;
    ir_list before = rewrite_values(r, vars);
    ir_begin_if(&r->b, condition);
    rewrite_block(r, &old->blocks[0]);
    ir_else(&r->b, with_vars(s, old->blocks[0].yields, vars));
    rewrite_bind_all(r, vars, before);
    rewrite_block(r, &old->blocks[1]);
    bind_with_vars(s, old->results, vars,
                   ir_end_if(&r->b, with_vars(s, old->blocks[1].yields, vars)));
    return true;
}

static void visit_loop(ssa *s, const ir_node *old) {
    ir_list outer_vars = s->loop_vars;
    ir_list vars = s->loop_vars = assigned_vars(s, old);
    ir_list first = with_vars(s, old->args, vars);
    ir_node *loop = ir_begin_loop(&s->r.b, first);
    loop->unroll = old->unroll;
    bind_with_vars(s, old->blocks->params, vars, loop->blocks->params);
    rewrite_block(&s->r, old->blocks);
    ir_list results = ir_end_loop(&s->r.b, with_vars(s, old->blocks->yields, vars));
    if (results.count)
        bind_with_vars(s, old->results, vars, results);
    else /* it never ends, so any visible value will do */
        rewrite_bind_all(&s->r, vars, ir_list_from(first, old->args.count));
    s->loop_vars = outer_vars;
}

static bool visit(rewriter *r, ir_node *old) {
    ssa *s = (ssa *)r;
    switch (old->op) {
    case IR_VAR: rewrite_bind(r, old, ir_const(&r->b, old->type, 0)); return true;
    case IR_GET: rewrite_bind(r, old, rewrite_value(r, ir_arg(old, 0))); return true;
    case IR_SET: rewrite_bind(r, ir_arg(old, 0), rewrite_value(r, ir_arg(old, 1))); return true;
    case IR_IF: return visit_if(s, old);
    case IR_LOOP: visit_loop(s, old); return true;
    case IR_BREAK_IF:
        ir_break_if(&r->b, rewrite_value(r, ir_arg(old, 0)),
                    with_vars(s, ir_list_from(old->args, 1), s->loop_vars));
        return true;
    default: return false;
    }
}

ir_function *pass_ssa(arena *memory, const ir_function *function) {
    ssa s = {.r.visit = visit,
             .seen_in = ARENA_ARRAY(memory, const ir_node *, function->node_count)};
    return rewrite_function(&s.r, memory, function);
}
