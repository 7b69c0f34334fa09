/* Typing of calls to the user's functions, with clang's `overloadable`. */
#include "front/builtin.h"
#include "front/check.h"
#include "front/cuda.h"

void check_argument_count(parser *p, const token *name, uint32_t count, uint32_t least,
                          uint32_t most) {
    if (count >= least && count <= most)
        return;
    uint32_t wanted = count < least ? least : most;
    const char *bound = least == most ? "" : count < least ? "at least " : "at most ";
    FAIL(p, name, "'%s' takes %s%u argument%s, not %u", name->symbol->name, bound, wanted,
         wanted == 1 ? "" : "s", count);
}

expr *check_argument(parser *p, const token *name, uint32_t index, expr *value, const type *to) {
    if (!check_converts(p, value, to))
        FAIL(p, value->at, "argument %u of '%s' must be '%s', not '%s'%s", index + 1,
             name->symbol->name, SPELL(p, to), SPELL(p, value->type),
             check_conversion_hint(value->type, to));
    uint32_t access = QUALIFIER_WRITE_ONLY | QUALIFIER_READ_WRITE;
    if (to->kind == TYPE_IMAGE && !(value->type->qualifiers & QUALIFIER_READ_WRITE) &&
        (value->type->qualifiers & access) != (to->qualifiers & access))
        FAIL(p, value->at, "argument %u of '%s' needs an image with another access qualifier",
             index + 1, name->symbol->name);
    return check_convert(p, value, to);
}

static fit qualifier_fit(const type *from, const type *to) {
    uint32_t checked = QUALIFIER_CONST | QUALIFIER_VOLATILE;
    if (from->qualifiers & ~to->qualifiers & QUALIFIER_CONST)
        return FIT_NONE;
    return (from->qualifiers ^ to->qualifiers) & checked ? FIT_QUALIFIED : FIT_EXACT;
}

static fit argument_fit(parser *p, expr *value, const type *to) {
    if (to->is_reference && value->is_lvalue && type_same(value->type, to->base))
        return qualifier_fit(value->type, to->base) == FIT_NONE ? FIT_NONE : FIT_EXACT;
    if (to->is_reference)
        return cuda_takes_temporary(to) ? argument_fit(p, value, to->base) : FIT_NONE;
    if (value->type == &cuda_braces)
        return to->record ? FIT_CONVERTED : to->kind == TYPE_NUMBER ? FIT_SPREAD : FIT_NONE;
    if (value->type->kind == TYPE_ARRAY) {
        const type *element = type_element(p->memory, value->type);
        value =
            expr_must_run(expr_constant(p, value->at, parser_pointer(p, value->at, element), 0));
    }
    const type *from = value->type;
    if (type_same(from, to))
        return p->cuda && to->kind == TYPE_POINTER ? qualifier_fit(from->base, to->base)
                                                   : FIT_EXACT;
    if (!check_converts(p, value, to))
        return FIT_NONE;
    if (type_is_vector(to))
        return FIT_SPREAD;
    bool is_promotion = to->kind == TYPE_NUMBER && from->kind == TYPE_NUMBER &&
                        (to->scalar == scalar_promoted(from->scalar) ||
                         (to->scalar == SCALAR_DOUBLE && scalar_is_float(from->scalar)));
    return is_promotion ? FIT_PROMOTED : FIT_CONVERTED;
}

fit check_worst_fit(parser *p, const function *f, expr_list arguments) {
    bool has_enough = arguments.count < f->params.count
                          ? f->params.items[arguments.count]->default_value != NULL
                          : arguments.count == f->params.count;
    fit worst = has_enough ? FIT_EXACT : FIT_NONE;
    for (uint32_t i = 0; i < arguments.count && worst != FIT_NONE; i++) {
        fit one = argument_fit(p, arguments.items[i], f->params.items[i]->type);
        worst = one > worst ? one : worst;
    }
    return worst;
}

bool check_is_better(parser *p, const function *a, const function *b, expr_list arguments) {
    bool has_advantage = false;
    for (uint32_t i = 0; i < arguments.count; i++) {
        fit of_a = argument_fit(p, arguments.items[i], a->params.items[i]->type);
        fit of_b = argument_fit(p, arguments.items[i], b->params.items[i]->type);
        if (of_a > of_b)
            return false;
        has_advantage |= of_a < of_b;
    }
    return has_advantage;
}

bool check_fits_alike(parser *p, const function *a, const function *b, expr_list arguments) {
    for (uint32_t i = 0; i < arguments.count; i++)
        if (argument_fit(p, arguments.items[i], a->params.items[i]->type) !=
            argument_fit(p, arguments.items[i], b->params.items[i]->type))
            return false;
    return true;
}

/* Gives null if the call is for the built-in function that these overload. */
static function *choose_overload(parser *p, const token *name, function *first,
                                 expr_list arguments) {
    function *best = NULL;
    for (function *f = first; f; f = f->next_overload)
        if (check_worst_fit(p, f, arguments) != FIT_NONE &&
            (!best || check_is_better(p, f, best, arguments)))
            best = f;
    if ((!best || check_worst_fit(p, best, arguments) != FIT_EXACT) &&
        builtin_find(p->memory, name->symbol))
        return NULL;
    if (!best)
        FAIL(p, name, "no overload of '%s' takes these arguments", first->name);
    for (const function *f = first; f; f = f->next_overload)
        if (f != best && check_worst_fit(p, f, arguments) != FIT_NONE &&
            !check_is_better(p, best, f, arguments))
            FAIL(p, name, "several overloads of '%s' fit these arguments", first->name);
    return best;
}

expr *check_call(parser *p, const token *name, function *f, expr_list arguments) {
    if (f->is_overloadable)
        f = choose_overload(p, name, f, arguments);
    if (!f)
        return builtin_check(p, name, arguments);
    check_argument_count(p, name, arguments.count, f->params.count, f->params.count);
    for (uint32_t i = 0; i < arguments.count; i++)
        arguments.items[i] =
            check_argument(p, name, i, arguments.items[i], f->params.items[i]->type);
    return check_converted_call(p, name, f, arguments);
}

expr *check_converted_call(parser *p, const token *name, function *f, expr_list arguments) {
    if (f->result->kind == TYPE_RECORD && !type_is_complete(f->result))
        FAIL(p, name, "'%s' is incomplete", SPELL(p, f->result));
    parser_refer(p, (reference){.at = name, .function = f});
    expr *e = expr_make(p, EXPR_CALL, name, f->result, arguments.items, arguments.count);
    e->callee = f;
    return expr_must_run(e);
}
