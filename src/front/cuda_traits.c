/* Structs that describe types: their member typedefs and constants, and specialised templates. */
#include "front/check.h"
#include "front/cuda.h"

void cuda_close_struct_scope(parser *p, record *r) {
    for (uint32_t i = p->bindings.count; i-- && parser_is_in_scope(p, p->bindings.items[i]);)
        VEC_PUSH(p->memory, &r->declared, p->bindings.items[i]);
    parser_close_scope(p);
}

static const binding *declared_in(const type *owner, const symbol *name) {
    for (uint32_t i = 0; owner->record && i < owner->record->declared.count; i++)
        if (owner->record->declared.items[i]->home == &name->ordinary)
            return owner->record->declared.items[i];
    return NULL;
}

const binding *cuda_lookup_member(parser *p, const token *name) {
    const char *whole = name->symbol->name, *colon = strrchr(whole, ':');
    if (!colon || colon - whole < 2)
        return NULL;
    token owner =
        *cuda_token(p, name, arena_printf(p->memory, "%.*s", (int)(colon - 1 - whole), whole));
    owner.is_qualified = false;
    parser_nest(p);
    const binding *found = cuda_lookup(p, &owner);
    parser_unnest(p);
    return found && found->kind == BINDING_TYPE
               ? declared_in(found->type, cuda_token(p, name, colon + 1)->symbol)
               : NULL;
}

/* The name in `::name`, if that is at `t`. */
static const token *scoped_name(const token *t) {
    return t[0].kind == TOKEN_COLON && t[1].kind == TOKEN_COLON && t[2].kind == TOKEN_NAME ? t + 2
                                                                                           : NULL;
}

/* The instance is not made yet, so this goes by what the file calls types anywhere. */
bool cuda_names_template_constant(const token *t) {
    const cuda_declarations *listed = &t->symbol->cuda->type_templates;
    const token *member_name = scoped_name(cuda_skip_angles(t + 1));
    if (!member_name)
        return listed->items[0]->is_variable;
    return t[-1].kind != TOKEN_TYPENAME &&
           !(member_name->symbol->cuda && member_name->symbol->cuda->is_typedef_somewhere);
}

void cuda_note_typedefs(parser *p) {
    bool is_in_typedef = false;
    for (const token *t = p->cuda->tokens; t->kind != TOKEN_END; t++) {
        is_in_typedef = t->kind == TOKEN_TYPEDEF || (is_in_typedef && t->kind != TOKEN_SEMICOLON);
        if (t->kind == TOKEN_NAME && is_in_typedef && t[1].kind == TOKEN_SEMICOLON)
            cuda_name_of(p, t->symbol)->is_typedef_somewhere = true;
        if (t->kind == TOKEN_USING && t[1].kind == TOKEN_NAME && t[2].kind == TOKEN_ASSIGN)
            cuda_name_of(p, t[1].symbol)->is_typedef_somewhere = true;
    }
}

/* Specialisations. Each argument of one is a parameter of its own, or free of them. */

static bool is_specialised(const cuda_declaration *d) {
    return d->name[1].kind == TOKEN_LESS;
}

static bool ends_argument(const token *t) {
    return t->kind == TOKEN_COMMA || t->kind == TOKEN_GREATER;
}

static void check_pattern(parser *p, const cuda_declaration *d) {
    const token *open = d->name + 1, *end = cuda_skip_angles(open);
    for (const token *t = open + 1; t < end; t++)
        if (cuda_parameter_index(d, t) >= 0 &&
            !((t - 1 == open || t[-1].kind == TOKEN_COMMA) && ends_argument(t + 1)))
            FAIL(p, t, "a specialisation's argument must be a parameter alone, or have none");
}

/* Gives the arguments with the defaults of `general`, which may be null. */
static template_arguments completed(parser *p, const cuda_declaration *general,
                                    template_arguments given) {
    if (!general)
        return given;
    given = cuda_bind_arguments(p, general, given);
    parser_close_scope(p);
    return given;
}

typedef struct match {
    cuda_task task;
    const cuda_declaration *general;
    template_arguments wanted;
    bool fits;
} match;

static void run_match(parser *p, cuda_task *task) {
    match *m = (match *)task;
    const cuda_declaration *d = task->declaration;
    for (uint32_t i = 0; i < d->parameters.count; i++)
        VEC_PUSH(p->memory, &task->arguments, (template_argument){0});
    template_arguments pattern = {0};
    do {
        int32_t index = cuda_parameter_index(d, p->next);
        if (pattern.count == m->wanted.count)
            return;
        if (index >= 0 && !task->arguments.items[index].is_known)
            task->arguments.items[index] = m->wanted.items[pattern.count];
        p->next += index >= 0;
        template_argument argument =
            index >= 0 ? task->arguments.items[index] : cuda_parse_template_argument(p);
        VEC_PUSH(p->memory, &pattern, argument);
    } while (parser_accept(p, TOKEN_COMMA));
    pattern = completed(p, m->general, pattern);
    m->fits = pattern.count == m->wanted.count && cuda_arguments_start(pattern, m->wanted);
}

static void run_completion(parser *p, cuda_task *task) {
    task->arguments = completed(p, task->declaration, task->arguments);
}

static cuda_declaration *general_of(parser *p, const token *name) {
    const cuda_declarations *listed = &name->symbol->cuda->type_templates;
    cuda_declaration *general = NULL;
    for (uint32_t i = 0; i < listed->count; i++) {
        if (general && !is_specialised(listed->items[i]))
            FAIL(p, name, "several templates are named '%s'", name->symbol->name);
        general = is_specialised(listed->items[i]) ? general : listed->items[i];
    }
    return general;
}

/* Of those that fit, the one with the fewest parameters wins. One that names an unknown type cannot
 * be meant. */
static cuda_task choose(parser *p, const token *name, cuda_task general) {
    const cuda_declarations *listed = &name->symbol->cuda->type_templates;
    cuda_task best = general;
    bool is_tied = false;
    for (uint32_t i = 0; i < listed->count; i++) {
        cuda_declaration *d = listed->items[i];
        if (!is_specialised(d))
            continue;
        check_pattern(p, d);
        match m = {{.run = run_match, .start = d->name + 2, .declaration = d},
                   general.declaration,
                   general.arguments,
                   false};
        d->error = d->error ? d->error : cuda_attempt(p, &m.task);
        const uint32_t fewest = best.declaration == general.declaration
                                    ? UINT32_MAX
                                    : best.declaration->parameters.count;
        if (!m.fits || d->parameters.count > fewest)
            continue;
        is_tied = d->parameters.count && d->parameters.count == fewest;
        best = m.task;
    }
    if (!best.declaration || is_tied)
        FAIL(p, name, "'%s' has %s for these arguments", name->symbol->name,
             is_tied ? "several specialisations" : "no definition");
    return best;
}

/* The instance is a type, or the one binding that a variable template declares. */
static void run_instance(parser *p, cuda_task *task) {
    cuda_declaration *d = task->declaration;
    if (!cuda_begin_instance(p, task))
        return;
    binding *made = ARENA_NEW(p->memory, binding);
    made->kind = BINDING_TYPE;
    parser_open_scope(p);
    if (d->is_variable) {
        parse_declaration(p, NULL);
        if (!parser_is_in_scope(p, d->name->symbol->ordinary))
            FAIL(p, d->name, "a variable template must be a constant");
        *made = *d->name->symbol->ordinary;
    } else if (parser_accept(p, TOKEN_USING)) {
        p->next += 2;
        made->type = parse_type_name(p);
    } else {
        made->type = parse_specifiers(p).type;
    }
    task->instance->meaning = made;
    VEC_PUSH(p->memory, &d->instances, task->instance);
}

/* instance: name arguments ['::' name] */
static const binding *parse_instance(parser *p) {
    const token *name = parser_take(p);
    cuda_task general = {.run = run_completion, .start = name, .declaration = general_of(p, name)};
    general.arguments = cuda_parse_template_arguments(p);
    cuda_pass_on(p, cuda_attempt(p, &general));
    cuda_task task = choose(p, name, general);
    task.run = run_instance;
    task.start = task.declaration->start;
    cuda_pass_on(p, cuda_attempt(p, &task));
    const binding *made = task.instance->meaning;
    record *r = made->kind == BINDING_TYPE ? made->type->record : NULL;
    if (r && !r->instance && task.start->kind != TOKEN_USING) {
        cuda_instance *origin = ARENA_NEW(p->memory, cuda_instance);
        *origin = (cuda_instance){.declaration = task.declaration, .arguments = general.arguments};
        r->instance = origin;
    }
    const token *member_name = p->has_half_angle ? NULL : scoped_name(p->next);
    if (!member_name)
        return made;
    p->next = member_name + 1;
    const binding *found = r ? declared_in(made->type, member_name->symbol) : NULL;
    if (!found)
        FAIL(p, member_name,
             "'%s' has no typedef or constant '%s'; member functions are not supported",
             name->symbol->name, member_name->symbol->name);
    return found;
}

const type *cuda_parse_template_type(parser *p) {
    const token *at = p->next;
    const binding *found = parse_instance(p);
    if (found->kind != BINDING_TYPE)
        FAIL(p, at, "expected a type, but this is a constant");
    return found->type;
}

expr *cuda_parse_template_constant(parser *p) {
    const token *at = p->next;
    const binding *found = parse_instance(p);
    if (found->kind == BINDING_TYPE)
        return cuda_parse_construction(p, at, found->type);
    return found->kind == BINDING_VARIABLE ? check_variable(p, at, found->variable)
                                           : expr_constant(p, at, found->type, found->bits);
}
