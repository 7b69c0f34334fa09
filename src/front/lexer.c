/* Cuts text into preprocessing tokens. Only an unclosed comment is an error here, because skipped
 * groups may hold anything. */
#include "front/token.h"

#include <string.h>

/* A backslash and line end that were taken out. */
struct splice {
    uint32_t offset;        /* in the text without splices */
    uint32_t removed_bytes; /* by this one and all before it */
};

static const struct punctuator {
    char spelling[4];
    token_kind kind;
} punctuators[] = {
#define PUNCTUATOR(name, spelling) {spelling, TOKEN_##name},
#include "front/tokens.def"
};

const char *token_kind_spelling(token_kind kind) {
    static const char *const spellings[TOKEN_KIND_COUNT] = {
#define PUNCTUATOR(name, spelling) [TOKEN_##name] = (spelling),
#define KEYWORD(name, spelling, dialects) [TOKEN_##name] = (spelling),
#include "front/tokens.def"
    };
    return spellings[kind];
}

uint32_t token_precedence(token_kind kind) {
    static const uint8_t precedences[TOKEN_KIND_COUNT] = {
        [TOKEN_OR_OR] = 1,       [TOKEN_AND_AND] = 2,       [TOKEN_OR] = 3,
        [TOKEN_XOR] = 4,         [TOKEN_AND] = 5,           [TOKEN_EQUAL] = 6,
        [TOKEN_NOT_EQUAL] = 6,   [TOKEN_LESS] = 7,          [TOKEN_GREATER] = 7,
        [TOKEN_LESS_EQUAL] = 7,  [TOKEN_GREATER_EQUAL] = 7, [TOKEN_SHIFT_LEFT] = 8,
        [TOKEN_SHIFT_RIGHT] = 8, [TOKEN_PLUS] = 9,          [TOKEN_MINUS] = 9,
        [TOKEN_STAR] = 10,       [TOKEN_SLASH] = 10,        [TOKEN_PERCENT] = 10,
    };
    return precedences[kind];
}

bool token_is_word(const token *t) {
    return t->kind == TOKEN_NAME || t->kind >= TOKEN_VOID;
}

const char *token_bytes(const token *t) {
    return token_is_word(t) ? t->symbol->name : t->bytes;
}

bool token_is_named(const token *t, const char *name) {
    return token_is_word(t) && strcmp(t->symbol->name, name) == 0;
}

symbol *symbol_intern(arena *memory, symbol_table *table, const char *bytes, size_t length) {
    uint32_t index = names_intern(memory, &table->names, bytes, length);
    if (index == table->symbols.count) {
        symbol *fresh = ARENA_NEW(memory, symbol);
        fresh->name = table->names.entries.items[index].string;
        fresh->keyword = TOKEN_NAME;
        VEC_PUSH(memory, &table->symbols, fresh);
    }
    return table->symbols.items[index];
}

static bool is_blank(char c) {
    return c == ' ' || c == '\t' || c == '\f' || c == '\v';
}

static bool is_line_end(char c) {
    return c == '\n' || c == '\r';
}

static bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

static bool is_name_byte(char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || is_digit(c) || c == '_';
}

/* Blanks may follow the backslash, as gcc and clang allow. */
static size_t splice_length(const char *backslash) {
    const char *at = backslash + 1;
    while (is_blank(*at))
        at++;
    if (!is_line_end(*at))
        return 0;
    return (size_t)(at - backslash) + (at[0] == '\r' && at[1] == '\n' ? 2 : 1);
}

static void remove_splices(lexer *in) {
    char *copy = ARENA_ARRAY(in->memory, char, in->file->length + 1);
    uint32_t length = 0;
    for (const char *at = in->start; at < in->end;) {
        size_t skipped = *at == '\\' ? splice_length(at) : 0;
        if (!skipped) {
            copy[length++] = *at++;
            continue;
        }
        at += skipped;
        VEC_PUSH(in->memory, &in->splices,
                 (struct splice){length, (uint32_t)(at - in->start) - length});
    }
    in->start = in->at = copy;
    in->end = copy + length;
}

lexer lexer_open(arena *memory, symbol_table *symbols, const source_file *file) {
    lexer in = {.memory = memory, .symbols = symbols, .file = file};
    in.start = in.at = file->bytes;
    in.end = file->bytes + file->length;
    if (memchr(file->bytes, '\\', file->length))
        remove_splices(&in);
    return in;
}

static source_place current_place(lexer *in) {
    uint32_t offset = (uint32_t)(in->at - in->start);
    while (in->splices_passed < in->splices.count &&
           in->splices.items[in->splices_passed].offset <= offset)
        in->splices_passed++;
    if (in->splices_passed)
        offset += in->splices.items[in->splices_passed - 1].removed_bytes;
    return (source_place){in->file, offset};
}

static void skip_block_comment(lexer *in) {
    for (const char *at = in->at + 2; at < in->end; at++) {
        if (at[0] == '*' && at[1] == '/') {
            in->at = at + 2;
            return;
        }
    }
    source_fail(in->memory, current_place(in), RN_ERROR_SOURCE, "this comment is never closed");
}

/* Tells whether a line ended. */
static bool skip_space(lexer *in) {
    bool line_ended = false;
    for (;;) {
        char c = *in->at;
        if (is_blank(c) || is_line_end(c)) {
            line_ended |= is_line_end(c);
            in->at++;
        } else if (c == '/' && in->at[1] == '*') {
            skip_block_comment(in);
        } else if (c == '/' && in->at[1] == '/') {
            while (in->at < in->end && !is_line_end(*in->at))
                in->at++;
        } else {
            return line_ended;
        }
    }
}

static token_kind scan_number(lexer *in) {
    for (in->at++;; in->at++) {
        bool is_exponent_sign = (*in->at == '+' || *in->at == '-') && strchr("eEpP", in->at[-1]);
        bool is_separator = in->symbols->is_cuda && *in->at == '\'' && is_name_byte(in->at[1]);
        if (!is_name_byte(*in->at) && *in->at != '.' && !is_exponent_sign && !is_separator)
            return TOKEN_NUMBER;
    }
}

/* An unclosed quote takes the rest of its line. */
static token_kind scan_quoted(lexer *in) {
    char quote = *in->at++;
    while (in->at < in->end && !is_line_end(*in->at)) {
        char c = *in->at++;
        if (c == quote)
            return quote == '"' ? TOKEN_STRING : TOKEN_CHARACTER;
        if (c == '\\' && in->at < in->end && !is_line_end(*in->at))
            in->at++;
    }
    return TOKEN_STRAY;
}

/* C++'s R"tag(...)tag", from its quote. Only host code has a use for it. */
static token_kind scan_raw_string(lexer *in) {
    const char *tag = ++in->at;
    size_t length = 0;
    while (length < 16 && tag[length] && tag[length] != '(')
        length++;
    while (in->at < in->end)
        if (*in->at++ == ')' && strncmp(in->at, tag, length) == 0 && in->at[length] == '"')
            break;
    in->at += in->at < in->end ? length + 1 : 0;
    return TOKEN_STRAY;
}

static token_kind scan_punctuator(lexer *in) {
    for (size_t i = 0; i < COUNT_OF(punctuators); i++) {
        const char *spelling = punctuators[i].spelling;
        size_t length = 0;
        while (spelling[length] && spelling[length] == in->at[length])
            length++;
        if (!spelling[length]) {
            in->at += length;
            return punctuators[i].kind;
        }
    }
    do /* the whole of a UTF-8 character */
        in->at++;
    while (((unsigned char)*in->at & 0xc0U) == 0x80U);
    return TOKEN_STRAY;
}

static token_kind scan(lexer *in) {
    char c = *in->at;
    if (in->at == in->end)
        return TOKEN_END;
    if (is_digit(c) || (c == '.' && is_digit(in->at[1])))
        return scan_number(in);
    if (c == '"' || c == '\'')
        return scan_quoted(in);
    if (!is_name_byte(c))
        return scan_punctuator(in);
    while (is_name_byte(*in->at))
        in->at++;
    bool is_raw = in->symbols->is_cuda && in->at[-1] == 'R' && *in->at == '"';
    return is_raw ? scan_raw_string(in) : TOKEN_NAME;
}

token lexer_next(lexer *in) {
    const char *before = in->at;
    bool starts_line = skip_space(in) || before == in->start || in->at == in->end;
    token t = {.place = current_place(in),
               .bytes = in->at,
               .starts_line = starts_line,
               .follows_space = in->at != before};
    t.kind = scan(in);
    t.length = (uint32_t)(in->at - t.bytes);
    if (t.kind == TOKEN_NAME)
        t.symbol = symbol_intern(in->memory, in->symbols, t.bytes, t.length);
    return t;
}
