/* The typed syntax tree. Every conversion is a node, so lowering needs none of C's typing rules. */
#ifndef RUNNEL_FRONT_AST_H
#define RUNNEL_FRONT_AST_H

#include "front/preprocess.h"
#include "front/type.h"
#include "ir/build.h"

typedef struct expr expr;
typedef struct stmt stmt;
typedef struct function function;

/* One piece of an initialiser. Later pieces overwrite earlier ones. */
typedef struct initial_value {
    uint32_t offset_bytes;
    const type *type;
    const expr *value; /* null: zero. An array's is a string, which may lose its terminator. */
} initial_value;

typedef struct initializer {
    VEC(initial_value) values;
    bool leaves_gaps; /* which are zero */
} initializer;

typedef enum stream_role {
    STREAM_NONE,
    STREAM_IN,
    STREAM_OUT,
    STREAM_GATHER, /* this and the next have their element's type, too */
    STREAM_SCATTER,
    STREAM_REDUCE,
} stream_role;

/* How the kernel comes by a CUDA variable that outlives a function. It hands the address on to
 * every helper that needs it. */
typedef enum provision {
    PROVIDED_NOT,
    PROVIDED_IN_SLOT,    /* __shared__ */
    PROVIDED_AT_LAUNCH,  /* extern __shared__ */
    PROVIDED_BY_PROGRAM, /* __device__ or __constant__ */
} provision;

typedef struct variable {
    const token *at;
    const char *name;
    const type *type;
    uint32_t index; /* among its function's variables, unless it is constant data */
    stream_role stream;
    uint32_t gather_rank;
    bool is_addressed, is_assigned; /* anywhere, in whole or part */
    bool is_static;                 /* other sources do not see it */
    bool is_string;                 /* a literal */
    const initializer *initializer;
    const uint64_t *known_bits; /* each component's, if they are constants */
    uint32_t target_number;     /* its place among the unit's address targets plus one, or 0 */
    const ir_data *data;        /* if it is in the constant space, and defined */

    /* CUDA */
    provision provision;
    const token *default_value;
    struct variable *sampler; /* the parameter that goes with a texture object */
    uint32_t texture_shapes;  /* a bit for each as which that is read */
    VEC(struct variable *) passed_to;
} variable;

typedef enum expr_kind {
    EXPR_CONSTANT,
    EXPR_VARIABLE,
    EXPR_COMPOUND_LITERAL, /* a variable that is initialised here */
    EXPR_DEREFERENCE,
    EXPR_MEMBER,
    EXPR_ELEMENT, /* an array or a vector, and an index */
    EXPR_SWIZZLE,
    EXPR_ADDRESS, /* also of an array that decays */
    EXPR_CONVERT, /* also spreads a scalar over a vector */
    EXPR_VECTOR,  /* the components of all operands, then zeros */
    EXPR_UNARY,
    EXPR_BINARY,  /* operands of one type */
    EXPR_LOGICAL, /* && or || on bools */
    EXPR_POINTER_STEP,
    EXPR_POINTER_DIFFERENCE,
    EXPR_CONDITIONAL, /* a bool, or a vector whose sign bits choose */
    EXPR_COMMA,
    EXPR_BLOCK, /* GNU C's ({ ... }): statements, then its operand if it has one */
    EXPR_ASSIGN,
    EXPR_UPDATE, /* target, right side, and the new value in terms of the next two */
    EXPR_OLD_VALUE,
    EXPR_RIGHT_SIDE,
    EXPR_CALL,
    EXPR_BUILTIN,
    EXPR_STREAM_ELEMENT, /* of a gather or scatter: the indices as written */
    EXPR_POSITION,       /* instance(), or indexof its operand */
} expr_kind;

struct expr {
    expr_kind kind;
    uint16_t height;
    bool is_lvalue : 1;
    bool is_constant : 1; /* made of constants by operations that may fold */
    bool is_cheap : 1;    /* has no effects, loads or calls, so it may run when it is not needed */
    const type *type;
    const token *at;
    union {
        uint64_t bits;                      /* CONSTANT */
        variable *variable;                 /* VARIABLE, COMPOUND_LITERAL, STREAM_ELEMENT */
        uint32_t offset_bytes;              /* MEMBER */
        uint8_t components[MAX_COMPONENTS]; /* SWIZZLE */
        token_kind op;                      /* UNARY, BINARY, LOGICAL, POINTER_STEP */
        bool gives_old_value;               /* UPDATE */
        const stmt *statements;
        function *callee;
        struct {
            const struct builtin_name *name;
            const type *generic; /* what the table's `g` stands for */
        } builtin;
    };
    uint32_t count;
    expr *operands[];
};

/* Blocks are only lists: scopes end with parsing. The jumps come last. */
typedef enum stmt_kind {
    STMT_EXPRESSION,
    STMT_DECLARATION,
    STMT_IF,
    STMT_LOOP,
    STMT_SWITCH, /* its body is a list of cases */
    STMT_CASE,   /* its body runs to the next label, less a final break; no value: default */
    STMT_BREAK,
    STMT_CONTINUE,
    STMT_RETURN,
} stmt_kind;

struct stmt {
    stmt_kind kind;
    const token *at;
    stmt *next;
    expr *value; /* also a condition, which is a bool; may be null */
    stmt *body, *otherwise;
    union {
        variable *variable;
        bool falls_through; /* CASE */
        struct {            /* LOOP, SWITCH */
            const expr *step;
            uint32_t unroll, break_count, continue_count;
            bool tests_last;
        };
    };
};

/* A mention of a function or of constant data, which may be defined later or in another source. */
typedef struct reference {
    const token *at;
    function *function;
    variable *variable;
} reference;

typedef struct provided {
    const variable *variable;
    const variable *param; /* in a kernel: the pointer that it comes by, if any */
} provided;

struct function {
    const token *at;
    const char *name;
    const type *result;
    VEC(variable *) params;
    bool is_kernel, is_reduction, is_static, is_inline, is_overloadable;
    uint32_t required_local_size[3];
    uint32_t resident_groups;
    const char *attributes;
    function *next_overload;
    bool is_library, is_partial, uses_fast_math; /* as its source */

    bool is_defined;
    const stmt *body;
    uint32_t variable_count, return_count;
    VEC(reference) references;
    /* The first thing here that a stream kernel may not do: a use of global or local memory, or of
     * work-items and their groups. */
    const token *beyond_streams;
    const token *uses_position; /* the first instance() or indexof; after linking, of callees too */

    bool uses_subgroups, stores_volatile, uses_indexof;
    VEC(provided) provided; /* after linking: what it and its callees need */
    struct cuda_function *cuda;
    uint32_t height; /* of its tallest expression */

    function *definition;     /* after linking: itself, another source's, or null */
    uint32_t being_linked_in; /* a link_round, or 0 */
    bool lacks_definitions;   /* it reaches what a partial source leaves undefined */
    uint32_t call_depth;      /* 0 until its references are checked */
    ir_function *lowered, *lowered_for_entries;
};

typedef struct kernel_definition {
    function *function;
    kernel_signature signature;
    ir_function *entry;
} kernel_definition;

struct front_unit {
    arena *memory;
    preprocess_inputs inputs;
    VEC(function *) functions;
    VEC(variable *) globals;
    VEC(kernel_definition) kernels;
    VEC(kernel_definition) stream_entries; /* numbered after the kernels */
    VEC(front_variable) variables;
    name_table external_names;
    VEC(reference) externals; /* by index in external_names */
    name_table library_names;
    VEC(ir_function *) library_functions; /* by index in library_names */
    name_table printf_strings;
    VEC(const variable *) address_targets; /* what constant data points at */
    size_t data_bytes;
    uint32_t link_round, interpreted_steps;
    ir_builder scratch; /* for constant expressions */
};

/* constant.c. Gives each component's bits, or false if `e` is not a constant. */
bool constant_evaluate(front_unit *unit, const expr *e, uint64_t bits[MAX_COMPONENTS]);
bool constant_integer(front_unit *unit, const expr *e, int64_t *value);
/* constant_call.c: runs a function on constants. False if it needs more than numbers, or too long.
 */
bool constant_call(front_unit *unit, const expr *call, uint64_t *bits);
/* constant.c. The initialised bytes of a variable; or null, and the piece that is no constant. */
const ir_data *constant_data(front_unit *unit, const variable *v, const expr **culprit);

/* Counts a variable towards the limit on constant data. */
void constant_count_data(front_unit *unit, const variable *v);

/* signature.c: checks a kernel's parameters, and lays out its argument block. */
kernel_signature signature_describe(arena *memory, const function *f);
kernel_element signature_element(const type *t);

/* link.c */
void link_unit(front_unit *unit);
function *link_find(const front_unit *unit, const char *name);
/* Fails if what `f` reaches is undefined, recursive or nested too deeply. */
void link_check(front_unit *unit, function *f);

#endif
