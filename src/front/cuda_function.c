/* CUDA's functions. A signature is parsed when a call might mean it, and a body when a kernel
 * reaches it. */
#include "front/check.h"
#include "front/cuda.h"

/* A texture object is two parameters: an image, and a sampler named after it. A surface is one. */
void cuda_finish_parameter(parser *p, variable *v) {
    if (parser_accept(p, TOKEN_ASSIGN)) {
        v->default_value = p->next;
        p->next = cuda_skip_item(p->next);
    }
    if (v->type->kind != TYPE_IMAGE || v->type->qualifiers & QUALIFIER_READ_WRITE)
        return;
    v->sampler = ARENA_NEW(p->memory, variable);
    *v->sampler = (variable){.at = v->at, .type = &type_sampler};
    if (v->name) {
        v->sampler->at = cuda_token(p, v->at, arena_printf(p->memory, "%s_sampler", v->name));
        v->sampler->name = v->sampler->at->symbol->name;
    }
}

/* A trailing decltype would need the parameters in scope, so the body decides instead. */
static const type *parse_result(parser *p, const declarator *d) {
    if (!parser_accept(p, TOKEN_ARROW))
        return d->type;
    if (!parser_accept(p, TOKEN_TYPEOF))
        return parse_type_name(p);
    p->next = cuda_skip_group(p->next);
    return d->type;
}

static void run_signature(parser *p, cuda_task *task) {
    cuda_declaration *listed = task->declaration;
    if (!cuda_begin_instance(p, task))
        return;
    cuda_instance *instance = task->instance;
    specifiers given = parse_specifiers(p);
    declarator d = parse_named_declarator(p, &given);
    if (!d.is_function)
        parser_fail_expected(p, "a function's parameters");
    function *f = ARENA_NEW(p->memory, function);
    *f = (function){.at = d.at,
                    .name = d.name->name,
                    .result = parse_result(p, &d),
                    .params = {d.params.items, d.params.count, d.params.count},
                    .is_kernel = given.is_kernel,
                    .uses_fast_math = p->source->fast_math,
                    .cuda = ARENA_NEW(p->memory, cuda_function),
                    .definition = f};
    if (f->result->kind == TYPE_ARRAY || f->result->kind == TYPE_IMAGE)
        FAIL(p, d.at, "a function cannot return '%s'", SPELL(p, f->result));
    *f->cuda = (cuda_function){.instance = instance, .is_constexpr = given.is_constexpr};
    if (listed->has_body)
        f->cuda->body = parser_expect(p, TOKEN_OPEN_BRACE);
    if (listed->is_specialization && d.template_arguments) {
        p->next = d.template_arguments;
        instance->arguments = cuda_parse_template_arguments(p);
    }
    instance->function = f;
    VEC_PUSH(p->memory, &listed->instances, instance);
}

function *cuda_instantiate(parser *p, cuda_declaration *d, template_arguments given,
                           const char **error) {
    if (!d->is_template && d->instances.count)
        return d->instances.items[0]->function;
    cuda_task task = {
        .run = run_signature, .start = d->start, .declaration = d, .arguments = given};
    const char *failure = d->error ? d->error : cuda_attempt(p, &task);
    if (!failure)
        return task.instance->function;
    if (!d->is_template)
        d->error = failure;
    *error = failure;
    return NULL;
}

static bool has_same_parameters(const function *a, const function *b) {
    bool is_same = a->params.count == b->params.count;
    for (uint32_t i = 0; is_same && i < a->params.count; i++) {
        const type *x = a->params.items[i]->type;
        const type *y = b->params.items[i]->type;
        is_same = type_same(x, y) &&
                  !(x->base && ((x->base->qualifiers ^ y->base->qualifiers) & QUALIFIER_CONST));
    }
    return is_same;
}

static function *find_among(parser *p, const function *f, bool wants_specialization) {
    const cuda_instance *own = f->cuda->instance;
    const cuda_declarations *listed = &own->declaration->name->symbol->cuda->functions;
    for (uint32_t i = 0; i < listed->count; i++) {
        cuda_declaration *d = listed->items[i];
        const char *error = NULL;
        if (!d->has_body || d->name->scope != f->at->scope ||
            d->is_specialization != wants_specialization ||
            (!wants_specialization && d->parameters.count != own->arguments.count))
            continue;
        function *other = cuda_instantiate(p, d, own->arguments, &error);
        /* To pass over a specialisation that might be the one would run the wrong code. */
        if (wants_specialization && d->name[1].kind != TOKEN_LESS)
            cuda_pass_on(p, error);
        if (other && has_same_parameters(f, other) &&
            cuda_arguments_start(own->arguments, other->cuda->instance->arguments) &&
            (f->result->is_auto || type_same(f->result, other->result)))
            return other;
    }
    return NULL;
}

function *cuda_find_definition(parser *p, function *f) {
    function *found = f->cuda->instance->declaration->is_template ? find_among(p, f, true) : NULL;
    if (!found && !f->cuda->body)
        found = find_among(p, f, false);
    return found ? found : f;
}

static void run_body(parser *p, cuda_task *task) {
    function *f = task->function;
    const cuda_instance *instance = f->cuda->instance;
    cuda_bind_arguments(p, instance->declaration, instance->arguments);
    parse_function_definition(p, f);
    if (f->result->is_auto)
        f->result = &type_void;
    f->is_defined = true;
}

const char *cuda_parse_body(parser *p, function *f) {
    cuda_function *state = f->cuda;
    if (state->progress == PROGRESS_NONE) {
        state->progress = PROGRESS_BEGUN;
        state->error =
            cuda_attempt(p, &(cuda_task){.run = run_body, .start = state->body, .function = f});
        state->progress = PROGRESS_DONE;
    }
    return state->error;
}
