/* What CUDA and C++ add to expressions: thread indices, casts, constructions and references. */
#include "front/builtin.h"
#include "front/check.h"
#include "front/cuda.h"
#include "front/literal.h"

const type cuda_braces = {.kind = TYPE_VOID, .alias = "{...}"};

expr *cuda_skip_braces(parser *p) {
    expr *e = expr_must_run(expr_constant(p, p->next, &cuda_braces, 0));
    p->next = cuda_skip_group(p->next);
    return e;
}

expr *cuda_parse_braces(parser *p, const expr *braces, const type *to) {
    const token *resume = p->next;
    p->next = braces->at;
    expr *e = parse_value_for(p, to->is_reference ? to->base : to);
    p->next = resume;
    return e;
}

const type *cuda_reference_to(parser *p, const token *at, const type *base) {
    if (base->is_reference)
        return base;
    if (base->kind == TYPE_IMAGE) /* a texture object is a handle already */
        return base;
    type *t = type_copy(p->memory, parser_pointer(p, at, base));
    t->is_reference = true;
    t->is_rvalue_reference = at->kind == TOKEN_AND_AND;
    return t;
}

bool cuda_takes_temporary(const type *reference_type) {
    return reference_type->is_rvalue_reference ||
           (reference_type->base->qualifiers & QUALIFIER_CONST);
}

expr *cuda_follow(parser *p, expr *reference_value) {
    return check_dereference(p, reference_value->at, reference_value);
}

static expr *temporary(parser *p, const token *at, const type *t, expr *value) {
    variable *v = parser_new_variable(p, at, "temporary", type_in_space(p->memory, t, 0));
    parse_check_object(p, v);
    parse_initialize_with(p, v, value);
    return check_compound_literal(p, v);
}

expr *cuda_bind_reference(parser *p, expr *e, const type *to) {
    bool keeps_const = !(e->type->qualifiers & ~to->base->qualifiers & QUALIFIER_CONST);
    if (!e->is_lvalue || !type_same(e->type, to->base) || !keeps_const) {
        if (!cuda_takes_temporary(to))
            FAIL(p, e->at, "'%s' needs a variable of its type to refer to", SPELL(p, to));
        e = temporary(p, e->at, to->base, e);
    }
    return EXPR(p, EXPR_CONVERT, e->at, to, check_address(p, e->at, e));
}

expr *cuda_check_cast(parser *p, const token *at, expr *e, const type *to) {
    if (to->is_reference && e->is_lvalue && (!cuda_takes_temporary(to) || e->type->record))
        return cuda_follow(p, EXPR(p, EXPR_CONVERT, at, to, check_address(p, at, e)));
    if (to->is_reference)
        return cuda_follow(p, cuda_bind_reference(p, e, to));
    /* The prelude says in this way as which shape a texture is read. */
    if (to->kind == TYPE_IMAGE && e->type->kind == TYPE_IMAGE && e->kind == EXPR_VARIABLE) {
        e->variable->texture_shapes |= 1U << to->shape;
        return EXPR(p, EXPR_CONVERT, at, to, e);
    }
    if (to->kind == TYPE_POINTER && e->type->base)
        return EXPR(p, EXPR_CONVERT, at, type_unqualified(p->memory, to), check_value(p, e));
    return type_same(e->type, to) ? NULL : cuda_convert_by_constructor(p, e, to);
}

/* named-cast: ('static_cast' | 'const_cast' | 'reinterpret_cast') '<' type '>' '(' expression ')'
 */
static expr *parse_named_cast(parser *p) {
    const token *at = parser_take(p);
    template_arguments given = cuda_parse_template_arguments(p);
    if (given.count != 1 || !given.items[0].type)
        FAIL(p, at, "'%s' takes one type", at->symbol->name);
    parser_expect(p, TOKEN_OPEN_PAREN);
    expr *e = parse_expression(p);
    parser_expect(p, TOKEN_CLOSE_PAREN);
    const type *to = given.items[0].type;
    if (to->is_reference && token_is_named(at, "reinterpret_cast"))
        return cuda_follow(p, EXPR(p, EXPR_CONVERT, at, to, check_address(p, at, e)));
    return check_cast(p, at, e, to);
}

bool cuda_is_construction(const token *t) {
    const token *after = cuda_names_type_template(t) ? cuda_skip_angles(t + 1) : t + 1;
    if (after != t + 1 && after[0].kind == TOKEN_COLON && after[1].kind == TOKEN_COLON &&
        after[2].kind == TOKEN_NAME)
        after += 3;
    if (t->kind > TOKEN_UNSIGNED) /* a struct, a qualifier or the like */
        return false;
    if (after->kind != TOKEN_OPEN_PAREN)
        return after->kind == TOKEN_OPEN_BRACE;
    return after[1].kind != TOKEN_STAR || after[2].kind != TOKEN_CLOSE_PAREN;
}

static expr *zero_of(parser *p, const token *at, const type *t) {
    if (!type_is_aggregate(t))
        return check_cast(p, at, expr_int(p, at, 0), t);
    variable *v = parser_new_variable(p, at, "temporary", t);
    parse_check_object(p, v);
    initializer *nothing = ARENA_NEW(p->memory, initializer);
    nothing->leaves_gaps = true;
    v->initializer = nothing;
    return check_compound_literal(p, v);
}

/* The prelude's function __construct_NAME stands for the constructors of its struct NAME. */
static const token *constructor_of(parser *p, const token *at, const type *t) {
    if (!t->record || !t->record->tag)
        return NULL;
    const token *name =
        cuda_token(p, at, arena_printf(p->memory, "__construct_%s", t->record->tag->name));
    return name->symbol->cuda && cuda_is_prelude_struct(t) ? name : NULL;
}

static expr *construct(parser *p, const token *constructor, const type *t, expr_list values) {
    const cuda_instance *instance = t->record->instance;
    return cuda_call(p, constructor, instance ? &instance->arguments : NULL, values);
}

expr *cuda_convert_by_constructor(parser *p, expr *e, const type *to) {
    const token *constructor = constructor_of(p, e->at, to);
    return constructor ? construct(p, constructor, to, (expr_list){&e, 1, 1}) : NULL;
}

/* construction: arguments | braces, after a type or a variable's name */
expr *cuda_parse_construction(parser *p, const token *at, const type *t) {
    if (parser_at(p, TOKEN_OPEN_BRACE))
        return parse_value_for(p, t);
    expr_list values = parse_arguments(p);
    const token *constructor = constructor_of(p, at, t);
    if (values.count == 1 && (!t->record || type_same(t, values.items[0]->type)))
        return check_cast(p, at, values.items[0], t);
    if (constructor)
        return construct(p, constructor, t, values);
    if (values.count)
        FAIL(p, at, "'%s' has no such constructor; use braces", SPELL(p, t));
    return zero_of(p, at, t);
}

static const struct {
    const char *name, *query;
} indices[] = {
    {"threadIdx", OPENCL_PREFIX "get_local_id"},
    {"blockIdx", OPENCL_PREFIX "get_group_id"},
    {"blockDim", OPENCL_PREFIX "get_local_size"},
    {"gridDim", OPENCL_PREFIX "get_num_groups"},
};

/* One axis is a query. The whole is the prelude's function of the same name after two underscores.
 */
static expr *parse_index(parser *p, const char *query) {
    const token *at = parser_take(p);
    const char *axes = "xyz";
    const char *axis =
        parser_at(p, TOKEN_DOT) && p->next[1].kind == TOKEN_NAME && p->next[1].length == 1
            ? strchr(axes, p->next[1].symbol->name[0])
            : NULL;
    if (!axis)
        return cuda_call(p, cuda_token(p, at, arena_printf(p->memory, "__%s", at->symbol->name)),
                         NULL, (expr_list){0});
    p->next += 2;
    const token *name = cuda_token(p, at, query);
    expr *number = expr_int(p, at, (int32_t)(axis - axes));
    builtin_find(p->memory, name->symbol);
    expr *answer = builtin_check(p, name, (expr_list){&number, 1, 1});
    return check_convert(p, answer, type_scalar(SCALAR_UINT));
}

static expr *parse_unbound_name(parser *p) {
    const token *name = p->next;
    for (size_t i = 0; i < COUNT_OF(indices); i++)
        if (token_is_named(name, indices[i].name))
            return parse_index(p, indices[i].query);
    if (token_is_named(name, "static_cast") || token_is_named(name, "reinterpret_cast") ||
        token_is_named(name, "const_cast"))
        return parse_named_cast(p);
    if (!name->symbol->cuda || !name->symbol->cuda->functions.count)
        return NULL;
    parser_take(p);
    bool has_template_arguments = parser_at(p, TOKEN_LESS);
    template_arguments given = {0};
    if (has_template_arguments)
        given = cuda_parse_template_arguments(p);
    if (parser_at(p, TOKEN_SHIFT_LEFT))
        FAIL(p, name, "a kernel cannot launch another");
    if (!parser_at(p, TOKEN_OPEN_PAREN))
        FAIL(p, name, "the function '%s' can only be called", name->symbol->name);
    return cuda_call(p, name, has_template_arguments ? &given : NULL, parse_arguments(p));
}

expr *cuda_parse_primary(parser *p) {
    const token *at = p->next;
    if (at->kind == TOKEN_OPEN_BRACKET)
        FAIL(p, at, "lambdas are not supported; use a __device__ function");
    if (at->kind == TOKEN_CHARACTER && at->length > 2) {
        int32_t code = literal_character(p->memory, parser_take(p));
        expr *e = expr_int(p, at, code);
        return code == (int8_t)code ? check_convert(p, e, type_scalar(SCALAR_CHAR)) : e;
    }
    if (cuda_names_template(at) && cuda_names_template_constant(at))
        return cuda_parse_template_constant(p);
    if (parse_starts_type(p, at)) {
        const type *t = parse_specifiers(p).type;
        return cuda_parse_construction(p, at, t);
    }
    return at->kind == TOKEN_NAME && !parser_lookup(p, at) ? parse_unbound_name(p) : NULL;
}
