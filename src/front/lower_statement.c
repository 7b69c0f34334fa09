/* Lowers statements. A jump is an exit from a scope or loop, and only jumps open scopes. */
#include "front/lower.h"

static const ir_node *begin_scope_if(lowering *l, bool is_needed) {
    return is_needed ? ir_begin_scope(l->b) : NULL;
}

static void end_scope(lowering *l, const ir_node *scope) {
    if (scope)
        ir_end_scope(l->b);
}

static void exit_unless(lowering *l, ir_node *condition, const ir_node *loop) {
    if (ir_is_const(condition, 1))
        return;
    ir_begin_if(l->b, ir_unary(l->b, IR_NOT, condition));
    ir_exit(l->b, loop);
    ir_end_if(l->b, IR_NONE);
}

counted_loop lower_begin_count(lowering *l, ir_node *first, ir_node *end) {
    counted_loop count = {.counter = ir_var(l->b, first->type, NULL)};
    ir_set(l->b, count.counter, first);
    count.loop = ir_begin_loop(l->b, IR_NONE);
    count.index = ir_get(l->b, count.counter);
    exit_unless(l, ir_binary(l->b, IR_ULT, count.index, end), count.loop);
    return count;
}

void lower_end_count(lowering *l, counted_loop count, ir_node *step) {
    ir_set(l->b, count.counter, ir_binary(l->b, IR_ADD, count.index, step));
    ir_end_loop(l->b, IR_NONE);
}

static void lower_if(lowering *l, const stmt *s) {
    ir_node *condition = lower_scalar(l, s->value);
    if (condition->op == IR_CONST) {
        lower_statements(l, condition->bits ? s->body : s->otherwise);
        return;
    }
    lower_at(l, s->at);
    ir_begin_if(l->b, condition);
    lower_statements(l, s->body);
    ir_else(l->b, IR_NONE);
    lower_statements(l, s->otherwise);
    ir_end_if(l->b, IR_NONE);
}

static void lower_loop_body(lowering *l, const stmt *s, const ir_node *break_target) {
    const ir_node *outer_break = l->break_target;
    const ir_node *outer_continue = l->continue_target;
    l->break_target = break_target;
    l->continue_target = begin_scope_if(l, s->continue_count);
    lower_statements(l, s->body);
    end_scope(l, l->continue_target);
    l->break_target = outer_break;
    l->continue_target = outer_continue;
}

static void lower_loop(lowering *l, const stmt *s) {
    if (s->tests_last && s->value->is_constant && ir_is_const(lower_scalar(l, s->value), 0)) {
        const ir_node *scope = begin_scope_if(l, s->break_count); /* do ... while (0) */
        lower_loop_body(l, s, scope);
        end_scope(l, scope);
        return;
    }
    ir_node *loop = ir_begin_loop(l->b, IR_NONE);
    loop->unroll = s->unroll;
    if (s->value && !s->tests_last)
        exit_unless(l, lower_scalar(l, s->value), loop);
    lower_loop_body(l, s, loop);
    if (s->step)
        lower_discard(l, s->step);
    if (s->value && s->tests_last)
        exit_unless(l, lower_scalar(l, s->value), loop);
    ir_end_loop(l->b, IR_NONE);
}

static ir_node *matches_label(lowering *l, ir_node *selector, const stmt *label) {
    return ir_binary(l->b, IR_EQ, selector, lower_scalar(l, label->value));
}

static ir_node *matches_no_label(lowering *l, ir_node *selector, const stmt *first) {
    ir_node *any = ir_int(l->b, IR_BOOL, 0);
    for (const stmt *label = first; label; label = label->next)
        if (label->value)
            any = ir_binary(l->b, IR_OR, any, matches_label(l, selector, label));
    return ir_unary(l->b, IR_NOT, any);
}

/* A row of ifs, so that many cases do not nest. A case runs if it matches, or if the one before it
 * ran and falls through. */
static void lower_switch(lowering *l, const stmt *s) {
    ir_node *selector = lower_scalar(l, s->value);
    const ir_node *outer_break = l->break_target;
    l->break_target = begin_scope_if(l, s->break_count);
    ir_node *fell = NULL;
    for (const stmt *label = s->body; label; label = label->next) {
        ir_node *runs = label->value ? matches_label(l, selector, label)
                                     : matches_no_label(l, selector, s->body);
        if (fell)
            runs = ir_binary(l->b, IR_OR, fell, runs);
        if (label->body && !ir_is_const(runs, 0)) {
            ir_begin_if(l->b, runs);
            lower_statements(l, label->body);
            ir_end_if(l->b, IR_NONE);
        }
        fell = label->falls_through ? runs : NULL;
    }
    end_scope(l, l->break_target);
    l->break_target = outer_break;
}

static void lower_return(lowering *l, const stmt *s) {
    if (s->value)
        lower_into(l, &l->result, s->value);
    if (s != l->last_statement)
        ir_exit(l->b, l->return_target);
}

void lower_statements(lowering *l, const stmt *first) {
    for (const stmt *s = first; s; s = s->next) {
        lower_at(l, s->at);
        switch (s->kind) {
        case STMT_EXPRESSION: lower_discard(l, s->value); break;
        case STMT_DECLARATION: lower_initialize(l, s->variable); break;
        case STMT_IF: lower_if(l, s); break;
        case STMT_LOOP: lower_loop(l, s); break;
        case STMT_SWITCH: lower_switch(l, s); break;
        case STMT_CASE: break; /* only in a switch's list */
        case STMT_BREAK: ir_exit(l->b, l->break_target); return;
        case STMT_CONTINUE: ir_exit(l->b, l->continue_target); return;
        case STMT_RETURN: lower_return(l, s); return;
        }
    }
}

void lower_body(lowering *l) {
    const stmt *last = l->function->body;
    while (last && last->next)
        last = last->next;
    l->last_statement = last;
    bool ends_in_return = last && last->kind == STMT_RETURN;
    l->return_target = begin_scope_if(l, l->function->return_count > ends_in_return);
    lower_statements(l, l->function->body);
    end_scope(l, l->return_target);
}
