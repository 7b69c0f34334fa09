/* Finds a CUDA file's kernels. Each __global__ function gets an ordinary kernel around it, whose
 * parameters have address spaces and include the variables that outlive functions. */
#include "front/check.h"
#include "front/cuda.h"

#include <ctype.h>

static void parse_all_reached(parser *p, function *root) {
    VEC(function *) reached = {0};
    VEC_PUSH(p->memory, &reached, root);
    root->cuda->reached_from = root;
    for (uint32_t next = 0; next < reached.count; next++) {
        function *f = reached.items[next];
        cuda_pass_on(p, cuda_parse_body(p, f));
        for (uint32_t i = 0; i < f->references.count; i++) {
            function *callee = f->references.items[i].function;
            if (callee && callee->cuda->reached_from != root) {
                callee->cuda->reached_from = root;
                VEC_PUSH(p->memory, &reached, callee);
            }
        }
    }
}

/* Calls do not recurse, so this ends. Each parameter is followed once. */
static uint32_t shapes_read(variable *texture) {
    while (texture->passed_to.count)
        texture->texture_shapes |=
            shapes_read(texture->passed_to.items[--texture->passed_to.count]);
    return texture->texture_shapes;
}

static const type *texture_type(parser *p, variable *texture) {
    uint32_t shapes = shapes_read(texture);
    if (shapes & (shapes - 1))
        FAIL(p, texture->at, "the texture '%s' is read as more than one shape", texture->name);
    type *t = type_copy(p->memory, texture->type);
    t->shape = shapes ? (kernel_texture_shape)__builtin_ctz(shapes) : KERNEL_TEXTURE_2D;
    return t;
}

static const type *pointer_into(parser *p, const token *at, const type *base, uint32_t space) {
    return type_pointer(p->memory, at, type_in_space(p->memory, base, space));
}

static const type *outer_type(parser *p, variable *param) {
    const type *t = param->type;
    if (t->kind == TYPE_POINTER)
        return type_qualified(p->memory, pointer_into(p, param->at, t->base, QUALIFIER_GLOBAL),
                              t->qualifiers);
    if (t->kind == TYPE_IMAGE)
        return texture_type(p, param);
    return type_same(t, type_scalar(SCALAR_BOOL)) ? type_scalar(SCALAR_UCHAR) : t;
}

static variable *add_param(parser *p, const token *at, const char *name, const type *t) {
    variable *v = parser_new_variable(p, at, name, t);
    VEC_PUSH(p->memory, &p->function->params, v);
    return v;
}

static void add_call(parser *p, function *inner) {
    expr_list values = {0};
    for (uint32_t i = 0; i < inner->params.count; i++) {
        variable *param = inner->params.items[i];
        variable *v = add_param(p, param->at, param->name, outer_type(p, param));
        expr *value = EXPR(p, EXPR_CONVERT, v->at, param->type, check_variable(p, v->at, v));
        VEC_PUSH(p->memory, &values, value);
    }
    expr *call = expr_make(p, EXPR_CALL, inner->at, inner->result, values.items, values.count);
    call->callee = inner;
    parser_refer(p, (reference){.at = inner->at, .function = inner});
    stmt_list body = {0};
    stmt_append(p, &body, STMT_EXPRESSION, inner->at)->value = expr_must_run(call);
    p->function->body = body.first;
}

/* Every `extern __shared__` array starts at the same address. */
static void add_hidden_params(parser *p) {
    const variable *dynamic = NULL;
    for (uint32_t i = 0; i < p->function->provided.count; i++) {
        provided *needed = &p->function->provided.items[i];
        const variable *v = needed->variable;
        if (v->provision == PROVIDED_BY_PROGRAM) {
            needed->param = add_param(p, v->at, v->name, type_pointer(p->memory, v->at, v->type));
        } else if (v->provision == PROVIDED_AT_LAUNCH) {
            const type *widest = type_vector(SCALAR_DOUBLE, MAX_COMPONENTS);
            if (!dynamic)
                dynamic =
                    add_param(p, v->at, v->name, pointer_into(p, v->at, widest, QUALIFIER_LOCAL));
            needed->param = dynamic;
        }
    }
}

/* Older code writes to volatile shared memory with no barrier, trusting a warp to keep in step. */
static bool may_count_on_lockstep(const function *f) {
    for (uint32_t i = 0; f->stores_volatile && i < f->provided.count; i++)
        if (f->provided.items[i].variable->provision != PROVIDED_BY_PROGRAM)
            return true;
    return false;
}

static void run_kernel(parser *p, cuda_task *task) {
    function *inner = cuda_find_definition(p, task->instance->function);
    function *outer = task->function;
    parse_all_reached(p, inner);
    link_check(p->unit, inner);
    outer->result = inner->result;
    p->function = outer;
    add_call(p, inner);
    link_check(p->unit, outer);
    add_hidden_params(p);
    kernel_signature signature = signature_describe(p->memory, outer);
    signature.hidden_count = outer->params.count - inner->params.count;
    signature.needs_warps = outer->uses_subgroups || may_count_on_lockstep(outer);
    VEC_PUSH(p->memory, &p->unit->kernels, (kernel_definition){outer, signature, NULL});
}

static bool is_kernel_name(const front_unit *unit, const char *name) {
    for (uint32_t i = 0; i < unit->kernels.count; i++)
        if (strcmp(unit->kernels.items[i].signature.name, name) == 0)
            return true;
    return false;
}

/* The name must be an identifier: sum<float, 256> is sum_float_256, and a second `sum` is sum_2. */
static const char *kernel_name(parser *p, const cuda_declaration *d, template_arguments arguments) {
    text name = {.memory = p->memory};
    text_add(&name, d->name->symbol->name);
    for (uint32_t i = 0; i < arguments.count; i++) {
        if (arguments.items[i].type)
            text_printf(&name, "_%s", type_spell_plain(p->memory, arguments.items[i].type));
        else
            text_printf(&name, "_%lld", (long long)arguments.items[i].value);
    }
    for (size_t i = 0; i < name.length; i++)
        name.bytes[i] = isalnum((unsigned char)name.bytes[i]) ? name.bytes[i] : (char)'_';
    const char *unique = text_string(&name);
    for (uint32_t number = 2; is_kernel_name(p->unit, unique); number++)
        unique = arena_printf(p->memory, "%s_%u", text_string(&name), number);
    return unique;
}

/* A kernel that has an error is listed all the same, so that asking for it gives that error. */
static void add_kernel(parser *p, const cuda_declaration *d, cuda_instance *instance,
                       const char *error) {
    if (p->unit->kernels.count == MAX_KERNELS)
        FAIL(p, d->name, "there are more than the limit of %d kernels", MAX_KERNELS);
    function *outer = ARENA_NEW(p->memory, function);
    *outer = (function){.at = d->name, .attributes = "", .is_kernel = true, .is_defined = true};
    outer->name = kernel_name(p, d, instance ? instance->arguments : (template_arguments){0});
    cuda_task task = {
        .run = run_kernel, .start = d->start, .instance = instance, .function = outer};
    error = instance ? cuda_attempt(p, &task) : error;
    kernel_signature failed = {
        .name = outer->name, .attributes = "", .error = error, .place = d->name->place};
    if (error)
        VEC_PUSH(p->memory, &p->unit->kernels, (kernel_definition){outer, failed, NULL});
}

static void run_mention(parser *p, cuda_task *task) {
    cuda_declaration *d = task->declaration;
    template_arguments given = cuda_parse_template_arguments(p);
    cuda_instantiate(p, d, given,
                     given.count == d->parameters.count ? &d->instance_error : &(const char *){0});
}

static void run_no_instance(parser *p, cuda_task *task) {
    const char *name = task->declaration->name->symbol->name;
    cuda_pass_on(p, task->declaration->instance_error);
    FAIL(p, task->declaration->name,
         "the template '%s' has no instance; name one with -D 'RUNNEL_INSTANCES=%s<...>'", name,
         name);
}

/* A template's instances are those that the file spells out anywhere, host code included. */
static void add_template_kernels(parser *p, cuda_declaration *d) {
    for (const token *t = p->cuda->tokens; t->kind != TOKEN_END; t++)
        if (t->kind == TOKEN_NAME && t->symbol == d->name->symbol && t[1].kind == TOKEN_LESS)
            cuda_attempt(p, &(cuda_task){.run = run_mention, .start = t + 1, .declaration = d});
    const char *error = NULL;
    if (!d->instances.count)
        cuda_instantiate(p, d, (template_arguments){0}, &error);
    for (uint32_t i = 0; i < d->instances.count; i++)
        add_kernel(p, d, d->instances.items[i], NULL);
    cuda_task explain = {.run = run_no_instance, .start = d->start, .declaration = d};
    if (!d->instances.count)
        add_kernel(p, d, NULL, cuda_attempt(p, &explain));
}

void cuda_parse_source(parser *p, token *tokens) {
    p->cuda = ARENA_NEW(p->memory, cuda);
    p->cuda->tokens = tokens;
    cuda_simplify_tokens(p, tokens);
    cuda_index(p);
    for (uint32_t i = 0; i < p->cuda->kernels.count; i++) {
        cuda_declaration *d = p->cuda->kernels.items[i];
        const char *error = NULL;
        if (d->is_template) {
            add_template_kernels(p, d);
        } else {
            bool parses = cuda_instantiate(p, d, (template_arguments){0}, &error) != NULL;
            add_kernel(p, d, parses ? d->instances.items[0] : NULL, error);
        }
    }
    /* The host may set a variable that no kernel reads. */
    for (uint32_t i = 0; i < p->cuda->variables.count; i++)
        cuda_load_declaration(p, p->cuda->variables.items[i]);
}
