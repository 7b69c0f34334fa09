/* What every stage and back end agrees on about a kernel: its parameters, and the two blocks of
 * bytes that a launch hands to compiled code. */
#ifndef RUNNEL_IR_KERNEL_H
#define RUNNEL_IR_KERNEL_H

#include "ir/ir.h"
#include "ir/stream.h"

enum {
    KERNEL_ROUND_MULTIPLE = 16, /* of the arguments in compiler_variant.round_values */
    KERNEL_MAX_ARGUMENT_BYTES = 12288,
    KERNEL_MAX_PARAMS = 4096,   /* past what the front end allows, with those that it adds */
    KERNEL_FILTER_TEXTURES = 4, /* that a GLSL ES shader can have the hardware filter */
    KERNEL_FILTER_SAMPLERS = 12,
    KERNEL_MAX_BUFFERS = 64 /* that a shader binds */
};

typedef enum kernel_scalar {
    KERNEL_UNTYPED, /* void, or a struct, union or pointer: raw bytes */
    KERNEL_I8,
    KERNEL_U8,
    KERNEL_I16,
    KERNEL_U16,
    KERNEL_I32,
    KERNEL_U32,
    KERNEL_I64,
    KERNEL_U64,
    KERNEL_F16,
    KERNEL_F32,
    KERNEL_F64,
} kernel_scalar;

typedef struct kernel_element {
    kernel_scalar scalar;
    uint32_t components;              /* 1, 2, 3, 4, 8 or 16; three take the room of four */
    uint32_t size_bytes, align_bytes; /* both 1 for void */
} kernel_element;

/* Each parameter is one IR parameter, and one field of the argument block. */
typedef enum kernel_role {
    KERNEL_VALUE,      /* the bytes. In IR a scalar is itself (a half is I16); a vector or struct
                          is a constant PTR to the field */
    KERNEL_BUFFER,     /* an 8-byte address; a PTR */
    KERNEL_LOCAL,      /* an 8-byte offset into the launch's dynamic local memory; a PTR */
    KERNEL_STREAM_IN,  /* as a buffer; each instance reads one element */
    KERNEL_STREAM_OUT, /* each instance writes one, once and after all its reads */
    KERNEL_TEXTURE,    /* a kernel_texture; a constant PTR to the field */
    KERNEL_SAMPLER,    /* 4 bytes of CLK_ sampler flags; an I32 */
    KERNEL_GATHER,     /* as a buffer; read anywhere */
    KERNEL_SCATTER,    /* written anywhere */
    KERNEL_REDUCE,     /* in an entry, a STREAM_OUT or a SCATTER instead */
} kernel_role;

typedef enum kernel_texture_shape {
    KERNEL_TEXTURE_1D,
    KERNEL_TEXTURE_1D_BUFFER,
    KERNEL_TEXTURE_1D_ARRAY,
    KERNEL_TEXTURE_2D,
    KERNEL_TEXTURE_2D_ARRAY,
    KERNEL_TEXTURE_3D,
} kernel_texture_shape;

typedef struct kernel_param {
    const char *name;
    const char *type_name; /* as the user wrote it, without qualifiers: "float4*", "struct body" */
    kernel_role role;
    kernel_element element; /* of the value, or of what is pointed at */
    ir_space space;         /* of what is pointed at */
    kernel_texture_shape texture_shape;
    bool is_const; /* points at const, or is a read_only texture */
    bool is_write_only, is_restrict, is_volatile;
    uint32_t offset_bytes, size_bytes, align_bytes; /* its field in the argument block */
    source_place place;
    uint32_t gather_rank; /* of a gather or scatter */
    stream_number number; /* which a hidden parameter is; of a stream, only `stream` is set */
} kernel_param;

typedef struct kernel_signature {
    const char *name;
    const kernel_param *params;
    uint32_t param_count;
    uint32_t argument_bytes;
    uint32_t required_local_size[3]; /* zeros if the kernel does not say */
    uint32_t resident_groups;        /* that should fit on a multiprocessor together; or 0 */
    const char *attributes;          /* as clGetKernelInfo gives them */
    bool is_stream, is_reduction;
    bool uses_position; /* instance() or indexof, so its axes cannot be joined */
    bool uses_indexof;
    const stream_form *form; /* if it is a stream kernel's entry */
    /* The last parameters are not the caller's. A buffer there is a CUDA front_variable, a local
     * pointer is the launch's dynamic shared memory, and a value is a stream_number. */
    uint32_t hidden_count;
    bool needs_warps;  /* subgroups of 32 */
    const char *error; /* why this CUDA kernel cannot be built, while others may; or null */
    source_place place;
} kernel_signature;

static inline bool kernel_has_memory(const kernel_param *param) {
    return param->role != KERNEL_VALUE && param->role != KERNEL_LOCAL &&
           param->role != KERNEL_SAMPLER;
}

static inline bool kernel_is_stream(const kernel_param *param) {
    return param->role == KERNEL_STREAM_IN || param->role == KERNEL_STREAM_OUT ||
           param->role >= KERNEL_GATHER;
}

/* Whether it is a value of the kind that sizes and strides have. */
static inline bool kernel_is_index(const kernel_param *param) {
    return param->role == KERNEL_VALUE && param->element.components == 1 &&
           param->element.scalar >= KERNEL_I32 && param->element.scalar <= KERNEL_U64;
}

static inline bool kernel_may_be_filtered(const kernel_param *param) {
    return param->role == KERNEL_TEXTURE && param->is_const &&
           param->texture_shape == KERNEL_TEXTURE_2D;
}

static inline bool kernel_is_constant_buffer(const kernel_param *param) {
    return param->role == KERNEL_BUFFER && param->space == IR_CONSTANT;
}

static inline bool kernel_has_local_params(const kernel_signature *signature) {
    for (uint32_t i = 0; i < signature->param_count; i++)
        if (signature->params[i].role == KERNEL_LOCAL)
            return true;
    return false;
}

/* Whether an OpenCL kernel gets its argument block in a buffer. OpenCL promises only 1,024 bytes
 * for arguments, which also hold the launch and a pointer for each buffer. */
static inline bool kernel_spills_fields(const kernel_signature *signature) {
    return signature->argument_bytes + 16 * signature->param_count > 768;
}

/* A texture argument. The built-in library's sampling code is all that reads it. */
typedef struct kernel_texture {
    uint32_t format; /* first, because variants are specialised on it */
    int32_t size[3];
    uint64_t address;
    uint64_t row_bytes, slice_bytes;
    uint64_t handles[3]; /* the back end's own */
} kernel_texture;

/* Where a buffer's or a texture's address is in the argument block. */
static inline uint32_t kernel_address_offset(const kernel_param *param) {
    return param->offset_bytes +
           (param->role == KERNEL_TEXTURE ? (uint32_t)offsetof(kernel_texture, address) : 0);
}

/* The launch block. Axes past `rank` have size 1 and offset 0. */
typedef struct kernel_launch {
    uint64_t global_size[3], global_offset[3], local_size[3], group_count[3];
    /* The part of the launch that this call of the code covers, from the offset: in groups if the
     * kernel uses groups, else in work-items. A GPU's grid starts at `begin`, and may pass `end`
     * only if the kernel does not use groups. */
    uint64_t begin[3], end[3];
    uint64_t rank;

    uint64_t printf_buffer; /* an address; the layout is in front/printf.h */
    uint64_t status_word;   /* the address of a kernel_fault, which is otherwise zero */
} kernel_launch;

typedef enum kernel_fault {
    KERNEL_CUT_LOOP = 1,      /* see pass_loop_check() */
    KERNEL_STRAY_POINTER = 2, /* where buffers are bound: it led into none of the kernel's own */
    KERNEL_MET_SUBNORMAL = 4, /* see pass_subnormals() */
} kernel_fault;

enum {
    KERNEL_STATUS_BYTES = 16, /* at `status_word`; the last four are pass_spare_lanes()'s */
    KERNEL_LAUNCH_WORDS = sizeof(kernel_launch) / 4
};

/* A shader gets both as one block: the arguments, then those words of the launch that it reads. */
typedef struct kernel_block {
    uint64_t launch_words; /* a bit for each four bytes of kernel_launch */
    uint32_t size_bytes;   /* a multiple of 16 */
    bool is_pushed;        /* it is push constants, not a uniform buffer */
    /* Where buffers are bound: at each binding a parameter's, by its number. The two numbers after
     * the last parameter's are the printf buffer and the status word. */
    uint32_t buffer_count;
    uint16_t buffers[KERNEL_MAX_BUFFERS];
} kernel_block;

/* Where a word of the launch is in the block. */
static inline uint32_t kernel_block_offset(const kernel_signature *signature,
                                           const kernel_block *block, uint32_t word) {
    uint64_t before = block->launch_words & (((uint64_t)1 << word) - 1);
    return (signature->argument_bytes + 3) / 4 * 4 + 4 * (uint32_t)__builtin_popcountll(before);
}

/* The memory that a kernel may touch, beyond reading its arguments. */
typedef struct kernel_footprint {
    uint64_t written_params; /* see kernel_param_bit() */
    bool goes_elsewhere;     /* through a pointer from memory or from an integer */
} kernel_footprint;

static inline uint64_t kernel_param_bit(uint32_t param) {
    return (uint64_t)1 << param % 64;
}

/* A pointer into an object that is an array on the target. No device address is this high. */
static inline uint64_t kernel_array_address(uint32_t object, uint32_t offset_bytes) {
    return (uint64_t)(0x7e000000 + object) << 32 | offset_bytes;
}

#endif
