/* Turns objects into arrays, for targets that have no pointers to them. A pointer becomes a plain
 * number, kernel_array_address(), which can be stored, compared and cast like any other. An access
 * tests the number's object only where it may touch several.
 *
 * Parameters, and the words of the launch that the kernel reads, become loads from one block. */
#include "passes/rewrite.h"
#include "passes/shader/elements.h"
#include "passes/shader/origins.h"
#include "passes/shader/shader.h"

enum {
    NO_OBJECT = INT32_MAX
};

typedef struct array {
    ir_node *root;
    ir_kind element; /* VOID until an access is seen */
    bool is_mixed;   /* accesses differ in size, or are unaligned */
    uint32_t atomic_bytes;
    bool has_quads; /* a buffer that is also declared as an array of four-word vectors */
} array;

typedef struct array_pass {
    rewriter r;
    origins origins;
    const array_rules *rules;
    kernel_block *block;
    array *arrays;       /* by object */
    bool *is_unchanging; /* by pointer */
} array_pass;

/* Choosing elements. */

static bool moves_quad(const ir_node *access) {
    ir_list values = ir_access_values(access);
    uint32_t bytes = ir_kind_bytes(values.items[0]->type.kind);
    return bytes >= 4 && values.count * bytes == 16 && access->access.align_bytes >= 16 &&
           access->op != IR_ATOMIC;
}

static void note_access(array *target, const ir_node *access) {
    target->has_quads = target->has_quads || moves_quad(access);
    ir_kind kind = ir_access_values(access).items[0]->type.kind;
    uint32_t bytes = ir_kind_bytes(kind);
    if (access->op == IR_ATOMIC && bytes > target->atomic_bytes)
        target->atomic_bytes = bytes;
    target->is_mixed = target->is_mixed || access->access.align_bytes < bytes ||
                       (target->element && ir_kind_bytes(target->element) != bytes);
    bool is_same = !target->element || target->element == kind;
    target->element = is_same && kind != IR_PTR ? kind : ir_int_kind(bytes);
}

static ir_kind choose_element(const array_pass *p, uint32_t object) {
    const array *target = &p->arrays[object];
    if (target->atomic_bytes == 8)
        return IR_I64;
    bool keeps_kind = target->element == IR_F32 || !p->rules->has_only_arrays;
    bool has_own_kind = target->element && !target->is_mixed && !target->atomic_bytes &&
                        p->origins.objects.items[object].space != IR_CONSTANT;
    return keeps_kind && has_own_kind ? target->element : IR_I32;
}

static ir_node *make_root(array_pass *p, uint32_t object) {
    static const ir_query queries[] = {IR_PRINTF_BUFFER, IR_STATUS_WORD, IR_BLOCK,
                                       IR_DYNAMIC_LOCAL};
    const ir_node *node = p->origins.objects.items[object].node;
    if (node)
        return node->op == IR_PARAM ? p->r.map[node->id] : ir_emit(&p->r.b, node);
    uint32_t which = object - origins_fixed(&p->origins, 0);
    return which == ORIGIN_MEMORY ? NULL : ir_ask(&p->r.b, queries[which], 0);
}

static bool is_bound(const array_pass *p, uint32_t object) {
    return p->rules->has_only_arrays && object <= origins_fixed(&p->origins, ORIGIN_STATUS_WORD);
}

/* Gives each buffer in use a binding. Storage blocks that are left over serve for quads. */
static void bind_buffers(array_pass *p) {
    const kernel_signature *signature = p->rules->signature;
    uint32_t blocks = 0;
    for (uint32_t i = 0; is_bound(p, i); i++)
        blocks += p->arrays[i].element != IR_VOID;
    if (blocks > p->rules->buffer_count)
        source_fail(p->r.b.memory, signature->place, RN_ERROR_UNSUPPORTED,
                    "'%s' needs %u storage buffers, but the device allows a kernel %u",
                    signature->name, blocks, p->rules->buffer_count);
    for (uint32_t i = 0; i < p->origins.objects.count; i++) {
        array *target = &p->arrays[i];
        target->has_quads =
            target->has_quads && is_bound(p, i) && blocks++ < p->rules->buffer_count;
        if (is_bound(p, i) && target->element)
            p->block->buffers[p->block->buffer_count++] = (uint16_t)i;
    }
}

/* Its pointer went through memory, where it may have been mixed up with one from outside. */
static bool may_stray(const array_pass *p, const ir_node *node) {
    return p->rules->checks_pointers && ir_is_access(node) &&
           (node->access.space == IR_GLOBAL || node->access.space == IR_CONSTANT) &&
           origins_is_unknown(&p->origins, ir_arg(node, IR_POINTER));
}

static void make_arrays(array_pass *p, const ir_function *function) {
    uint32_t count = p->origins.objects.count;
    p->arrays = ARENA_ARRAY(p->r.b.memory, array, count);
    IR_EACH_NESTED (node, &function->body)
        for (uint32_t i = 0; ir_is_access(node) && (i = origins_next(&p->origins, node, i)) < count;
             i++)
            note_access(&p->arrays[i], node);
    IR_EACH_NESTED (node, &function->body)
        if (may_stray(p, node))
            p->arrays[origins_fixed(&p->origins, ORIGIN_STATUS_WORD)].element = IR_I32;
    bind_buffers(p);
    for (uint32_t i = 0; i < count; i++)
        p->arrays[i] = (array){.root = make_root(p, i),
                               .element = choose_element(p, i),
                               .has_quads = p->arrays[i].has_quads};
}

/* The block. */

/* Where a query's answer is in kernel_launch, or -1 if the hardware gives it. */
static int32_t launch_offset(const array_pass *p, const ir_node *query) {
    size_t axis_bytes = query->query.axis * sizeof(uint64_t);
#define FIELD(name) (int32_t)(offsetof(kernel_launch, name) + axis_bytes)
    switch (query->query.what) {
    case IR_GLOBAL_SIZE: return FIELD(global_size);
    case IR_GLOBAL_OFFSET: return FIELD(global_offset);
    case IR_LOCAL_SIZE: return p->rules->is_flat ? FIELD(local_size) : -1;
    case IR_GROUP_COUNT: return FIELD(group_count);
    case IR_BOX_BEGIN: return FIELD(begin);
    case IR_BOX_END: return FIELD(end);
    case IR_WORK_DIM: return FIELD(rank);

    case IR_PRINTF_BUFFER: return FIELD(printf_buffer);
    case IR_STATUS_WORD: return FIELD(status_word);
    default: return -1;
    }
#undef FIELD
}

static void lay_out_block(array_pass *p, const ir_function *function) {
    uint64_t words = 0;
    IR_EACH (node, &function->body)
        if (node->op == IR_QUERY && launch_offset(p, node) >= 0)
            words |= (uint64_t)(node->type.kind == IR_I32 ? 1 : 3) << launch_offset(p, node) / 4;
    *p->block = (kernel_block){.launch_words = words};
    uint32_t end = kernel_block_offset(p->rules->signature, p->block, KERNEL_LAUNCH_WORDS);
    p->block->size_bytes = (end + 15) / 16 * 16;
    p->block->is_pushed = p->block->size_bytes <= p->rules->push_bytes;
}

static ir_node *address_in(array_pass *p, uint32_t object, ir_node *offset_bytes) {
    ir_builder *b = &p->r.b;
    return ir_binary(b, IR_PTR_ADD, ir_int(b, IR_PTR, (int64_t)kernel_array_address(object, 0)),
                     ir_resize(b, IR_I64, offset_bytes, false));
}

static element_place block_place(array_pass *p, uint32_t offset_bytes) {
    return (element_place){
        &p->r.b, p->arrays[origins_fixed(&p->origins, ORIGIN_BLOCK)].root, IR_I32,
        (ir_access){.space = IR_CONSTANT, .align_bytes = offset_bytes % 4 ? 1 : 4},
        ir_int(&p->r.b, IR_I32, offset_bytes)};
}

/* Reads the value of a parameter or a query. */
static ir_node *read_field(array_pass *p, const ir_node *old, uint32_t offset_bytes) {
    const origins *o = &p->origins;
    uint32_t block = origins_fixed(o, ORIGIN_BLOCK);
    element_place at = block_place(p, offset_bytes);
    if (old->type.kind != IR_PTR || origins_of_root(o, old) == origins_fixed(o, ORIGIN_MEMORY) ||
        is_bound(p, origins_of_root(o, old)))
        return elements_load(&at, old->type.kind, 0);
    uint32_t object = origins_of_root(o, old);
    return address_in(p, object, object == block ? at.offset_bytes : elements_load(&at, IR_I32, 0));
}

/* Accesses. */

/* The low word, without 64-bit arithmetic where the pointer's parts are in sight. */
static ir_node *offset_in_object(ir_builder *b, ir_node *pointer) {
    if (pointer->op == IR_PTR_ADD)
        return ir_binary(b, IR_ADD, offset_in_object(b, ir_arg(pointer, 0)),
                         ir_resize(b, IR_I32, ir_arg(pointer, 1), false));
    return ir_resize(b, IR_I32, ir_convert(b, IR_BITCAST, IR_I64, pointer), false);
}

/* The high word of addresses in an object. A buffer's comes from the host, so that it is the same
 * for two arguments in one buffer. Only arguments are ever among several candidates. */
static ir_node *tag_of(array_pass *p, uint32_t object) {
    const kernel_signature *signature = p->rules->signature;
    if (!is_bound(p, object) || object >= signature->param_count)
        return ir_int(&p->r.b, IR_I32, (int64_t)(kernel_array_address(object, 0) >> 32));
    element_place at = block_place(p, kernel_address_offset(&signature->params[object]));
    return elements_load(&at, IR_I32, 1);
}

static ir_node *names_object(array_pass *p, const ir_node *old, uint32_t object) {
    ir_builder *b = &p->r.b;
    ir_node *address = ir_binary(b, IR_PTR_ADD, rewrite_value(&p->r, ir_arg(old, IR_POINTER)),
                                 rewrite_value(&p->r, ir_arg(old, IR_OFFSET)));
    address = ir_binary_const(b, IR_PTR_ADD, address, old->access.displacement_bytes);
    address = ir_binary_const(b, IR_USHR, ir_convert(b, IR_BITCAST, IR_I64, address), 32);
    return ir_binary(b, IR_EQ, ir_resize(b, IR_I32, address, false), tag_of(p, object));
}

/* The values that an access gives. */
static ir_list outcome_of(ir_builder *b, ir_node *access) {
    if (access->op != IR_ATOMIC)
        return access->results;
    ir_list own = ir_list_new(b->memory, 1);
    own.items[0] = access;
    return own;
}

static ir_list access_array(array_pass *p, ir_node *old, uint32_t object) {
    ir_builder *b = &p->r.b;
    ir_list args = rewrite_values(&p->r, old->args);
    if (object == origins_fixed(&p->origins, ORIGIN_MEMORY)) {
        ir_node model = *old;
        model.access.space =
            p->is_unchanging[ir_arg(old, IR_POINTER)->id] ? IR_CONSTANT : old->access.space;
        return outcome_of(b, rewrite_copy_with(&p->r, &model, args));
    }
    ir_node *offset = ir_binary(b, IR_ADD, offset_in_object(b, args.items[IR_POINTER]),
                                ir_resize(b, IR_I32, args.items[IR_OFFSET], true));
    element_place at = {b, p->arrays[object].root, p->arrays[object].element, old->access,
                        ir_binary_const(b, IR_ADD, offset, old->access.displacement_bytes)};
    at.access.space = p->origins.objects.items[object].space;
    at.access.displacement_bytes = 0;
    /* Push constants take only indices that are the same for every item. */
    if (object == origins_fixed(&p->origins, ORIGIN_BLOCK) && at.offset_bytes->op != IR_CONST)
        p->block->is_pushed = false;

    ir_list given = ir_list_from(args, IR_FIRST_VALUE);
    ir_list outcome = ir_list_new(b->memory, outcome_of(b, old).count);
    if (p->arrays[object].has_quads && moves_quad(old)) {
        if (old->op == IR_LOAD)
            elements_load_quad(&at, old->results.items[0]->type.kind, outcome);
        else
            elements_store_quad(&at, given);
        return outcome;
    }
    if (old->op == IR_ATOMIC)
        outcome.items[0] = elements_atomic(&at, given);
    for (uint32_t i = 0; i < old->results.count; i++)
        outcome.items[i] = elements_load(&at, old->results.items[i]->type.kind, i);
    for (uint32_t i = 0; old->op == IR_STORE && i < given.count; i++)
        elements_store(&at, given.items[i], i);
    return outcome;
}

static ir_list access_nothing(ir_builder *b, ir_node *old) {
    ir_list like = outcome_of(b, old), zeros = ir_list_new(b->memory, like.count);
    for (uint32_t i = 0; i < like.count; i++)
        zeros.items[i] = ir_const(b, like.items[i]->type, 0);
    return zeros;
}

static ir_list report_stray(array_pass *p, ir_node *old) {
    ir_builder *b = &p->r.b;
    element_place at = {b, p->arrays[origins_fixed(&p->origins, ORIGIN_STATUS_WORD)].root, IR_I32,
                        (ir_access){.space = IR_GLOBAL, .align_bytes = 4}, ir_int(b, IR_I32, 0)};
    elements_store(&at, ir_int(b, IR_I32, KERNEL_STRAY_POINTER), 0);
    return access_nothing(b, old);
}

/* Tries the objects from `first` on, and then `last`, which needs no test; or none. */
static ir_list access_any(array_pass *p, ir_node *old, uint32_t first, uint32_t last) {
    ir_builder *b = &p->r.b;
    uint32_t object = origins_next(&p->origins, old, first);
    if (object == last)
        object = origins_next(&p->origins, old, object + 1);
    if (object >= p->origins.objects.count)
        return last == NO_OBJECT ? report_stray(p, old) : access_array(p, old, last);
    ir_begin_if(b, names_object(p, old, object));
    ir_else(b, access_array(p, old, object));
    return ir_end_if(b, access_any(p, old, object + 1, last));
}

static ir_list rewrite_access(array_pass *p, ir_node *old) {
    const origins *o = &p->origins;
    uint32_t first = origins_next(o, old, 0), memory = origins_fixed(o, ORIGIN_MEMORY);
    if (may_stray(p, old))
        return access_any(p, old, first, NO_OBJECT);
    if (first == o->objects.count)
        return access_nothing(&p->r.b, old);
    return access_any(p, old, first, origins_next(o, old, memory) == memory ? memory : first);
}

static bool visit(rewriter *r, ir_node *old) {
    array_pass *p = (array_pass *)r;
    if (ir_is_access(old)) {
        rewrite_bind_all(r, outcome_of(&r->b, old), rewrite_access(p, old));
    } else if (old->op == IR_SLOT || old->op == IR_DATA) {
        r->map[old->id] =
            address_in(p, origins_of_root(&p->origins, old), ir_int(&r->b, IR_I32, 0));
    } else if (old->op == IR_QUERY && launch_offset(p, old) >= 0) {
        uint32_t word = (uint32_t)launch_offset(p, old) / 4;
        rewrite_bind(r, old,
                     read_field(p, old, kernel_block_offset(p->rules->signature, p->block, word)));
    } else {
        return false;
    }
    return true;
}

ir_function *pass_arrays(arena *memory, const ir_function *function, const array_rules *rules,
                         kernel_block *block) {
    array_pass p = {.r.visit = visit,
                    .origins = {.memory = memory,
                                .signature = rules->signature,
                                .has_addresses = !rules->has_only_arrays},
                    .rules = rules,
                    .block = block,
                    .is_unchanging = ARENA_ARRAY(memory, bool, function->node_count)};
    origins_analyse(&p.origins, function);
    rewrite_begin(&p.r, memory, function);
    lay_out_block(&p, function);
    make_arrays(&p, function);
    for (uint32_t i = 0; i < function->body.params.count; i++) {
        const ir_node *param = function->body.params.items[i];
        p.is_unchanging[param->id] =
            rules->is_disjoint && param->type.kind == IR_PTR && ir_is_read_only(function, param);
        rewrite_bind(&p.r, param, read_field(&p, param, rules->signature->params[i].offset_bytes));
    }
    rewrite_block(&p.r, &function->body);
    return rewrite_end(&p.r, function);
}
