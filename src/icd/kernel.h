/* Kernel objects and their arguments. */
#ifndef RUNNEL_ICD_KERNEL_H
#define RUNNEL_ICD_KERNEL_H

#include "memory.h"
#include "program.h"

typedef struct kernel_binding {
    const rn_param_info *param;
    cl_mem memory;        /* a buffer or image argument */
    unsigned char *value; /* room for a value argument */
} kernel_binding;

/* The arrays lie behind it, in the same allocation. */
struct _cl_kernel {
    icd_object object;
    cl_program program;
    rn_kernel *by_slot[PLATFORM_MAX_DEVICES]; /* null where the program is not built */
    const rn_kernel_info *info;
    rn_arg *args; /* ready for a launch on the context's first device */
    kernel_binding *bindings;
    bool hides_arg_info;
    bool is_snapshot; /* which holds references to its memory objects */
};

/* A kernel with the same arguments, for a command that is issued later. Null without memory. */
cl_kernel kernel_snapshot(cl_kernel kernel);

/* The argument for a memory object whose storage exists in that slot. */
rn_arg kernel_memory_arg(cl_mem memory, uint32_t slot);

#endif
