/* Does float arithmetic on small whole numbers in integers, where its result becomes an integer
 * anyway. An index such as `(float)x + 1.0f` is then seen to follow x. Signs of zero do not matter
 * here, and every step is checked to be exact. */
#include "ir/fold.h"

#include <math.h>

enum {
    MAX_DEPTH = 8,
    EXACT_LIMIT = 1 << 24,
    QUARTERS_LIMIT = 1 << 22 /* below it, floats hold every quarter */
};

static ir_node *if_within(ir_node *x, int64_t limit) {
    return x && x->facts.low > -limit && x->facts.high < limit ? x : NULL;
}

static ir_node *whole(ir_builder *b, ir_node *x, uint32_t depth);

static ir_node *whole_constant(ir_builder *b, double value) {
    return fabs(value) < EXACT_LIMIT && value == floor(value) ? ir_int(b, IR_I32, (int64_t)value)
                                                              : NULL;
}

static ir_node *combined(ir_builder *b, ir_op op, ir_node *x, ir_node *y) {
    return x && y ? if_within(ir_binary(b, op, x, y), EXACT_LIMIT) : NULL;
}

/* floor(n + 0.5f) and the like. No rounding carries a fraction of up to 3/4 to the next number. */
static ir_node *whole_floor(ir_builder *b, ir_node *x, uint32_t depth) {
    ir_node *exact = whole(b, x, depth);
    if (exact || (x->op != IR_ADD && x->op != IR_SUB) || ir_arg(x, 1)->op != IR_CONST)
        return exact;
    double step = (x->op == IR_ADD ? 1 : -1) * ir_const_float(ir_arg(x, 1));
    if (!(step - floor(step) <= 0.75))
        return NULL;
    ir_node *sum =
        combined(b, IR_ADD, whole(b, ir_arg(x, 0), depth), whole_constant(b, floor(step)));
    return if_within(sum, QUARTERS_LIMIT - 1);
}

static ir_node *whole_extreme(ir_builder *b, ir_node *x, ir_op op, uint32_t depth) {
    ir_node *first = whole(b, ir_arg(x, 0), depth), *bound = ir_arg(x, 1);
    if (bound->op == IR_CONST && (op == IR_SMIN ? 1 : -1) * ir_const_float(bound) >= EXACT_LIMIT)
        return first;
    return first ? combined(b, op, first, whole(b, bound, depth)) : NULL;
}

static ir_node *whole(ir_builder *b, ir_node *x, uint32_t depth) {
    if (x->op == IR_CONST)
        return whole_constant(b, ir_const_float(x));
    if (!depth--)
        return NULL;
    ir_node *first = NULL;
    switch (x->op) {
    case IR_S_TO_F:
        return ir_arg(x, 0)->type.kind == IR_I32 ? if_within(ir_arg(x, 0), EXACT_LIMIT) : NULL;
    case IR_FLOOR: return whole_floor(b, ir_arg(x, 0), depth);
    case IR_LESSER:
    case IR_FMIN: return whole_extreme(b, x, IR_SMIN, depth);
    case IR_GREATER:
    case IR_FMAX: return whole_extreme(b, x, IR_SMAX, depth);
    case IR_ADD:
    case IR_SUB:
    case IR_MUL:
    case IR_FMA:
        first = whole(b, ir_arg(x, 0), depth);
        first = first ? combined(b, x->op == IR_FMA ? IR_MUL : x->op, first,
                                 whole(b, ir_arg(x, 1), depth))
                      : NULL;
        return first && x->op == IR_FMA ? combined(b, IR_ADD, first, whole(b, ir_arg(x, 2), depth))
                                        : first;
    default: return NULL;
    }
}

ir_node *ir_whole_number(ir_builder *b, ir_node *x) {
    return x->type.lanes == 1 ? whole(b, x, MAX_DEPTH) : NULL;
}
