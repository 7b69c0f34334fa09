/* Makes nodes and blocks. A node with blocks joins its parent when it ends, so until then others
 * can still be put before it. */
#include "ir/fold.h"
#include "ir/share.h"

enum {
    MAX_NODES = 1 << 20,
    MAX_DEPTH = 1000
};

ir_list ir_list_new(arena *memory, uint32_t count) {
    return (ir_list){ARENA_ARRAY(memory, ir_node *, count), count};
}

static ir_list copy_list(ir_builder *b, ir_list list) {
    ir_list copy = ir_list_new(b->memory, list.count);
    for (uint32_t i = 0; i < list.count; i++)
        copy.items[i] = list.items[i];
    return copy;
}

static uint32_t current_depth(const ir_builder *b) {
    return b->open.count - 1;
}

static ir_block *current_block(const ir_builder *b) {
    return b->open.items[current_depth(b)];
}

bool ir_is_visible(const ir_builder *b, const ir_node *value) {
    return !value->parent ||
           (value->depth < b->open.count && b->open.items[value->depth] == value->parent);
}

static _Noreturn void fail_limit(const ir_builder *b, const char *what, int limit) {
    source_fail(b->memory, b->place ? *b->place : (source_place){0}, RN_ERROR_SOURCE,
                "with its helpers inlined, '%s' passes the limit of %d %s", b->function->name,
                limit, what);
}

/* Makes a node that belongs to the open block at `depth`, but does not link it there. */
static ir_node *new_node(ir_builder *b, const ir_node *model, uint32_t depth) {
    if (b->function->node_count >= MAX_NODES)
        fail_limit(b, "operations", MAX_NODES);
    ir_node *node = ARENA_NEW(b->memory, ir_node);
    *node = *model;
    node->id = b->function->node_count++;
    node->args = copy_list(b, model->args);
    node->results = IR_NONE;
    node->previous = node->next = NULL;
    node->parent = b->open.items[depth];
    node->depth = depth;
    node->place = b->place;
    node->facts = ir_no_facts(node->type.kind);
    return node;
}

static ir_node *link_node(ir_node *node) {
    ir_block *block = node->parent;
    node->previous = block->last;
    *(block->last ? &block->last->next : &block->first) = node;
    block->last = node;
    return node;
}

/* Parameters or results of `owner`, with the types of `like`. */
static ir_list new_parts(ir_builder *b, ir_op op, ir_node *owner, ir_list like, uint32_t depth) {
    ir_list parts = ir_list_new(b->memory, like.count);
    for (uint32_t i = 0; i < like.count; i++)
        parts.items[i] = new_node(
            b, &(ir_node){.op = op, .type = like.items[i]->type, .part = {owner, i}}, depth);
    return parts;
}

ir_builder ir_begin_function(arena *memory, const char *name) {
    ir_builder b = {.memory = memory, .function = ARENA_NEW(memory, ir_function)};
    b.function->name = name;
    VEC_PUSH(memory, &b.open, &b.function->body);
    return b;
}

ir_node *ir_add_param(ir_builder *b, ir_kind kind, const char *name) {
    ir_list *params = &b->function->body.params;
    if (!(params->count & (params->count - 1))) { /* room doubles at each power of two */
        ir_list larger = ir_list_new(b->memory, params->count ? 2 * params->count : 1);
        for (uint32_t i = 0; i < params->count; i++)
            larger.items[i] = params->items[i];
        params->items = larger.items;
    }
    ir_node model = {
        .op = IR_PARAM, .type = ir_scalar(kind), .name = name, .part = {NULL, params->count}};
    return params->items[params->count++] = new_node(b, &model, 0);
}

ir_function *ir_end_function(ir_builder *b, ir_list results) {
    b->function->body.yields = copy_list(b, results);
    return b->function;
}

ir_node *ir_const(ir_builder *b, ir_type type, uint64_t bits) {
    ir_node model = {.op = IR_CONST, .type = type, .bits = bits & ir_kind_mask(type.kind)};
    ir_node **place = ir_share_place(b, &model);
    if (!*place) {
        *place = new_node(b, &model, 0);
        (*place)->parent = NULL;
        (*place)->facts = ir_derive_facts(*place);
    }
    return *place;
}

/* Some nodes belong to the whole function, wherever they are made. */
static uint32_t depth_for(const ir_builder *b, const ir_node *model) {
    bool is_function_wide = model->op == IR_QUERY || model->op == IR_DATA || model->op == IR_SLOT ||
                            model->op == IR_VAR || ir_is_argument_load(model);
    return is_function_wide ? 0 : current_depth(b);
}

static ir_node *fold(ir_builder *b, const ir_node *model) {
    uint64_t operands[3] = {0};
    uint64_t bits = 0;
    for (uint32_t i = 0; i < model->args.count; i++) {
        if (ir_arg(model, i)->op != IR_CONST)
            return NULL;
        operands[i] = ir_arg(model, i)->bits;
    }
    return ir_evaluate(model, operands, &bits) ? ir_const(b, model->type, bits) : NULL;
}

/* Gives lane-wise operations operands of one width, and the order that rules expect. */
static void normalise_operands(ir_builder *b, ir_node *model) {
    ir_node **args = model->args.items;
    if (ir_ops[model->op].form == IR_FORM_SPECIAL && model->op != IR_SELECT &&
        model->op != IR_PTR_ADD)
        return;
    model->type.lanes = 1;
    for (uint32_t i = 0; i < model->args.count; i++)
        model->type.lanes = args[i]->type.lanes > 1 ? args[i]->type.lanes : model->type.lanes;
    for (uint32_t i = 0; i < model->args.count; i++)
        args[i] = ir_splat(b, args[i], model->type.lanes);
    if (model->args.count == 2 && ir_has_flag(model, IR_COMMUTES) && args[0]->op == IR_CONST) {
        ir_node *constant = args[0];
        args[0] = args[1];
        args[1] = constant;
    }
}

static ir_node *emit_pure(ir_builder *b, ir_node model) {
    ir_node *args[3] = {0};
    for (uint32_t i = 0; i < model.args.count; i++)
        args[i] = ir_arg(&model, i);
    model.args.items = args;
    normalise_operands(b, &model);
    ir_node *known = fold(b, &model);
    if (known)
        return known;
    ir_facts facts = ir_derive_facts(&model);
    if (ir_is_int(model.type.kind) && facts.low == facts.high)
        return ir_const(b, model.type, (uint64_t)facts.low);
    known = ir_simplify(b, &model);
    if (known)
        return known;
    ir_node **place = ir_share_place(b, &model);
    if (!*place) {
        *place = link_node(new_node(b, &model, depth_for(b, &model)));
        (*place)->facts = facts;
    }
    return *place;
}

/* Keeps the root of an address in sight: arithmetic goes to the offset, constants further. */
static void normalise_address(ir_builder *b, ir_node *model) {
    const int64_t limit = 1 << 24;
    ir_node **args = model->args.items;
    if (args[IR_POINTER]->op == IR_PTR_ADD && args[IR_OFFSET]->type.kind == IR_I64 &&
        args[IR_POINTER]->type.lanes == 1) {
        args[IR_OFFSET] = ir_binary(b, IR_ADD, ir_arg(args[IR_POINTER], 1), args[IR_OFFSET]);
        args[IR_POINTER] = ir_arg(args[IR_POINTER], 0);
    }
    const ir_node *offset = args[IR_OFFSET];
    if (offset->op == IR_CONST && offset->facts.low > -limit && offset->facts.low < limit) {
        model->access.displacement_bytes += (int32_t)ir_const_int(offset);
        args[IR_OFFSET] = ir_const(b, offset->type, 0);
    }
}

static ir_node *emit_effect(ir_builder *b, const ir_node *model) {
    ir_node *node = link_node(new_node(b, model, depth_for(b, model)));
    node->results = new_parts(b, IR_RESULT, node, model->results, node->depth);
    if (node->op == IR_CALL && node->callee->is_builtin && !ir_takes_pointer(node))
        return node; /* it reaches no memory */
    if (node->op == IR_STORE || node->op == IR_SCATTER)
        ir_share_clobber(b, node->access.space);
    else if (ir_has_flag(node, IR_READS) && ir_has_flag(node, IR_WRITES))
        ir_share_clobber_all(b);
    return node;
}

static ir_node *emit_access(ir_builder *b, ir_node model) {
    model.args = copy_list(b, model.args);
    normalise_address(b, &model);
    if (ir_has_flag(&model, IR_WRITES) || model.access.is_volatile)
        return emit_effect(b, &model);
    ir_node **place = ir_share_place(b, &model);
    if (!*place)
        *place = emit_effect(b, &model);
    return *place;
}

ir_node *ir_emit(ir_builder *b, const ir_node *model) {
    if (model->op == IR_CONST)
        return ir_const(b, model->type, model->bits);
    if (ir_has_flag(model, IR_PURE))
        return emit_pure(b, *model);
    return ir_is_access(model) ? emit_access(b, *model) : emit_effect(b, model);
}

static ir_node *begin_blocks(ir_builder *b, ir_op op, ir_list args) {
    if (b->open.count > MAX_DEPTH)
        fail_limit(b, "nested blocks and early exits", MAX_DEPTH);
    ir_node *node = new_node(b, &(ir_node){.op = op, .type = ir_scalar(IR_VOID), .args = args},
                             current_depth(b));
    node->blocks = ARENA_ARRAY(b->memory, ir_block, op == IR_IF ? 2 : 1);
    for (uint32_t i = 0; i < ir_block_count(node); i++)
        node->blocks[i].owner = node;
    VEC_PUSH(b->memory, &b->open, node->blocks);
    return node;
}

static ir_node *end_blocks(ir_builder *b, ir_list yields) {
    ir_block *block = current_block(b);
    block->yields = copy_list(b, yields);
    b->open.count--;
    return link_node(block->owner);
}

ir_node *ir_begin_if(ir_builder *b, ir_node *condition) {
    return begin_blocks(b, IR_IF, IR_LIST(condition));
}

void ir_else(ir_builder *b, ir_list then_yields) {
    current_block(b)->yields = copy_list(b, then_yields);
    b->open.items[current_depth(b)]++;
}

ir_list ir_end_if(ir_builder *b, ir_list else_yields) {
    ir_node *node = end_blocks(b, else_yields);
    node->results = new_parts(b, IR_RESULT, node, else_yields, node->depth);
    ir_list values = copy_list(b, node->results);
    for (uint32_t i = 0; i < values.count; i++) {
        ir_node *x = node->blocks[0].yields.items[i], *y = else_yields.items[i];
        values.items[i]->facts = ir_join_facts(x->facts, y->facts);
        if (ir_is_visible(b, x) && ir_is_visible(b, y))
            values.items[i] = ir_ternary(b, IR_SELECT, ir_arg(node, 0), x, y);
    }
    return values;
}

ir_node *ir_begin_loop(ir_builder *b, ir_list first_values) {
    ir_node *loop = begin_blocks(b, IR_LOOP, first_values);
    loop->blocks->params = new_parts(b, IR_PARAM, loop, first_values, current_depth(b));
    ir_share_clobber_all(b);
    return loop;
}

void ir_break_if(ir_builder *b, ir_node *condition, ir_list results) {
    ir_node *loop = current_block(b)->owner;
    if (!loop->results.count)
        loop->results = new_parts(b, IR_RESULT, loop, results, loop->depth);
    ir_list args = ir_list_new(b->memory, results.count + 1);
    args.items[0] = condition;
    for (uint32_t i = 0; i < results.count; i++)
        args.items[i + 1] = results.items[i];
    emit_effect(b, &(ir_node){.op = IR_BREAK_IF, .type = ir_scalar(IR_VOID), .args = args});
}

ir_list ir_end_loop(ir_builder *b, ir_list next_values) {
    return end_blocks(b, next_values)->results;
}

ir_node *ir_begin_scope(ir_builder *b) {
    return begin_blocks(b, IR_SCOPE, IR_NONE);
}

void ir_end_scope(ir_builder *b) {
    end_blocks(b, IR_NONE);
}

ir_node *ir_begin_items(ir_builder *b) {
    ir_share_clobber_all(b);
    return begin_blocks(b, IR_ITEMS, IR_NONE);
}

void ir_end_items(ir_builder *b) {
    end_blocks(b, IR_NONE);
}
