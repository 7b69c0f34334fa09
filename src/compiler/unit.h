/* Between the files of the compiler's driver. */
#ifndef RUNNEL_COMPILER_UNIT_H
#define RUNNEL_COMPILER_UNIT_H

#include "compiler/compiler.h"
#include "emit/emit.h"

#include <pthread.h>

/* A file of the built-in library, parsed for one precision. */
typedef struct library_part {
    const source_file *file;
    bool is_double;
    front_unit *front;
} library_part;

struct compiler_unit {
    pthread_mutex_t lock;
    arena memory;  /* the source, and each function's IR once it is prepared */
    arena scratch; /* one call's; a failure here spoils nothing */
    arena passes;  /* one kernel's, likewise */
    front_unit *front;
    VEC(library_part) library;
    text *notes;             /* null unless the call is to explain */
    char *failure;           /* the message, once `memory` has failed */
    _Atomic bool is_starved; /* as `memory`, for readers without the lock */
};

/* The built-in library's function, lowered. */
ir_function *library_find(compiler_unit *unit, const char *name);

typedef struct kernel_survey {
    compiler_traits traits;
    bool items_cooperate; /* through barriers, local memory or subgroups */
    bool uses_subgroups;
    bool has_volatile; /* with groups, a sign of code that counts on a warp running in step */
} kernel_survey;

kernel_survey survey_kernel(compiler_unit *unit, uint32_t kernel);

bool survey_is_about_subgroups(const ir_node *node);

/* By id: whether a pointer of the inlined kernel may be to memory that no argument leads to. */
bool *foreign_pointers(arena *memory, const ir_function *function);

/* Fails if the inlined kernel needs any of `lacks`. */
void require_features(arena *memory, const kernel_signature *signature, const ir_function *function,
                      uint32_t lacks);

/* Fails unless the kernel can be a fragment shader. */
void require_no_compute(arena *memory, const compiler_traits *traits, uint32_t lacks);

/* Only inlines it, in the arena `passes`. */
const ir_function *pipeline_lower(compiler_unit *unit, uint32_t kernel, compiler_target target);
/* Runs the passes for one kernel, and prints it. */
compiler_plan pipeline_run(compiler_unit *unit, uint32_t kernel, compiler_target target,
                           const compiler_variant *variant, bool has_siblings, emitter *out);
const dialect *pipeline_dialect(compiler_target target);

#endif
