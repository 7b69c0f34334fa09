/* Finds the kernels in a Brook file, and the types, constants and functions that they name. Only
 * those are parsed: the rest is host code, in any C or C++, which is passed over by its brackets.
 */
#include "front/brook.h"
#include "front/cuda.h"

typedef struct declaration {
    const token *start, *end;
    const token *function_name;
    bool is_kernel, is_typedef, is_constant, has_body, is_needed;
    const token *refused; /* what keeps this kernel, or one that it calls, from being built */
} declaration;

/* One of the declarations of a name. */
typedef struct brook_meaning {
    declaration *declaration;
    struct brook_meaning *next;
} brook_meaning;

typedef VEC(declaration *) declaration_list;

static bool starts_type(const token *t) {
    return (t->kind >= TOKEN_VOID && t->kind <= TOKEN_ATTRIBUTE) ||
           (t->kind == TOKEN_NAME && type_named(t->symbol->name));
}

/* Brook has no address spaces and no `half`, so programs may use those words as names. */
static void free_keywords(token *t) {
    for (; t->kind != TOKEN_END; t++) {
        bool is_qualifier = t->kind >= TOKEN_GLOBAL && t->kind <= TOKEN_READ_WRITE;
        if (t->kind == TOKEN_HALF ||
            (is_qualifier && t[1].kind != TOKEN_NAME && !starts_type(t + 1)))
            t->kind = TOKEN_NAME;
    }
}

/* A program's own float4, for the host's compiler, gives way to the built-in one. */
static void declare(parser *p, declaration *d, const token *name) {
    if (type_named(name->symbol->name))
        return;
    brook_meaning *meaning = ARENA_NEW(p->memory, brook_meaning);
    *meaning = (brook_meaning){d, name->symbol->brook};
    name->symbol->brook = meaning;
}

/* A struct, union or enum, with its body if it has one. */
static const token *scan_tagged_type(parser *p, declaration *d, const token *t) {
    bool is_enum = t++->kind == TOKEN_ENUM;
    const token *tag = t->kind == TOKEN_NAME ? t++ : NULL;
    if (t->kind != TOKEN_OPEN_BRACE)
        return t;
    if (tag)
        declare(p, d, tag);
    for (const token *item = t; is_enum && item->kind != TOKEN_END && item[1].kind == TOKEN_NAME;) {
        declare(p, d, item + 1);
        item = cuda_skip_item(item + 1);
        is_enum = item->kind == TOKEN_COMMA;
    }
    return cuda_skip_group(t);
}

static bool starts_kernel(const token *t) {
    return t->kind == TOKEN_KERNEL || (token_is_named(t, "reduce") && t[1].kind == TOKEN_VOID);
}

static void scan_name(parser *p, declaration *d, const token *name) {
    token_kind next = name[1].kind;
    if (next == TOKEN_OPEN_PAREN && !d->is_typedef) {
        d->function_name = name;
        declare(p, d, name);
    } else if ((d->is_typedef || d->is_constant) && next != TOKEN_NAME && next != TOKEN_STAR &&
               name != d->start && name[-1].kind != TOKEN_TYPEDEF) {
        declare(p, d, name);
    }
}

/* Gives the token after a piece of the declaration. */
static const token *scan_piece(parser *p, declaration *d, const token *t) {
    d->is_kernel |= starts_kernel(t);
    d->is_typedef |= t->kind == TOKEN_TYPEDEF;
    d->is_constant |= t->kind == TOKEN_CONST || t->kind == TOKEN_CONSTANT;
    d->has_body = t->kind == TOKEN_OPEN_BRACE;
    if (t->kind == TOKEN_STRUCT || t->kind == TOKEN_UNION || t->kind == TOKEN_ENUM)
        return scan_tagged_type(p, d, t);
    if (t->kind == TOKEN_ASSIGN)
        return cuda_skip_item(t);
    if (t->kind == TOKEN_NAME && !d->function_name)
        scan_name(p, d, t);
    return cuda_skip_group(t);
}

/* A kernel after parentheses shows that those belonged to an unknown macro. */
static declaration *scan_declaration(parser *p, const token *t) {
    declaration *d = ARENA_NEW(p->memory, declaration);
    d->start = t;
    while (t->kind != TOKEN_END && t->kind != TOKEN_SEMICOLON && t->kind != TOKEN_CLOSE_BRACE &&
           !d->has_body && !(d->function_name && starts_kernel(t)))
        t = scan_piece(p, d, t);
    d->end = t;
    return d;
}

/* Gives the token after `extern "C"` or `namespace NAME`, or `t` if it starts neither. */
static const token *skip_wrapper(const token *t) {
    if (t->kind == TOKEN_EXTERN && t[1].kind == TOKEN_STRING)
        return t + 2;
    return token_is_named(t, "namespace") ? t + 1 + (t[1].kind == TOKEN_NAME) : t;
}

static declaration_list scan_file(parser *p, const token *t) {
    declaration_list all = {0};
    while (t->kind != TOKEN_END) {
        if (t->kind == TOKEN_SEMICOLON || t->kind == TOKEN_OPEN_BRACE ||
            t->kind == TOKEN_CLOSE_BRACE) {
            t++;
        } else if (skip_wrapper(t) != t) {
            t = skip_wrapper(t);
        } else {
            declaration *d = scan_declaration(p, t);
            VEC_PUSH(p->memory, &all, d);
            t = d->end;
        }
    }
    return all;
}

/* Kernels cannot call the host's functions, so one with a built-in's name is not meant. */
static bool is_meant(parser *p, const token *name) {
    if (!name->symbol->brook || name[-1].kind == TOKEN_DOT || name[-1].kind == TOKEN_ARROW)
        return false;
    return !name->symbol->brook->declaration->function_name ||
           (name[1].kind == TOKEN_OPEN_PAREN && !brook_is_builtin(p, name));
}

/* Nor is one with a kernel's name, or without a body. Each name is settled once. */
static void need(parser *p, symbol *name, declaration_list *needed) {
    bool is_defined = false, is_kernel = false;
    for (const brook_meaning *m = name->brook; m; m = m->next) {
        is_defined |= m->declaration->has_body || !m->declaration->function_name;
        is_kernel |= m->declaration->is_kernel;
    }
    for (const brook_meaning *m = name->brook; m && is_defined && !is_kernel; m = m->next) {
        if (!m->declaration->is_needed)
            VEC_PUSH(p->memory, needed, m->declaration);
        m->declaration->is_needed = true;
    }
    name->brook = NULL;
}

/* A type's name would be followed by a declarator. */
static bool may_be_variable(const token *t) {
    return t->kind == TOKEN_NAME && t[1].kind != TOKEN_NAME && t[1].kind != TOKEN_STAR &&
           t[1].kind != TOKEN_OPEN_PAREN;
}

static bool ends_type(const token *t) {
    return t->kind == TOKEN_NAME || (t->kind >= TOKEN_VOID && t->kind <= TOKEN_UNSIGNED);
}

/* The names that `user` gives to its own parameters, variables and members mean nothing else. */
static void note_own_names(const declaration *user) {
    for (const token *t = user->start + 1; t < user->end; t++) {
        for (bool is_next = ends_type(t - 1); is_next && may_be_variable(t); t += is_next) {
            t->symbol->brook_owner = user->start;
            t = cuda_skip_item(t);
            is_next = t->kind == TOKEN_COMMA;
        }
    }
}

static void need_what_it_names(parser *p, const declaration *user, declaration_list *needed) {
    note_own_names(user);
    for (const token *t = user->start + 1; t < user->end; t++)
        if (t->kind == TOKEN_NAME && t->symbol->brook_owner != user->start && is_meant(p, t))
            need(p, t->symbol, needed);
    if (user->start->kind == TOKEN_NAME) /* a type */
        need(p, user->start->symbol, needed);
}

static const char *refusal_of(const token *t) {
    bool is_before_type = token_is_word(t + 1);
    if (token_is_named(t, "iter") && is_before_type)
        return "'iter' streams are not supported; compute the value from indexof or instance()";
    if (token_is_named(t, "vout") && (is_before_type || (t[1].kind == TOKEN_OPEN_BRACKET &&
                                                         token_is_word(cuda_skip_group(t + 1)))))
        return "'vout' streams are not supported; write a flag for each element, and compact";
    if ((token_is_named(t, "Attribute") && t[1].kind == TOKEN_OPEN_BRACKET) ||
        (token_is_named(t, "shared") && starts_type(t + 1)))
        return "Brook+'s groups ('Attribute' and 'shared') are not supported; write an OpenCL "
               "kernel";
    return NULL;
}

/* A refused kernel is listed all the same, so that the others run and asking for it says why. */
static bool refuses(parser *p, declaration *d) {
    for (const token *t = d->start; t < d->end && !d->refused; t++) {
        if (t->kind == TOKEN_NAME && refusal_of(t))
            d->refused = t;
        else if (t->kind == TOKEN_NAME && t[1].kind == TOKEN_OPEN_PAREN)
            d->refused = t->symbol->brook_refusal;
    }
    if (!d->refused)
        return false;
    const token *name = d->function_name;
    name->symbol->brook_refusal = d->refused;
    function *f = ARENA_NEW(p->memory, function);
    *f = (function){.at = name, .name = name->symbol->name};
    kernel_signature failed = {
        .name = f->name,
        .attributes = "",
        .place = name->place,
        .error = source_describe(p->memory, d->refused->place, refusal_of(d->refused))};
    if (d->has_body)
        VEC_PUSH(p->memory, &p->unit->kernels, (kernel_definition){f, failed, NULL});
    return true;
}

static bool names_doubles(const declaration *d) {
    for (const token *t = d->start; t < d->end; t++) {
        const type *named = token_is_word(t) ? type_named(t->symbol->name) : NULL;
        if (named && named->scalar == SCALAR_DOUBLE)
            return true;
    }
    return false;
}

void brook_parse_source(parser *p, token *tokens) {
    free_keywords(tokens);
    declaration_list all = scan_file(p, tokens), needed = {0};
    for (uint32_t i = 0; i < all.count; i++) {
        all.items[i]->is_needed = all.items[i]->is_kernel;
        if (all.items[i]->is_kernel)
            VEC_PUSH(p->memory, &needed, all.items[i]);
    }
    for (uint32_t i = 0; i < needed.count; i++)
        need_what_it_names(p, needed.items[i], &needed);
    const token *refused = NULL;
    uint32_t usable_count = 0;
    for (uint32_t i = 0; i < all.count; i++) {
        declaration *d = all.items[i];
        if (d->is_kernel && d->function_name && refuses(p, d)) {
            refused = refused ? refused : d->refused;
        } else if (d->is_needed) {
            uint32_t before = p->unit->kernels.count;
            p->has_float_literals = p->source->single_precision_constants || !names_doubles(d);
            p->next = d->start;
            parse_declaration(p, NULL);
            usable_count += p->unit->kernels.count - before;
        }
    }
    if (refused && !usable_count)
        FAIL(p, refused, "%s", refusal_of(refused));
}
