/* Inlines calls. Known argument words become constants on the way, so that the branches which they
 * rule out, such as other texture formats, are never copied. */
#include "passes/passes.h"
#include "passes/rewrite.h"

#include <string.h>

enum {
    MAX_CALL_DEPTH = 256,
    MAX_INLINED_NODES = 1 << 23
};

typedef struct inliner {
    rewriter r;
    const inline_rules *rules;
    uint32_t depth, inlined_nodes;
} inliner;

/* A call that the target keeps, of NAME_TYPE, is an operation if there is one of that name. */
static bool call_as_operation(rewriter *r, const ir_node *call) {
    for (ir_op op = IR_RARELY; op <= IR_LOG_EXPONENT; op++) {
        if (strncmp(call->callee->name, ir_ops[op].spelling, strlen(ir_ops[op].spelling)) != 0)
            continue;
        ir_node **x = rewrite_values(r, call->args).items;
        rewrite_bind(r, call->results.items[0],
                     call->args.count == 1 ? ir_unary(&r->b, op, x[0])
                                           : ir_binary(&r->b, op, x[0], x[1]));
        return true;
    }
    return false;
}

/* Whether it is a built-in's access to a texture of unknown format, which has code for them all. */
static bool serves_any_format(inliner *in, const ir_node *call) {
    if (!call->callee->is_builtin || call->args.count < 2 || !in->rules->signature)
        return false;
    const ir_node *first = rewrite_value(&in->r, ir_arg(call, 0));
    return first->op == IR_PARAM && !first->part.owner &&
           !in->rules->known_words[first->part.index] &&
           in->rules->signature->params[first->part.index].role == KERNEL_TEXTURE;
}

static uint32_t known_format(inliner *in, const ir_node *call) {
    const ir_node *texture = rewrite_value(&in->r, ir_arg(call, 0));
    const bool is_argument =
        in->rules->signature && texture->op == IR_PARAM && !texture->part.owner;
    const uint32_t *word = is_argument ? in->rules->known_words[texture->part.index] : NULL;
    return word ? *word : 0;
}

/* The library asks in this way what the variant knows. */
static bool answer_call(inliner *in, const ir_node *call) {
    const char *name = call->callee->is_builtin ? call->callee->name : "";
    const bool asks_format = strcmp(name, "known_format") == 0;
    if (!asks_format && strcmp(name, "device_extras") != 0)
        return false;
    const uint32_t answer = asks_format ? known_format(in, call) : in->rules->device_extras;
    rewrite_bind(&in->r, call->results.items[0], ir_int(&in->r.b, IR_I32, answer));
    return true;
}

static bool inline_call(inliner *in, const ir_node *call) {
    rewriter *r = &in->r;
    const ir_function *callee = in->rules->body_of(in->rules, call, serves_any_format(in, call));
    if (!callee)
        return call_as_operation(r, call);
    in->inlined_nodes += callee->node_count + 1;
    if (++in->depth > MAX_CALL_DEPTH || in->inlined_nodes > MAX_INLINED_NODES)
        source_fail(r->b.memory, call->place ? *call->place : (source_place){0}, RN_ERROR_SOURCE,
                    "inlining '%s' passes the limit of %d nested calls or %d inlined operations",
                    callee->name, MAX_CALL_DEPTH, MAX_INLINED_NODES);
    ir_list args = rewrite_values(r, call->args);
    ir_node **caller_map = r->map;
    r->map = ARENA_ARRAY(r->b.memory, ir_node *, callee->node_count);
    for (uint32_t i = 0; i < args.count; i++)
        r->map[callee->body.params.items[i]->id] = args.items[i];
    rewrite_block(r, &callee->body);
    ir_list results = rewrite_values(r, callee->body.yields);
    r->map = caller_map;
    in->depth--;
    rewrite_bind_all(r, call->results, results);
    return true;
}

/* Marks a load of a by-value argument's field, or replaces it by the known word. */
static bool settle_argument_load(inliner *in, const ir_node *load) {
    ir_list args = rewrite_values(&in->r, load->args);
    const ir_node *pointer = args.items[IR_POINTER];
    if (!in->rules->signature || pointer->op != IR_PARAM || pointer->part.owner ||
        !ir_is_const(args.items[IR_OFFSET], 0))
        return false;
    const kernel_param *param = &in->rules->signature->params[pointer->part.index];
    uint32_t start = (uint32_t)load->access.displacement_bytes;
    uint64_t end =
        start + (uint64_t)load->results.count * ir_kind_bytes(load->results.items[0]->type.kind);
    if ((param->role != KERNEL_VALUE && param->role != KERNEL_TEXTURE) || end > param->size_bytes)
        return false;
    const uint32_t *word = in->rules->known_words[pointer->part.index];
    if (word && end == sizeof *word && load->results.items[0]->type.kind == IR_I32) {
        rewrite_bind(&in->r, load->results.items[0], ir_int(&in->r.b, IR_I32, *word));
        return true;
    }
    ir_node model = *load;
    model.access.is_argument = in->rules->hoists_arguments || param->role == KERNEL_TEXTURE;
    model.access.is_texture_field = param->role == KERNEL_TEXTURE;
    rewrite_copy_with(&in->r, &model, args);
    return true;
}

static void settle_mad(inliner *in, const ir_node *old) {
    ir_builder *b = &in->r.b;
    ir_node **x = rewrite_values(&in->r, old->args).items;
    rewrite_bind(&in->r, old,
                 in->rules->has_fma ? ir_ternary(b, IR_FMA, x[0], x[1], x[2])
                                    : ir_binary(b, IR_ADD, ir_binary(b, IR_MUL, x[0], x[1]), x[2]));
}

static bool visit(rewriter *r, ir_node *old) {
    inliner *in = (inliner *)r;
    switch (old->op) {
    case IR_CALL: return answer_call(in, old) || inline_call(in, old);
    case IR_LOAD: return settle_argument_load(in, old);
    case IR_MAD: settle_mad(in, old); return true;
    default: return false;
    }
}

ir_function *pass_inline(arena *memory, const ir_function *function, const inline_rules *rules) {
    inliner in = {.r.visit = visit, .rules = rules};
    rewrite_begin(&in.r, memory, function);
    for (uint32_t i = 0; i < function->body.params.count; i++) {
        const ir_node *param = function->body.params.items[i];
        if (rules->signature && rules->known_words[i] && param->type.kind == IR_I32)
            rewrite_bind(&in.r, param, ir_int(&in.r.b, IR_I32, *rules->known_words[i]));
        else if (rules->signature && i < 32 &&
                 rules->round_values >> i & 1) /* changes nothing, but shows the zeros */
            rewrite_bind(
                &in.r, param,
                ir_binary_const(&in.r.b, IR_AND, in.r.map[param->id], -KERNEL_ROUND_MULTIPLE));
    }
    rewrite_block(&in.r, &function->body);
    return rewrite_end(&in.r, function);
}
