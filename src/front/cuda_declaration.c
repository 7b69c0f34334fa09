/* What CUDA and C++ add to declarations: memory spaces, auto, using, and members that are not data.
 */
#include "front/check.h"
#include "front/cuda.h"

void cuda_fail_class(parser *p, const token *at) {
    FAIL(p, at,
         "C++ classes are not supported in device code; use a plain struct, and __device__ "
         "functions that take it");
}

static bool has_initializer(const token *t) {
    while (t->kind != TOKEN_ASSIGN && t->kind != TOKEN_SEMICOLON && t->kind != TOKEN_OPEN_PAREN &&
           t->kind != TOKEN_END)
        t++;
    return t->kind == TOKEN_ASSIGN;
}

/* A member function that is never called does no harm. One that C++ would call by itself, or a
 * member's default value, would change results if it were ignored. */
bool cuda_parse_other_member(parser *p, const token *tag) {
    const token *t = p->next;
    if (t->kind == TOKEN_NAME && t[1].kind == TOKEN_COLON) { /* public: */
        p->next += 2;
        return true;
    }
    const token *other = t->kind == TOKEN_STATIC ? t + 1 : t;
    bool is_constant = t->kind != TOKEN_END &&
                       (t->kind == TOKEN_STATIC || t[1].kind == TOKEN_STATIC) &&
                       (other->kind == TOKEN_CONST || other->kind == TOKEN_CONSTEXPR);
    if (t->kind == TOKEN_TYPEDEF || t->kind == TOKEN_USING || (is_constant && has_initializer(t))) {
        parse_declaration(p, NULL);
        return true;
    }
    bool is_data = true;
    for (; t->kind != TOKEN_SEMICOLON && t->kind != TOKEN_END; t = cuda_skip_group(t)) {
        bool is_function = t->kind == TOKEN_NAME && t[1].kind == TOKEN_OPEN_PAREN;
        bool is_default = is_data && (t->kind == TOKEN_ASSIGN ||
                                      (t->kind == TOKEN_OPEN_BRACE && t[-1].kind == TOKEN_NAME &&
                                       t[-2].kind != TOKEN_STRUCT && t[-2].kind != TOKEN_UNION &&
                                       t[-2].kind != TOKEN_ENUM));
        if (is_default || (is_function && tag && t->symbol == tag->symbol) ||
            token_is_named(t, "virtual") || token_is_named(t, "operator="))
            cuda_fail_class(p, t);
        is_data &= !is_function && t->kind != TOKEN_STATIC && t->kind != TOKEN_DEVICE &&
                   t->kind != TOKEN_TEMPLATE;
        if (!is_data && t->kind == TOKEN_OPEN_BRACE) {
            t = cuda_skip_group(t);
            break;
        }
    }
    if (!is_data)
        p->next = t;
    return !is_data;
}

/* using: 'using' name '=' type-name ';'. The other forms were noted beforehand. */
void cuda_parse_using(parser *p) {
    bool is_alias = parser_take(p)->kind == TOKEN_USING && parser_at(p, TOKEN_NAME) &&
                    p->next[1].kind == TOKEN_ASSIGN;
    if (is_alias) {
        declarator d = {.at = p->next, .name = p->next->symbol};
        p->next += 2;
        d.type = parse_type_name(p);
        parse_typedef(p, &d);
    } else {
        p->next = cuda_skip_item(p->next);
    }
    parser_expect(p, TOKEN_SEMICOLON);
}

/* In a function, `T x(1)` is a variable, and only `T f(int)` or `T f()` a prototype. */
bool cuda_at_direct_initializer(parser *p, const declarator *d) {
    const token *first = p->next + 1;
    return parser_at(p, TOKEN_OPEN_PAREN) && p->function && d->name && !d->is_function &&
           first->kind != TOKEN_CLOSE_PAREN &&
           (!parse_starts_type(p, first) || cuda_is_construction(first));
}

const type *cuda_deduce_auto(parser *p, const type *declared, expr *value) {
    const type *placeholder = declared;
    while (placeholder->base)
        placeholder = placeholder->base;
    if (!placeholder->is_auto)
        return declared;
    if (declared->is_reference && declared->base == placeholder) {
        type *t = type_copy(p->memory, declared);
        t->base =
            type_in_space(p->memory,
                          type_qualified(p->memory, value->type,
                                         placeholder->qualifiers & ~(uint32_t)QUALIFIER_SPACES),
                          QUALIFIER_GENERIC);
        return t;
    }
    const type *given = type_unqualified(p->memory, check_value(p, value)->type);
    if (declared->base &&
        (declared->kind != TYPE_POINTER || declared->is_reference || given->kind != TYPE_POINTER))
        FAIL(p, value->at, "cannot deduce '%s' from '%s'", SPELL(p, declared), SPELL(p, given));
    return type_qualified(p->memory, given, declared->qualifiers);
}

static bool at_initializer(const parser *p) {
    return parser_at(p, TOKEN_ASSIGN) || parser_at(p, TOKEN_OPEN_BRACE) ||
           parser_at(p, TOKEN_OPEN_PAREN);
}

/* initializer: '=' initializer | braces | arguments. The name is not yet in scope here. */
static void parse_any_initializer(parser *p, variable *v) {
    if (!at_initializer(p))
        return;
    bool is_direct = !parser_accept(p, TOKEN_ASSIGN) && parser_at(p, TOKEN_OPEN_PAREN);
    const type *base = v->type;
    while (base->base)
        base = base->base;
    if (!is_direct && !base->is_auto && !v->type->is_reference) {
        parse_initializer(p, v);
        return;
    }
    expr *value = NULL;
    if (is_direct && !base->is_auto && !v->type->is_reference) {
        value = cuda_parse_construction(p, v->at, v->type);
    } else {
        bool has_braces = parser_accept(p, TOKEN_OPEN_BRACE);
        value = parse_assignment(p);
        if (has_braces)
            parser_expect(p, TOKEN_CLOSE_BRACE);
        v->type = cuda_deduce_auto(p, v->type, value);
    }
    if (v->type->kind == TYPE_IMAGE)
        FAIL(p, v->at, "'%s' can only be a parameter's type", SPELL(p, v->type));
    parse_check_object(p, v);
    parse_initialize_with(p, v, value);
}

static void declare_shared(parser *p, const specifiers *given, variable *v) {
    if (v->initializer)
        FAIL(p, v->at, "a __shared__ variable cannot have an initialiser");
    v->type = type_in_space(p->memory, v->type, QUALIFIER_LOCAL);
    v->provision = given->storage == TOKEN_EXTERN ? PROVIDED_AT_LAUNCH : PROVIDED_IN_SLOT;
    if (v->provision == PROVIDED_IN_SLOT || !v->type->is_unsized)
        parse_check_object(p, v);
}

static void declare_in_program(parser *p, const specifiers *given, variable *v) {
    front_unit *unit = p->unit;
    if (v->initializer || !type_is_complete(v->type))
        parse_check_object(p, v);
    const expr *culprit = NULL;
    const ir_data *data = v->initializer ? constant_data(unit, v, &culprit) : NULL;
    if (culprit)
        FAIL(p, culprit->at, "the initialiser of '%s' must be a constant", v->name);
    if (p->function) /* each function, and each instance of it, has its own */
        v->name = arena_printf(p->memory, "%s_%u", v->name, unit->variables.count);
    for (uint32_t i = 0; i < unit->variables.count; i++)
        if (strcmp(unit->variables.items[i].name, v->name) == 0)
            FAIL(p, v->at, "'%s' is already defined", v->name);
    if (unit->variables.count == MAX_INSTANCES)
        FAIL(p, v->at, "there are more than the limit of %d device variables", MAX_INSTANCES);
    const type *element = v->type;
    while (element->kind == TYPE_ARRAY)
        element = element->base;
    if (!type_size(v->type))
        FAIL(p, v->at, "'%s' has no size", v->name);
    VEC_PUSH(p->memory, &unit->variables,
             (front_variable){v->name, signature_element(element),
                              type_size(v->type) / type_size(element), data ? data->bytes : NULL});
    bool is_constant = given->cuda_space == TOKEN_DEVICE_CONSTANT;
    v->type =
        type_in_space(p->memory, v->type, is_constant ? QUALIFIER_CONSTANT : QUALIFIER_GLOBAL);
    v->provision = PROVIDED_BY_PROGRAM;
}

/* It may share its declaration with a type that device code needs. */
static void skip_host_variable(parser *p, const declarator *d) {
    cuda_name_of(p, d->name)->is_host_only = true;
    p->next = cuda_skip_item(p->next);
}

void cuda_declare_variable(parser *p, const specifiers *given, const declarator *d, const type *t,
                           stmt_list *out) {
    if (given->is_constexpr)
        t = type_qualified(p->memory, t, QUALIFIER_CONST);
    bool is_const = t->qualifiers & QUALIFIER_CONST;
    if (!p->function && given->cuda_space == TOKEN_END && !is_const) {
        skip_host_variable(p, d);
        return;
    }
    if (parser_at(p, TOKEN_COLON))
        FAIL(p, p->next, "range-based for is not supported; use an index");
    variable *v = parser_new_variable(p, d->at, d->name->name, t);
    parse_any_initializer(p, v);
    bool is_local = p->function && given->storage == TOKEN_END && given->cuda_space == TOKEN_END;
    if (v->type->is_reference && (!is_local || !v->initializer))
        FAIL(p, v->at, "a reference must be a local variable with an initialiser");
    if (is_local) {
        parse_finish_local(p, v, out);
    } else if (given->cuda_space == TOKEN_SHARED) {
        declare_shared(p, given, v);
    } else if (is_const && v->initializer) {
        v->type = type_in_space(p->memory, v->type, QUALIFIER_CONSTANT);
        parse_finish_constant(p, v);
    } else {
        declare_in_program(p, given, v);
    }
    parser_bind(p, d->at, &d->name->ordinary, BINDING_VARIABLE)->variable = v;
}
