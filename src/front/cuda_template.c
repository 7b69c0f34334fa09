/* Templates: their parameters, arguments and deduction. An instance is
 * the declaration parsed again, with the parameters bound as typedefs and constants. */
#include "front/check.h"
#include "front/cuda.h"

/* parameter: ('class' | 'typename' | type) [name] ['=' default], which ends before `end` */
static template_parameter read_parameter(const token *t, const token *end) {
    template_parameter parameter = {0};
    bool is_type = t->kind == TOKEN_CLASS || (t->kind == TOKEN_TYPENAME && t[2].kind != TOKEN_LESS);
    parameter.type = is_type ? NULL : t;
    for (t++; t < end && t->kind != TOKEN_ASSIGN;
         t = t->kind == TOKEN_LESS ? cuda_skip_angles(t) : t + 1)
        parameter.name = t->kind == TOKEN_NAME ? t : NULL;
    parameter.default_value = t < end ? t + 1 : NULL;
    return parameter;
}

const token *cuda_read_template_header(parser *p, cuda_declaration *d, const token *open) {
    const token *after = cuda_skip_angles(open);
    for (const token *t = open + 1; t < after - 1;) {
        const token *end = t;
        while (end < after - 1 && end->kind != TOKEN_COMMA)
            end = end->kind == TOKEN_LESS ? cuda_skip_angles(end) : cuda_skip_group(end);
        end = end < after ? end : after - 1;
        if (d->parameters.count < MAX_PARAMETERS)
            VEC_PUSH(p->memory, &d->parameters, read_parameter(t, end));
        t = end + 1;
    }
    d->is_template = d->parameters.count != 0;
    d->is_specialization = !d->is_template;
    return after;
}

/* argument: type-name | constant */
template_argument cuda_parse_template_argument(parser *p) {
    template_argument argument = {.is_known = true};
    uint32_t outer_nesting = p->angle_nesting;
    parser_nest(p);
    p->angle_nesting = p->nesting;
    if (parse_starts_type(p, p->next) && !cuda_is_construction(p->next))
        argument.type = parse_type_name(p);
    else
        argument.value = parse_integer_constant(p);
    p->angle_nesting = outer_nesting;
    parser_unnest(p);
    return argument;
}

/* arguments: '<' [argument {',' argument}] '>', where '>>' closes two lists */
template_arguments cuda_parse_template_arguments(parser *p) {
    template_arguments arguments = {0};
    parser_expect(p, TOKEN_LESS);
    while (!parser_at(p, TOKEN_GREATER) && !parser_at(p, TOKEN_SHIFT_RIGHT)) {
        if (arguments.count)
            parser_expect(p, TOKEN_COMMA);
        template_argument argument = cuda_parse_template_argument(p);
        VEC_PUSH(p->memory, &arguments, argument);
    }
    p->has_half_angle = parser_at(p, TOKEN_SHIFT_RIGHT) && !p->has_half_angle;
    if (!p->has_half_angle)
        parser_take(p);
    return arguments;
}

static bool is_same_argument(template_argument a, template_argument b) {
    if (!a.type || !b.type)
        return a.type == b.type && a.value == b.value;
    for (; type_same(a.type, b.type) && a.type->qualifiers == b.type->qualifiers;
         a.type = a.type->base, b.type = b.type->base)
        if (!a.type->base)
            return true;
    return false;
}

bool cuda_arguments_start(template_arguments all, template_arguments first) {
    bool matches = first.count <= all.count;
    for (uint32_t i = 0; matches && i < first.count; i++)
        matches = is_same_argument(all.items[i], first.items[i]);
    return matches;
}

/* Deduction reads a parameter's tokens, because its type cannot be made before T is known. */

typedef struct deducer {
    parser *p;
    const cuda_declaration *d;
    template_arguments *known;
    uint32_t explicit_count;
    bool agrees;
} deducer;

int32_t cuda_parameter_index(const cuda_declaration *d, const token *t) {
    for (uint32_t i = 0; t->kind == TOKEN_NAME && i < d->parameters.count; i++)
        if (d->parameters.items[i].name && d->parameters.items[i].name->symbol == t->symbol)
            return (int32_t)i;
    return -1;
}

static void learn(deducer *e, const token *name, template_argument argument) {
    int32_t index = cuda_parameter_index(e->d, name);
    if (index < (int32_t)e->explicit_count)
        return;
    template_argument *slot = &e->known->items[index];
    e->agrees &= !slot->is_known || is_same_argument(*slot, argument);
    *slot = argument;
    slot->is_known = true;
}

/* From `Name<T, N>`, where `t` is the name. */
static void learn_from_instance(deducer *e, const token *t, const type *given) {
    const cuda_instance *instance = given->record ? given->record->instance : NULL;
    if (!instance || instance->declaration->name->symbol != t->symbol ||
        cuda_skip_angles(t + 1)->kind == TOKEN_COLON)
        return;
    for (uint32_t i = 0; i < instance->arguments.count; i++, t += 2) {
        if (t[1].kind != (i ? TOKEN_COMMA : TOKEN_LESS) || t[2].kind == TOKEN_END)
            return;
        learn(e, t + 2, instance->arguments.items[i]);
    }
}

/* Takes the pointers and arrays that the declarator writes off the argument's type. */
static const type *strip_declarator(deducer *e, const token *t, const token *end,
                                    const type *given) {
    uint32_t pointers = 0;
    for (; t < end && given; t++) {
        pointers += t->kind == TOKEN_STAR;
        if (t->kind != TOKEN_OPEN_BRACKET)
            continue;
        if (given->kind == TYPE_ARRAY && t[1].kind == TOKEN_NAME &&
            t[2].kind == TOKEN_CLOSE_BRACKET)
            learn(e, t + 1, (template_argument){.value = given->count});
        given = given->kind == TYPE_ARRAY ? type_element(e->p->memory, given) : given->base;
        t = cuda_skip_group(t) - 1;
    }
    for (; pointers && given; pointers--)
        given = given->kind == TYPE_POINTER ? given->base : NULL;
    return given;
}

static void deduce_parameter(deducer *e, const token *start, const token *end, const type *given) {
    parser *p = e->p;
    const token *base = NULL;
    uint32_t written = 0;
    bool is_reference = false;
    bool is_derived = false;
    for (const token *t = start; t < end; t++) {
        if (t->kind == TOKEN_ASSIGN)
            end = t;
        base = base || t->kind != TOKEN_NAME ? base : t;
        is_reference |= t->kind == TOKEN_AND || t->kind == TOKEN_AND_AND;
        is_derived |= t->kind == TOKEN_STAR || t->kind == TOKEN_OPEN_BRACKET;
        written |= is_derived ? 0 : parse_qualifier(t);
    }
    int32_t index = base ? cuda_parameter_index(e->d, base) : -1;
    if (!is_reference && given->kind == TYPE_ARRAY)
        given = parser_pointer(p, start, type_element(p->memory, given));
    given = strip_declarator(e, start, end, given);
    if (!given || !base)
        return;
    type *plain = type_copy(p->memory, type_in_space(p->memory, given, 0));
    plain->qualifiers &= is_reference || is_derived ? ~written : 0;
    if (index >= 0 && !e->d->parameters.items[index].type)
        learn(e, base, (template_argument){.type = plain});
    else
        learn_from_instance(e, base, plain);
}

bool cuda_deduce(parser *p, const cuda_declaration *d, expr_list values,
                 template_arguments *known) {
    deducer e = {p, d, known, known->count, known->count <= d->parameters.count};
    template_arguments given = *known;
    *known = (template_arguments){0};
    for (uint32_t i = 0; i < d->parameters.count; i++)
        VEC_PUSH(p->memory, known, i < given.count ? given.items[i] : (template_argument){0});
    const token *t = d->name + 1;
    for (uint32_t i = 0; i < values.count && t->kind == (i ? TOKEN_COMMA : TOKEN_OPEN_PAREN); i++) {
        const token *end = cuda_skip_item(t + 1);
        if (values.items[i]->type != &cuda_braces)
            deduce_parameter(&e, t + 1, end, values.items[i]->type);
        t = end;
    }
    for (uint32_t i = 0; i < d->parameters.count; i++)
        e.agrees &= known->items[i].is_known || d->parameters.items[i].default_value;
    return e.agrees;
}

static void bind_argument(parser *p, const template_parameter *parameter,
                          template_argument *given) {
    const token *at = parameter->name ? parameter->name : p->next;
    if (!parameter->type != (given->type != NULL))
        FAIL(p, at, "this template parameter needs a %s", parameter->type ? "number" : "type");
    const type *t = given->type;
    if (parameter->type) {
        p->next = parameter->type;
        t = parse_specifiers(p).type;
        if (!type_is_scalar_integer(t))
            FAIL(p, at, "a template's parameter must be a type or an integer");
        expr *wide = expr_constant(p, at, type_scalar(SCALAR_LONG), (uint64_t)given->value);
        constant_integer(p->unit, check_convert(p, wide, t), &given->value);
    }
    if (!parameter->name)
        return;
    binding *b = parser_bind(p, at, &at->symbol->ordinary,
                             parameter->type ? BINDING_ENUMERATOR : BINDING_TYPE);
    b->type = t;
    if (parameter->type)
        b->bits = (uint64_t)given->value & ir_kind_mask(scalars[t->scalar].kind);
}

template_arguments cuda_bind_arguments(parser *p, const cuda_declaration *d,
                                       template_arguments given) {
    const token *resume = p->next;
    template_arguments all = {0};
    parser_open_scope(p);
    if (d->is_template && given.count > d->parameters.count)
        FAIL(p, d->name, "'%s' is given too many template arguments", d->name->symbol->name);
    for (uint32_t i = 0; i < d->parameters.count; i++) {
        const template_parameter *parameter = &d->parameters.items[i];
        template_argument argument = i < given.count ? given.items[i] : (template_argument){0};
        if (!argument.is_known && !parameter->default_value)
            FAIL(p, d->name, "'%s' needs more template arguments", d->name->symbol->name);
        if (!argument.is_known) {
            p->next = parameter->default_value;
            argument = cuda_parse_template_argument(p);
            p->has_half_angle = false;
        }
        bind_argument(p, parameter, &argument);
        VEC_PUSH(p->memory, &all, argument);
    }
    p->next = resume;
    return all;
}

bool cuda_begin_instance(parser *p, cuda_task *task) {
    cuda_declaration *d = task->declaration;
    template_arguments all = cuda_bind_arguments(p, d, task->arguments);
    for (uint32_t i = 0; i < d->instances.count; i++) {
        task->instance = d->instances.items[i];
        if (cuda_arguments_start(task->instance->arguments, all))
            return false;
    }
    if (d->is_template && ++p->cuda->instance_count > MAX_INSTANCES)
        FAIL(p, d->name, "templates have more than the limit of %d instances", MAX_INSTANCES);
    task->instance = ARENA_NEW(p->memory, cuda_instance);
    *task->instance = (cuda_instance){.declaration = d, .arguments = all};
    return true;
}

/* A typedef may have the name of a namespace's template, as `complex` often does. */
bool cuda_names_template(const token *t) {
    const cuda_name *listed = t->kind == TOKEN_NAME ? t->symbol->cuda : NULL;
    return listed && listed->type_templates.count && t[1].kind == TOKEN_LESS &&
           !(t->symbol->ordinary && t->symbol->ordinary->kind != BINDING_TYPE) &&
           !listed->functions.count && (!listed->objects.count || listed->is_typedef_somewhere);
}

bool cuda_names_type_template(const token *t) {
    return cuda_names_template(t) && !cuda_names_template_constant(t);
}
