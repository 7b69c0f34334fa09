/* The CUDA C dialect: what the parser calls when `cuda` is set, and what the cuda_ files share.
 *
 * A .cu file is mostly host C++, so it is not parsed in order. Its top-level declarations are only
 * cut apart and listed by name. Each is parsed when a kernel first needs it, in an attempt whose
 * failure belongs to that kernel alone. CUDA's own types and functions are a prelude in
 * front/cuda/, which is listed and parsed in the same way. */
#ifndef RUNNEL_FRONT_CUDA_H
#define RUNNEL_FRONT_CUDA_H

#include "front/parser.h"

typedef struct template_parameter {
    const token *name; /* may be null */
    const token *type; /* where a value's type starts; null for a type parameter */
    const token *default_value;
} template_parameter;

typedef struct template_argument {
    bool is_known;
    const type *type; /* null for a value */
    int64_t value;
} template_argument;

typedef VEC(template_argument) template_arguments;

typedef enum progress {
    PROGRESS_NONE,
    PROGRESS_BEGUN,
    PROGRESS_DONE,
} progress;

typedef struct cuda_declaration {
    const token *start; /* after `template <...>` */
    const token *name;  /* of a function or a type template */
    bool is_template, is_specialization, is_kernel, is_prelude, has_body;
    bool is_variable; /* of a template */
    VEC(template_parameter) parameters;
    VEC(struct cuda_instance *) instances; /* a plain function has one */
    progress progress;                     /* of types and variables */
    const char *error;
    const char
        *instance_error; /* of a kernel template's parameters, with arguments that it is given */
} cuda_declaration;

typedef VEC(cuda_declaration *) cuda_declarations;

typedef struct cuda_instance {
    cuda_declaration *declaration;
    template_arguments arguments;
    function *function;
    const binding *meaning; /* of any other template's */
} cuda_instance;

typedef struct cuda_name {
    cuda_declarations objects, functions, type_templates; /* objects: types and variables */
    /* If several namespaces declare it as an object: its distinct name in each, but the global. */
    VEC(const token *) homes;
    uint16_t first_scope;
    bool is_declared, is_global, is_shared_by_namespaces;
    bool is_used; /* by `using N::name`, anywhere in the file */
    bool is_namespace, is_host_only, is_held_back, is_typedef_somewhere;
    const char *error;
} cuda_name;

typedef struct cuda_function {
    const cuda_instance *instance;
    const token *body; /* null for a prototype */
    bool is_constexpr;
    progress progress;
    const char *error;
    const function *reached_from; /* the latest kernel to reach it */
} cuda_function;

typedef struct cuda_namespace {
    const symbol *name;
    uint16_t parent;
    bool is_used; /* by `using namespace`, anywhere in the file */
} cuda_namespace;

typedef struct cuda {
    token *tokens;
    VEC(cuda_namespace) namespaces; /* 0 is the global one */
    cuda_declarations kernels, variables;
    uint32_t instance_count, failure_count;
} cuda;

/* cuda_kernel.c */
void cuda_parse_source(parser *p, token *tokens);

/* cuda_tokens.c. The skips give the token after what starts at `t`, and never pass the end. */
void cuda_simplify_tokens(parser *p, token *tokens);
cuda_name *cuda_name_of(parser *p, symbol *name);
const token *cuda_token(parser *p, const token *at, const char *name);
const token *cuda_qualified(parser *p, const token *scope, const token *name);
bool cuda_is_opencl_name(const token *t);
const token *cuda_skip_group(const token *t);
const token *cuda_skip_angles(const token *t);
/* Stops at a ',' or ';', or at a closing bracket that it did not open. */
const token *cuda_skip_item(const token *t);
void cuda_skip_statement(parser *p);

/* cuda_namespace.c */
uint16_t cuda_enter_namespace(parser *p, uint16_t outer, const token *name);
/* 0 for one that the file does not define, such as an alias. */
uint16_t cuda_find_namespace(const parser *p, uint16_t from, const symbol *name);
/* 0 unless `home` is or encloses `use`; then greater for an inner one. */
uint32_t cuda_nearness(const parser *p, uint16_t use, uint16_t home);
/* `t` follows `using`. */
void cuda_note_using(parser *p, const token *t);
/* As cuda_nearness(), but a namespace that is in view by `using` counts as the global one. */
uint32_t cuda_visibility(const parser *p, const token *name, uint16_t home);
const token *cuda_distinct_name(parser *p, const token *name);
/* The symbol under which the type or variable that this name means is declared. */
symbol *cuda_resolve(parser *p, const token *name);

/* cuda_index.c */
void cuda_index(parser *p);

/* cuda_load.c. A task parses from `start` at file scope, whatever the parser was doing. */
typedef struct cuda_task {
    void (*run)(parser *p, struct cuda_task *task);
    const token *start;
    bool stays_in_function; /* what it makes belongs to the function being parsed */
    cuda_declaration *declaration;
    template_arguments arguments;
    cuda_instance *instance;
    function *function;
    const type *type;
    expr *value;
} cuda_task;

/* Gives null, or the message of the error that ended it. */
const char *cuda_attempt(parser *p, cuda_task *task);
/* Fails with that message, unless it is null. */
void cuda_pass_on(parser *p, const char *error);
const char *cuda_load_declaration(parser *p, cuda_declaration *d);
void cuda_load_name(parser *p, symbol *name);
const binding *cuda_lookup(parser *p, const token *name);
/* Fails if there is something better to say than that the name is unknown. */
void cuda_explain_unknown(parser *p, const token *name);

/* cuda_template.c */
const token *cuda_read_template_header(parser *p, cuda_declaration *d, const token *open);
template_argument cuda_parse_template_argument(parser *p);
template_arguments cuda_parse_template_arguments(parser *p);
/* -1 unless `t` names one of the template's parameters. */
int32_t cuda_parameter_index(const cuda_declaration *d, const token *t);
/* Fills in what a call's arguments tell. False if they contradict each other or the template. */
bool cuda_deduce(parser *p, const cuda_declaration *d, expr_list values, template_arguments *known);
bool cuda_arguments_start(template_arguments all, template_arguments first);
/* Opens a scope in which the parameters stand for these arguments; gives them with defaults. */
template_arguments cuda_bind_arguments(parser *p, const cuda_declaration *d,
                                       template_arguments given);
/* Binds the task's arguments and sets its instance. Tells whether that is still to be parsed. */
bool cuda_begin_instance(parser *p, cuda_task *task);
/* Whether `t` starts an instance of a template other than a function's, and one that is a type. */
bool cuda_names_template(const token *t);
bool cuda_names_type_template(const token *t);

/* cuda_traits.c */
void cuda_note_typedefs(parser *p);
/* Keeps the typedefs and constants that the struct declares. */
void cuda_close_struct_scope(parser *p, record *r);
/* For `Struct::name`; else null. */
const binding *cuda_lookup_member(parser *p, const token *name);
/* `t` names a template. */
bool cuda_names_template_constant(const token *t);
const type *cuda_parse_template_type(parser *p);
expr *cuda_parse_template_constant(parser *p);

/* cuda_function.c. Gives null and the error if the signature does not parse. */
function *cuda_instantiate(parser *p, cuda_declaration *d, template_arguments given,
                           const char **error);
/* The explicit specialisation or the definition that stands for `f`; else `f`. */
function *cuda_find_definition(parser *p, function *f);
const char *cuda_parse_body(parser *p, function *f);
void cuda_finish_parameter(parser *p, variable *v);

/* cuda_call.c. `given` is null if the name has no <...>. */
expr *cuda_call(parser *p, const token *name, const template_arguments *given, expr_list values);
expr *cuda_check_operator(parser *p, const token *at, token_kind op, expr *left, expr *right);
bool cuda_is_prelude_struct(const type *t);
expr *cuda_parse_member_call(parser *p, expr *object, const token *name);

/* cuda_expression.c. The first two give null where the ordinary rules apply. */
expr *cuda_parse_primary(parser *p);
expr *cuda_check_cast(parser *p, const token *at, expr *e, const type *to);
/* An argument in braces is skipped, and parsed once it is known what it converts to. */
extern const type cuda_braces;
expr *cuda_skip_braces(parser *p);
expr *cuda_parse_braces(parser *p, const expr *braces, const type *to);
/* Whether the type that starts at `t` is followed by the arguments of a value of it. */
bool cuda_is_construction(const token *t);
expr *cuda_parse_construction(parser *p, const token *at, const type *t);
/* Null unless the prelude has a constructor that makes a `to` of one other value. */
expr *cuda_convert_by_constructor(parser *p, expr *e, const type *to);
const type *cuda_reference_to(parser *p, const token *at, const type *base);
bool cuda_takes_temporary(const type *reference_type);
expr *cuda_bind_reference(parser *p, expr *e, const type *to);
expr *cuda_follow(parser *p, expr *reference_value);

/* cuda_declaration.c */
void cuda_declare_variable(parser *p, const specifiers *given, const declarator *d, const type *t,
                           stmt_list *out);
/* `declared`, with any `auto` in it deduced from the value. */
const type *cuda_deduce_auto(parser *p, const type *declared, expr *value);
bool cuda_at_direct_initializer(parser *p, const declarator *d);
void cuda_parse_using(parser *p);
/* Takes a member that needs no room, if one is next. */
bool cuda_parse_other_member(parser *p, const token *tag);
_Noreturn void cuda_fail_class(parser *p, const token *at);

#endif
