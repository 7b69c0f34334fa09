/* The disk cache of compiled kernels. It holds code that will run, so it is used only where no
 * other user can write. Every failure is a miss: the cache can cost time, never a result. */
#ifndef RUNNEL_RUNTIME_CACHE_H
#define RUNNEL_RUNTIME_CACHE_H

#include "backends/backend.h"

#include <limits.h>

typedef struct cache_folder {
    char path[PATH_MAX]; /* empty: there is no cache */
    uint64_t limit_bytes;
} cache_folder;

typedef struct cache_key {
    uint64_t words[2];
} cache_key;

/* Reads the settings and touches no file. Fails only if one of them is malformed. */
rn_status cache_locate(cache_folder *folder);

/* Hashes `facts`, which has no padding, together with the identity of this build of Runnel. */
cache_key cache_make_key(const void *facts, size_t size_bytes);

/* On a hit the caller frees the binary. */
bool cache_load(const cache_folder *folder, cache_key key, compiler_plan *plan,
                backend_binary *binary);

void cache_store(const cache_folder *folder, cache_key key, const compiler_plan *plan,
                 const backend_binary *binary);

#endif
