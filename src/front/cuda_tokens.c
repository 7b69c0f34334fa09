/* C++'s tokens without parsing them: simplifying names, and skipping over constructs. */
#include "front/cuda.h"

cuda_name *cuda_name_of(parser *p, symbol *name) {
    if (!name->cuda)
        name->cuda = ARENA_NEW(p->memory, cuda_name);
    return name->cuda;
}

const token *cuda_token(parser *p, const token *at, const char *name) {
    token *t = ARENA_NEW(p->memory, token);
    *t = *at;
    t->kind = TOKEN_NAME;
    t->length = (uint32_t)strlen(name);
    t->symbol = symbol_intern(p->memory, &p->symbols, name, t->length);
    return t;
}

/* Long names are cut, so that a chain of scopes takes linear time. */
const token *cuda_qualified(parser *p, const token *scope, const token *name) {
    return cuda_token(
        p, scope, arena_printf(p->memory, "%.500s::%s", scope->symbol->name, name->symbol->name));
}

bool cuda_is_opencl_name(const token *t) {
    const char *name = t->symbol->name;
    return skip_prefix(&name, OPENCL_PREFIX);
}

static bool opens(const token *t) {
    return t->kind == TOKEN_OPEN_PAREN || t->kind == TOKEN_OPEN_BRACKET ||
           t->kind == TOKEN_OPEN_BRACE;
}

static bool closes(const token *t) {
    return t->kind == TOKEN_CLOSE_PAREN || t->kind == TOKEN_CLOSE_BRACKET ||
           t->kind == TOKEN_CLOSE_BRACE;
}

/* A token that opens nothing is a group of its own. */
const token *cuda_skip_group(const token *t) {
    for (int64_t depth = 0; t->kind != TOKEN_END;) {
        depth += opens(t) - closes(t);
        t++;
        if (depth <= 0)
            break;
    }
    return t;
}

static bool ends_item(const token *t) {
    return t->kind == TOKEN_END || t->kind == TOKEN_SEMICOLON || closes(t);
}

const token *cuda_skip_angles(const token *t) {
    for (int64_t depth = 0; !ends_item(t) && t->kind != TOKEN_OPEN_BRACE;) {
        depth += (t->kind == TOKEN_LESS) - (t->kind == TOKEN_GREATER) -
                 2 * (t->kind == TOKEN_SHIFT_RIGHT);
        t = cuda_skip_group(t);
        if (depth <= 0)
            break;
    }
    return t;
}

static bool opens_template_arguments(const token *t) {
    const cuda_name *known = t->kind == TOKEN_NAME ? t->symbol->cuda : NULL;
    return known && t[1].kind == TOKEN_LESS &&
           (known->type_templates.count || known->functions.count);
}

const token *cuda_skip_item(const token *t) {
    while (!ends_item(t) && t->kind != TOKEN_COMMA)
        t = opens_template_arguments(t) ? cuda_skip_angles(t + 1) : cuda_skip_group(t);
    return t;
}

void cuda_skip_statement(parser *p) {
    parser_nest(p);
    token_kind kind = p->next->kind;
    if (kind == TOKEN_IF || kind == TOKEN_FOR || kind == TOKEN_WHILE || kind == TOKEN_SWITCH ||
        kind == TOKEN_UNROLL) {
        parser_take(p);
        parser_accept(p, TOKEN_CONSTEXPR);
        p->next = cuda_skip_group(p->next);
        cuda_skip_statement(p);
        if (kind == TOKEN_IF && parser_accept(p, TOKEN_ELSE))
            cuda_skip_statement(p);
    } else if (kind == TOKEN_OPEN_BRACE) {
        p->next = cuda_skip_group(p->next);
    } else {
        if (parser_accept(p, TOKEN_DO))
            cuda_skip_statement(p);
        while (!ends_item(p->next))
            p->next = cuda_skip_group(p->next);
        parser_expect(p, TOKEN_SEMICOLON);
    }
    parser_unnest(p);
}

static bool is_scope_operator(const token *t) {
    return t->kind == TOKEN_COLON && t[1].kind == TOKEN_COLON && !t[1].follows_space;
}

/* namespace: 'namespace' [name {'::' name}]. Gives the one that it opens. */
static uint16_t read_namespace(parser *p, const token *t, uint16_t outer) {
    if (t[1].kind == TOKEN_NAME && t[2].kind == TOKEN_ASSIGN) {
        cuda_name_of(p, t[1].symbol)->is_namespace = true;
        return outer;
    }
    for (t++; t->kind == TOKEN_NAME; t += 3) {
        outer = cuda_enter_namespace(p, outer, t);
        if (!is_scope_operator(t + 1))
            break;
    }
    return outer;
}

static void note_scopes(parser *p, token *tokens) {
    VEC(uint16_t) outer = {0}; /* for each open brace */
    uint16_t scope = 0;
    uint16_t opening = 0;
    for (token *t = tokens; t->kind != TOKEN_END; t++) {
        t->scope = scope;
        if (t->kind == TOKEN_NAMESPACE && (t == tokens || t[-1].kind != TOKEN_USING)) {
            opening = read_namespace(p, t, scope);
        } else if (t->kind == TOKEN_OPEN_BRACE) {
            VEC_PUSH(p->memory, &outer, scope);
            scope = opening;
        } else if (t->kind == TOKEN_CLOSE_BRACE && outer.count) {
            opening = scope = outer.items[--outer.count];
        }
    }
}

/* Makes one token of the name at `*from`. An enum's or a class's name stays in it. */
static token read_name(parser *p, token **from) {
    token name = *(*from)++;
    while (is_scope_operator(*from) && (*from)[2].kind == TOKEN_NAME) {
        const token *inner = *from + 2;
        *from += 3;
        bool is_namespace = name.symbol->cuda && name.symbol->cuda->is_namespace;
        uint16_t scope =
            is_namespace ? cuda_find_namespace(p, name.scope, name.symbol) : name.scope;
        name = is_namespace ? *inner : *cuda_qualified(p, &name, inner);
        name.scope = scope;
        name.is_qualified = true;
    }
    if (token_is_named(&name, "operator") && token_kind_spelling((*from)->kind) && !opens(*from))
        return *cuda_token(
            p, &name, arena_printf(p->memory, "operator%s", token_kind_spelling((*from)++->kind)));
    return name;
}

/* `numeric_limits<T>::max` becomes the prelude's function template `__limit_max<T>`. */
static void name_limit(parser *p, token *name, token **from) {
    enum {
        MOST_TOKENS = 6 /* in <unsigned long long int> */
    };
    uint32_t length = 1;
    while (length < MOST_TOKENS && !ends_item(*from + length) &&
           (*from)[length - 1].kind != TOKEN_GREATER)
        length++;
    const token *after = *from + length;
    if (!is_scope_operator(after) || after[2].kind != TOKEN_NAME)
        return;
    *name = *cuda_token(p, name, arena_printf(p->memory, "__limit_%s", after[2].symbol->name));
    memmove(*from + 3, *from, length * sizeof(token));
    *from += 3;
}

/* Takes out `extern "C"` and [[attributes]], and makes each name one token. */
void cuda_simplify_tokens(parser *p, token *tokens) {
    note_scopes(p, tokens);
    token *to = tokens;
    token *from = tokens;
    while (from->kind != TOKEN_END) {
        if (from->kind == TOKEN_EXTERN && from[1].kind == TOKEN_STRING) {
            from += 2;
        } else if (from->kind == TOKEN_OPEN_BRACKET && from[1].kind == TOKEN_OPEN_BRACKET) {
            from += cuda_skip_group(from) - from;
        } else if (is_scope_operator(from) && from[2].kind == TOKEN_NAME &&
                   (to == tokens || to[-1].kind != TOKEN_GREATER || from->follows_space)) {
            from += 2;
            from->is_qualified = true;
            from->scope = 0;
        } else if (from->kind == TOKEN_NAME) {
            token name = read_name(p, &from);
            if (from->kind == TOKEN_LESS && token_is_named(&name, "numeric_limits"))
                name_limit(p, &name, &from);
            *to++ = name;
        } else {
            *to++ = *from++;
        }
    }
    *to = *from;
    for (const token *t = tokens; t < to; t++)
        if (t->kind == TOKEN_USING || (t->kind == TOKEN_INLINE && t[1].kind == TOKEN_NAMESPACE))
            cuda_note_using(p, t + 1);
}
