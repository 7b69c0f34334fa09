/* Finds a built-in function by name. */
#include "front/builtin.h"

#include <string.h>

#define BIT(name) (1U << SCALAR_##name)

/* Short names for the table. */
enum {
    NONE = 0,
    INTS = BIT(INT) | BIT(UINT),
    LONGS = BIT(LONG) | BIT(ULONG),
    INTEGERS = BIT(CHAR) | BIT(UCHAR) | BIT(SHORT) | BIT(USHORT) | INTS | LONGS,
    SINGLE = BIT(FLOAT),
    FLOATS = BIT(HALF) | BIT(FLOAT) | BIT(DOUBLE),
    WORDS = INTS | LONGS | BIT(FLOAT) | BIT(DOUBLE),
    NUMBERS = INTEGERS | FLOATS,

    CHEAP = BUILTIN_CHEAP,
    PURE = BUILTIN_CHEAP | BUILTIN_FOLDS,
    RAW = BUILTIN_RAW,
    EXACT = BUILTIN_EXACT,
    NATIVE = BUILTIN_NATIVE,
    GROUP = BUILTIN_GROUP,
    GEOMETRIC = BUILTIN_GEOMETRIC,
    SPATIAL = BUILTIN_SPATIAL,
    NAMES_TYPE = BUILTIN_NAMES_TYPE,
    NAMES_COUNT = BUILTIN_NAMES_COUNT,
    NAMES_SAT = BUILTIN_NAMES_SAT,
    NAMES_ROUNDING = BUILTIN_NAMES_ROUNDING,
    NAMES_EXPLICIT = BUILTIN_NAMES_EXPLICIT,
};

static const builtin builtins[] = {
#define WHOLE(name, signature, scalars, flags, rule, ...)                                          \
    {name, signature, scalars, flags, builtin_##rule, NULL, {__VA_ARGS__}},
#define EACH(name, signature, scalars, flags, rule, ...)                                           \
    {name, signature, scalars, flags, NULL, builtin_##rule, {__VA_ARGS__}},
#define MATH(name, signature, flags) EACH(name, signature, FLOATS, flags, library, 0)
#include "front/builtins.def"
};

static const type *read_type(const char **rest) {
    const type *whole = type_named(*rest);
    if (!whole || whole->kind != TYPE_NUMBER)
        return type_read_number(rest);
    *rest += strlen(*rest);
    return whole;
}

static bool read_name(const builtin *entry, const char *rest, builtin_name *found) {
    if (!skip_prefix(&rest, entry->name))
        return false;
    *found = (builtin_name){.entry = entry};
    if (entry->flags & NAMES_TYPE) {
        found->type = read_type(&rest);
        if (!found->type)
            return false;
    }
    if (entry->flags & NAMES_COUNT)
        found->count = type_read_count(&rest);
    if ((entry->flags & NAMES_SAT) && found->type && !scalar_is_float(found->type->scalar))
        found->saturates = skip_prefix(&rest, "_sat");
    for (rounding mode = ROUND_NEAREST; mode <= ROUND_DOWN && !found->rounding; mode++)
        if ((entry->flags & NAMES_ROUNDING) && skip_prefix(&rest, rounding_suffixes[mode]))
            found->rounding = mode;
    if (entry->flags & NAMES_EXPLICIT)
        skip_prefix(&rest, "_explicit");
    return !*rest;
}

const builtin_name *builtin_find(arena *memory, symbol *name) {
    builtin_name found;
    const char *plain = name->name;
    skip_prefix(&plain, OPENCL_PREFIX);
    for (size_t i = 0; i < COUNT_OF(builtins) && !name->builtin; i++) {
        if (read_name(&builtins[i], plain, &found)) {
            builtin_name *kept = ARENA_NEW(memory, builtin_name);
            *kept = found;
            name->builtin = kept;
        }
    }
    return name->builtin;
}
