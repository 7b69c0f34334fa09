/* C declarations for the types that a host shares with its kernels. */
#ifndef RUNNEL_FRONT_HOST_TYPES_H
#define RUNNEL_FRONT_HOST_TYPES_H

#include "front/type.h"

typedef struct host_type {
    const record *record; /* null for any other name that is taken */
    const char *name;
} host_type;

typedef struct host_types {
    const char *prefix; /* of the structs' names */
    text definitions;
    VEC(host_type) known;
    uint32_t padding_count;
} host_types;

/* The name of a type that is no array. Its definition, if it is new, is added. */
const char *host_spell(host_types *host, const type *t);

/* The name, unless C or C++ has another use for it. */
const char *host_identifier(arena *memory, const char *name);

#endif
