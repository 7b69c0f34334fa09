/* Runs a constexpr function on constants. Its expressions are lowered as always, but with variables
 * that hold values, and statements are followed rather than built. Whatever does not fold leaves a
 * node in the scratch function, and the call is then no constant. */
#include "front/bounds.h"
#include "front/lower.h"

enum {
    MAX_STEPS = 1 << 16,
    MAX_PROGRAM_STEPS = 1 << 21
};

struct interpreter {
    const ir_node *last_node; /* of the scratch function, beforehand */
    uint32_t steps;
    uint32_t height; /* of the open statements and expressions, which bounds the stack */
    bool has_failed;
};

/* How a statement ends: STMT_BREAK, STMT_CONTINUE, STMT_RETURN, or this. */
#define GOES_ON STMT_EXPRESSION

static stmt_kind run_statements(lowering *l, const stmt *first);

static bool may_go_on(lowering *l) {
    struct interpreter *in = l->interpreter;
    in->has_failed |= l->b->function->body.last != in->last_node || ++in->steps > MAX_STEPS ||
                      ++l->unit->interpreted_steps > MAX_PROGRAM_STEPS ||
                      in->height > MAX_EXPRESSION_HEIGHT;
    return !in->has_failed;
}

static uint64_t known(lowering *l, const expr *e) {
    const ir_node *value = lower_scalar(l, e);
    l->interpreter->has_failed |= value->op != IR_CONST;
    return value->op == IR_CONST ? value->bits : 0;
}

static stmt_kind run_loop(lowering *l, const stmt *s) {
    for (bool skips_test = s->tests_last; may_go_on(l); skips_test = false) {
        if (!skips_test && s->value && !known(l, s->value))
            break;
        stmt_kind end = run_statements(l, s->body);
        if (end == STMT_BREAK || end == STMT_RETURN)
            return end == STMT_RETURN ? end : GOES_ON;
        if (s->step)
            lower_discard(l, s->step);
    }
    return GOES_ON;
}

static stmt_kind run_switch(lowering *l, const stmt *s) {
    uint64_t selector = known(l, s->value);
    const stmt *chosen = NULL;
    for (const stmt *label = s->body; label; label = label->next)
        if (label->value ? label->value->bits == selector : !chosen)
            chosen = label;
    stmt_kind end = GOES_ON;
    for (; chosen && end == GOES_ON; chosen = chosen->falls_through ? chosen->next : NULL)
        end = run_statements(l, chosen->body);
    return end == STMT_BREAK ? GOES_ON : end;
}

static stmt_kind run_statement(lowering *l, const stmt *s) {
    switch (s->kind) {
    case STMT_EXPRESSION: lower_discard(l, s->value); return GOES_ON;
    case STMT_DECLARATION: lower_initialize(l, s->variable); return GOES_ON;
    case STMT_IF: return run_statements(l, known(l, s->value) ? s->body : s->otherwise);
    case STMT_LOOP: return run_loop(l, s);
    case STMT_SWITCH: return run_switch(l, s);
    default:
        if (s->kind == STMT_RETURN && s->value)
            lower_into(l, &l->result, s->value);
        return s->kind;
    }
}

static stmt_kind run_statements(lowering *l, const stmt *first) {
    stmt_kind end = GOES_ON;
    l->interpreter->height++;
    for (const stmt *s = first; s && end == GOES_ON; s = s->next)
        end = may_go_on(l) ? run_statement(l, s) : STMT_RETURN;
    l->interpreter->height--;
    return end;
}

ir_list constant_interpret_call(lowering *l, const expr *e) {
    struct interpreter *in = l->interpreter;
    const function *f = e->callee;
    lowering *callee = ARENA_NEW(l->memory, lowering);
    *callee = (lowering){
        .unit = l->unit, .memory = l->memory, .b = l->b, .function = f, .interpreter = in};
    callee->result = location_in_vars(callee, f->result, NULL);
    in->has_failed |= !f->is_defined || type_is_aggregate(f->result);
    in->steps += f->variable_count / 8;
    if (may_go_on(l))
        callee->variables = ARENA_ARRAY(l->memory, location, f->variable_count);
    for (uint32_t i = 0; i < e->count && may_go_on(l); i++)
        lower_into(l, lower_variable(callee, f->params.items[i]), e->operands[i]);
    in->height += f->height + 1;
    run_statements(callee, f->body);
    in->height -= f->height + 1;
    return location_load(callee, &callee->result);
}

bool constant_call(front_unit *unit, const expr *call, uint64_t *bits) {
    lowering l = constant_begin(unit);
    struct interpreter in = {.last_node = l.b->function->body.last};
    l.interpreter = &in;
    const ir_node *result = constant_interpret_call(&l, call).items[0];
    *bits = result->bits;
    return may_go_on(&l) && result->op == IR_CONST;
}
