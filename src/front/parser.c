/* The parser's state: its place in the tokens, its depth, and the names in scope. */
#include "front/parser.h"

#include "front/brook.h"
#include "front/cuda.h"

#include <strings.h>

const token *parser_take(parser *p) {
    return parser_at(p, TOKEN_END) ? p->next : p->next++;
}

const token *parser_accept(parser *p, token_kind kind) {
    return parser_at(p, kind) ? parser_take(p) : NULL;
}

void parser_fail_expected(parser *p, const char *what) {
    if (parser_at(p, TOKEN_END))
        FAIL(p, p->next, "expected %s at the end of the source", what);
    FAIL(p, p->next, "expected %s before '%.*s'", what, TOKEN_SHOWN(p->next));
}

void parser_explain_unknown(parser *p, const token *name) {
    if (p->cuda)
        cuda_explain_unknown(p, name);
    if (p->symbols.missing_include && !strstr(name->symbol->name, "::"))
        FAIL(p, name, "'%s' is not declared; it may be in \"%s\", which was not found",
             name->symbol->name, p->symbols.missing_include);
}

void parser_fail_unknown(parser *p, const token *name, const char *what) {
    parser_explain_unknown(p, name);
    FAIL(p, name, "unknown %s '%s'", what, name->symbol->name);
}

const token *parser_expect(parser *p, token_kind kind) {
    if (parser_at(p, kind))
        return parser_take(p);
    /* The line that lacks its semicolon is the one before. */
    if (kind == TOKEN_SEMICOLON && p->next->starts_line)
        FAIL(p, p->next - 1, "expected ';' after '%.*s'", TOKEN_SHOWN(p->next - 1));
    if (kind == TOKEN_NAME || kind == TOKEN_STRING)
        parser_fail_expected(p, kind == TOKEN_NAME ? "a name" : "a string");
    parser_fail_expected(p, arena_printf(p->memory, "'%s'", token_kind_spelling(kind)));
}

void parser_nest(parser *p) {
    if (++p->nesting > MAX_NESTING)
        FAIL(p, p->next, "the source nests deeper than the limit of %d", MAX_NESTING);
}

void parser_unnest(parser *p) {
    p->nesting--;
}

void parser_open_scope(parser *p) {
    p->scope_depth++;
}

void parser_close_scope(parser *p) {
    while (p->bindings.count && parser_is_in_scope(p, p->bindings.items[p->bindings.count - 1])) {
        const binding *last = p->bindings.items[--p->bindings.count];
        *last->home = last->shadowed;
    }
    p->scope_depth--;
}

const binding *parser_lookup(parser *p, const token *name) {
    return p->cuda ? cuda_lookup(p, name) : name->symbol->ordinary;
}

const type *parser_pointer(parser *p, const token *at, const type *base) {
    if (base->is_reference)
        FAIL(p, at, "there are no pointers to references");
    return type_pointer(p->memory, at,
                        p->cuda ? type_in_space(p->memory, base, QUALIFIER_GENERIC) : base);
}

bool parser_is_in_scope(const parser *p, const binding *b) {
    return b && b->scope_depth == p->scope_depth;
}

binding *parser_bind(parser *p, const token *name, binding **home, binding_kind kind) {
    if (parser_is_in_scope(p, *home))
        FAIL(p, name, "'%s' is already declared", name->symbol->name);
    binding *b = ARENA_NEW(p->memory, binding);
    *b = (binding){.kind = kind, .scope_depth = p->scope_depth, .home = home, .shadowed = *home};
    *home = b;
    VEC_PUSH(p->memory, &p->bindings, b);
    return b;
}

variable *parser_new_variable(parser *p, const token *at, const char *name, const type *t) {
    variable *v = ARENA_NEW(p->memory, variable);
    *v = (variable){.at = at, .name = name, .type = t};
    if (p->function)
        v->index = p->function->variable_count++;
    return v;
}

void parser_refer(parser *p, reference mention) {
    if (p->function)
        VEC_PUSH(p->memory, &p->function->references, mention);
}

void parser_note_beyond_streams(parser *p, const token *at) {
    if (p->function && !p->function->beyond_streams)
        p->function->beyond_streams = at;
}

/* translation-unit: {declaration | ';'} */
void parse_source(front_unit *unit, const front_source *source) {
    parser p = {.memory = unit->memory,
                .unit = unit,
                .source = source,
                .has_float_literals = source->single_precision_constants};
    const char *extension = source->file.name ? strrchr(source->file.name, '.') : NULL;
    p.symbols.is_cuda =
        extension && (strcasecmp(extension, ".cu") == 0 || strcasecmp(extension, ".cuh") == 0);
    p.symbols.is_brook = extension && strcasecmp(extension, ".br") == 0;
    token *tokens = preprocess(p.memory, source, &p.symbols, &unit->inputs);
    p.next = tokens;
    if (p.symbols.is_cuda) {
        cuda_parse_source(&p, tokens);
        return;
    }
    if (p.symbols.is_brook) {
        brook_parse_source(&p, tokens);
        return;
    }
    while (!parser_at(&p, TOKEN_END))
        if (!parser_accept(&p, TOKEN_SEMICOLON))
            parse_declaration(&p, NULL);
}
