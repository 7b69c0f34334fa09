/* Cuts a CUDA file into its top-level declarations, and lists each under the names that it seems to
 * declare. It goes by brackets and a few keywords, so it passes over any C++ and never fails. */
#include "front/cuda.h"

typedef struct scan {
    parser *p;
    cuda_declaration *d;
    const token *t;
    const token *function_name;
    VEC(const token *) names; /* of types, variables and enumerators */
    bool is_device, is_constexpr, is_typedef, is_extern, is_shared, is_forward;
} scan;

typedef VEC(scan) scan_list;

static const token *skip_attributes(const token *t) {
    while (t->kind == TOKEN_ATTRIBUTE)
        t = cuda_skip_group(t + 1);
    return t;
}

static void scan_enumerators(scan *s, const token *tag, bool is_scoped) {
    for (const token *t = s->t; t[1].kind == TOKEN_NAME;) {
        if (!is_scoped)
            VEC_PUSH(s->p->memory, &s->names, t + 1);
        if (tag) {
            const token *qualified = cuda_qualified(s->p, tag, t + 1);
            VEC_PUSH(s->p->memory, &s->names, qualified);
        }
        t = cuda_skip_item(t + 1);
        if (t->kind != TOKEN_COMMA)
            break;
    }
}

/* A struct, class, union or enum, with its body if it has one. */
static void scan_tagged_type(scan *s) {
    bool is_enum = s->t++->kind == TOKEN_ENUM;
    bool is_scoped = is_enum && (s->t->kind == TOKEN_CLASS || s->t->kind == TOKEN_STRUCT);
    s->t = skip_attributes(s->t + is_scoped);
    const token *tag = s->t->kind == TOKEN_NAME ? s->t++ : NULL;
    if (s->t->kind == TOKEN_LESS)
        s->t = cuda_skip_angles(s->t);
    if (s->t->kind == TOKEN_COLON || token_is_named(s->t, "final"))
        while (s->t->kind != TOKEN_OPEN_BRACE && s->t->kind != TOKEN_SEMICOLON &&
               s->t->kind != TOKEN_END)
            s->t++;
    s->is_forward = s->t->kind == TOKEN_SEMICOLON;
    if (s->t->kind != TOKEN_OPEN_BRACE && !s->is_forward)
        return;
    if (tag)
        VEC_PUSH(s->p->memory, &s->names, tag);
    if (s->is_forward)
        return;
    if (is_enum)
        scan_enumerators(s, tag, is_scoped);
    s->t = cuda_skip_group(s->t);
}

static void scan_name(scan *s) {
    const token *name = s->t++;
    if (s->t->kind == TOKEN_LESS)
        s->t = cuda_skip_angles(s->t);
    token_kind next = s->t->kind;
    if (s->function_name)
        return;
    if (next == TOKEN_OPEN_PAREN && !s->is_typedef)
        s->function_name = name;
    else if (next == TOKEN_OPEN_BRACKET || next == TOKEN_OPEN_BRACE || next == TOKEN_ASSIGN ||
             next == TOKEN_COMMA || next == TOKEN_SEMICOLON || next == TOKEN_ATTRIBUTE)
        VEC_PUSH(s->p->memory, &s->names, name);
}

/* After parentheses, these show that those belonged to an unknown macro and not to a function. */
static bool starts_afresh(token_kind kind) {
    return kind == TOKEN_ENTRY || kind == TOKEN_DEVICE || kind == TOKEN_DEVICE_CONSTANT ||
           kind == TOKEN_TEMPLATE || kind == TOKEN_TYPEDEF || kind == TOKEN_STRUCT ||
           kind == TOKEN_ENUM || kind == TOKEN_STATIC || kind == TOKEN_CONSTEXPR ||
           kind == TOKEN_USING;
}

static void note_keyword(scan *s, token_kind kind) {
    s->d->is_kernel |= kind == TOKEN_ENTRY;
    s->is_device |= kind == TOKEN_DEVICE || kind == TOKEN_DEVICE_CONSTANT;
    s->is_constexpr |= kind == TOKEN_CONSTEXPR;
    s->is_typedef |= kind == TOKEN_TYPEDEF || kind == TOKEN_USING;
    s->is_extern |= kind == TOKEN_EXTERN;
    s->is_shared |= kind == TOKEN_SHARED;
}

/* Tells whether the declaration goes on. */
static bool scan_piece(scan *s) {
    token_kind kind = s->t->kind;
    if (kind == TOKEN_END || kind == TOKEN_SEMICOLON || kind == TOKEN_CLOSE_BRACE ||
        kind == TOKEN_NAMESPACE || (s->function_name && starts_afresh(kind)))
        return false;
    note_keyword(s, kind);
    if (kind == TOKEN_NAME) {
        scan_name(s);
    } else if (kind == TOKEN_STRUCT || kind == TOKEN_CLASS || kind == TOKEN_UNION ||
               kind == TOKEN_ENUM) {
        scan_tagged_type(s);
    } else if (kind == TOKEN_ASSIGN) {
        s->is_extern = false;
        s->t = cuda_skip_item(s->t);
        /* An alias or a template declares one name, so these commas part template arguments. */
        while ((s->is_typedef || s->d->is_template) && s->t->kind == TOKEN_COMMA)
            s->t = cuda_skip_item(s->t + 1);
    } else {
        s->d->has_body = kind == TOKEN_OPEN_BRACE && s->function_name;
        s->t = cuda_skip_group(s->t);
        if (kind == TOKEN_OPEN_BRACE) /* a body, unless more variables follow an initialiser */
            return !s->d->has_body && s->t->kind == TOKEN_COMMA;
    }
    return true;
}

static void list_function(scan *s) {
    cuda_declaration *d = s->d;
    cuda_name *listed = cuda_name_of(s->p, s->function_name->symbol);
    d->name = s->function_name;
    if (!d->is_kernel && !s->is_device && !s->is_constexpr) {
        listed->is_host_only = true;
        return;
    }
    VEC_PUSH(s->p->memory, &listed->functions, d);
    if (d->is_kernel && d->has_body && !d->is_specialization)
        VEC_PUSH(s->p->memory, &s->p->cuda->kernels, d);
}

/* The file's own definition of a name replaces the prelude's. */
static void list_objects(scan *s) {
    cuda_declaration *d = s->d;
    bool is_template = d->is_template || d->is_specialization;
    if (!s->names.count || (is_template && s->is_forward))
        return;
    for (uint32_t i = 0; i < s->names.count; i++) {
        cuda_name *listed = cuda_name_of(s->p, s->names.items[i]->symbol);
        cuda_declarations *list = is_template ? &listed->type_templates : &listed->objects;
        if (list->count && list->items[0]->is_prelude && !d->is_prelude && !s->is_forward)
            list->count = 0;
        if (!list->count || list->items[list->count - 1] != d)
            VEC_PUSH(s->p->memory, list, d);
        d->name = s->names.items[0];
    }
    if (s->is_device && !is_template)
        VEC_PUSH(s->p->memory, &s->p->cuda->variables, d);
}

static scan scan_declaration(parser *p, const token *t) {
    scan s = {.p = p, .d = ARENA_NEW(p->memory, cuda_declaration), .t = t};
    const char *file = t->place.file->name;
    s.d->is_prelude = skip_prefix(&file, CUDA_PRELUDE_FOLDER);
    /* An explicit instantiation declares nothing new. */
    bool is_mention =
        (t->kind == TOKEN_TEMPLATE && t[1].kind != TOKEN_LESS) ||
        (t->kind == TOKEN_USING && (t[1].kind != TOKEN_NAME || t[2].kind != TOKEN_ASSIGN));
    if (t->kind == TOKEN_TEMPLATE && !is_mention)
        s.t = cuda_read_template_header(p, s.d, t + 1);
    s.d->start = s.t;
    s.d->is_variable = s.t->kind != TOKEN_USING && s.t->kind != TOKEN_STRUCT &&
                       s.t->kind != TOKEN_UNION && s.t->kind != TOKEN_CLASS;
    while (scan_piece(&s))
        continue;
    if (is_mention)
        s.function_name = NULL;
    if (is_mention || s.function_name || (s.is_extern && !s.is_shared))
        s.names.count = 0;
    return s;
}

static void note_homes(const scan *s) {
    for (uint32_t i = 0; i < s->names.count; i++) {
        const token *name = s->names.items[i];
        cuda_name *listed = cuda_name_of(s->p, name->symbol);
        if (!listed->is_declared)
            listed->first_scope = name->scope;
        listed->is_declared = true;
        listed->is_global |= !name->scope;
        listed->is_shared_by_namespaces |= listed->first_scope != name->scope;
    }
}

/* Where namespaces share a name, each declares its own under a distinct one. */
static void separate_homes(scan *s) {
    parser *p = s->p;
    for (uint32_t i = 0; i < s->names.count && !s->d->is_template; i++) {
        const token *name = s->names.items[i];
        cuda_name *listed = name->symbol->cuda;
        if (!listed->is_shared_by_namespaces || !name->scope || strstr(name->symbol->name, "::"))
            continue;
        const token *distinct = cuda_distinct_name(p, name);
        if (!distinct->symbol->cuda)
            VEC_PUSH(p->memory, &listed->homes, distinct);
        cuda_name_of(p, distinct->symbol);
        p->cuda->tokens[name - p->cuda->tokens] = *distinct;
    }
}

static const token *scan_next(parser *p, const token *t, scan_list *scans) {
    scan s = scan_declaration(p, t);
    note_homes(&s);
    VEC_PUSH(p->memory, scans, s);
    return s.t;
}

void cuda_index(parser *p) {
    cuda_note_typedefs(p);
    scan_list scans = {0};
    const token *t = p->cuda->tokens;
    while (t->kind != TOKEN_END) {
        if (t->kind == TOKEN_NAMESPACE) /* with its name, or its alias and what that stands for */
            for (t++; t->kind == TOKEN_NAME || t->kind == TOKEN_ASSIGN;)
                t++;
        else if (t->kind == TOKEN_SEMICOLON || t->kind == TOKEN_OPEN_BRACE ||
                 t->kind == TOKEN_CLOSE_BRACE)
            t++;
        else
            t = scan_next(p, t, &scans);
    }
    for (uint32_t i = 0; i < scans.count; i++) {
        separate_homes(&scans.items[i]);
        if (scans.items[i].function_name)
            list_function(&scans.items[i]);
        else
            list_objects(&scans.items[i]);
    }
}
