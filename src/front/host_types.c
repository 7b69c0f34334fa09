/* Spells a kernel's types for the host's C compiler, with the device's layout. */
#include "front/host_types.h"

#include "front/ast.h"

#include <string.h>

static const char *const SCALAR_NAMES[SCALAR_COUNT] = {
    [SCALAR_BOOL] = "uint8_t",  [SCALAR_CHAR] = "int8_t",     [SCALAR_UCHAR] = "uint8_t",
    [SCALAR_SHORT] = "int16_t", [SCALAR_USHORT] = "uint16_t", [SCALAR_INT] = "int32_t",
    [SCALAR_UINT] = "uint32_t", [SCALAR_LONG] = "int64_t",    [SCALAR_ULONG] = "uint64_t",
    [SCALAR_HALF] = "uint16_t", [SCALAR_FLOAT] = "float",     [SCALAR_DOUBLE] = "double"};

const char *host_identifier(arena *memory, const char *name) {
    static const char words[] = " alignas alignof and asm bitand bitor catch class compl concept "
                                "constexpr decltype delete errno explicit export friend linux"
                                " mutable namespace new noexcept not nullptr operator or protected "
                                "public requires restrict static_assert template this"
                                " throw try typeid typename typeof unix using virtual xor ";
    return strstr(words, arena_printf(memory, " %s ", name)) ? arena_printf(memory, "%s_", name)
                                                             : name;
}

static const char *find(const host_types *host, const record *r, const char *name) {
    for (uint32_t i = 0; i < host->known.count; i++) {
        const host_type *known = &host->known.items[i];
        if (r ? known->record == r : strcmp(known->name, name) == 0)
            return known->name;
    }
    return NULL;
}

/* Every generated header has the same vectors. */
static const char *spell_vector(host_types *host, const type *t) {
    const char *name =
        arena_printf(host->definitions.memory, "rn_%s%u", scalars[t->scalar].name, t->count);
    if (find(host, NULL, name))
        return name;
    VEC_PUSH(host->definitions.memory, &host->known, (host_type){NULL, name});
    text_printf(&host->definitions,
                "#ifndef %s\n#define %s %s\ntypedef struct __attribute__((aligned(%u))) %s {\n    "
                "%s s[%u];\n} %s;\n#endif\n\n",
                name, name, name, type_size(t), name, SCALAR_NAMES[t->scalar], t->count, name);
    return name;
}

static const char *name_record(host_types *host, const type *t) {
    arena *memory = host->definitions.memory;
    const char *own = t->alias && !strpbrk(t->alias, " <:") ? t->alias
                      : t->record->tag && !strpbrk(t->record->tag->name, " <:")
                          ? t->record->tag->name
                          : "struct";
    const char *name = arena_printf(memory, "%s_%s", host->prefix, own);
    for (uint32_t number = 2; find(host, NULL, name); number++)
        name = arena_printf(memory, "%s_%s%u", host->prefix, own, number);
    VEC_PUSH(memory, &host->known, (host_type){t->record, name});
    return name;
}

static void add_members(host_types *host, text *out, const record *r, uint32_t indent);

static void add_member(host_types *host, text *out, const record *r, const member *m,
                       uint32_t indent) {
    const type *t = m->type;
    text extents = {.memory = out->memory};
    for (; t->kind == TYPE_ARRAY; t = t->base)
        text_printf(&extents, "[%u]", t->count);
    text_printf(out, "%*s", (int)indent, "");
    if (m->name) {
        text_printf(out, "%s %s%s", host_spell(host, t),
                    host_identifier(out->memory, m->name->name), text_string(&extents));
    } else {
        text_printf(out, "__extension__ %s {\n", t->record->is_union ? "union" : "struct");
        add_members(host, out, t->record, indent + 4);
        text_printf(out, "%*s}", (int)indent, "");
    }
    const bool is_misaligned =
        m->offset_bytes % type_align(m->type) || type_align(m->type) > r->align_bytes;
    text_add(out, is_misaligned ? " __attribute__((packed));\n" : ";\n");
}

static bool is_declared(const member *m) {
    return !m->type->is_unsized && type_size(m->type);
}

static void add_padding(host_types *host, text *out, uint32_t bytes, uint32_t indent) {
    if (bytes)
        text_printf(out, "%*suint8_t rn_padding%u[%u];\n", (int)indent, "", host->padding_count++,
                    bytes);
}

/* Only padding that C would not add by itself is spelled out, so that initialisers stay simple. */
static void add_members(host_types *host, text *out, const record *r, uint32_t indent) {
    uint32_t end = 0;
    for (uint32_t i = 0; i < r->members.count; i++) {
        const member *m = &r->members.items[i];
        if (!is_declared(m))
            continue;
        if (m->offset_bytes > end && (m->offset_bytes != align_up(end, type_align(m->type)) ||
                                      m->type->align_bytes || type_align(m->type) > r->align_bytes))
            add_padding(host, out, m->offset_bytes - end, indent);
        add_member(host, out, r, m, indent);
        end = m->offset_bytes + type_size(m->type);
    }
    add_padding(host, out, !end, indent);
}

static void assert_offsets(text *out, const char *name, const record *r, uint32_t start) {
    for (const member *m = r->members.items; m < r->members.items + r->members.count; m++)
        if (!m->name)
            assert_offsets(out, name, m->type->record, start + m->offset_bytes);
        else if (start + m->offset_bytes && is_declared(m))
            text_printf(out, "static_assert(offsetof(%s, %s) == %u, \"as the kernels have it\");\n",
                        name, host_identifier(out->memory, m->name->name), start + m->offset_bytes);
}

static const char *spell_record(host_types *host, const type *t) {
    const char *name = find(host, t->record, ""),
               *keyword = t->record->is_union ? "union" : "struct";
    if (name)
        return name;
    name = name_record(host, t);
    text members = {.memory = host->definitions.memory};
    add_members(host, &members, t->record, 4);
    text_printf(&host->definitions,
                "typedef %s __attribute__((aligned(%u))) %s {\n%s} %s;\nstatic_assert(sizeof(%s) "
                "== %u, \"as the kernels have it\");\n",
                keyword, t->record->align_bytes, name, text_string(&members), name, name,
                t->record->size_bytes + !t->record->size_bytes);
    assert_offsets(&host->definitions, name, t->record, 0);
    text_add(&host->definitions, "\n");
    return name;
}

const char *host_spell(host_types *host, const type *t) {
    if (t->kind == TYPE_RECORD)
        return spell_record(host, t);
    if (t->kind == TYPE_NUMBER)
        return t->count > 1 ? spell_vector(host, t) : SCALAR_NAMES[t->scalar];
    return t->kind == TYPE_SAMPLER ? "uint32_t" : "uint64_t";
}
