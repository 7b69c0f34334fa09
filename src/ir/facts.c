/* Ranges and alignment of integers. A range is dropped whenever the operation might wrap. */
#include "ir/fold.h"

__extension__ typedef __int128 wide;

typedef struct span {
    wide low, high;
} span;

static const span UNKNOWN = {(wide)INT64_MIN * 2, (wide)INT64_MAX * 2};

static wide least(wide a, wide b) {
    return a < b ? a : b;
}

static wide most(wide a, wide b) {
    return a > b ? a : b;
}

ir_facts ir_no_facts(ir_kind kind) {
    if (kind == IR_BOOL)
        return (ir_facts){0, 1, 0};
    int64_t high = (int64_t)(ir_kind_mask(kind) >> 1);
    return (ir_facts){-high - 1, high, 0};
}

ir_facts ir_join_facts(ir_facts a, ir_facts b) {
    return (ir_facts){(int64_t)least(a.low, b.low), (int64_t)most(a.high, b.high),
                      (uint32_t)least(a.trailing_zeros, b.trailing_zeros)};
}

bool ir_fits(const ir_node *value, ir_kind kind, bool is_signed) {
    wide high = ir_kind_mask(kind) >> is_signed;
    return value->facts.high <= high && value->facts.low >= (is_signed ? -high - 1 : 0);
}

static span signed_span(const ir_node *value) {
    return (span){value->facts.low, value->facts.high};
}

static span unsigned_span(const ir_node *value) {
    return value->facts.low >= 0 ? signed_span(value) : (span){0, ir_kind_mask(value->type.kind)};
}

static span product(span x, span y) {
    wide a = x.low * y.low, b = x.low * y.high, c = x.high * y.low, d = x.high * y.high;
    return (span){least(least(a, b), least(c, d)), most(most(a, b), most(c, d))};
}

static wide fill_below(wide value) {
    return value ? (wide)(UINT64_MAX >> __builtin_clzll((uint64_t)value)) : 0;
}

static span shift_span(const ir_node *node) {
    const ir_node *amount = ir_arg(node, 1);
    span x = node->op == IR_USHR ? unsigned_span(ir_arg(node, 0)) : signed_span(ir_arg(node, 0));
    if (amount->op != IR_CONST)
        return node->op == IR_SHL ? UNKNOWN : (span){least(x.low, 0), most(x.high, 0)};
    uint32_t count = (uint32_t)amount->bits & (ir_kind_bits(node->type.kind) - 1);
    if (node->op == IR_SHL)
        return product(x, (span){(wide)1 << count, (wide)1 << count});
    return (span){x.low >> count, x.high >> count};
}

static span division_span(ir_op op, span x, span y) {
    if (y.low <= 0)
        return UNKNOWN;
    if (op == IR_SREM || op == IR_UREM)
        return (span){most(least(x.low, 0), 1 - y.high), least(most(x.high, 0), y.high - 1)};
    return (span){least(x.low / y.low, x.low / y.high), most(x.high / y.low, x.high / y.high)};
}

static span binary_span(const ir_node *node) {
    span x = signed_span(ir_arg(node, 0)), y = signed_span(ir_arg(node, 1));
    span ux = unsigned_span(ir_arg(node, 0)), uy = unsigned_span(ir_arg(node, 1));
    switch (node->op) {
    case IR_ADD:
    case IR_SADD_SAT:
    case IR_UADD_SAT:
        return node->op == IR_UADD_SAT ? (span){0, ux.high + uy.high}
                                       : (span){x.low + y.low, x.high + y.high};
    case IR_SUB: return (span){x.low - y.high, x.high - y.low};
    case IR_MUL: return product(x, y);
    case IR_SDIV:
    case IR_SREM: return division_span(node->op, x, y);
    case IR_UDIV:
    case IR_UREM: return division_span(node->op, ux, uy);
    case IR_AND: return (span){0, least(ux.high, uy.high)};
    case IR_OR:
    case IR_XOR: return (span){0, fill_below(most(ux.high, uy.high))};
    case IR_SHL:
    case IR_SSHR:
    case IR_USHR: return shift_span(node);
    case IR_SMIN: return (span){least(x.low, y.low), least(x.high, y.high)};
    case IR_SMAX: return (span){most(x.low, y.low), most(x.high, y.high)};
    case IR_UMIN: return (span){least(ux.low, uy.low), least(ux.high, uy.high)};
    case IR_UMAX: return (span){most(ux.low, uy.low), most(ux.high, uy.high)};
    default: return UNKNOWN;
    }
}

static span unary_span(const ir_node *node) {
    const ir_node *operand = ir_arg(node, 0);
    span x = signed_span(operand);
    switch (node->op) {
    case IR_NEG: return (span){-x.high, -x.low};
    case IR_NOT: return (span){~x.high, ~x.low};
    case IR_ABS: return (span){0, most(-x.low, x.high)};
    case IR_CLZ:
    case IR_CTZ:
    case IR_POPCOUNT: return (span){0, ir_kind_bits(node->type.kind)};
    case IR_ZEXT: return unsigned_span(operand);
    case IR_SEXT: return operand->type.kind == IR_BOOL ? (span){-1, 0} : x;
    case IR_SPLAT:
    case IR_TRUNC: return x;
    default: return UNKNOWN;
    }
}

static span ramp_span(const ir_node *node) {
    wide last = node->ramp.start + (wide)node->ramp.step * (node->type.lanes - 1);
    return (span){least(node->ramp.start, last), most(node->ramp.start, last)};
}

static uint32_t trailing_zeros(const ir_node *node) {
    uint32_t x = ir_arg(node, 0)->facts.trailing_zeros;
    const ir_node *second = ir_arg(node, node->args.count - 1);
    uint32_t y = second->facts.trailing_zeros;
    switch (node->op) {
    case IR_ADD:
    case IR_SUB:
    case IR_OR:
    case IR_XOR:
    case IR_SMIN:
    case IR_SMAX:
    case IR_UMIN:
    case IR_UMAX:
    case IR_NEG:
    case IR_ZEXT:
    case IR_SEXT:
    case IR_TRUNC:
    case IR_SPLAT: return (uint32_t)least(x, y);
    case IR_AND: return (uint32_t)most(x, y);
    case IR_MUL: return x + y;
    case IR_UREM:
    case IR_SREM: return (uint32_t)least(x, y);
    case IR_USHR:
    case IR_SSHR:
        return second->op == IR_CONST && second->bits < x ? x - (uint32_t)second->bits : 0;
    case IR_SHL:
        return x + (second->op == IR_CONST
                        ? (uint32_t)second->bits & (ir_kind_bits(node->type.kind) - 1)
                        : 0);
    default: return 0;
    }
}

static ir_facts const_facts(const ir_node *node) {
    int64_t value = ir_const_int(node);
    return (ir_facts){value, value,
                      value ? (uint32_t)__builtin_ctzll(node->bits)
                            : ir_kind_bits(node->type.kind)};
}

ir_facts ir_derive_facts(const ir_node *node) {
    ir_facts facts = ir_no_facts(node->type.kind);
    if (node->op == IR_CONST && !ir_is_float(node->type.kind))
        return const_facts(node);
    if (node->op == IR_QUERY && node->facts.high)
        return node->facts; /* set by whoever knows the launch */
    if (!ir_is_int(node->type.kind) || node->op == IR_QUERY)
        return facts;
    if (node->op == IR_SELECT)
        return ir_join_facts(ir_arg(node, 1)->facts, ir_arg(node, 2)->facts);
    span range = node->op == IR_RAMP     ? ramp_span(node)
                 : node->args.count == 1 ? unary_span(node)
                                         : binary_span(node);
    if (range.low >= facts.low && range.high <= facts.high) {
        facts.low = (int64_t)range.low;
        facts.high = (int64_t)range.high;
    }
    if (node->args.count)
        facts.trailing_zeros = (uint32_t)least(trailing_zeros(node), ir_kind_bits(node->type.kind));
    return facts;
}
