/* Tokens, the symbols that names stand for, and the lexer. */
#ifndef RUNNEL_FRONT_TOKEN_H
#define RUNNEL_FRONT_TOKEN_H

#include "base/names.h"
#include "base/source.h"

#include <string.h>

typedef enum __attribute__((packed)) token_kind {
    TOKEN_END,
    TOKEN_NAME,
    TOKEN_NUMBER,
    TOKEN_CHARACTER,
    TOKEN_STRING,
    TOKEN_STRAY,  /* an error, if it reaches the parser */
    TOKEN_UNROLL, /* `#pragma unroll`; its count follows in parentheses, which may be empty */
#define PUNCTUATOR(name, spelling) TOKEN_##name,
#define KEYWORD(name, spelling, dialects) TOKEN_##name,
#include "front/tokens.def"
    TOKEN_KIND_COUNT
} token_kind;

/* One for each distinct name in a translation unit, holding what the name means at the moment. */
typedef struct symbol {
    const char *name;
    token_kind keyword;       /* or TOKEN_NAME */
    uint32_t macro_parameter; /* its position plus one, while a #define is being read */
    struct macro *macro;
    struct binding *ordinary, *tag;
    const struct builtin_name *builtin;
    struct cuda_name *cuda; /* its declarations, which CUDA parses on demand */
    /* Brook: its declarations that are not yet needed; the start of the last one that has a
     * variable of this name; and why the kernel of this name is refused. */
    struct brook_meaning *brook;
    const struct token *brook_owner, *brook_refusal;
} symbol;

typedef struct symbol_table {
    name_table names;
    VEC(symbol *) symbols;
    bool is_cuda, is_brook;
    const char *missing_include; /* the first quoted one that was passed over */
} symbol_table;

/* Whether the source may hold code and includes that are only for the host's compiler. */
static inline bool symbols_allow_host_code(const symbol_table *table) {
    return table->is_cuda || table->is_brook;
}

typedef struct token {
    source_place place; /* for a token from a macro's body, where the macro is used */
    union {
        symbol *symbol;    /* names and keywords */
        const char *bytes; /* the rest; not terminated */
    };
    uint32_t length;
    token_kind kind; /* keywords are names until they leave the preprocessor */
    bool starts_line : 1, follows_space : 1;
    bool never_expands : 1; /* a macro's name, met within that macro */
    bool may_contract : 1;  /* FP_CONTRACT is on here */
    bool is_qualified : 1;  /* a namespace stood before this name */
    uint16_t scope;         /* CUDA: the namespace that a name stands in, or is qualified by */
} token;

typedef VEC(token) token_list;

typedef struct lexer {
    arena *memory;
    symbol_table *symbols;
    const source_file *file;
    const char *start, *at, *end; /* the text without its line splices */
    VEC(struct splice) splices;
    uint32_t splices_passed;
} lexer;

symbol *symbol_intern(arena *memory, symbol_table *table, const char *bytes, size_t length);

/* The file's bytes must be terminated. */
lexer lexer_open(arena *memory, symbol_table *symbols, const source_file *file);
token lexer_next(lexer *in);

/* The token as written: `length` bytes. */
const char *token_bytes(const token *t);
const char *token_kind_spelling(token_kind kind);
/* How tightly a binary operator binds, from 1 for ||; 0 for any other token. */
uint32_t token_precedence(token_kind kind);
bool token_is_word(const token *t);
bool token_is_named(const token *t, const char *name);

/* Moves `*string` past `prefix`, if it starts with it. */
static inline bool skip_prefix(const char **string, const char *prefix) {
    if (**string != *prefix || strncmp(*string, prefix, strlen(prefix)) != 0)
        return false;
    *string += strlen(prefix);
    return true;
}

#define FAIL_AT(memory, t, ...) source_fail(memory, (t)->place, RN_ERROR_SOURCE, __VA_ARGS__)

/* The arguments of "%.*s" that show a token, cut to a readable length. */
#define TOKEN_SHOWN(t) (int)((t)->length < 80 ? (t)->length : 80), token_bytes(t)

#endif
