/* The front end: source text to kernel signatures and IR. Failures leave through the arena's trap,
 * after which the unit is not used again. */
#ifndef RUNNEL_FRONT_FRONT_H
#define RUNNEL_FRONT_FRONT_H

#include "ir/kernel.h"

typedef struct front_source {
    /* The name is used in messages, for its extension, and as the base of quoted includes. Text
     * is copied. Without bytes, the file of that name is read. */
    source_file file;
    const source_file *headers; /* found by name before any folder is searched */
    uint32_t header_count;
    const char *const *defines; /* "NAME", "NAME=VALUE" or "NAME(ARGS)=VALUE" */
    uint32_t define_count;
    const char *const *include_dirs;
    uint32_t include_dir_count;
    bool lacks_double, lacks_atomics_64, lacks_subgroups; /* leave their macros undefined */
    bool fast_math;
    bool single_precision_constants;
    bool warnings_are_errors;  /* #warning, and enabling an unknown extension */
    bool is_partial;           /* only checked, not linked: what it declares may stay undefined */
    bool is_sealed;            /* reads no file: a path is found only as a header of that name */
    uint32_t language_version; /* __OPENCL_C_VERSION__; 0 is 120 */
    bool is_library; /* part of the built-in library: includes come from the embedded files */
} front_source;

typedef struct front_unit front_unit;

/* Preprocesses, parses and checks every source, and links them as C links translation units. */
front_unit *front_parse(arena *memory, const front_source *sources, uint32_t source_count);

/* 128 bits that change whenever anything that can affect generated code does, includes too. */
void front_digest(const front_unit *unit, uint64_t digest[2]);

/* Each file that #include read from disk, once, under the path that it was opened by. With these
 * added to its headers, a sealed source gives the same program. */
const source_file *front_included_files(const front_unit *unit, uint32_t *count);

/* A CUDA `__device__` or `__constant__` variable. The program keeps a buffer for it, and passes
 * that for each hidden buffer parameter of its name. */
typedef struct front_variable {
    const char *name;
    kernel_element element;
    uint32_t count;       /* of elements */
    const uint8_t *bytes; /* its first contents; null for zeros */
} front_variable;

const front_variable *front_variables(const front_unit *unit, uint32_t *count);

uint32_t front_kernel_count(const front_unit *unit);
const kernel_signature *front_kernel_signature(const front_unit *unit, uint32_t kernel);

/* The number of a stream kernel's entry for this form, which serves as a kernel's does. */
uint32_t front_stream_entry(front_unit *unit, uint32_t kernel, const stream_form *form);
/* The kernel itself; but for a stream kernel, its entry for whole buffers of one shape, or for a
 * pass that folds a buffer's elements by fours. */
uint32_t front_plain_entry(front_unit *unit, uint32_t kernel);

/* Writes a C header that declares `PREFIX_load()`, a typed function to launch each kernel and the
 * structs that those share with it; and the launching functions themselves. */
void front_host_interface(const front_unit *unit, const char *prefix, text *header,
                          text *functions);
/* Such a header around other declarations. */
void front_host_header(const char *prefix, const char *declarations, text *header);

/* Lowers a kernel's plain entry, and all that it calls, once. The result has one parameter for each
 * of the signature's, and may use variables, slots, jumps and calls. Recursion is an error. */
ir_function *front_lower_kernel(front_unit *unit, uint32_t kernel);

/* Lowers a function of the built-in library, or gives null. Here and in calls to `is_builtin`
 * functions, a vector parameter or result is its components in order. */
ir_function *front_lower_function(front_unit *unit, const char *name);

#endif
