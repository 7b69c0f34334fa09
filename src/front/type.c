/* Makes, measures, compares and spells types. */
#include "front/type.h"

#include "front/bounds.h"

#include <string.h>

const scalar_info scalars[SCALAR_COUNT] = {
    [SCALAR_BOOL] = {"bool", "u8", 1, IR_BOOL, KERNEL_U8, false},
    [SCALAR_CHAR] = {"char", "i8", 1, IR_I8, KERNEL_I8, true},
    [SCALAR_UCHAR] = {"uchar", "u8", 1, IR_I8, KERNEL_U8, false},
    [SCALAR_SHORT] = {"short", "i16", 2, IR_I16, KERNEL_I16, true},
    [SCALAR_USHORT] = {"ushort", "u16", 2, IR_I16, KERNEL_U16, false},
    [SCALAR_INT] = {"int", "i32", 4, IR_I32, KERNEL_I32, true},
    [SCALAR_UINT] = {"uint", "u32", 4, IR_I32, KERNEL_U32, false},
    [SCALAR_LONG] = {"long", "i64", 8, IR_I64, KERNEL_I64, true},
    [SCALAR_ULONG] = {"ulong", "u64", 8, IR_I64, KERNEL_U64, false},
    [SCALAR_HALF] = {"half", "f16", 2, IR_I16, KERNEL_F16, false},
    [SCALAR_FLOAT] = {"float", "f32", 4, IR_F32, KERNEL_F32, false},
    [SCALAR_DOUBLE] = {"double", "f64", 8, IR_F64, KERNEL_F64, false},
};

const type type_void = {.kind = TYPE_VOID};
const type type_sampler = {.kind = TYPE_SAMPLER, .alias = "sampler_t"};
const type type_event = {.kind = TYPE_EVENT, .alias = "event_t"};

static const struct {
    const char *digits;
    uint32_t count;
} vector_sizes[] = {{"", 1}, {"2", 2}, {"3", 3}, {"4", 4}, {"8", 8}, {"16", 16}};

/* clang-format off */
#define NUMBER(s, n) {.kind = TYPE_NUMBER, .scalar = (s), .count = (n)}
#define NUMBERS(s) {NUMBER(s, 1), NUMBER(s, 2), NUMBER(s, 3), NUMBER(s, 4), NUMBER(s, 8), NUMBER(s, 16)}
#define ALIAS(name, s) {.kind = TYPE_NUMBER, .scalar = (s), .count = 1, .alias = (name)}
#define IMAGE(name, s) {.kind = TYPE_IMAGE, .shape = (s), .alias = (name)}
/* clang-format on */

static const type numbers[SCALAR_COUNT][COUNT_OF(vector_sizes)] = {
    NUMBERS(SCALAR_BOOL),   NUMBERS(SCALAR_CHAR), NUMBERS(SCALAR_UCHAR), NUMBERS(SCALAR_SHORT),
    NUMBERS(SCALAR_USHORT), NUMBERS(SCALAR_INT),  NUMBERS(SCALAR_UINT),  NUMBERS(SCALAR_LONG),
    NUMBERS(SCALAR_ULONG),  NUMBERS(SCALAR_HALF), NUMBERS(SCALAR_FLOAT), NUMBERS(SCALAR_DOUBLE),
};

static const type named_types[] = {
    ALIAS("size_t", SCALAR_ULONG),
    ALIAS("ptrdiff_t", SCALAR_LONG),
    ALIAS("intptr_t", SCALAR_LONG),
    ALIAS("uintptr_t", SCALAR_ULONG),
    ALIAS("cl_mem_fence_flags", SCALAR_UINT),
    ALIAS("memory_order", SCALAR_INT),
    ALIAS("memory_scope", SCALAR_INT),
    ALIAS("atomic_flag", SCALAR_INT),
    ALIAS("atomic_int", SCALAR_INT),
    ALIAS("atomic_uint", SCALAR_UINT),
    ALIAS("atomic_long", SCALAR_LONG),
    ALIAS("atomic_ulong", SCALAR_ULONG),
    ALIAS("atomic_float", SCALAR_FLOAT),
    ALIAS("atomic_double", SCALAR_DOUBLE),
    ALIAS("atomic_size_t", SCALAR_ULONG),
    ALIAS("atomic_ptrdiff_t", SCALAR_LONG),
    ALIAS("atomic_intptr_t", SCALAR_LONG),
    ALIAS("atomic_uintptr_t", SCALAR_ULONG),
    IMAGE("image1d_t", KERNEL_TEXTURE_1D),
    IMAGE("image1d_buffer_t", KERNEL_TEXTURE_1D_BUFFER),
    IMAGE("image1d_array_t", KERNEL_TEXTURE_1D_ARRAY),
    IMAGE("image2d_t", KERNEL_TEXTURE_2D),
    IMAGE("image2d_array_t", KERNEL_TEXTURE_2D_ARRAY),
    IMAGE("image3d_t", KERNEL_TEXTURE_3D),
    {.kind = TYPE_IMAGE,
     .qualifiers = QUALIFIER_READ_WRITE,
     .shape = KERNEL_TEXTURE_2D,
     .alias = "__surface_t"},
    {.kind = TYPE_SAMPLER, .alias = "sampler_t"},
    {.kind = TYPE_EVENT, .alias = "event_t"},
};

scalar scalar_integer(uint32_t bytes, bool is_signed) {
    return (scalar)(SCALAR_CHAR + 2 * __builtin_ctz(bytes) + !is_signed);
}

const type *type_vector(scalar element, uint32_t count) {
    return &numbers[element][count <= 4 ? count - 1 : 3 + count / 8];
}

const type *type_scalar(scalar element) {
    return type_vector(element, 1);
}

bool type_is_vector_size(uint64_t count) {
    return (count >= 2 && count <= 4) || count == 8 || count == 16;
}

uint32_t type_read_count(const char **name) {
    for (size_t i = 1; i < COUNT_OF(vector_sizes); i++)
        if (skip_prefix(name, vector_sizes[i].digits))
            return vector_sizes[i].count;
    return 1;
}

const type *type_read_number(const char **name) {
    for (scalar s = SCALAR_CHAR; s < SCALAR_COUNT; s++)
        if (skip_prefix(name, scalars[s].name))
            return type_vector(s, type_read_count(name));
    return NULL;
}

const type *type_named(const char *name) {
    skip_prefix(&name, OPENCL_PREFIX);
    const char *rest = name;
    const type *number = type_read_number(&rest);
    if (number && !*rest)
        return number;
    for (size_t i = 0; i < COUNT_OF(named_types); i++)
        if (named_types[i].alias[0] == name[0] && strcmp(named_types[i].alias, name) == 0)
            return &named_types[i];
    return NULL;
}

type *type_copy(arena *memory, const type *original) {
    type *copy = ARENA_NEW(memory, type);
    *copy = *original;
    return copy;
}

static const type *requalified(arena *memory, const type *t, uint32_t qualifiers) {
    if (t->qualifiers == qualifiers)
        return t;
    type *copy = type_copy(memory, t);
    copy->qualifiers = qualifiers;
    return copy;
}

const type *type_qualified(arena *memory, const type *t, uint32_t qualifiers) {
    return requalified(memory, t, t->qualifiers | qualifiers);
}

const type *type_unqualified(arena *memory, const type *t) {
    return requalified(memory, t, 0);
}

const type *type_in_space(arena *memory, const type *t, uint32_t space) {
    if (t->kind != TYPE_ARRAY)
        return requalified(memory, t, (t->qualifiers & ~(uint32_t)QUALIFIER_SPACES) | space);
    type *copy = type_copy(memory, t);
    copy->base = type_in_space(memory, type_element(memory, t), space);
    copy->qualifiers = copy->base->qualifiers;
    return copy;
}

static uint32_t deeper_than(arena *memory, const token *at, const type *t) {
    uint32_t depth = t->kind == TYPE_RECORD ? t->record->depth : t->depth;
    if (depth >= MAX_NESTING)
        FAIL_AT(memory, at, "types nest deeper than the limit of %d", MAX_NESTING);
    return depth + 1;
}

static uint32_t checked_size(arena *memory, const token *at, uint64_t bytes) {
    if (bytes > (uint64_t)MAX_TYPE_MIB << 20)
        FAIL_AT(memory, at, "this type is larger than the limit of %d MiB", MAX_TYPE_MIB);
    return (uint32_t)bytes;
}

const type *type_pointer(arena *memory, const token *at, const type *base) {
    if (base->kind == TYPE_IMAGE)
        FAIL_AT(memory, at, "there are no pointers to images");
    return type_copy(
        memory,
        &(type){.kind = TYPE_POINTER, .base = base, .depth = deeper_than(memory, at, base)});
}

const type *type_array(arena *memory, const token *at, const type *element, uint64_t count) {
    if (!type_is_complete(element) || element->kind == TYPE_IMAGE)
        FAIL_AT(memory, at, "an array cannot hold '%s'", type_spell(memory, element));
    uint64_t bytes = (uint64_t)checked_size(memory, at, count) * type_size(element);
    return type_copy(memory, &(type){.kind = TYPE_ARRAY,
                                     .qualifiers = element->qualifiers,
                                     .count = (uint32_t)count,
                                     .size_bytes = checked_size(memory, at, bytes),
                                     .depth = deeper_than(memory, at, element),
                                     .align_bytes = type_align(element),
                                     .base = element});
}

const type *type_element(arena *memory, const type *array) {
    return type_qualified(memory, array->base, array->qualifiers);
}

static uint32_t larger(uint32_t a, uint32_t b) {
    return a > b ? a : b;
}

static const type *like_vector(const record *r) {
    if (r->is_union || r->members.count < 2 || r->members.count > 4)
        return NULL;
    const type *first = r->members.items[0].type;
    for (uint32_t i = 0; i < r->members.count; i++) {
        const member *m = &r->members.items[i];
        if (!type_is_scalar_number(m->type) || m->type->scalar == SCALAR_BOOL ||
            !type_same(m->type, first) || m->offset_bytes != i * type_size(first) ||
            m->type->qualifiers)
            return NULL;
    }
    return type_vector(first->scalar, r->members.count);
}

void record_complete(arena *memory, const token *at, record *r, bool is_packed,
                     uint32_t least_align_bytes) {
    r->align_bytes = larger(least_align_bytes, 1);
    for (uint32_t i = 0; i < r->members.count; i++) {
        member *m = &r->members.items[i];
        uint32_t align_bytes =
            larger(is_packed || m->is_packed ? 1 : type_align(m->type), m->least_align_bytes);
        uint64_t offset_bytes = r->is_union ? 0 : align_up(r->size_bytes, align_bytes);
        uint32_t end_bytes = checked_size(memory, m->at, offset_bytes + type_size(m->type));
        m->offset_bytes = (uint32_t)offset_bytes;
        r->size_bytes = larger(r->size_bytes, end_bytes);
        r->align_bytes = larger(r->align_bytes, align_bytes);
        r->depth = larger(r->depth, deeper_than(memory, m->at, m->type));
    }
    r->size_bytes = checked_size(memory, at, align_up(r->size_bytes, r->align_bytes));
    r->as_vector = like_vector(r);
    r->is_complete = true;
}

const member *record_find(const record *r, const symbol *name) {
    for (uint32_t i = 0; i < r->members.count; i++) {
        const member *m = &r->members.items[i];
        if (m->name ? m->name == name : record_find(m->type->record, name) != NULL)
            return m;
    }
    return NULL;
}

uint32_t type_size(const type *t) {
    switch (t->kind) {
    case TYPE_VOID: return 1;
    case TYPE_NUMBER: return scalars[t->scalar].bytes * (t->count == 3 ? 4 : t->count);
    case TYPE_ARRAY: return t->size_bytes;
    case TYPE_RECORD: return t->record->size_bytes;
    case TYPE_SAMPLER:
    case TYPE_EVENT: return sizeof(uint32_t);
    default: return sizeof(uint64_t);
    }
}

uint32_t type_align(const type *t) {
    if (t->align_bytes)
        return t->align_bytes;
    return t->kind == TYPE_RECORD ? larger(t->record->align_bytes, 1) : type_size(t);
}

ir_space type_space(const type *t) {
    if (t->qualifiers & QUALIFIER_GENERIC)
        return IR_GENERIC;
    if (t->qualifiers & QUALIFIER_GLOBAL)
        return IR_GLOBAL;
    if (t->qualifiers & QUALIFIER_LOCAL)
        return IR_LOCAL;
    return t->qualifiers & QUALIFIER_CONSTANT ? IR_CONSTANT : IR_PRIVATE;
}

bool type_is_complete(const type *t) {
    return t->kind == TYPE_RECORD ? t->record->is_complete : t->kind != TYPE_VOID && !t->is_unsized;
}

bool type_same(const type *a, const type *b) {
    if (a->kind != b->kind)
        return false;
    switch (a->kind) {
    case TYPE_NUMBER: return a->scalar == b->scalar && a->count == b->count;
    case TYPE_POINTER:
        return a->is_reference == b->is_reference && type_space(a->base) == type_space(b->base) &&
               type_same(a->base, b->base);
    case TYPE_ARRAY:
        return (a->count == b->count || a->is_unsized || b->is_unsized) &&
               type_same(a->base, b->base);
    case TYPE_RECORD: return a->record == b->record;
    case TYPE_IMAGE: return a->shape == b->shape;
    default: return true;
    }
}

/* Only what is pointed at shows its qualifiers. */
static void spell(text *out, const type *t, bool shows_qualifiers) {
    static const char *const spaces[] = {[IR_PRIVATE] = "",
                                         [IR_LOCAL] = "local ",
                                         [IR_GLOBAL] = "global ",
                                         [IR_CONSTANT] = "constant ",
                                         [IR_GENERIC] = ""};
    if (t->record && t->record->is_named_by_tag && !t->alias) {
        text_add(out, t->record->tag->name);
    } else if (t->alias && !(t->base && shows_qualifiers)) {
        text_add(out, t->alias);
    } else if (t->kind == TYPE_POINTER) {
        if (shows_qualifiers && t->base->kind != TYPE_POINTER)
            text_printf(out, "%s%s", spaces[type_space(t->base)],
                        t->base->qualifiers & QUALIFIER_CONST ? "const " : "");
        spell(out, t->base, shows_qualifiers);
        text_add(out, t->is_reference ? "&" : "*");
    } else if (t->kind == TYPE_ARRAY) {
        const type *element = t;
        while (element->kind == TYPE_ARRAY)
            element = element->base;
        spell(out, element, shows_qualifiers);
        for (; t != element; t = t->base)
            text_printf(out, "[%.0u]", t->count);
    } else if (t->record) {
        text_printf(out, "%s %s", t->record->is_union ? "union" : "struct",
                    t->record->tag ? t->record->tag->name : "(unnamed)");
    } else if (t->kind == TYPE_NUMBER) {
        text_printf(out, "%s%.0u", scalars[t->scalar].name, t->count > 1 ? t->count : 0);
    } else {
        text_add(out, "void");
    }
}

static const char *spelled(arena *memory, const type *t, bool shows_qualifiers) {
    text out = {.memory = memory};
    spell(&out, t, shows_qualifiers);
    return text_string(&out);
}

const char *type_spell(arena *memory, const type *t) {
    return spelled(memory, t, true);
}

const char *type_spell_plain(arena *memory, const type *t) {
    return spelled(memory, t, false);
}
