/* Declarations of types, variables and functions. */
#include "front/check.h"
#include "front/cuda.h"
#include "front/stream.h"

static const type *aligned_type(parser *p, const type *t, uint32_t align_bytes) {
    if (!align_bytes)
        return t;
    type *copy = type_copy(p->memory, t);
    copy->align_bytes = align_bytes;
    return copy;
}

void parse_typedef(parser *p, const declarator *d) {
    if (d->is_function)
        FAIL(p, d->at, "function types are not supported");
    const binding *earlier = d->name->ordinary;
    if (parser_is_in_scope(p, earlier) && earlier->kind == BINDING_TYPE &&
        type_same(earlier->type, d->type))
        return;
    type *named = type_copy(p->memory, aligned_type(p, d->type, d->attributes.align_bytes));
    named->alias = d->name->name;
    parser_bind(p, d->at, &d->name->ordinary, BINDING_TYPE)->type = named;
}

/* Variables */

void parse_check_object(parser *p, const variable *v) {
    if (!type_is_complete(v->type))
        FAIL(p, v->at, "'%s' has the incomplete type '%s'", v->name, SPELL(p, v->type));
    if (type_size(v->type) > MAX_OBJECT_MIB << 20)
        FAIL(p, v->at, "'%s' is larger than the limit of %d MiB", v->name, MAX_OBJECT_MIB);
}

/* A constant number needs no memory, and may size an array. */
static void remember_value(parser *p, variable *v) {
    const type *t = v->type;
    uint64_t bits[MAX_COMPONENTS];
    if (!v->initializer || !(t->qualifiers & (QUALIFIER_CONST | QUALIFIER_CONSTANT)) ||
        (t->qualifiers & QUALIFIER_VOLATILE) ||
        (t->kind != TYPE_NUMBER && t->kind != TYPE_SAMPLER) ||
        !constant_evaluate(p->unit, v->initializer->values.items[0].value, bits))
        return;
    uint32_t count = t->kind == TYPE_NUMBER ? t->count : 1;
    uint64_t *kept = ARENA_ARRAY(p->memory, uint64_t, count);
    for (uint32_t i = 0; i < count; i++)
        kept[i] = bits[i];
    v->known_bits = kept;
}

variable *parse_bind_variable(parser *p, const declarator *d, const type *t) {
    variable *v = parser_new_variable(p, d->at, d->name->name, t);
    parser_bind(p, d->at, &d->name->ordinary, BINDING_VARIABLE)->variable = v;
    return v;
}

/* Finds what an `extern` declaration, or a definition after one, stands for. */
static variable *earlier_constant(parser *p, const specifiers *given, const declarator *d) {
    const binding *earlier = d->name->ordinary;
    if (!earlier || earlier->kind != BINDING_VARIABLE ||
        type_space(earlier->variable->type) != IR_CONSTANT ||
        !(parser_is_in_scope(p, earlier) || given->storage == TOKEN_EXTERN))
        return NULL;
    if (!type_same(earlier->variable->type, d->type))
        FAIL(p, d->at, "'%s' was declared with type '%s'", d->name->name,
             SPELL(p, earlier->variable->type));
    return earlier->variable;
}

void parse_finish_constant(parser *p, variable *v) {
    parse_check_object(p, v);
    const expr *culprit = NULL;
    v->data = constant_data(p->unit, v, &culprit);
    if (!v->data)
        FAIL(p, culprit->at, "the initialiser of constant data must be a constant");
    remember_value(p, v);
}

static void declare_constant(parser *p, const specifiers *given, const declarator *d,
                             const type *t) {
    bool is_read_only = (t->qualifiers & QUALIFIER_CONST) || t->kind == TYPE_SAMPLER;
    if (type_space(t) != IR_CONSTANT && (type_space(t) != IR_PRIVATE || !is_read_only))
        FAIL(p, d->at, "'%s' outlives a kernel, so it must be 'constant'", d->name->name);
    t = type_qualified(p->memory, t, QUALIFIER_CONSTANT);
    variable *v = earlier_constant(p, given, d);
    if (!v) {
        v = parse_bind_variable(p, d, t);
        v->is_static =
            given->storage == TOKEN_STATIC || (p->function && given->storage != TOKEN_EXTERN);
        VEC_PUSH(p->memory, &p->unit->globals, v);
    }
    if (!parser_accept(p, TOKEN_ASSIGN)) {
        if (given->storage != TOKEN_EXTERN)
            FAIL(p, d->at, "the constant '%s' needs an initialiser", v->name);
        return;
    }
    if (v->initializer)
        FAIL(p, d->at, "'%s' is already defined", v->name);
    if (!t->is_unsized)
        v->type = t;
    parse_initializer(p, v);
    parse_finish_constant(p, v);
}

void parse_finish_local(parser *p, variable *v, stmt_list *out) {
    parse_check_object(p, v);
    remember_value(p, v);
    stmt_append(p, out, STMT_DECLARATION, v->at)->variable = v;
}

static void declare_variable(parser *p, const specifiers *given, const declarator *d,
                             stmt_list *out) {
    const type *t = d->type;
    if (d->attributes.align_bytes > type_align(t))
        t = aligned_type(p, t, d->attributes.align_bytes);
    if (t->kind == TYPE_IMAGE)
        FAIL(p, d->at, "'%s' can only be a parameter's type", SPELL(p, t));
    if (p->cuda) {
        cuda_declare_variable(p, given, d, t, out);
        return;
    }
    if (given->is_kernel || given->is_inline)
        FAIL(p, d->at, "'kernel' and 'inline' are for functions");
    if (!p->function || given->storage != TOKEN_END || type_space(t) == IR_CONSTANT) {
        declare_constant(p, given, d, t);
        return;
    }
    if (type_space(t) == IR_GLOBAL)
        FAIL(p, d->at, "a variable cannot be 'global'; only what a pointer points at can");
    if (type_space(t) == IR_LOCAL) {
        if (!p->function->is_kernel)
            FAIL(p, d->at, "only a kernel can declare 'local' variables");
        if (parser_at(p, TOKEN_ASSIGN))
            FAIL(p, p->next, "a 'local' variable cannot have an initialiser");
        parser_note_beyond_streams(p, d->at);
    }
    variable *v = parse_bind_variable(p, d, t);
    if (parser_accept(p, TOKEN_ASSIGN))
        parse_initializer(p, v);
    parse_finish_local(p, v, out);
}

/* Functions */

static bool has_parameters_of(const function *f, const declarator *d) {
    if (f->params.count != d->params.count)
        return false;
    for (uint32_t i = 0; i < f->params.count; i++)
        if (!type_same(f->params.items[i]->type, d->params.items[i]->type) ||
            f->params.items[i]->stream != d->params.items[i]->stream ||
            f->params.items[i]->gather_rank != d->params.items[i]->gather_rank)
            return false;
    return true;
}

static function *new_function(parser *p, const declarator *d) {
    function *f = ARENA_NEW(p->memory, function);
    *f = (function){.at = d->at,
                    .name = d->name->name,
                    .result = d->type,
                    .is_overloadable = d->attributes.is_overloadable,
                    .attributes = "",
                    .is_library = p->source->is_library,
                    .is_partial = p->source->is_partial,
                    .uses_fast_math = p->source->fast_math};
    VEC_PUSH(p->memory, &p->unit->functions, f);
    return f;
}

static function *find_or_add_function(parser *p, const declarator *d) {
    binding *b = d->name->ordinary;
    if (!b || b->kind != BINDING_FUNCTION) {
        b = parser_bind(p, d->at, &d->name->ordinary, BINDING_FUNCTION);
        return b->function = new_function(p, d);
    }
    function **link = &b->function;
    for (uint32_t count = 1; *link; link = &(*link)->next_overload, count++) {
        function *f = *link;
        bool is_same = has_parameters_of(f, d);
        if (is_same && type_same(f->result, d->type))
            return f;
        if (is_same || !(f->is_overloadable && d->attributes.is_overloadable))
            FAIL(p, d->at, "'%s' was declared with other types", f->name);
        if (count == MAX_OVERLOADS)
            FAIL(p, d->at, "there are more than the limit of %d overloads", MAX_OVERLOADS);
    }
    return *link = new_function(p, d);
}

static function *declare_function(parser *p, const specifiers *given, const declarator *d) {
    if (d->type->kind == TYPE_ARRAY || d->type->kind == TYPE_IMAGE)
        FAIL(p, d->at, "a function cannot return '%s'", SPELL(p, d->type));
    if (type_space(d->type) != IR_PRIVATE)
        FAIL(p, d->at, "a function's result cannot have an address space");
    function *f = find_or_add_function(p, d);
    f->is_kernel |= given->is_kernel;
    f->is_static |= given->storage == TOKEN_STATIC;
    f->is_inline |= given->is_inline;
    if (d->attributes.kernel_text)
        f->attributes = d->attributes.kernel_text;
    if (d->attributes.resident_groups)
        f->resident_groups = d->attributes.resident_groups;
    for (uint32_t axis = 0; axis < 3 && d->attributes.required_local_size[axis]; axis++)
        f->required_local_size[axis] = d->attributes.required_local_size[axis];
    if (!f->is_defined) {
        f->params.items = d->params.items;
        f->params.count = f->params.capacity = d->params.count;
    }
    f->is_reduction |= given->is_reduction || stream_has_param(f, STREAM_REDUCE);
    for (uint32_t i = 0; i < d->params.count; i++)
        if (d->params.items[i]->stream != STREAM_NONE && (!f->is_kernel || f->is_overloadable))
            FAIL(
                p, d->params.items[i]->at,
                "only a kernel's parameter can be a stream, and the kernel cannot be overloadable");
    return f;
}

void parse_function_definition(parser *p, function *f) {
    if (f->result->kind != TYPE_VOID)
        parse_check_object(p, &(variable){.at = f->at, .name = f->name, .type = f->result});
    p->function = f;
    parser_open_scope(p);
    for (uint32_t i = 0; i < f->params.count; i++) {
        variable *param = f->params.items[i];
        param->index = f->variable_count++;
        if (param->name)
            parser_bind(p, param->at, &param->at->symbol->ordinary, BINDING_VARIABLE)->variable =
                param;
        else
            param->name = arena_printf(p->memory, "unnamed%u", i);
        parse_check_object(p, param);
    }
    p->tallest = NULL;
    f->body = parse_function_body(p);
    f->height = p->tallest ? p->tallest->height : 0;
    parser_close_scope(p);
    p->function = NULL;
}

static void define_function(parser *p, function *f, const declarator *d) {
    if (p->function)
        FAIL(p, d->at, "a function cannot be defined inside another; is a '}' missing?");
    if (f->is_defined)
        FAIL(p, d->at, "'%s' is already defined", f->name);
    f->at = d->at;
    f->is_defined = true;
    parse_function_definition(p, f);
    /* A stream kernel that gives a value can only be called. */
    bool is_helper =
        f->result->kind != TYPE_VOID && (p->symbols.is_brook || stream_has_param(f, STREAM_NONE));
    if (f->is_kernel && !is_helper) {
        kernel_definition described = {.function = f,
                                       .signature = signature_describe(p->memory, f)};
        VEC_PUSH(p->memory, &p->unit->kernels, described);
    }
}

/* static-assert: '_Static_assert' '(' constant [',' string] ')' ';' */
void parse_static_assert(parser *p) {
    const token *at = parser_take(p);
    parser_expect(p, TOKEN_OPEN_PAREN);
    bool holds = parse_integer_constant(p) != 0;
    const expr *message = parser_accept(p, TOKEN_COMMA) ? parse_string(p) : NULL;
    parser_expect(p, TOKEN_CLOSE_PAREN);
    parser_expect(p, TOKEN_SEMICOLON);
    if (!holds)
        FAIL(p, at, "static assertion failed%s%s", message ? ": " : "",
             message ? (const char *)message->variable->data->bytes : "");
}

/* declaration: specifiers [declarator ['=' initializer] {',' ...}] ';'
 *            | specifiers declarator block | static-assert */
void parse_declaration(parser *p, stmt_list *out) {
    if (parser_at(p, TOKEN_STATIC_ASSERT)) {
        parse_static_assert(p);
        return;
    }
    if (parser_at(p, TOKEN_USING) || parser_at(p, TOKEN_NAMESPACE)) {
        cuda_parse_using(p);
        return;
    }
    specifiers given = parse_specifiers(p);
    if (parser_accept(p, TOKEN_SEMICOLON))
        return;
    do {
        declarator d = parse_named_declarator(p, &given);
        if (given.storage == TOKEN_TYPEDEF) {
            parse_typedef(p, &d);
        } else if (!d.is_function) {
            declare_variable(p, &given, &d, out);
        } else if (!p->cuda) { /* whose functions are found by their own index */
            function *f = declare_function(p, &given, &d);
            if (parser_at(p, TOKEN_OPEN_BRACE)) {
                define_function(p, f, &d);
                return;
            }
        }
    } while (parser_accept(p, TOKEN_COMMA));
    parser_expect(p, TOKEN_SEMICOLON);
}
