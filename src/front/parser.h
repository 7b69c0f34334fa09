/* The parser: recursive descent over the preprocessed tokens, typing each node as it is made.
 * parse_source() is its entry; the rest is shared by its files. */
#ifndef RUNNEL_FRONT_PARSER_H
#define RUNNEL_FRONT_PARSER_H

#include "front/ast.h"
#include "front/bounds.h"

/* Adds a translation unit's functions and constant data to `unit`. */
void parse_source(front_unit *unit, const front_source *source);

typedef enum binding_kind {
    BINDING_VARIABLE,
    BINDING_FUNCTION,
    BINDING_TYPE, /* a typedef or a tag */
    BINDING_ENUMERATOR,
} binding_kind;

typedef struct binding {
    binding_kind kind;
    uint32_t scope_depth;
    struct binding **home, *shadowed;
    const type *type; /* TYPE, ENUMERATOR */
    union {
        variable *variable;
        function *function; /* the first overload */
        uint64_t bits;
    };
} binding;

typedef struct parser {
    arena *memory;
    front_unit *unit;
    const front_source *source;
    symbol_table symbols;
    const token *next;
    uint32_t nesting, scope_depth;
    const expr *tallest;     /* in the innermost statement expression */
    VEC(binding *) bindings; /* of the open scopes, in order */
    function *function;      /* being defined, or null */
    struct cuda *cuda;       /* null for OpenCL C */
    bool has_float_literals; /* without a suffix too */
    /* In a template's arguments: the nesting at which '>' ends them, and half of a '>>'. */
    uint32_t angle_nesting;
    bool has_half_angle;
    stmt *loop, *breakable; /* the innermost */
} parser;

typedef VEC(expr *) expr_list;

typedef struct attributes {
    uint32_t align_bytes, vector_count, unroll;
    bool is_packed, is_overloadable;
    uint32_t required_local_size[3];
    uint32_t resident_groups;
    const char *kernel_text;
} attributes;

typedef struct specifiers {
    const type *type;
    token_kind storage;    /* TYPEDEF, EXTERN, STATIC, or END for none */
    token_kind cuda_space; /* DEVICE, DEVICE_CONSTANT, SHARED, or END */
    bool is_inline, is_kernel, is_reduction, is_constexpr;
    bool may_be_gather; /* they start a kernel's parameter */
    attributes attributes;
} specifiers;

typedef struct declarator {
    const token *at;
    symbol *name;     /* may be null */
    const type *type; /* a function's result */
    bool is_function, is_stream, is_kernel;
    uint32_t gather_rank;            /* the type is then the element's */
    const token *template_arguments; /* after the name, at their '<' */
    VEC(variable *) params;
    attributes attributes; /* with those of the specifiers */
} declarator;

typedef struct stmt_list {
    stmt *first, *last;
} stmt_list;

#define FAIL(p, t, ...) FAIL_AT((p)->memory, t, __VA_ARGS__)
#define SPELL(p, t) type_spell((p)->memory, t)

/* parser.c: tokens, nesting and scopes. */
const token *parser_take(parser *p);
const token *parser_accept(parser *p, token_kind kind);
const token *parser_expect(parser *p, token_kind kind);
_Noreturn void parser_fail_expected(parser *p, const char *what);
/* Fails if the dialect knows why a name is unknown. */
void parser_explain_unknown(parser *p, const token *name);
_Noreturn void parser_fail_unknown(parser *p, const token *name, const char *what);
void parser_nest(parser *p);
void parser_unnest(parser *p);
void parser_open_scope(parser *p);
void parser_close_scope(parser *p);
/* `home` is a symbol's `ordinary` or `tag`. Fails if this scope has bound it. */
binding *parser_bind(parser *p, const token *name, binding **home, binding_kind kind);
const binding *parser_lookup(parser *p, const token *name);
const type *parser_pointer(parser *p, const token *at, const type *base);
bool parser_is_in_scope(const parser *p, const binding *b);
variable *parser_new_variable(parser *p, const token *at, const char *name, const type *t);
void parser_refer(parser *p, reference mention);
void parser_note_beyond_streams(parser *p, const token *at);

static inline bool parser_at(const parser *p, token_kind kind) {
    return p->next->kind == kind;
}

/* parse_type.c */
bool parse_starts_type(parser *p, const token *t);
specifiers parse_specifiers(parser *p);
uint32_t parse_qualifier(const token *t);
const type *parse_type_name(parser *p);
/* Adds qualifiers, of which only one may be an address space. */
const type *parse_qualify(parser *p, const token *at, const type *t, uint32_t qualifiers);

/* parse_declarator.c */
declarator parse_declarator(parser *p, const specifiers *given);
declarator parse_named_declarator(parser *p, const specifiers *given);
void parse_attributes(parser *p, attributes *found);
bool parse_at_stream_word(parser *p, const char *word);

/* parse_declaration.c. In a function, adds what must run to `out`. */
void parse_declaration(parser *p, stmt_list *out);
void parse_typedef(parser *p, const declarator *d);
/* Parses the body, at the next token. */
void parse_function_definition(parser *p, function *f);
variable *parse_bind_variable(parser *p, const declarator *d, const type *t);
/* Once a variable has its initialiser, if any. */
void parse_finish_local(parser *p, variable *v, stmt_list *out);
void parse_finish_constant(parser *p, variable *v);
void parse_static_assert(parser *p);
void parse_check_object(parser *p, const variable *v);

/* parse_initializer.c: also completes an array's type. */
void parse_initializer(parser *p, variable *v);
void parse_initialize_with(parser *p, variable *v, expr *value);
expr *parse_braced_value(parser *p, const type *t);

/* parse_statement.c */
stmt *parse_function_body(parser *p);
expr *parse_block_expression(parser *p);
stmt *stmt_append(parser *p, stmt_list *list, stmt_kind kind, const token *at);
uint32_t parse_unroll_count(parser *p);

/* parse_expression.c */
expr *parse_expression(parser *p);
expr *parse_assignment(parser *p);
int64_t parse_integer_constant(parser *p);
expr *parse_string(parser *p);
expr_list parse_arguments(parser *p);
expr *parse_conditional(parser *p);
expr *parse_compound_literal(parser *p, const token *at, const type *t);
/* An assignment expression or, in CUDA, braces that make a value of this type. */
expr *parse_value_for(parser *p, const type *t);

#endif
