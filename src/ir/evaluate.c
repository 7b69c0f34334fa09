/* Arithmetic on constants, bit for bit as a device does it. */
#include "ir/fold.h"

#include <math.h>
#include <string.h>

__extension__ typedef __int128 wide;

uint64_t ir_float_bits(ir_kind kind, double value) {
    if (kind == IR_F32) {
        float single = (float)value;
        uint32_t bits = 0;
        memcpy(&bits, &single, sizeof bits);
        return bits;
    }
    uint64_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static double float_of(ir_kind kind, uint64_t bits) {
    return ir_const_float(&(ir_node){.type = ir_scalar(kind), .bits = bits});
}

static wide saturate(ir_kind kind, bool is_signed, wide value) {
    wide high = ir_kind_mask(kind) >> is_signed;
    wide low = is_signed ? -high - 1 : 0;
    return value < low ? low : value > high ? high : value;
}

static wide evaluate_int(ir_op op, ir_kind kind, uint64_t a, uint64_t b) {
    bool is_signed = ir_ops[op].flags & IR_SIGNED;
    wide x = is_signed ? (wide)ir_sign_extend(kind, a) : (wide)a;
    wide y = is_signed ? (wide)ir_sign_extend(kind, b) : (wide)b;
    uint32_t width = ir_kind_bits(kind);
    uint32_t count = (uint32_t)b & (width - 1);
    switch (op) {
    case IR_ADD: return x + y;
    case IR_SUB: return x - y;
    case IR_MUL: return (wide)(uint64_t)(a * b);
    case IR_NEG: return -x;
    case IR_SDIV:
    case IR_UDIV: return y ? x / y : x;
    case IR_SREM:
    case IR_UREM: return y ? x % y : 0;
    case IR_AND: return a & b;
    case IR_OR: return a | b;
    case IR_XOR: return a ^ b;
    case IR_NOT: return ~a;
    case IR_SHL: return a << count;
    case IR_SSHR:
    case IR_USHR: return x >> count;
    case IR_ROTATE: return a << count | a >> (-count & (width - 1));
    case IR_SMIN:
    case IR_UMIN: return x < y ? x : y;
    case IR_SMAX:
    case IR_UMAX: return x > y ? x : y;
    case IR_SADD_SAT:
    case IR_UADD_SAT: return saturate(kind, is_signed, x + y);
    case IR_SSUB_SAT:
    case IR_USUB_SAT: return saturate(kind, is_signed, x - y);
    case IR_SMUL_HI: return x * y >> width;
    case IR_UMUL_HI: return (wide)(__extension__(unsigned __int128) a * b >> width);
    case IR_ABS: return x < 0 ? -x : x;
    case IR_CLZ: return a ? (uint32_t)__builtin_clzll(a) - (64 - width) : width;
    case IR_CTZ: return a ? (uint32_t)__builtin_ctzll(a) : width;
    case IR_POPCOUNT: return __builtin_popcountll(a);
    case IR_EQ: return x == y;
    case IR_NE: return x != y;
    case IR_SLT:
    case IR_ULT: return x < y;
    case IR_SLE:
    case IR_ULE: return x <= y;
    default: return x; /* ZEXT, SEXT, TRUNC */
    }
}

static double split_near_one(ir_kind kind, double x, double *exponent) {
    double mantissa = fabs(frexp(x, &(int){0}));
    bool is_low = mantissa < (kind == IR_F32 ? (float)M_SQRT1_2 : M_SQRT1_2);
    *exponent = logb(x) + !is_low;
    return is_low ? 2 * mantissa : mantissa;
}

/* A double holds more than twice a float's digits, so rounding twice is harmless for these. */
static double evaluate_float(ir_op op, ir_kind kind, double x, double y, double z) {
    switch (op) {
    case IR_ADD: return x + y;
    case IR_SUB: return x - y;
    case IR_MUL: return x * y;
    case IR_FDIV: return x / y;
    case IR_FMA: return kind == IR_F32 ? fmaf((float)x, (float)y, (float)z) : fma(x, y, z);
    case IR_FMIN: return x < y || isnan(y) ? x : y;
    case IR_FMAX: return x > y || isnan(y) ? x : y;
    case IR_LESSER: return x < y ? x : y;
    case IR_GREATER: return x > y ? x : y;
    case IR_SCALE: return ldexp(x, (int)fmin(fmax(y, -4096), 4096));
    case IR_LOG_MANTISSA: return x < 0 ? NAN : x == 0 || isinf(x) ? 1 : split_near_one(kind, x, &y);
    case IR_LOG_EXPONENT: split_near_one(kind, x, &y); return y;
    case IR_SQRT: return sqrt(x);
    case IR_FLOOR: return floor(x);
    case IR_CEIL: return ceil(x);
    case IR_FTRUNC: return trunc(x);
    case IR_RINT: return nearbyint(x);
    default: return x; /* F_TO_F, RARELY */
    }
}

static bool compare_floats(ir_op op, double x, double y) {
    switch (op) {
    case IR_EQ: return x == y;
    case IR_NE: return x != y;
    case IR_FLT: return x < y;
    default: return x <= y;
    }
}

static uint64_t float_to_int(ir_kind kind, bool is_signed, double value) {
    return isnan(value)
               ? 0
               : (uint64_t)saturate(kind, is_signed, (wide)fmax(fmin(value, 0x1p65), -0x1p65));
}

static double from_half(uint64_t bits) {
    int exponent = (int)(bits >> 10 & 31);
    double fraction = (double)(bits & 1023);
    double size = exponent ? ldexp(fraction + 1024, exponent - 25) : ldexp(fraction, -24);
    if (exponent == 31)
        size = bits & 1023 ? NAN : INFINITY;
    return bits >> 15 ? -size : size;
}

static uint64_t to_half(double value) {
    uint64_t sign = signbit(value) ? 0x8000 : 0;
    if (isnan(value) || fabs(value) >= 65520)
        return sign | (isnan(value) ? 0x7e00 : 0x7c00);
    int exponent = ilogb(fmax(fabs(value), 0x1p-14));
    return sign | (((uint64_t)(exponent + 14) << 10) +
                   (uint64_t)nearbyint(ldexp(fabs(value), 10 - exponent)));
}

static uint64_t dot_bytes(uint64_t a, uint64_t b, uint64_t sum) {
    for (uint32_t shift = 0; shift < 32; shift += 8)
        sum += (a >> shift & 255) * (uint64_t)ir_sign_extend(IR_I8, b >> shift & 255);
    return sum;
}

static uint64_t evaluate(const ir_node *node, const uint64_t x[3]) {
    ir_kind from = ir_arg(node, 0)->type.kind;
    ir_kind to = node->type.kind;
    switch (node->op) {
    case IR_SELECT: return x[0] ? x[1] : x[2];
    case IR_BITCAST: return x[0];
    case IR_DOT4: return dot_bytes(x[0], x[1], x[2]);
    case IR_S_TO_F:
    case IR_U_TO_F: {
        wide value = node->op == IR_S_TO_F ? (wide)ir_sign_extend(from, x[0]) : (wide)x[0];
        return ir_float_bits(to, to == IR_F32 ? (float)value : (double)value);
    }
    case IR_F_TO_S:
    case IR_F_TO_U: return float_to_int(to, node->op == IR_F_TO_S, float_of(from, x[0]));
    case IR_FROM_HALF: return ir_float_bits(to, from_half(x[0]));
    case IR_TO_HALF: return to_half(float_of(from, x[0]));
    default: break;
    }
    if (from == IR_BOOL && node->op == IR_SEXT)
        return -x[0];
    if (!ir_is_float(from))
        return (uint64_t)evaluate_int(node->op, from, x[0], x[1]);
    if (node->op == IR_NEG || node->op == IR_ABS) {
        uint64_t sign = ir_float_bits(from, -0.0);
        return node->op == IR_NEG ? x[0] ^ sign : x[0] & ~sign;
    }
    if (to == IR_BOOL)
        return compare_floats(node->op, float_of(from, x[0]), float_of(from, x[1]));
    return ir_float_bits(to, evaluate_float(node->op, from, float_of(from, x[0]),
                                            float_of(from, x[1]), float_of(from, x[2])));
}

bool ir_evaluate(const ir_node *node, const uint64_t *operands, uint64_t *bits) {
    bool is_special = ir_ops[node->op].form == IR_FORM_SPECIAL && node->op != IR_SELECT;
    if (is_special || node->op == IR_MAD || node->op == IR_RSQRT)
        return false;
    uint64_t padded[3] = {0};
    memcpy(padded, operands, node->args.count * sizeof *operands);
    *bits = evaluate(node, padded) & ir_kind_mask(node->type.kind);
    return true;
}
