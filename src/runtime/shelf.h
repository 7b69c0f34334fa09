/* A shelf is the CPU code that some calls were seen to need, built ahead of time: a header, its
 * entries, and then each distinct shared object, deflated with its plan after it. Code is found by
 * a key, as in the cache, but the key knows nothing of the machine or of this build.
 *
 * It holds two kinds. Exact code is what a launch would compile, but never bypasses the caches.
 * General code is right for every launch of its kernel, and serves only where there is no C
 * compiler. */
#ifndef RUNNEL_RUNTIME_SHELF_H
#define RUNNEL_RUNTIME_SHELF_H

#include "runtime/kernel.h"

/* Neither has padding. */
typedef struct shelf_header {
    uint64_t abi, entry_count;
} shelf_header;

typedef struct shelf_entry {
    cache_key key;
    uint64_t offset_bytes; /* from the shelf's start */
    uint32_t deflated_bytes, code_bytes;
} shelf_entry;

typedef struct shelf {
    const unsigned char *bytes, *end; /* borrowed, and at any address */
    struct shelf *next;
} shelf;

/* The library's own, or null. src/prebuilt makes them, with a library that has shelf_none.c. */
shelf *shelf_prebuilt(void);

/* shelf.c */

cache_key shelf_key(const rn_kernel *kernel, const variant_key *variant, compiler_target target);
variant_key shelf_general_variant(const rn_kernel *kernel, compiler_target target);
/* From those of the kernel's device. The caller frees the binary, also after a miss. */
bool shelf_find(const rn_kernel *kernel, const variant_key *variant, compiler_plan *plan,
                backend_binary *binary);
void shelf_drop_all(rn_device *device);

/* shelf_record.c */

/* Has `calls` made on one device for each kind of code. The caller frees the bytes, also after a
 * failure. */
rn_status shelf_record(rn_calls *calls, backend_binary *made);
/* For such a device: builds and keeps the kernel, and lends code that this machine can run. */
rn_status shelf_record_kernel(const rn_kernel *kernel, const variant_key *variant,
                              compiler_plan *plan, backend_binary *binary);

#endif
