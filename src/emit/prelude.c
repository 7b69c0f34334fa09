#include "emit/prelude.h"

#include "base/embedded.h"
#include "base/names.h"

#include <string.h>

typedef struct slice {
    const char *start, *end;
} slice;

typedef struct section {
    slice names, types, expression, body;
} section;

typedef struct type_spelling {
    const char *name, *class_name, *signed_name, *unsigned_name, *element, *signed_element, *mask,
        *suffix;
    uint32_t bits;
} type_spelling;

#define INT_TYPES(bits, suffix)                                                                      \
    {"u" #bits, "int", "s" #bits, "u" #bits, "u" #bits, "s" #bits, "bool", suffix, bits},            \
        {"vu" #bits, "vint", "vs" #bits, "vu" #bits, "u" #bits, "s" #bits, "m" #bits, suffix, bits}, \
    {                                                                                                \
        "m" #bits, "mask", "vs" #bits, "vu" #bits, "u" #bits, "s" #bits, "m" #bits, suffix, bits     \
    }
#define FLOAT_TYPES(bits, suffix)                                                                  \
    {"f" #bits, "float", "s" #bits, "u" #bits, "f" #bits, "s" #bits, "bool", suffix, bits}, {      \
        "vf" #bits, "vfloat", "vs" #bits, "vu" #bits, "f" #bits, "s" #bits, "m" #bits, suffix,     \
            bits                                                                                   \
    }

static const type_spelling TYPES[] = {
    {"bool", "", "", "", "", "", "bool", "", 8},
    {"ptr", "", "s64", "u64", "ptr", "s64", "bool", "q", 64},
    INT_TYPES(8, "b"),
    INT_TYPES(16, "w"),
    INT_TYPES(32, "d"),
    INT_TYPES(64, "q"),
    FLOAT_TYPES(32, "ps"),
    FLOAT_TYPES(64, "pd"),
};

/* A section, as it serves one name. */
typedef struct instance {
    const section *from; /* null if none does */
    const char *name;
    slice operation, word;
    const type_spelling *type, *operand;
    bool is_defined;
} instance;

struct prelude {
    arena *memory;
    const dialect *language;
    VEC(section) sections;
    name_table names;
    VEC(instance *) instances; /* by name */
    text definitions;
};

static size_t length_of(slice s) {
    return (size_t)(s.end - s.start);
}

static slice whole(const char *string) {
    return (slice){string, string + strlen(string)};
}

static bool equal(slice a, slice b) {
    return length_of(a) == length_of(b) && memcmp(a.start, b.start, length_of(a)) == 0;
}

/* Cuts `s` at `mark`, and gives what follows it. */
static slice cut_at(slice *s, const char *mark) {
    const char *found = memmem(s->start, length_of(*s), mark, strlen(mark));
    slice rest = {found ? found + strlen(mark) : s->end, s->end};
    s->end = found ? found : s->end;
    return rest;
}

static slice take(slice *list, const char *separator) {
    slice first = *list;
    *list = cut_at(&first, separator);
    return first;
}

static void read_sections(prelude *p, slice rest) {
    take(&rest, "\n//@ ");
    uint32_t first_header = p->sections.count;
    while (length_of(rest)) {
        section s = {.names = take(&rest, "\n//@ ")};
        s.body = cut_at(&s.names, "\n");
        s.expression = cut_at(&s.names, " => ");
        s.types = cut_at(&s.names, " : ");
        VEC_PUSH(p->memory, &p->sections, s);
        for (; length_of(s.body) && first_header < p->sections.count; first_header++)
            p->sections.items[first_header].body = s.body;
    }
}

prelude *prelude_open(arena *memory, const dialect *language) {
    prelude *p = ARENA_NEW(memory, prelude);
    *p = (prelude){.memory = memory, .language = language, .definitions.memory = memory};
    for (uint32_t i = 0; i < DIALECT_MAX_PRELUDES && language->preludes[i]; i++)
        read_sections(
            p, whole(embedded_find(arena_printf(memory, "emit/preludes/%s", language->preludes[i]))
                         ->bytes));
    return p;
}

const char *prelude_type_name(const prelude *p, ir_type type) {
    static const char *const scalars[] = {"void", "bool", "u8",  "u16", "u32",
                                          "u64",  "f32",  "f64", "ptr"};
    static const char *const vectors[] = {"",     "",     "vu8",  "vu16", "vu32",
                                          "vu64", "vf32", "vf64", ""};
    static const char *const masks[] = {"m8", "m16", "m32", "m64"};
    if (type.lanes <= 1)
        return scalars[type.kind];
    return type.kind == IR_BOOL ? masks[__builtin_ctz(p->language->register_bytes / type.lanes)]
                                : vectors[type.kind];
}

/* Finding sections. */

/* Takes a type from the end of a name. */
static const type_spelling *take_type(slice *name) {
    const char *mark = memrchr(name->start, '_', length_of(*name));
    for (size_t i = 0; mark && i < COUNT_OF(TYPES); i++)
        if (equal((slice){mark + 1, name->end}, whole(TYPES[i].name))) {
            name->end = mark;
            return &TYPES[i];
        }
    return NULL;
}

static bool is_type(slice pattern, const type_spelling *type) {
    if (!type || !length_of(pattern))
        return !type && !length_of(pattern);
    return equal(pattern, whole(type->name)) || equal(pattern, whole(type->class_name));
}

static bool serves(const section *s, instance *wanted) {
    bool has_name = false;
    for (slice names = s->names; !has_name && length_of(names);) {
        slice name = take(&names, " ");
        wanted->word = cut_at(&name, "=");
        has_name = equal(name, wanted->operation);
        wanted->word = length_of(wanted->word) ? wanted->word : name;
        if (name.end[-1] == '#' &&
            strncmp(name.start, wanted->operation.start, length_of(name) - 1) == 0) {
            wanted->word =
                (slice){wanted->operation.start + length_of(name) - 1, wanted->operation.end};
            has_name = true;
        }
    }
    for (slice types = s->types; has_name;) {
        slice type = take(&types, " ");
        slice operand = cut_at(&type, "/");
        if (is_type(type, wanted->type) && is_type(operand, wanted->operand))
            return true;
        has_name = length_of(types) > 0;
    }
    return false;
}

static instance *find(prelude *p, slice name) {
    uint32_t index = names_intern(p->memory, &p->names, name.start, length_of(name));
    if (index < p->instances.count)
        return p->instances.items[index];
    instance *found = ARENA_NEW(p->memory, instance);
    VEC_PUSH(p->memory, &p->instances, found);
    found->name = p->names.entries.items[index].string;
    found->operation = whole(found->name);
    const type_spelling *last = take_type(&found->operation);
    const type_spelling *before = last ? take_type(&found->operation) : NULL;
    found->type = before ? before : last;
    found->operand = before ? last : NULL;
    for (uint32_t i = 0; !found->from && i < p->sections.count; i++)
        found->from = serves(&p->sections.items[i], found) ? &p->sections.items[i] : NULL;
    return found;
}

bool prelude_has(prelude *p, const char *name) {
    return find(p, whole(name))->from != NULL;
}

/* Filling them in. */

static const char *iota(prelude *p, uint32_t count) {
    text list = {.memory = p->memory};
    for (uint32_t i = 0; i < count; i++)
        text_printf(&list, i ? ", %u" : "%u", i);
    return text_string(&list);
}

static const char *lane_operation(prelude *p, const instance *use, slice body) {
    static const spelling lanes[] = {{"a[i]", true}, {"b[i]", true}, {"c[i]", true}};
    slice operation = use->operation;
    if (use->operand)
        take(&operation, "low_");
    const char *name = arena_printf(p->memory, "%.*s_%s%s%s", (int)length_of(operation),
                                    operation.start, use->type->element, use->operand ? "_" : "",
                                    use->operand ? use->operand->element : "");
    slice head = take(&body, "\n");
    uint32_t count = 0;
    for (; length_of(head); count++)
        take(&head, ",");
    return prelude_spell(p, name, lanes, count).text;
}

static const char *variable(prelude *p, const instance *use, slice name) {
    uint32_t register_bytes = p->language->register_bytes;
    const type_spelling *type = use->type ? use->type : TYPES,
                        *operand = use->operand ? use->operand : type;
    const struct {
        const char *name, *value;
    } strings[] = {
        {"T", type->name},
        {"S", type->signed_name},
        {"U", type->unsigned_name},
        {"E", type->element},
        {"SE", type->signed_element},
        {"M", type->mask},
        {"W", type->suffix},
        {"A", operand->name},
        {"AW", operand->suffix},
        {"AE", operand->element},
        {"AS", operand->signed_name},
        {"ASE", operand->signed_element},
        {"HALF", register_bytes == 64 ? "t" : "x"},
    };
    for (size_t i = 0; i < COUNT_OF(strings); i++)
        if (equal(name, whole(strings[i].name)))
            return strings[i].value;
    uint32_t lanes = register_bytes * 8 / type->bits;
    if (equal(name, whole("NAME")))
        return arena_printf(p->memory, "rn_%s", use->name);
    if (equal(name, whole("OP")))
        return arena_string(p->memory, use->word.start, length_of(use->word));
    if (equal(name, whole("IOTA")))
        return iota(p, lanes);
    if (equal(name, whole("LANE")))
        return lane_operation(p, use, use->from->body);
    return arena_printf(p->memory, "%u",
                        equal(name, whole("N"))      ? lanes
                        : equal(name, whole("BITS")) ? type->bits
                                                     : register_bytes);
}

static void paste_operand(text *out, spelling operand, const char *after) {
    bool is_after_opening = (out->length && strchr("({", out->bytes[out->length - 1])) ||
                            (out->length > 1 && strcmp(out->bytes + out->length - 2, ", ") == 0);
    bool is_alone = operand.is_primary || (is_after_opening && strchr("),}", *after));
    text_printf(out, is_alone ? "%s" : "(%s)", operand.text);
}

static const char *expand(prelude *p, const instance *use, slice form, const spelling *operands) {
    text out = {.memory = p->memory};
    while (length_of(form)) {
        slice plain = take(&form, "$");
        text_add_bytes(&out, plain.start, length_of(plain));
        slice name = {form.start, form.start};
        while (name.end < form.end && *name.end >= 'A' && *name.end <= 'Z')
            name.end++;
        if (length_of(name)) {
            text_add(&out, variable(p, use, name));
            form.start = name.end;
        } else if (length_of(form) && operands) {
            paste_operand(&out, operands[*form.start - '0'], form.start + 1);
            form.start++;
        } else if (length_of(form)) {
            text_add(&out, "$"); /* an assembler's immediate */
        }
    }
    return text_string(&out);
}

static void define(prelude *p, instance *use);

static void define_callees(prelude *p, const char *code) {
    for (const char *at = strstr(code, "rn_"); at; at = strstr(at, "rn_")) {
        slice name = {at + 3, at + strspn(at, "abcdefghijklmnopqrstuvwxyz0123456789_")};
        define(p, find(p, name));
        at = name.end;
    }
}

static void define(prelude *p, instance *use) {
    if (use->is_defined || !use->from || length_of(use->from->expression))
        return;
    use->is_defined = true;
    const char *body = expand(p, use, use->from->body, NULL);
    define_callees(p, body);
    text_printf(&p->definitions, "%s\n", body);
}

void prelude_include(prelude *p, const char *name) {
    define(p, find(p, whole(name)));
}

/* Whether an expression is a call. */
static bool is_call(slice form) {
    const char *at =
        form.start +
        strspn(form.start, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_$.");
    for (int depth = 0; at < form.end && at > form.start && (depth || *at == '('); at++)
        depth += (*at == '(') - (*at == ')');
    return at >= form.end && !(form.start[0] == '$' && form.start[1] <= '9');
}

spelling prelude_spell(prelude *p, const char *name, const spelling *operands, uint32_t count) {
    instance *use = find(p, whole(name));
    if (!use->from)
        arena_fail(p->memory, RN_ERROR_INTERNAL, "internal error: no prelude spells '%s'", name);
    if (length_of(use->from->expression)) {
        if (!use->is_defined &&
            memmem(use->from->expression.start, length_of(use->from->expression), "rn_", 3))
            define_callees(p, expand(p, use, use->from->expression, NULL));
        use->is_defined = true;
        return (spelling){expand(p, use, use->from->expression, operands),
                          is_call(use->from->expression)};
    }
    define(p, use);
    return prelude_call(p, "rn_", name, operands, count);
}

spelling prelude_call(prelude *p, const char *prefix, const char *name, const spelling *operands,
                      uint32_t count) {
    text call = {.memory = p->memory};
    text_printf(&call, "%s%s(", prefix, name);
    for (uint32_t i = 0; i < count; i++)
        text_printf(&call, i ? ", %s" : "%s", operands[i].text);
    text_add(&call, ")");
    return (spelling){text_string(&call), true};
}

const char *prelude_definitions(const prelude *p) {
    return text_string(&p->definitions);
}
