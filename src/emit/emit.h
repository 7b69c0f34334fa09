/* Prints kernels as source text of the C family. It only spells: whatever a target cannot do has
 * been rewritten by a pass. */
#ifndef RUNNEL_EMIT_EMIT_H
#define RUNNEL_EMIT_EMIT_H

#include "emit/dialect.h"
#include "ir/fragment.h"

typedef struct emitter emitter;

typedef struct emit_entry {
    const char *symbol;
    const kernel_signature *signature;
    const ir_function *function;
    bool is_disjoint;     /* as in compiler_variant */
    bool wants_registers; /* as in compiler_plan */
    /* For shaders. */
    kernel_block block;
    bool is_flat;      /* as in compiler_plan */
    bool has_siblings; /* the file has other kernels */
    /* For OpenCL: as pass_spaces() says. */
    bool keeps_constant;
    uint32_t swapped_kinds; /* a bit for each kind that the device cannot add atomically */
    const fragment_layout *fragments; /* null but for a fragment shader */
} emit_entry;

/* For a debugger, C code carries the user's lines and names. */
emitter *emit_begin(arena *memory, const dialect *language, bool is_for_debugger);
/* Whether the dialect has its own function in place of the built-in library's. */
bool emit_has_builtin(emitter *e, const char *name);
/* Prints a built-in's scalar body as a function, for later calls of that name. */
void emit_function(emitter *e, const char *name, const ir_function *function);
bool emit_has_function(const emitter *e, const char *name);
/* Gives the bytes of scratch memory that the entry needs. */
uint64_t emit_kernel(emitter *e, const emit_entry *entry);
/* The whole file. */
text emit_end(emitter *e);

#endif
