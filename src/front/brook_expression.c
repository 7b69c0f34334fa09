/* What Brook's expressions allow beyond OpenCL's. */
#include "front/brook.h"
#include "front/builtin.h"

#include <string.h>

bool brook_is_constructor(const parser *p, const token *t) {
    return p->symbols.is_brook && token_is_word(t) && t[1].kind == TOKEN_OPEN_PAREN &&
           t[2].kind != TOKEN_STAR && !t->symbol->ordinary && type_named(t->symbol->name) &&
           type_named(t->symbol->name)->kind == TYPE_NUMBER;
}

/* constructor: number-type arguments */
expr *brook_parse_constructor(parser *p) {
    const token *at = parser_take(p);
    const type *t = type_named(at->symbol->name);
    expr_list parts = parse_arguments(p);
    return parts.count == 1 ? check_cast(p, at, parts.items[0], t)
                            : check_vector(p, at, t, parts, false);
}

static expr *call_builtin(parser *p, const token *at, const char *name, expr_list arguments) {
    token *renamed = ARENA_NEW(p->memory, token);
    *renamed = *at;
    renamed->kind = TOKEN_NAME;
    renamed->symbol = symbol_intern(p->memory, &p->symbols, name, strlen(name));
    renamed->length = (uint32_t)strlen(name);
    builtin_find(p->memory, renamed->symbol);
    return builtin_check(p, renamed, arguments);
}

static expr_list listed(parser *p, expr *first, expr *second) {
    expr_list list = {0};
    VEC_PUSH(p->memory, &list, first);
    VEC_PUSH(p->memory, &list, second);
    return list;
}

static bool is_float(const expr *e) {
    return e->type->kind == TYPE_NUMBER && scalar_is_float(e->type->scalar);
}

static expr *check_lerp(parser *p, const token *at, expr_list x) {
    return call_builtin(p, at, "mix", x);
}

static expr *check_saturate(parser *p, const token *at, expr_list x) {
    VEC_PUSH(p->memory, &x, expr_int(p, at, 0));
    VEC_PUSH(p->memory, &x, expr_int(p, at, 1));
    return call_builtin(p, at, "clamp", x);
}

static expr *check_frac(parser *p, const token *at, expr_list x) {
    return call_builtin(p, at, "__rn_frac", x);
}

/* OpenCL's gives an unsigned number. */
static expr *check_abs(parser *p, const token *at, expr_list x) {
    const type *given = x.items[0]->type;
    if (is_float(x.items[0]))
        return call_builtin(p, at, "fabs", x);
    return check_cast(p, at, call_builtin(p, at, "abs", x),
                      given->scalar == SCALAR_BOOL ? type_scalar(SCALAR_INT) : given);
}

/* any(), all() and select() go by their last argument's sign bits. */
static expr *check_choice(parser *p, const token *at, expr_list x) {
    x.items[x.count - 1] = brook_mask(p, x.items[x.count - 1]);
    return call_builtin(p, at, at->symbol->name, x);
}

typedef struct habit {
    const char *name;
    uint32_t argument_count;
    expr *(*check)(parser *p, const token *at, expr_list arguments);
} habit;

static const habit *find_habit(const token *name) {
    static const habit habits[] = {{"lerp", 3, check_lerp},    {"saturate", 1, check_saturate},
                                   {"frac", 1, check_frac},    {"abs", 1, check_abs},
                                   {"any", 1, check_choice},   {"all", 1, check_choice},
                                   {"select", 3, check_choice}};
    for (size_t i = 0; i < COUNT_OF(habits); i++)
        if (token_is_named(name, habits[i].name))
            return &habits[i];
    return NULL;
}

bool brook_is_builtin(parser *p, const token *name) {
    return find_habit(name) || builtin_find(p->memory, name->symbol);
}

expr *brook_parse_call(parser *p, const token *name) {
    const habit *found = find_habit(name);
    if (!found)
        return NULL;
    expr_list arguments = parse_arguments(p);
    check_argument_count(p, name, arguments.count, found->argument_count, found->argument_count);
    return found->check(p, name, arguments);
}

bool brook_converts(const type *from, const type *to) {
    return type_is_vector(from) && to->kind == TYPE_NUMBER && to->count <= from->count &&
           to->scalar != SCALAR_BOOL;
}

void brook_balance(parser *p, expr **left, expr **right) {
    const type *a = (*left)->type, *b = (*right)->type;
    if (a->kind != TYPE_NUMBER || b->kind != TYPE_NUMBER || a->count * b->count == 1)
        return;
    if (a->count == 1 || (b->count > 1 && b->count < a->count)) {
        brook_balance(p, right, left);
        return;
    }
    /* A scalar takes the vector's type, unless that would lose its fraction. */
    bool keeps = b->count == 1 && (scalar_is_float(a->scalar) || !scalar_is_float(b->scalar));
    const type *t = type_vector(
        keeps || a->scalar == b->scalar ? a->scalar : scalar_common(a->scalar, b->scalar),
        a->count);
    *left = check_convert(p, *left, t);
    *right = check_convert(p, *right, t);
}

expr *brook_truth(parser *p, expr *comparison) {
    if (!type_is_vector(comparison->type))
        return comparison;
    expr *negated = EXPR(p, EXPR_UNARY, comparison->at, comparison->type, comparison);
    negated->op = TOKEN_MINUS;
    return negated;
}

expr *brook_mask(parser *p, expr *condition) {
    const token *at = condition->at;
    expr *holds = check_binary(p, at, TOKEN_NOT_EQUAL, condition, expr_int(p, at, 0));
    return check_binary(p, at, TOKEN_MINUS, expr_int(p, at, 0), holds);
}

expr *brook_remainder(parser *p, const token *at, expr *left, expr *right) {
    return is_float(left) || is_float(right) ? call_builtin(p, at, "fmod", listed(p, left, right))
                                             : NULL;
}
