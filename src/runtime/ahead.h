/* CPU code that was built ahead of time. A bundle is a header, and then records, each followed by
 * its shared object. Like the cache it is disposable: one that does not fit is passed over, and the
 * source beside it is compiled instead. */
#ifndef RUNNEL_RUNTIME_AHEAD_H
#define RUNNEL_RUNTIME_AHEAD_H

#include "runtime/kernel.h"

/* Whether the architecture has instruction sets beside the generic one. */
#ifdef __x86_64__
#define AHEAD_HAS_TARGETS 1
#else
#define AHEAD_HAS_TARGETS 0
#endif

/* Neither has padding. */
typedef struct ahead_header {
    uint64_t abi;
    uint64_t digest[2];
} ahead_header;

typedef struct ahead_record {
    uint32_t kernel; /* for a stream kernel's entry, its origin */
    uint32_t target;
    stream_form form;
    compiler_variant promises;
    compiler_plan plan;
    uint64_t size_bytes;
} ahead_record;

/* ahead.c */

/* Code works only with a runtime that gives the same number. */
uint64_t ahead_abi(void);
ahead_header ahead_header_of(const rn_program *program);
/* Whether the program has a bundle, but nothing in it for this entry of a stream kernel. */
bool ahead_lacks_form(const rn_kernel *kernel, const stream_form *form);
/* The best code that is right for these facts. The binary is borrowed. */
bool ahead_find(const rn_kernel *kernel, const compiler_variant *facts, compiler_plan *plan,
                backend_binary *binary);

/* ahead_build.c */

rn_status ahead_append(backend_binary *bundle, const void *bytes, size_t size_bytes);
/* The bundle for a program on a `cpu` device that nobody else uses. */
rn_status ahead_build(rn_program *program, backend_binary *bundle);

#endif
