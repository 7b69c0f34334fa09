/* A bump allocator that also carries a compilation's way out. Everything a compilation makes lives
 * in its arena, so a failure unwinds with one jump and leaks nothing.
 *
 *     jmp_buf trap;
 *     arena memory = {.trap = &trap};
 *     if (setjmp(trap)) { ... memory.status ... }
 *
 * The arena must not be a local of the function that calls setjmp. */
#ifndef RUNNEL_BASE_ARENA_H
#define RUNNEL_BASE_ARENA_H

#include "base/error.h"

#include <setjmp.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

typedef struct arena_chunk arena_chunk;

typedef struct arena {
    arena_chunk *chunks, *spare;
    char *next;
    size_t free_bytes;
    size_t total_bytes;
    jmp_buf *trap;    /* where arena_fail() lands; set before the first allocation */
    rn_status status; /* what arena_fail() was given */
    bool is_starved;  /* the system has refused it memory */
} arena;

/* Zeroed memory, aligned for any scalar. Fails through the trap, so it never returns null. */
__attribute__((returns_nonnull)) void *arena_alloc(arena *memory, size_t count, size_t item_bytes);
#define ARENA_NEW(memory, T) ((T *)arena_alloc(memory, 1, sizeof(T)))
#define ARENA_ARRAY(memory, T, count) ((T *)arena_alloc(memory, count, sizeof(T)))

char *arena_string(arena *memory, const char *bytes, size_t length);
char *arena_printf(arena *memory, const char *format, ...) PRINTF_LIKE(2, 3);
/* Ends every allocation, but keeps the pages for the next ones. */
void arena_reset(arena *memory);
void arena_free(arena *memory);

/* Records the message for rn_error_message() and jumps to the trap. */
_Noreturn void arena_fail(arena *memory, rn_status status, const char *format, ...)
    PRINTF_LIKE(3, 4);

/* A growable array in an arena; all zero is empty. Growing moves the items. */
#define VEC(T)                                                                                     \
    struct {                                                                                       \
        T *items;                                                                                  \
        uint32_t count, capacity;                                                                  \
    }

/* `vec` is evaluated several times; `...` once, and it must not itself grow `vec`. */
#define VEC_PUSH(memory, vec, ...)                                                                 \
    ((vec)->count == (vec)->capacity                                                               \
         ? (void)((vec)->items =                                                                   \
                      arena_grow(memory, (vec)->items, &(vec)->capacity, sizeof *(vec)->items))    \
         : (void)0,                                                                                \
     (vec)->items[(vec)->count] = (__VA_ARGS__), (void)(vec)->count++)

__attribute__((returns_nonnull)) void *arena_grow(arena *memory, const void *items,
                                                  uint32_t *capacity, size_t item_bytes);

#endif
