/* Programs, and their state on each device. */
#ifndef RUNNEL_ICD_PROGRAM_H
#define RUNNEL_ICD_PROGRAM_H

#include "binary.h"
#include "context.h"

typedef struct program_build {
    cl_build_status status;
    char *options, *log;
    program_binary binary;
    rn_program *executable;
    bool hides_arg_info;
} program_build;

struct _cl_program {
    icd_object object;
    cl_context context;
    char *source; /* null if it came from binaries or from the linker */
    /* Its devices, in the order in which the caller gave them. */
    uint32_t slots[PLATFORM_MAX_DEVICES], slot_count;

    pthread_mutex_t lock; /* for what follows; held throughout a build */
    size_t kernel_count;  /* kernel objects, which forbid another build */
    program_build builds[];
};

/* A program for those of the context's devices, or with no list for all; null without memory. */
cl_program program_create(cl_context context, cl_uint device_count, const cl_device_id *devices);

/* False if the device is not one of the program's. */
bool program_find_slot(cl_program program, cl_device_id device, uint32_t *slot);

/* Checks a list of devices, which may be absent, against a context. */
cl_int program_check_devices(cl_context context, cl_uint device_count, const cl_device_id *devices);

/* The executable on the first device that has one, or null. The lock is held. */
rn_program *program_any_executable(cl_program program);

#endif
