/* C++ namespaces, as far as kernels need them. A name is found whichever namespace holds it.
 * Namespaces matter only where several hold one name: then the nearest to the use wins, and `using`
 * counts for the whole file. Each name's token says which namespace it stands in, or is qualified
 * by. */
#include "front/cuda.h"

static uint16_t child_named(const cuda *c, uint16_t parent, const symbol *name) {
    for (uint32_t i = 1; i < c->namespaces.count; i++)
        if (c->namespaces.items[i].name == name && c->namespaces.items[i].parent == parent)
            return (uint16_t)i;
    return 0;
}

uint16_t cuda_enter_namespace(parser *p, uint16_t outer, const token *name) {
    cuda *c = p->cuda;
    cuda_name_of(p, name->symbol)->is_namespace = true;
    if (!c->namespaces.count)
        VEC_PUSH(p->memory, &c->namespaces, (cuda_namespace){0});
    uint16_t known = child_named(c, outer, name->symbol);
    if (known)
        return known;
    if (c->namespaces.count > MAX_NAMESPACES)
        FAIL(p, name, "there are more than the limit of %d namespaces", MAX_NAMESPACES);
    VEC_PUSH(p->memory, &c->namespaces, (cuda_namespace){name->symbol, outer, false});
    return (uint16_t)(c->namespaces.count - 1);
}

uint16_t cuda_find_namespace(const parser *p, uint16_t from, const symbol *name) {
    const cuda *c = p->cuda;
    uint16_t best = 0;
    uint32_t best_nearness = 0;
    for (uint32_t i = 1; i < c->namespaces.count; i++) {
        if (c->namespaces.items[i].name != name)
            continue;
        uint32_t nearness = cuda_nearness(p, from, c->namespaces.items[i].parent) + 1;
        best = nearness > best_nearness ? (uint16_t)i : best;
        best_nearness = nearness > best_nearness ? nearness : best_nearness;
    }
    return best;
}

/* A namespace is numbered after those around it. */
uint32_t cuda_nearness(const parser *p, uint16_t use, uint16_t home) {
    while (use > home)
        use = p->cuda->namespaces.items[use].parent;
    return use == home ? home + 1U : 0;
}

void cuda_note_using(parser *p, const token *t) {
    if (t->kind == TOKEN_NAME && t->is_qualified && t->scope)
        cuda_name_of(p, t->symbol)->is_used = true;
    if (t->kind != TOKEN_NAMESPACE || t[1].kind != TOKEN_NAME)
        return;
    uint16_t used = cuda_find_namespace(p, t[1].scope, t[1].symbol);
    if (used)
        p->cuda->namespaces.items[used].is_used = true;
}

uint32_t cuda_visibility(const parser *p, const token *name, uint16_t home) {
    uint32_t nearness = cuda_nearness(p, name->scope, home);
    if (nearness || name->is_qualified)
        return nearness;
    return p->cuda->namespaces.items[home].is_used || name->symbol->cuda->is_used;
}

const token *cuda_distinct_name(parser *p, const token *name) {
    const symbol *home = p->cuda->namespaces.items[name->scope].name;
    return cuda_token(
        p, name, arena_printf(p->memory, "%s__%s%u", name->symbol->name, home->name, name->scope));
}

symbol *cuda_resolve(parser *p, const token *name) {
    const cuda_name *listed = name->symbol->cuda;
    if (!listed || !listed->homes.count)
        return name->symbol;
    symbol *best = name->symbol;
    uint32_t best_nearness = listed->is_global;
    bool is_tied = false;
    for (uint32_t i = 0; i < listed->homes.count; i++) {
        uint32_t nearness = cuda_visibility(p, name, listed->homes.items[i]->scope);
        is_tied =
            nearness == best_nearness ? best != name->symbol : is_tied && nearness < best_nearness;
        if (nearness > best_nearness) {
            best = listed->homes.items[i]->symbol;
            best_nearness = nearness;
        }
    }
    if (!best_nearness || is_tied)
        FAIL(p, name, "several namespaces have a '%s'; say which", name->symbol->name);
    return best;
}
