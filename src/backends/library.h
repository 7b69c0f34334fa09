/* Fills a table of function pointers from a library that is loaded at run time. */
#ifndef RUNNEL_BACKENDS_LIBRARY_H
#define RUNNEL_BACKENDS_LIBRARY_H

#include <dlfcn.h>
#include <stdbool.h>
#include <string.h>

/* For lists of X(name, suffix, parameters...), where the suffix picks a version of the symbol.
 * Every function returns an int that is zero for success. */
#define LIBRARY_FIELD(name, suffix, ...) int (*(name))(__VA_ARGS__);
#define LIBRARY_BIND(name, suffix, ...) library_bind(library, #name suffix, &table->name, &missing);

/* Sets the function pointer at `field`, or else `missing`. */
static inline void library_bind(void *library, const char *name, void *field,
                                const char **missing) {
    void *symbol = dlsym(library, name);
    memcpy(field, &symbol, sizeof symbol);
    if (!symbol)
        *missing = name;
}

#endif
