/* The intermediate representation: a structured tree of typed single-assignment scalars.
 *
 * Vectors and structs do not exist here: the front end takes them apart, and only a load or store
 * moves several components at once. `lanes` is a separate dimension, added by the widen pass.
 * A value is visible after its node, in that block and the blocks nested in it. */
#ifndef RUNNEL_IR_IR_H
#define RUNNEL_IR_IR_H

#include "base/source.h"
#include "base/text.h"

#include <stdbool.h>

typedef enum ir_kind {
    IR_VOID,
    IR_BOOL, /* never in memory */
    IR_I8,
    IR_I16,
    IR_I32,
    IR_I64,
    IR_F32,
    IR_F64,
    IR_PTR, /* 8 bytes */
} ir_kind;

typedef struct ir_type {
    ir_kind kind;
    uint32_t lanes; /* 1 for a scalar */
} ir_type;

typedef enum ir_op {
#define OP(name, spelling, form, kinds, flags, cost) IR_##name,
#include "ir/ops.def"
#undef OP
    IR_OP_COUNT
} ir_op;

typedef enum ir_form {
    IR_FORM_UNARY, /* operands and result have one type */
    IR_FORM_BINARY,
    IR_FORM_TERNARY,
    IR_FORM_COMPARE, /* two operands of one type give a BOOL */
    IR_FORM_CONVERT, /* one operand gives another kind */
    IR_FORM_SPECIAL,
} ir_form;

enum ir_op_flag {
    IR_PURE = 1, /* depends on its operands alone, and may run speculatively */
    IR_COMMUTES = 2,
    IR_SIGNED = 4,      /* reads integer operands as signed */
    IR_READS = 8,       /* memory */
    IR_WRITES = 16,     /* has an effect, so it stays even when unused */
    IR_CONVERGENT = 32, /* depends on which items run it together */
};

typedef struct ir_op_info {
    const char *spelling;
    ir_form form;
    uint32_t kinds; /* a bit for each ir_kind that the operands may have */
    uint32_t flags;
    uint32_t cost;
} ir_op_info;

extern const ir_op_info ir_ops[IR_OP_COUNT];

typedef enum ir_space {
    IR_PRIVATE,
    IR_LOCAL,
    IR_GLOBAL,
    IR_CONSTANT, /* unchanged while the kernel runs; includes by-value arguments */
    IR_GENERIC,  /* any of those, until the `generic` pass finds which */
} ir_space;

/* What a work-item can ask about itself and its launch. All are I64 but the pointers. */
typedef enum ir_query {
    IR_GLOBAL_ID,
    IR_LOCAL_ID,
    IR_GROUP_ID,
    IR_GLOBAL_SIZE,
    IR_LOCAL_SIZE,
    IR_GROUP_COUNT,
    IR_GLOBAL_OFFSET,
    IR_WORK_DIM,
    IR_SUBGROUP_SIZE, /* subgroups are runs of this many items in linear local order */
    IR_BOX_BEGIN,     /* this and the next are fields of kernel_launch */
    IR_BOX_END,

    IR_THREAD_ID,     /* a GPU thread's place in the hardware's grid */
    IR_LANE,          /* the item's place among those that run together; on axis 1, in its group */
    IR_PRINTF_BUFFER, /* this and the rest are PTR */
    IR_STATUS_WORD,
    IR_BLOCK, /* a shader's kernel_block */
    IR_DYNAMIC_LOCAL,
} ir_query;

/* ADD, EXCHANGE and COMPARE_EXCHANGE also take floats; the last compares their bits. */
typedef enum ir_atomic {
    IR_ATOMIC_LOAD,
    IR_ATOMIC_STORE,
    IR_ATOMIC_EXCHANGE,
    IR_ATOMIC_COMPARE_EXCHANGE,
    IR_ATOMIC_ADD,
    IR_ATOMIC_AND,
    IR_ATOMIC_OR,
    IR_ATOMIC_XOR,
    IR_ATOMIC_SMIN,
    IR_ATOMIC_SMAX,
    IR_ATOMIC_UMIN,
    IR_ATOMIC_UMAX,
} ir_atomic;

/* Atomics are relaxed; acquire and release orders are fences beside them. */
typedef enum ir_fence {
    IR_FENCE_SUBGROUP, /* also makes the subgroup's active items meet */
    IR_FENCE_GROUP,
    IR_FENCE_DEVICE,
} ir_fence;

typedef struct ir_access {
    ir_space space;
    uint32_t align_bytes; /* promised for the whole address */
    int32_t displacement_bytes;
    ir_atomic atomic;
    bool is_volatile;
    bool is_interleaved; /* of one element of a private slot, with the items' copies side by side */
    bool is_packed;      /* a store with lanes: the enabled ones go side by side */
    bool bypasses_cache; /* a store with lanes: see pass_bypass() */
    /* The pointer is an array itself, and the offset and displacement count its elements. */
    bool is_indexed;
    /* A load from the argument block at a fixed place. It belongs to the whole function. */
    bool is_argument;
    bool is_texture_field; /* so a pointer that it gives is to an argument's object */
    /* With lanes but one address: from one lane's address to the next. GATHER_ROWS and SCATTER_ROWS
     * copy this much between each enabled lane's address and a dense array, their fourth operand.
     */
    int32_t stride_bytes;
    /* In a register: how many of the low lanes are accessed. */
    uint32_t lane_count;
} ir_access;

/* What is known of an integer or BOOL in every lane, enabled or not. A BOOL is 0 or 1. */
typedef struct ir_facts {
    int64_t low, high; /* read as signed */
    uint32_t trailing_zeros;
} ir_facts;

typedef struct ir_object {
    ir_space space; /* private or local */
    uint32_t size_bytes, align_bytes;
} ir_object;

typedef struct ir_data {
    const char *name;
    const uint8_t *bytes;
    uint32_t size_bytes, align_bytes;
} ir_data;

typedef struct ir_node ir_node;
typedef struct ir_function ir_function;

typedef struct ir_list {
    ir_node **items;
    uint32_t count;
} ir_list;

typedef struct ir_block {
    ir_node *first, *last;
    ir_node *owner; /* null for a function's body */
    ir_list params, yields;
} ir_block;

struct ir_node {
    ir_op op;
    uint32_t id;  /* dense in its function, for side tables */
    ir_type type; /* of the node as a value; VOID where it has `results` instead */
    ir_list args, results;
    ir_node *previous, *next;
    ir_block *parent; /* null for a constant */
    ir_block *blocks; /* IF: then, else. LOOP, SCOPE: the body */
    const char *name; /* the user's, if any */
    const source_place *place;
    uint32_t depth;    /* blocks around it; 0 in a function's body */
    bool may_contract; /* a float MUL, ADD or SUB that may join a multiply-add */
    ir_facts facts;
    union {
        uint64_t bits; /* CONST, zero-extended; the same in every lane */
        struct {
            ir_node *owner; /* null for a function's parameter */
            uint32_t index;
        } part; /* PARAM, RESULT */
        struct {
            ir_query what;
            uint32_t axis;
        } query;
        struct {
            int64_t start, step;
        } ramp;
        const uint8_t *picks; /* PERMUTE: for each lane an index into both operands */
        ir_op conversion;     /* CONVERT_LOW */
        ir_access access;
        ir_object object;
        const ir_data *data;
        ir_function *callee;
        ir_fence fence;
        bool is_local_only;    /* BARRIER: it need not order accesses to buffers */
        const ir_node *target; /* EXIT */
        uint32_t unroll;       /* LOOP: the user's `#pragma unroll` count; IR_UNROLL_FULLY; or 0 */
    };
};

enum {
    IR_UNROLL_FULLY = 1 << 30
};

struct ir_function {
    const char *name;
    ir_block body; /* its params are the function's, and its yields the results */
    uint32_t node_count;
    /* Stands for the built-in library's function of this name and has no body. A device may have
     * its own. */
    bool is_builtin;
    ir_function *prepared; /* the passes' cache */
};

/* NOLINTBEGIN(bugprone-macro-parentheses): these declare `node` */
#define IR_EACH(node, block) for (ir_node *node = (block)->first; node; node = node->next)
#define IR_EACH_NESTED(node, block)                                                                \
    for (ir_node *node = (block)->first; node; node = ir_walk_next(node, block))
/* NOLINTEND(bugprone-macro-parentheses) */

static inline ir_type ir_scalar(ir_kind kind) {
    return (ir_type){kind, 1};
}

static inline bool ir_is_int(ir_kind kind) {
    return kind >= IR_I8 && kind <= IR_I64;
}

static inline bool ir_is_float(ir_kind kind) {
    return kind == IR_F32 || kind == IR_F64;
}

static inline uint32_t ir_kind_bytes(ir_kind kind) {
    static const uint32_t bytes[] = {
        [IR_VOID] = 1, [IR_BOOL] = 1, [IR_I8] = 1,  [IR_I16] = 2, [IR_I32] = 4,
        [IR_I64] = 8,  [IR_F32] = 4,  [IR_F64] = 8, [IR_PTR] = 8};
    return bytes[kind];
}

static inline uint32_t ir_kind_bits(ir_kind kind) {
    return kind == IR_BOOL ? 1 : 8 * ir_kind_bytes(kind);
}

static inline uint64_t ir_kind_mask(ir_kind kind) {
    return UINT64_MAX >> (64 - ir_kind_bits(kind));
}

/* Reads the low bits of `bits` as a signed number; a BOOL as 0 or 1. */
static inline int64_t ir_sign_extend(ir_kind kind, uint64_t bits) {
    uint64_t mask = ir_kind_mask(kind);
    bool is_negative = kind != IR_BOOL && (bits & (mask ^ mask >> 1));
    return (int64_t)(is_negative ? bits | ~mask : bits & mask);
}

/* Whether it is the integer or BOOL constant `value`. */
static inline bool ir_is_const(const ir_node *node, int64_t value) {
    return node->op == IR_CONST && !ir_is_float(node->type.kind) &&
           node->bits == ((uint64_t)value & ir_kind_mask(node->type.kind));
}

static inline bool ir_is_access(const ir_node *node) {
    return node->op == IR_LOAD || node->op == IR_STORE || node->op == IR_ATOMIC ||
           node->op == IR_GATHER || node->op == IR_SCATTER;
}

/* The operands of LOAD, STORE, ATOMIC, GATHER and SCATTER. */
enum {
    IR_POINTER,
    IR_OFFSET,
    IR_ENABLED,
    IR_FIRST_VALUE
};

static inline ir_node *ir_arg(const ir_node *node, uint32_t index) {
    return node->args.items[index];
}

static inline ir_list ir_list_from(ir_list list, uint32_t first) {
    return (ir_list){list.items + first, list.count - first};
}

static inline bool ir_has_flag(const ir_node *node, enum ir_op_flag flag) {
    return (ir_ops[node->op].flags & flag) != 0;
}

static inline uint32_t ir_block_count(const ir_node *node) {
    return node->op == IR_IF ? 2 : node->blocks != NULL;
}

static inline bool ir_same_type(ir_type a, ir_type b) {
    return a.kind == b.kind && a.lanes == b.lanes;
}

static inline bool ir_is_argument_load(const ir_node *node) {
    return node->op == IR_LOAD && node->access.is_argument;
}

bool ir_takes_pointer(const ir_node *call);

/* Whether it points at the start of a buffer or texture argument. */
bool ir_is_argument_root(const ir_node *pointer);
/* What an access moves: a load's results, or the values of the others. */
ir_list ir_access_values(const ir_node *access);

/* The node after `node` in a walk over everything in `root`, outer nodes first. */
ir_node *ir_walk_next(const ir_node *node, const ir_block *root);

/* Whether a kernel surely never writes through this parameter, nor waits for others to. */
bool ir_is_read_only(const ir_function *function, const ir_node *param);

bool ir_block_contains(const ir_block *block, ir_op op);
/* The sum of the costs of everything in it, each loop counted once. */
uint32_t ir_block_cost(const ir_block *block);

/* A constant's value. */
int64_t ir_const_int(const ir_node *node);
double ir_const_float(const ir_node *node);

ir_kind ir_int_kind(uint32_t bytes);

/* Appends a readable listing. */
void ir_print(text *out, const ir_function *function);

/* Fails with RN_ERROR_INTERNAL, naming `stage`, if a rule of this file is broken. */
void ir_validate(arena *memory, const ir_function *function, const char *stage);

#endif
