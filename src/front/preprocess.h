/* The preprocessor. preprocess() is its entry; the rest is shared by its files. */
#ifndef RUNNEL_FRONT_PREPROCESS_H
#define RUNNEL_FRONT_PREPROCESS_H

#include "front/bounds.h"
#include "front/front.h"
#include "front/token.h"

/* What has been read for a program. */
typedef struct preprocess_inputs {
    uint64_t digest[2];
    name_table paths;
    VEC(source_file) files; /* included from disk, by index in `paths` */
} preprocess_inputs;

#define CUDA_PRELUDE_FOLDER "front/cuda/"

/* Gives the tokens of a translation unit, ended by TOKEN_END. */
token *preprocess(arena *memory, const front_source *source, symbol_table *symbols,
                  preprocess_inputs *inputs);

typedef struct token_span {
    const token *items;
    uint32_t count;
} token_span;

typedef enum macro_kind {
    MACRO_OBJECT,
    MACRO_FUNCTION,
    MACRO_UNREAD, /* predefined, and still text */
    MACRO_FILE,
    MACRO_LINE,
    MACRO_COUNTER,
} macro_kind;

typedef struct macro {
    macro_kind kind;
    bool is_variadic; /* in its last parameter */
    bool is_expanding;
    uint32_t parameter_count;
    union {
        const char *unread; /* what follows the name in a #define */
        VEC(struct macro_piece) body;
    };
} macro;

typedef struct open_file {
    lexer in;
    token ahead;
    const char *path;          /* whatever #line says */
    uint64_t content_hash;     /* for #pragma once */
    uint32_t outer_conditions; /* those open when it was included */
    uint32_t counted_offset, counted_lines;
} open_file;

typedef struct preprocessor {
    arena *memory;
    const front_source *source;
    symbol_table *symbols;
    preprocess_inputs *inputs;
    token_list output;

    VEC(open_file *) files; /* the innermost last */
    VEC(uint64_t) once_hashes;
    uint32_t include_count;
    size_t source_bytes;

    token_list line; /* of the current directive */
    VEC(struct condition) conditions;
    bool may_contract;
    VEC(bool) outer_may_contract; /* for each open brace */

    VEC(struct expansion) expansions;
    VEC(token_list) spare_lists;
    token put_back; /* TOKEN_END if none */
    size_t expansion_cost;
    uint32_t argument_depth, counter;
    bool is_in_condition; /* `defined` is an operator */
} preprocessor;

/* preprocess.c: the next token of the files, after obeying directives. */
token preprocess_read(preprocessor *pp);
void preprocess_emit(preprocessor *pp, token t);
void preprocess_warn(preprocessor *pp, const token *at, const char *message);

/* pragma.c: `words` follow "#pragma". */
void pragma_obey(preprocessor *pp, token_span words);
void pragma_obey_operator(preprocessor *pp, const token *keyword);

/* include.c */
void include_embedded(preprocessor *pp, const char *name);
void include_main_file(preprocessor *pp);
void include_file(preprocessor *pp, const token *at, const char *name, bool is_quoted);
void include_digest(preprocessor *pp, const void *bytes, size_t length);
open_file *include_current(const preprocessor *pp);
uint32_t include_line(preprocessor *pp, source_place place);

/* macro.c. `words` follow "#define", and `at` takes the blame if there are none. */
void macro_define(preprocessor *pp, const token *at, token_span words);
token macro_next(preprocessor *pp);
token_list macro_expand_all(preprocessor *pp, token_span input);
/* Lexes text that is in no file. The tokens point into it. */
token_span macro_lex(preprocessor *pp, const char *name, const char *string);
/* The same, for tokens that stand where `at` does. */
token_span macro_lex_at(preprocessor *pp, const token *at, const char *string);
const char *macro_spell(preprocessor *pp, token_span tokens);
/* Counts work towards the limit on expansion. */
void macro_charge(preprocessor *pp, const token *at, size_t tokens);

/* predefined.c */
void predefined_install(preprocessor *pp);
void predefined_add_options(preprocessor *pp);

/* condition.c: evaluates the expanded line of an #if. */
bool condition_evaluate(const preprocessor *pp, const token *directive, token_span tokens);

#endif
