/* The built-in functions. One table says how each is typed and lowered. */
#ifndef RUNNEL_FRONT_BUILTIN_H
#define RUNNEL_FRONT_BUILTIN_H

#include "front/lower.h"
#include "front/parser.h"

typedef struct builtin builtin;

/* A call that is being lowered, with its arguments' values. */
typedef struct builtin_call {
    lowering *l;
    ir_builder *b;
    const expr *e;
    const struct builtin_name *name;
    const type *generic;
    const ir_list *args;
    int code; /* the table's, for the generic type */
} builtin_call;

typedef ir_list builtin_rule(const builtin_call *c);

/* Lowers one component, whose arguments are `x`. Halves come and go as floats unless the table
 * says BUILTIN_RAW, and `s` is the type that they come as. A truth is returned as a BOOL. */
typedef ir_node *builtin_component_rule(const builtin_call *c, scalar s, ir_node *const *x);

enum builtin_flag {
    BUILTIN_CHEAP = 1 << 0,     /* a few pure operations */
    BUILTIN_FOLDS = 1 << 1,     /* and a constant, if its arguments are */
    BUILTIN_RAW = 1 << 2,       /* takes a half as its bits */
    BUILTIN_EXACT = 1 << 3,     /* the result depends on the width, which must not be guessed */
    BUILTIN_NATIVE = 1 << 4,    /* fast math calls its native_ form */
    BUILTIN_GROUP = 1 << 5,     /* involves the work-group */
    BUILTIN_GEOMETRIC = 1 << 6, /* takes at most four components */
    BUILTIN_SPATIAL = 1 << 7,   /* takes at least three */
    /* What may follow the table's name, in this order. */
    BUILTIN_NAMES_TYPE = 1 << 8,
    BUILTIN_NAMES_COUNT = 1 << 9,
    BUILTIN_NAMES_SAT = 1 << 10,
    BUILTIN_NAMES_ROUNDING = 1 << 11,
    BUILTIN_NAMES_EXPLICIT = 1 << 12,
};

/* The signature has a letter for the result and then one for each parameter; those after '?' are
 * optional. T is the generic type, which comes from the arguments and must be among `scalars`.
 *
 *   g  T                           s  T's scalar              r  what comparing T gives
 *   u  T, unsigned                 w  T, twice as wide        f  the float as wide as T
 *   n  as many ints as T has       m  integers that choose    x  integers that index; X: as many T
 *   t  the type in the name        V  T's scalar, as many as the name says; F: floats likewise
 *   P  a pointer to T's scalar     W  likewise, writable      A  likewise, atomic; L: only read
 *   G  a pointer to T, writable    N  likewise, to `n`        C  a pointer to T, for async copies
 *   H  a pointer to half           K  likewise, writable      p  any pointer
 *   R  an image to read            O  an image to write       I  any image; D: its size
 *   Y  an array of images          c  the image's coordinates d  likewise, integers
 *   Q  four of the table's scalar  T  a pointer to a tile     M  eight sums of its products
 *   v  void    b  bool    i  int    j  uint    z  size_t    B  uint4    S  sampler_t    e  event_t
 */
struct builtin {
    const char *name, *signature;
    uint32_t scalars; /* a bit for each */
    uint32_t flags;
    builtin_rule *rule;
    builtin_component_rule *component_rule; /* if there is no rule */
    int codes[3]; /* for signed, unsigned and float; where one is 0, the first serves */
};

/* A name as it was called, with what its suffixes say. */
typedef struct builtin_name {
    const builtin *entry;
    const type *type;
    uint32_t count;
    rounding rounding;
    bool saturates;
} builtin_name;

/* builtin_table.c: null if there is none. The answer is kept in the symbol. */
const builtin_name *builtin_find(arena *memory, symbol *name);

/* builtin_check.c */
expr *builtin_check(parser *p, const token *name, expr_list arguments);

/* builtin_lower.c */
ir_list builtin_lower(lowering *l, const expr *e);
ir_list builtin_result(const builtin_call *c); /* a list for the rule to fill */
builtin_component_rule builtin_library;
builtin_rule builtin_library_with_output, builtin_geometric, builtin_convert, builtin_reinterpret,
    builtin_any_or_all, builtin_shuffle;

/* builtin_arithmetic.c */
builtin_rule builtin_packed_dot;
ir_node *builtin_trailing_zeros(ir_builder *b, ir_node *x);
builtin_component_rule builtin_operation, builtin_abs, builtin_abs_diff, builtin_half_add,
    builtin_clamp, builtin_ctz, builtin_integer_mad, builtin_upsample, builtin_fma, builtin_recip,
    builtin_copysign, builtin_mix, builtin_step, builtin_frac, builtin_angle, builtin_nextafter,
    builtin_compare, builtin_classify, builtin_select, builtin_bitselect;

typedef enum float_class {
    CLASS_NAN,
    CLASS_INFINITE,
    CLASS_FINITE,
    CLASS_NORMAL,
    CLASS_NEGATIVE,
    CLASS_ORDERED,
    CLASS_UNORDERED,
    CLASS_LESS_OR_GREATER,
} float_class;

/* builtin_memory.c */
builtin_rule builtin_vload, builtin_vstore, builtin_atomic, builtin_ordered_atomic,
    builtin_compare_exchange, builtin_fence, builtin_ordered_fence, builtin_barrier,
    builtin_async_copy, builtin_prefetch;

/* Operations that the IR's atomics lack, numbered after those. */
enum {
    ATOMIC_SUBTRACT = IR_ATOMIC_UMAX + 1,
    ATOMIC_INCREMENT,
    ATOMIC_DECREMENT,
    ATOMIC_FLOAT_MIN,
    ATOMIC_FLOAT_MAX,
    ATOMIC_SET_FLAG,
};

/* builtin_texture.c */
builtin_rule builtin_read_image, builtin_write_image, builtin_image_query, builtin_image_dim,
    builtin_surface;
builtin_rule builtin_matrix_mad;

/* builtin_item.c */
ir_node *builtin_linear_id(ir_builder *b, ir_query id, ir_query size);
ir_node *builtin_group_items(ir_builder *b);
builtin_rule builtin_query, builtin_linear_query, builtin_subgroup_query, builtin_subgroup_mask,
    builtin_ballot, builtin_ballot_query, builtin_vote;
builtin_component_rule builtin_exchange, builtin_reduce, builtin_inclusive_scan,
    builtin_exclusive_scan;

typedef enum subgroup_code {
    SUBGROUP_SIZE,
    SUBGROUP_MAX_SIZE,
    SUBGROUP_COUNT,
    SUBGROUP_ID,
    SUBGROUP_LOCAL_ID,
    /* Masks of items, by their place beside this one. */
    SUBGROUP_EQUAL,
    SUBGROUP_BELOW,
    SUBGROUP_NOT_ABOVE,
    SUBGROUP_ABOVE,
    SUBGROUP_NOT_BELOW,
    SUBGROUP_EVERY,
    /* Questions */
    SUBGROUP_ANY,
    SUBGROUP_ALL,
    SUBGROUP_FIRST,
    SUBGROUP_LAST,
    SUBGROUP_GIVEN,
    SUBGROUP_XOR,
} subgroup_code;

/* builtin_printf.c */
expr_list builtin_check_printf(parser *p, const token *name, expr_list arguments);
builtin_rule builtin_printf;

#endif
