/* Expressions that only stream kernels have: elements of gathers and scatters, positions, and calls
 * of other stream kernels. */
#include "front/check.h"
#include "front/stream.h"

static _Noreturn void fail_subscripts(parser *p, const token *name, const variable *v) {
    if (v->gather_rank == 1)
        FAIL(p, name, "'%s' takes an index, as in %s[x]", v->name, v->name);
    FAIL(p, name, "'%s' takes %u indices, the slowest axis first, or one vector with x first",
         v->name, v->gather_rank);
}

/* subscript: '[' expression ']' */
static expr *parse_subscript(parser *p, const token *name, const variable *v) {
    if (!parser_accept(p, TOKEN_OPEN_BRACKET))
        fail_subscripts(p, name, v);
    expr *index = check_value(p, parse_expression(p));
    parser_expect(p, TOKEN_CLOSE_BRACKET);
    if (index->type->kind != TYPE_NUMBER)
        FAIL(p, index->at, "an index must be a number, not '%s'", SPELL(p, index->type));
    return index;
}

/* element: name subscript {subscript} */
expr *stream_parse_element(parser *p, const token *name, variable *v) {
    expr *indices[STREAM_MAX_RANK] = {parse_subscript(p, name, v)};
    uint32_t count = type_is_vector(indices[0]->type) ? 1 : v->gather_rank;
    if (count * indices[0]->type->count < v->gather_rank)
        fail_subscripts(p, name, v);
    for (uint32_t i = 1; i < count; i++) {
        indices[i] = parse_subscript(p, name, v);
        if (type_is_vector(indices[i]->type))
            fail_subscripts(p, name, v);
    }
    const type *t = type_qualified(p->memory, type_in_space(p->memory, v->type, QUALIFIER_GLOBAL),
                                   v->stream == STREAM_GATHER ? QUALIFIER_CONST : 0);
    expr *e = expr_must_run(expr_make(p, EXPR_STREAM_ELEMENT, name, t, indices, count));
    e->variable = v;
    e->is_lvalue = true;
    return e;
}

static expr *parse_stream_name(parser *p, const char *purpose) {
    const token *name = p->next;
    const binding *b = parser_at(p, TOKEN_NAME) ? parser_lookup(p, name) : NULL;
    if (!b || b->kind != BINDING_VARIABLE || b->variable->stream == STREAM_NONE)
        FAIL(p, name, "%s takes the name of a stream parameter", purpose);
    return check_variable(p, parser_take(p), b->variable);
}

/* position: 'instance' '(' ')' | 'indexof' (name | '(' name ')') */
expr *stream_parse_position(parser *p, const token *name) {
    bool is_instance = token_is_named(name, "instance") && parser_at(p, TOKEN_OPEN_PAREN);
    bool is_index = token_is_named(name, "indexof") &&
                    (parser_at(p, TOKEN_OPEN_PAREN) || parser_at(p, TOKEN_NAME));
    if (p->cuda || !p->function || !(is_instance || is_index))
        return NULL;
    bool has_parentheses = parser_accept(p, TOKEN_OPEN_PAREN) != NULL;
    expr *stream = is_index ? parse_stream_name(p, "indexof") : NULL;
    if (has_parentheses)
        parser_expect(p, TOKEN_CLOSE_PAREN);
    if (!p->function->uses_position)
        p->function->uses_position = name;
    p->function->uses_indexof |= is_index;
    const type *t = type_vector(is_index ? SCALAR_FLOAT : SCALAR_INT, STREAM_MAX_RANK);
    expr *e = expr_make(p, EXPR_POSITION, name, t, &stream, is_index);
    e->is_constant = false;
    return e;
}

static expr *parse_whole_stream(parser *p, const token *name, uint32_t index,
                                const variable *param) {
    const char *purpose =
        arena_printf(p->memory, "argument %u of '%s'", index + 1, name->symbol->name);
    expr *e = parse_stream_name(p, purpose);
    const variable *given = e->variable;
    if (given->stream != param->stream || given->gather_rank != param->gather_rank ||
        !type_same(given->type, param->type))
        FAIL(p, e->at, "%s must be a %s of '%s' with rank %u", purpose,
             param->stream == STREAM_GATHER ? "gather" : "scatter", SPELL(p, param->type),
             param->gather_rank);
    return e;
}

static expr *parse_argument(parser *p, const token *name, uint32_t index, const variable *param) {
    if (stream_is_indexed(param))
        return parse_whole_stream(p, name, index, param);
    expr *e = check_value(p, parse_assignment(p));
    if (!stream_is_result(param))
        return check_argument(p, name, index, e, param->type);
    if (!e->is_lvalue || !type_same(e->type, param->type))
        FAIL(p, e->at, "argument %u of '%s' is an output, so it must be an object of type '%s'",
             index + 1, name->symbol->name, SPELL(p, param->type));
    check_assignable(p, e->at, e);
    return e;
}

expr *stream_parse_call(parser *p, const token *name, function *f) {
    expr_list arguments = {0};
    parser_expect(p, TOKEN_OPEN_PAREN);
    for (bool has_more = !parser_at(p, TOKEN_CLOSE_PAREN); has_more;
         has_more = parser_accept(p, TOKEN_COMMA) != NULL) {
        uint32_t i = arguments.count;
        expr *e = i < f->params.count ? parse_argument(p, name, i, f->params.items[i])
                                      : parse_assignment(p);
        VEC_PUSH(p->memory, &arguments, e);
    }
    parser_expect(p, TOKEN_CLOSE_PAREN);
    check_argument_count(p, name, arguments.count, f->params.count, f->params.count);
    return check_converted_call(p, name, f, arguments);
}
