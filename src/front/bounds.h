/* The stated limits on source. They bound the front end's time, memory and stack, and are listed in
 * docs/language.md. */
#ifndef RUNNEL_FRONT_BOUNDS_H
#define RUNNEL_FRONT_BOUNDS_H

enum {
    MAX_SOURCE_MIB = 16, /* a source and its includes, counted each time they are included */
    MAX_INCLUDES = 10000,
    MAX_INCLUDE_DEPTH = 64,
    MAX_TOKENS = 1 << 22,           /* after preprocessing, and on one directive's line */
    MAX_EXPANSION_TOKENS = 1 << 22, /* all that macros take and give; a built byte counts as one */
    MAX_NESTING = 256,              /* brackets, statements, `else if`, types, macro arguments */
    MAX_EXPRESSION_HEIGHT = 1024,   /* operators in a chain */
    MAX_CALL_DEPTH = 64,
    MAX_PARAMETERS = 1024,
    MAX_MEMBERS = 1024,
    MAX_OVERLOADS = 256,
    MAX_PROVIDED = 256,   /* CUDA variables outside functions that one kernel uses */
    MAX_INSTANCES = 4096, /* of templates */
    MAX_FAILURES = 4096,  /* CUDA declarations that are tried and do not parse */
    MAX_KERNELS = 4096,   /* in a CUDA file */
    MAX_NAMESPACES = 1024,
    MAX_CASES = 4096,
    MAX_TYPE_MIB = 1024,
    MAX_OBJECT_MIB = 16, /* one variable */
    MAX_DATA_MIB = 64,   /* all of a program's constant data */
    MAX_ALIGN_BYTES = 4096,
};

#endif
