/* Defines and expands macros. Replacements wait on a stack to be rescanned, and a macro is off
 * while its replacement is there. */
#include "front/preprocess.h"

#include <string.h>

/* A token of a macro's body, with the # and ## around it already taken in. */
struct macro_piece {
    token token;
    uint32_t parameter; /* its position plus one, or 0 */
    bool is_stringified, joins_previous;
};

struct expansion {
    token_list tokens;
    uint32_t next;
    macro *macro; /* null: input that is expanded on its own, and ends in TOKEN_END */
};

typedef struct argument {
    uint32_t first, count; /* among the call's tokens */
    token_list expanded;
    bool is_expanded;
} argument;

typedef struct macro_call {
    const token *name;
    token_list tokens;
    argument *arguments;
} macro_call;

void macro_charge(preprocessor *pp, const token *at, size_t tokens) {
    pp->expansion_cost += tokens;
    if (pp->expansion_cost > MAX_EXPANSION_TOKENS)
        FAIL_AT(pp->memory, at, "macros expand to more than the limit of %d tokens",
                MAX_EXPANSION_TOKENS);
}

/* Lists are recycled, or every expansion would leave its own in the arena. */
static token_list new_list(preprocessor *pp) {
    return pp->spare_lists.count ? pp->spare_lists.items[--pp->spare_lists.count] : (token_list){0};
}

static void recycle(preprocessor *pp, token_list list) {
    list.count = 0;
    if (list.items)
        VEC_PUSH(pp->memory, &pp->spare_lists, list);
}

static void add_tokens(preprocessor *pp, token_list *list, token_span tokens) {
    if (tokens.count)
        macro_charge(pp, tokens.items, tokens.count);
    for (uint32_t i = 0; i < tokens.count; i++)
        VEC_PUSH(pp->memory, list, tokens.items[i]);
}

static token_list lex_all(preprocessor *pp, const char *name, const char *string) {
    source_file *file = ARENA_NEW(pp->memory, source_file);
    *file = (source_file){.name = name, .bytes = string, .length = (uint32_t)strlen(string)};
    lexer in = lexer_open(pp->memory, pp->symbols, file);
    token_list tokens = new_list(pp);
    for (token t = lexer_next(&in); t.kind != TOKEN_END; t = lexer_next(&in))
        VEC_PUSH(pp->memory, &tokens, t);
    return tokens;
}

token_span macro_lex(preprocessor *pp, const char *name, const char *string) {
    token_list tokens = lex_all(pp, name, string);
    return (token_span){tokens.items, tokens.count};
}

token_span macro_lex_at(preprocessor *pp, const token *at, const char *string) {
    token_list tokens = lex_all(pp, "<macro>", string);
    for (uint32_t i = 0; i < tokens.count; i++)
        tokens.items[i].place = at->place;
    return (token_span){tokens.items, tokens.count};
}

static void add_escaped(text *out, const char *bytes, size_t length) {
    for (size_t i = 0; i < length; i++) {
        if (bytes[i] == '"' || bytes[i] == '\\')
            text_add(out, "\\");
        text_add_bytes(out, &bytes[i], 1);
    }
}

static void spell(preprocessor *pp, text *out, token_span tokens, bool escapes_literals) {
    for (uint32_t i = 0; i < tokens.count; i++) {
        const token *t = &tokens.items[i];
        macro_charge(pp, t, t->length);
        if (i && t->follows_space)
            text_add(out, " ");
        if (escapes_literals && (t->kind == TOKEN_STRING || t->kind == TOKEN_CHARACTER))
            add_escaped(out, t->bytes, t->length);
        else
            text_add_bytes(out, token_bytes(t), t->length);
    }
}

const char *macro_spell(preprocessor *pp, token_span tokens) {
    text out = {.memory = pp->memory};
    spell(pp, &out, tokens, false);
    return text_string(&out);
}

static token made_token(const token *at, token_kind kind, const char *bytes, size_t length) {
    return (token){.place = at->place,
                   .bytes = bytes,
                   .length = (uint32_t)length,
                   .kind = kind,
                   .follows_space = at->follows_space};
}

static token number_token(preprocessor *pp, const token *at, uint32_t number) {
    const char *digits = arena_printf(pp->memory, "%u", number);
    return made_token(at, TOKEN_NUMBER, digits, strlen(digits));
}

/* Definitions */

typedef VEC(symbol *) symbol_list;

/* parameters: '(' [name {',' name}] [[','] '...'] ')'. Gives the position after them. */
static uint32_t read_parameters(preprocessor *pp, macro *m, token_span words, symbol_list *names) {
    if (words.count > 1 && words.items[1].kind == TOKEN_CLOSE_PAREN)
        return 2;
    for (uint32_t i = 1; i + 1 < words.count; i++) {
        const token *t = &words.items[i];
        if (t->kind != TOKEN_NAME && t->kind != TOKEN_ELLIPSIS)
            break;
        symbol *name = t->kind == TOKEN_NAME ? t->symbol
                                             : symbol_intern(pp->memory, pp->symbols, "__VA_ARGS__",
                                                             strlen("__VA_ARGS__"));
        if (name->macro_parameter)
            FAIL_AT(pp->memory, t, "the macro has two parameters named '%s'", name->name);
        VEC_PUSH(pp->memory, names, name);
        name->macro_parameter = m->parameter_count = names->count;
        i += t->kind == TOKEN_NAME && t[1].kind == TOKEN_ELLIPSIS;
        m->is_variadic = words.items[i++].kind == TOKEN_ELLIPSIS;
        if (i < words.count && words.items[i].kind == TOKEN_CLOSE_PAREN)
            return i + 1;
        if (i == words.count || words.items[i].kind != TOKEN_COMMA || m->is_variadic)
            break;
    }
    FAIL_AT(pp->memory, words.items, "the macro's parameters must be names, between commas");
}

static void read_body(preprocessor *pp, macro *m, token_span words, uint32_t first) {
    m->body.items = ARENA_ARRAY(pp->memory, struct macro_piece, words.count - first);
    m->body.capacity = words.count - first;
    bool joins_previous = false;
    for (uint32_t i = first; i < words.count; i++) {
        const token *t = &words.items[i];
        if (t->kind == TOKEN_PASTE) {
            if (i == first || i + 1 == words.count)
                FAIL_AT(pp->memory, t, "'##' needs a token on each side");
            joins_previous = true;
            continue;
        }
        struct macro_piece piece = {.token = *t, .joins_previous = joins_previous};
        piece.is_stringified = t->kind == TOKEN_HASH && m->kind == MACRO_FUNCTION;
        if (piece.is_stringified && i + 1 < words.count)
            t = &words.items[++i];
        piece.parameter = t->kind == TOKEN_NAME ? t->symbol->macro_parameter : 0;
        if (piece.is_stringified && !piece.parameter)
            FAIL_AT(pp->memory, t, "'#' must be followed by one of the macro's parameters");
        VEC_PUSH(pp->memory, &m->body, piece);
        joins_previous = false;
    }
}

/* `words` follow the macro's name. */
static macro *read_macro(preprocessor *pp, token_span words) {
    macro *m = ARENA_NEW(pp->memory, macro);
    symbol_list parameters = {0};
    uint32_t first = 0;
    if (words.count && words.items[0].kind == TOKEN_OPEN_PAREN && !words.items[0].follows_space) {
        m->kind = MACRO_FUNCTION;
        first = read_parameters(pp, m, words, &parameters);
    }
    read_body(pp, m, words, first);
    for (uint32_t i = 0; i < parameters.count; i++)
        parameters.items[i]->macro_parameter = 0;
    return m;
}

void macro_define(preprocessor *pp, const token *at, token_span words) {
    if (!words.count || words.items[0].kind != TOKEN_NAME || token_is_named(words.items, "defined"))
        FAIL_AT(pp->memory, words.count ? words.items : at, "a macro needs a name");
    words.items[0].symbol->macro = read_macro(pp, (token_span){words.items + 1, words.count - 1});
}

/* Expansion */

static token next_unexpanded(preprocessor *pp) {
    if (pp->put_back.kind != TOKEN_END) {
        token t = pp->put_back;
        pp->put_back.kind = TOKEN_END;
        return t;
    }
    while (pp->expansions.count) {
        struct expansion *top = &pp->expansions.items[pp->expansions.count - 1];
        if (top->next < top->tokens.count) {
            token t = top->tokens.items[top->next++];
            if (t.kind == TOKEN_NAME && t.symbol->macro && t.symbol->macro->is_expanding)
                t.never_expands = true;
            return t;
        }
        if (!top->macro)
            return (token){.kind = TOKEN_END};
        top->macro->is_expanding = false;
        recycle(pp, top->tokens);
        pp->expansions.count--;
    }
    return preprocess_read(pp);
}

token_list macro_expand_all(preprocessor *pp, token_span input) {
    token_list output = new_list(pp);
    if (!input.count)
        return output;
    if (++pp->argument_depth > MAX_NESTING)
        FAIL_AT(pp->memory, input.items, "macro arguments nest deeper than the limit of %d",
                MAX_NESTING);
    token_list copy = new_list(pp);
    add_tokens(pp, &copy, input);
    VEC_PUSH(pp->memory, &pp->expansions, (struct expansion){.tokens = copy});
    for (token t = macro_next(pp); t.kind != TOKEN_END; t = macro_next(pp))
        VEC_PUSH(pp->memory, &output, t);
    pp->expansions.count--;
    pp->argument_depth--;
    recycle(pp, copy);
    return output;
}

/* Reads from after the opening parenthesis. */
static void read_arguments(preprocessor *pp, const macro *m, macro_call *call) {
    const char *name = call->name->symbol->name;
    macro_charge(pp, call->name, m->parameter_count);
    call->tokens = new_list(pp);
    call->arguments = ARENA_ARRAY(pp->memory, argument, m->parameter_count + 1);
    uint32_t count = 1;
    for (uint32_t depth = 0;;) {
        token t = next_unexpanded(pp);
        if (t.kind == TOKEN_END)
            FAIL_AT(pp->memory, call->name, "the arguments of macro '%s' are never closed", name);
        if (t.kind == TOKEN_CLOSE_PAREN && !depth--)
            break;
        depth += t.kind == TOKEN_OPEN_PAREN;
        if (t.kind == TOKEN_COMMA && !depth && !(m->is_variadic && count == m->parameter_count)) {
            if (++count <= m->parameter_count)
                call->arguments[count - 1].first = call->tokens.count;
            continue;
        }
        add_tokens(pp, &call->tokens, (token_span){&t, 1});
        if (count <= m->parameter_count)
            call->arguments[count - 1].count++;
    }
    if (count == 1 && !call->tokens.count && !m->parameter_count)
        count = 0;
    if (count != m->parameter_count && !(m->is_variadic && count + 1 == m->parameter_count))
        FAIL_AT(pp->memory, call->name, "macro '%s' takes %u argument%s, not %u", name,
                m->parameter_count, m->parameter_count == 1 ? "" : "s", count);
}

static token stringify(preprocessor *pp, const token *at, token_span tokens) {
    text out = {.memory = pp->memory};
    text_add(&out, "\"");
    spell(pp, &out, tokens, true);
    text_add(&out, "\"");
    return made_token(at, TOKEN_STRING, out.bytes, out.length);
}

static void paste(preprocessor *pp, token *left, const token *right) {
    macro_charge(pp, left, left->length + right->length);
    const char *joined = arena_printf(pp->memory, "%.*s%.*s", (int)left->length, token_bytes(left),
                                      (int)right->length, token_bytes(right));
    bool opens_comment = strncmp(joined, "/*", 2) == 0;
    token_list tokens = lex_all(pp, "<macro>", opens_comment ? "" : joined);
    if (tokens.count != 1)
        FAIL_AT(pp->memory, left, "'##' makes '%s', which is not one token", joined);
    tokens.items[0].place = left->place;
    tokens.items[0].follows_space = left->follows_space;
    *left = tokens.items[0];
    recycle(pp, tokens);
}

/* What a piece stands for. `own` is the piece's token, which may be replaced. */
static token_span piece_tokens(preprocessor *pp, const macro_call *call,
                               const struct macro_piece *piece, bool is_pasted, token *own) {
    if (!piece->parameter || !call->arguments)
        return (token_span){own, 1};
    argument *given = &call->arguments[piece->parameter - 1];
    token_span written = {given->count ? call->tokens.items + given->first : NULL, given->count};
    if (piece->is_stringified) {
        *own = stringify(pp, own, written);
        return (token_span){own, 1};
    }
    if (is_pasted)
        return written;
    if (!given->is_expanded)
        given->expanded = macro_expand_all(pp, written);
    given->is_expanded = true;
    return (token_span){given->expanded.items, given->expanded.count};
}

static token_list substitute(preprocessor *pp, const macro *m, const macro_call *call) {
    token_list out = new_list(pp);
    uint32_t operand_start = 0; /* of what the next ## would have on its left */
    macro_charge(pp, call->name, m->body.count / 8 + 1);
    for (uint32_t i = 0; i < m->body.count; i++) {
        const struct macro_piece *piece = &m->body.items[i];
        token own = piece->token;
        own.place = call->name->place;
        bool joins_next = i + 1 < m->body.count && piece[1].joins_previous;
        token_span tokens =
            piece_tokens(pp, call, piece, piece->joins_previous || joins_next, &own);
        uint32_t start = out.count;
        if (!piece->joins_previous) {
            operand_start = start;
        } else if (start > operand_start && out.items[start - 1].kind == TOKEN_COMMA &&
                   m->is_variadic && piece->parameter == m->parameter_count) {
            out.count -= !tokens.count; /* GNU C: `, ## __VA_ARGS__` drops a lone comma */
        } else if (start > operand_start && tokens.count) {
            paste(pp, &out.items[start - 1], tokens.items);
            tokens = (token_span){tokens.items + 1, tokens.count - 1};
        }
        add_tokens(pp, &out, tokens);
        if (out.count > start && !piece->joins_previous)
            out.items[start].follows_space = start ? own.follows_space : call->name->follows_space;
    }
    return out;
}

/* Tells whether the name was a use of the macro. */
static bool begin_expansion(preprocessor *pp, const token *name) {
    macro *m = name->symbol->macro;
    macro_call call = {.name = name};
    if (m->kind == MACRO_FUNCTION) {
        token next = next_unexpanded(pp);
        if (next.kind != TOKEN_OPEN_PAREN) {
            pp->put_back = next;
            return false;
        }
        read_arguments(pp, m, &call);
    }
    token_list replacement = substitute(pp, m, &call);
    for (uint32_t i = 0; call.arguments && i < m->parameter_count; i++)
        recycle(pp, call.arguments[i].expanded);
    recycle(pp, call.tokens);
    m->is_expanding = true;
    VEC_PUSH(pp->memory, &pp->expansions, (struct expansion){.tokens = replacement, .macro = m});
    return true;
}

/* 'defined' name | 'defined' '(' name ')' */
static token evaluate_defined(preprocessor *pp, const token *keyword) {
    token name = next_unexpanded(pp);
    bool has_parentheses = name.kind == TOKEN_OPEN_PAREN;
    if (has_parentheses)
        name = next_unexpanded(pp);
    if (name.kind != TOKEN_NAME ||
        (has_parentheses && next_unexpanded(pp).kind != TOKEN_CLOSE_PAREN))
        FAIL_AT(pp->memory, keyword, "'defined' needs a macro's name");
    return made_token(keyword, TOKEN_NUMBER, name.symbol->macro ? "1" : "0", 1);
}

static token file_name_token(preprocessor *pp, const token *at) {
    const char *name = at->place.file->name;
    token written = made_token(at, TOKEN_STRING, name, strlen(name));
    return stringify(pp, at, (token_span){&written, 1});
}

token macro_next(preprocessor *pp) {
    for (;;) {
        token t = next_unexpanded(pp);
        if (t.kind != TOKEN_NAME)
            return t;
        if (pp->is_in_condition && token_is_named(&t, "defined"))
            return evaluate_defined(pp, &t);
        const macro *m = t.symbol->macro;
        if (!m || t.never_expands)
            return t;
        switch (m->kind) {
        case MACRO_FILE: return file_name_token(pp, &t);
        case MACRO_LINE: return number_token(pp, &t, include_line(pp, t.place));
        case MACRO_COUNTER: return number_token(pp, &t, pp->counter++);
        case MACRO_UNREAD: t.symbol->macro = read_macro(pp, macro_lex_at(pp, &t, m->unread)); break;
        default: break;
        }
        if (!begin_expansion(pp, &t))
            return t;
    }
}
