/* Calls in CUDA: choosing among overloads and templates, default arguments, and operators. */
#include "front/check.h"
#include "front/cuda.h"

typedef struct call {
    parser *p;
    const token *name;
    expr_list values; /* with a sampler after each texture object */
    VEC(function *) candidates;
    uint32_t nearness;
    const char *error; /* of an overload whose signature does not parse */
} call;

static _Noreturn void fail_arguments(const call *c, const char *problem) {
    text types = {.memory = c->p->memory};
    for (uint32_t i = 0; i < c->values.count; i++)
        if (c->values.items[i]->type->kind != TYPE_SAMPLER)
            text_printf(&types, "%s%s", i ? ", " : "", SPELL(c->p, c->values.items[i]->type));
    const char *name = c->name->symbol->name;
    skip_prefix(&name, "__member_");
    FAIL(c->p, c->name, "'%s' %s (%s)", name, problem, text_string(&types));
}

static expr_list with_samplers(parser *p, expr_list values) {
    expr_list all = {0};
    for (uint32_t i = 0; i < values.count; i++) {
        expr *e = values.items[i];
        VEC_PUSH(p->memory, &all, e);
        if (e->type->kind != TYPE_IMAGE)
            continue;
        if (e->kind != EXPR_VARIABLE)
            FAIL(p, e->at, "a texture object can only be passed by its parameter's name");
        if (!e->variable->sampler)
            continue;
        expr *sampler = check_variable(p, e->at, e->variable->sampler);
        VEC_PUSH(p->memory, &all, sampler);
    }
    return all;
}

/* Those of the nearest namespace hide the rest. A struct among the arguments brings any namespace
 * into view, as its own would be in C++. */
static void add_candidate(call *c, function *f) {
    uint32_t nearness = cuda_visibility(c->p, c->name, f->at->scope);
    for (uint32_t i = 0; i < c->values.count && !nearness && !c->name->is_qualified; i++)
        nearness = c->values.items[i]->type->record != NULL;
    if (nearness > c->nearness) {
        c->nearness = nearness;
        c->candidates.count = 0;
    }
    if (nearness == c->nearness)
        VEC_PUSH(c->p->memory, &c->candidates, f);
}

static void find_candidates(call *c, const template_arguments *given, expr_list values) {
    const cuda_name *listed = c->name->symbol->cuda;
    if (listed && listed->functions.count > MAX_OVERLOADS)
        FAIL(c->p, c->name, "there are more than the limit of %d overloads", MAX_OVERLOADS);
    for (uint32_t i = 0; listed && i < listed->functions.count; i++) {
        cuda_declaration *d = listed->functions.items[i];
        template_arguments known = given ? *given : (template_arguments){0};
        if (d->is_specialization || (given && !d->is_template) ||
            (d->is_template && !cuda_deduce(c->p, d, values, &known)))
            continue;
        function *f = cuda_instantiate(c->p, d, known, &c->error);
        if (f && check_worst_fit(c->p, f, c->values) != FIT_NONE)
            add_candidate(c, f);
    }
}

/* Between overloads that fit equally well, the file's own comes before the prelude's, a plain
 * function before a template, and a template that spells out more of its parameters before another.
 */
static int64_t precedence(const function *f) {
    const cuda_declaration *d = f->cuda->instance->declaration;
    int64_t detail = -(int64_t)d->parameters.count;
    const token *end = cuda_skip_group(d->name + 1);
    for (const token *t = d->name + 1; d->is_template && t < end; t++)
        detail += t->kind == TOKEN_STAR || t->kind == TOKEN_OPEN_BRACKET || t->kind == TOKEN_LESS;
    return ((int64_t)!d->is_prelude << 40) + ((int64_t)!d->is_template << 32) + detail;
}

static bool beats(const call *c, const function *a, const function *b) {
    if (check_is_better(c->p, a, b, c->values))
        return true;
    return check_fits_alike(c->p, a, b, c->values) && precedence(a) > precedence(b);
}

static function *choose(call *c) {
    parser *p = c->p;
    if (!c->candidates.count) {
        cuda_pass_on(p, c->error);
        fail_arguments(c, "does not take");
    }
    function *best = c->candidates.items[0];
    for (uint32_t i = 1; i < c->candidates.count; i++)
        best = beats(c, c->candidates.items[i], best) ? c->candidates.items[i] : best;
    for (uint32_t i = 0; i < c->candidates.count; i++) {
        function *other = c->candidates.items[i];
        if (other != best && !beats(c, best, other) &&
            cuda_find_definition(p, other) != cuda_find_definition(p, best))
            fail_arguments(c, "has several overloads that fit");
    }
    return best;
}

static void run_default(parser *p, cuda_task *task) {
    const cuda_instance *instance = task->function->cuda->instance;
    cuda_bind_arguments(p, instance->declaration, instance->arguments);
    task->value = check_convert(p, parse_value_for(p, task->type), task->type);
}

static expr *default_argument(call *c, function *declared, const variable *param) {
    if (!param->default_value)
        fail_arguments(c, "needs more arguments than");
    cuda_task task = {.run = run_default,
                      .start = param->default_value,
                      .stays_in_function = true,
                      .function = declared,
                      .type = param->type};
    cuda_pass_on(c->p, cuda_attempt(c->p, &task));
    return task.value;
}

static bool has_auto_result(const function *f) {
    const type *t = f->result;
    while (t->base)
        t = t->base;
    return t->is_auto;
}

/* Most bodies wait until a kernel is known to reach them. An error in the prelude's is the call's.
 */
static void prepare_callee(call *c, function *f) {
    parser *p = c->p;
    if (f->is_kernel)
        FAIL(p, c->name, "device code cannot call the __global__ function '%s'", f->name);
    if (!f->cuda->body)
        FAIL(p, c->name, "'%s' is declared but never defined", f->name);
    bool is_prelude = f->cuda->instance->declaration->is_prelude;
    bool needs_result = has_auto_result(f);
    const char *error =
        is_prelude || needs_result || f->cuda->is_constexpr ? cuda_parse_body(p, f) : NULL;
    if (error && is_prelude)
        fail_arguments(c, "does not take");
    cuda_pass_on(p, error);
    if (has_auto_result(f))
        FAIL(p, c->name, "'%s' is called before its result's type is known", f->name);
    if (f->result->record && !type_is_complete(f->result))
        FAIL(p, c->name, "'%s' is incomplete", SPELL(p, f->result));
}

static void convert_arguments(call *c, function *declared, const function *f) {
    parser *p = c->p;
    expr_list converted = {0};
    for (uint32_t i = 0; i < f->params.count; i++) {
        variable *param = f->params.items[i];
        expr *e = i < c->values.count ? check_convert(p, c->values.items[i], param->type)
                                      : default_argument(c, declared, declared->params.items[i]);
        if (param->type->kind == TYPE_IMAGE && e->kind == EXPR_VARIABLE)
            VEC_PUSH(p->memory, &e->variable->passed_to, param);
        VEC_PUSH(p->memory, &converted, e);
    }
    c->values = converted;
}

expr *cuda_call(parser *p, const token *name, const template_arguments *given, expr_list values) {
    call c = {.p = p, .name = name, .values = with_samplers(p, values)};
    find_candidates(&c, given, values);
    function *declared = choose(&c);
    function *f = cuda_find_definition(p, declared);
    prepare_callee(&c, f);
    convert_arguments(&c, declared, f);
    expr *e = expr_make(p, EXPR_CALL, name, f->result, c.values.items, c.values.count);
    e->callee = f;
    uint64_t bits = 0;
    if (e->is_constant && f->cuda->is_constexpr && type_is_scalar_number(f->result) &&
        constant_call(p->unit, e, &bits))
        return expr_constant(p, name, type_scalar(f->result->scalar), bits);
    parser_refer(p, (reference){.at = name, .function = f});
    expr_must_run(e);
    return f->result->is_reference ? cuda_follow(p, e) : e;
}

expr *cuda_check_operator(parser *p, const token *at, token_kind op, expr *left, expr *right) {
    const char *name = arena_printf(p->memory, "operator%s", token_kind_spelling(op));
    expr *operands[] = {left, right};
    uint32_t count = right ? 2 : 1;
    return cuda_call(p, cuda_token(p, at, name), NULL, (expr_list){operands, count, count});
}

bool cuda_is_prelude_struct(const type *t) {
    if (t->record && t->record->instance)
        return t->record->instance->declaration->is_prelude;
    const cuda_name *listed = t->record && t->record->tag ? t->record->tag->cuda : NULL;
    return listed && listed->objects.count && listed->objects.items[0]->is_prelude;
}

/* Only the prelude's types have members to call: its functions named __member_NAME. */
expr *cuda_parse_member_call(parser *p, expr *object, const token *name) {
    const token *free_name =
        cuda_token(p, name, arena_printf(p->memory, "__member_%s", name->symbol->name));
    if (!cuda_is_prelude_struct(object->type))
        cuda_fail_class(p, name);
    if (!free_name->symbol->cuda)
        FAIL(p, name, "'%s' has no member function '%s'", SPELL(p, object->type),
             name->symbol->name);
    expr_list written = parse_arguments(p);
    expr_list values = {0};
    for (uint32_t i = 0; i <= written.count; i++)
        VEC_PUSH(p->memory, &values, i ? written.items[i - 1] : object);
    return cuda_call(p, free_name, NULL, values);
}
