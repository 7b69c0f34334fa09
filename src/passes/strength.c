/* Gives the target's compiler back what wrapping indices take from it: offsets that step through a
 * loop in 64 bits, and constants as displacements. It may assume that an int never overflows; here
 * that follows from the size of the buffer. Two accesses to a buffer of less than 2 GiB are less
 * than 2 GiB apart, so their distance is known from its low 32 bits. */
#include "passes/passes.h"
#include "passes/rewrite.h"

enum {
    MAX_DEPTH = 8,
    MAX_STEPPED_OFFSETS = 8,
    MAX_DISPLACEMENT = 1 << 20
};

typedef struct stepper {
    rewriter r;
    ir_node **stepped; /* by access: the loop parameter that is its offset */
} stepper;

static bool is_in_argument(const ir_node *node) {
    return ir_is_access(node) && ir_is_argument_root(ir_arg(node, IR_POINTER));
}

static bool is_inside(const ir_node *value, const ir_node *loop) {
    return value->depth > loop->depth;
}

/* A value on the loop's first trip, built before the loop; or null. */
static ir_node *on_first_trip(rewriter *r, const ir_node *loop, ir_node *x, uint32_t depth) {
    if (!is_inside(x, loop))
        return rewrite_value(r, x);
    if (x->op == IR_PARAM)
        return rewrite_value(r, ir_arg(loop, x->part.index));
    if (!ir_has_flag(x, IR_PURE) || !depth)
        return NULL;
    ir_node *args[3] = {0};
    for (uint32_t i = 0; i < x->args.count; i++) {
        args[i] = on_first_trip(r, loop, ir_arg(x, i), depth - 1);
        if (!args[i])
            return NULL;
    }
    ir_node model = *x;
    model.args.items = args;
    return ir_emit(&r->b, &model);
}

static bool is_invariant(const ir_node *loop, const ir_node *x, uint32_t depth) {
    bool is_so = !is_inside(x, loop) || (ir_has_flag(x, IR_PURE) && depth);
    for (uint32_t i = 0; is_so && is_inside(x, loop) && i < x->args.count; i++)
        is_so = is_invariant(loop, ir_arg(x, i), depth - 1);
    return is_so;
}

static ir_node *invariant_low_bits(rewriter *r, const ir_node *loop, ir_node *x) {
    return is_invariant(loop, x, MAX_DEPTH)
               ? ir_resize(&r->b, IR_I32, on_first_trip(r, loop, x, MAX_DEPTH), false)
               : NULL;
}

/* What each trip adds to a value, modulo 2^32; or null if that is not fixed. */
static ir_node *step_of(rewriter *r, const ir_node *loop, ir_node *x, uint32_t depth) {
    if (is_invariant(loop, x, MAX_DEPTH))
        return ir_int(&r->b, IR_I32, 0);
    if (!depth || x->type.kind < IR_I32)
        return NULL;
    if (x->op == IR_PARAM) {
        const ir_node *next = loop->blocks->yields.items[x->part.index];
        return next->op == IR_ADD && ir_arg(next, 0) == x
                   ? invariant_low_bits(r, loop, ir_arg(next, 1))
                   : NULL;
    }
    if (x->op == IR_SEXT || x->op == IR_ZEXT || x->op == IR_TRUNC)
        return step_of(r, loop, ir_arg(x, 0), depth - 1);
    if (x->op != IR_ADD && x->op != IR_SUB && x->op != IR_MUL)
        return NULL;
    uint32_t fixed = x->op == IR_MUL && is_invariant(loop, ir_arg(x, 0), MAX_DEPTH) ? 0 : 1;
    ir_node *left = step_of(r, loop, ir_arg(x, 1 - fixed), depth - 1);
    ir_node *right = x->op == IR_MUL ? invariant_low_bits(r, loop, ir_arg(x, fixed))
                                     : step_of(r, loop, ir_arg(x, 1), depth - 1);
    return left && right ? ir_binary(&r->b, x->op, left, right) : NULL;
}

/* Only accesses that every trip makes are known to be within their buffer on every trip. */
static void step_offsets(stepper *s, const ir_node *old) {
    rewriter *r = &s->r;
    const ir_block *body = old->blocks;
    uint32_t count = body->params.count;
    const ir_node *accesses[MAX_STEPPED_OFFSETS] = {0};
    ir_node *steps[MAX_STEPPED_OFFSETS] = {0};
    ir_list state = ir_list_new(r->b.memory, count + MAX_STEPPED_OFFSETS);
    for (state.count = 0; state.count < count; state.count++)
        state.items[state.count] = rewrite_value(r, ir_arg(old, state.count));
    IR_EACH (node, body) {
        uint32_t found = state.count - count;
        ir_node *step = is_in_argument(node) && found < MAX_STEPPED_OFFSETS
                            ? step_of(r, old, ir_arg(node, IR_OFFSET), MAX_DEPTH)
                            : NULL;
        ir_node *first = step && !ir_is_const(step, 0)
                             ? on_first_trip(r, old, ir_arg(node, IR_OFFSET), 2 * MAX_DEPTH)
                             : NULL;
        if (first) {
            accesses[found] = node;
            steps[found] = ir_resize(&r->b, IR_I64, step, true);
            state.items[state.count++] = first;
        }
    }

    ir_node *loop = ir_begin_loop(&r->b, state);
    ir_node **params = loop->blocks->params.items;
    loop->unroll = old->unroll;
    rewrite_bind_all(r, body->params, loop->blocks->params);
    for (uint32_t i = count; i < state.count; i++) {
        uint32_t first_zeros = state.items[i]->facts.trailing_zeros;
        uint32_t step_zeros = steps[i - count]->facts.trailing_zeros;
        params[i]->facts.trailing_zeros = first_zeros < step_zeros ? first_zeros : step_zeros;
        s->stepped[accesses[i - count]->id] = params[i];
    }
    rewrite_block(r, body);
    for (uint32_t i = 0; i < state.count; i++)
        state.items[i] = i < count ? rewrite_value(r, body->yields.items[i])
                                   : ir_binary(&r->b, IR_ADD, params[i], steps[i - count]);
    rewrite_bind_all(r, old->results, ir_end_loop(&r->b, state));
}

/* Rewrites `p[x + c]`, whose index is the whole offset, as `(p + c)[x]`. */
static void move_constant(ir_builder *b, ir_node *model, ir_node **offset) {
    bool is_scaled = (*offset)->op == IR_MUL && ir_arg(*offset, 1)->op == IR_CONST;
    const ir_node *index = is_scaled ? ir_arg(*offset, 0) : *offset;
    int64_t scale = is_scaled ? ir_const_int(ir_arg(*offset, 1)) : 1;
    if ((index->op != IR_SEXT && index->op != IR_ZEXT) || scale <= 0 || scale > MAX_DISPLACEMENT)
        return;
    const ir_node *sum = ir_arg(index, 0);
    if (sum->op != IR_ADD || sum->type.kind != IR_I32 || ir_arg(sum, 1)->op != IR_CONST)
        return;
    int64_t displacement = ir_const_int(ir_arg(sum, 1)) * scale;
    if (displacement <= -MAX_DISPLACEMENT || displacement >= MAX_DISPLACEMENT)
        return;
    model->access.displacement_bytes += (int32_t)displacement;
    *offset = ir_binary_const(b, IR_MUL, ir_resize(b, IR_I64, ir_arg(sum, 0), true), scale);
}

static bool visit(rewriter *r, ir_node *old) {
    stepper *s = (stepper *)r;
    if (old->op == IR_LOOP) {
        step_offsets(s, old);
        return true;
    }
    if (!is_in_argument(old))
        return false;
    ir_node model = *old;
    ir_list args = rewrite_values(r, old->args);
    if (s->stepped[old->id])
        args.items[IR_OFFSET] = s->stepped[old->id];
    else
        move_constant(&r->b, &model, &args.items[IR_OFFSET]);
    rewrite_copy_with(r, &model, args);
    return true;
}

ir_function *pass_strength(arena *memory, const ir_function *function) {
    stepper s = {.r.visit = visit, .stepped = ARENA_ARRAY(memory, ir_node *, function->node_count)};
    return rewrite_function(&s.r, memory, function);
}
