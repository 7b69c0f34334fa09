/* Cuts arithmetic into registers. A C compiler given wider vectors would scalarise some of them. */
#include "passes/cpu/registers.h"

#include "passes/cpu/cpu.h"

ir_type registers_type(const register_pass *p, ir_kind kind) {
    return (ir_type){kind == IR_PTR ? IR_I64 : kind,
                     p->register_bytes / (kind == IR_BOOL ? p->mask_bytes : ir_kind_bytes(kind))};
}

static ir_type piece_type(const cutter *c, ir_kind kind) {
    return registers_type((const register_pass *)c, kind);
}

static ir_list cut(register_pass *p, ir_node *old, ir_type piece) {
    ir_list generated = pieces_generate(&p->c, old, piece);
    return generated.count ? generated : p->c.pieces[old->id];
}

/* Masks. */

ir_node *registers_mask_bits(register_pass *p, ir_node *old) {
    ir_builder *b = &p->c.r.b;
    ir_list masks = cut(p, old, registers_type(p, IR_BOOL));
    ir_node *bits = ir_int(b, IR_I64, 0);
    for (uint32_t i = 0; i < masks.count; i++) {
        ir_node *part = ir_apply(b, IR_MASK_BITS, bits->type, masks.items[i]);
        bits = ir_binary(b, IR_OR, bits,
                         ir_binary_const(b, IR_SHL, part, i * masks.items[i]->type.lanes));
    }
    bool has_spare_lanes = masks.items[0]->type.lanes > old->type.lanes;
    return has_spare_lanes ? ir_binary_const(b, IR_AND, bits, ((int64_t)1 << old->type.lanes) - 1)
                           : bits;
}

static ir_list masks_of_width(register_pass *p, ir_node *old, uint32_t lanes, bool is_exact) {
    ir_builder *b = &p->c.r.b;
    ir_type type = {IR_BOOL, lanes};
    ir_list masks = cut(p, old, type);
    if (masks.items[0]->type.lanes == lanes && (!is_exact || lanes <= old->type.lanes))
        return masks;
    ir_node *bits = registers_mask_bits(p, old);
    masks = ir_list_new(b->memory, pieces_count(old->type, type));
    for (uint32_t i = 0; i < masks.count; i++)
        masks.items[i] =
            ir_apply(b, IR_BITS_MASK, type, ir_binary_const(b, IR_USHR, bits, i * lanes));
    return masks;
}

ir_list registers_masks(register_pass *p, ir_node *old, ir_kind kind, bool is_exact) {
    return masks_of_width(p, old, registers_type(p, kind).lanes, is_exact);
}

ir_list registers_of(register_pass *p, ir_node *old) {
    if (old->type.kind == IR_BOOL)
        return registers_masks(p, old, IR_BOOL, false);
    return cut(p, old, registers_type(p, old->type.kind));
}

static ir_list pieces_of(cutter *c, ir_node *old) {
    return registers_of((register_pass *)c, old);
}

static ir_node *any_lane(register_pass *p, ir_node *old) {
    ir_builder *b = &p->c.r.b;
    ir_list masks = cut(p, old, registers_type(p, IR_BOOL));
    if (masks.items[0]->type.lanes > old->type.lanes)
        return ir_binary_const(b, IR_NE, registers_mask_bits(p, old), 0);
    ir_node *all = masks.items[0];
    for (uint32_t i = 1; i < masks.count; i++)
        all = ir_binary(b, IR_OR, all, masks.items[i]);
    return ir_apply(b, IR_ANY_LANE, ir_scalar(IR_BOOL), all);
}

/* Conversions. */

ir_node *registers_permute(register_pass *p, ir_node *x, ir_node *y, const uint8_t *picks) {
    uint8_t kept[MAX_LANES] = {0};
    bool is_identity = true;
    for (uint32_t i = 0; i < x->type.lanes; i++) {
        kept[i] = (uint8_t)(x == y ? picks[i] % x->type.lanes : picks[i]);
        is_identity = is_identity && kept[i] == i;
    }
    return is_identity ? x : ir_permute(&p->c.r.b, x, y, kept);
}

static ir_node *reinterpret(register_pass *p, ir_kind kind, ir_node *x) {
    return ir_apply(&p->c.r.b, IR_REINTERPRET, registers_type(p, kind), x);
}

/* Brings the bytes from `start` on to the low end. */
static ir_node *slide(register_pass *p, ir_node *x, uint32_t start) {
    ir_node *units = reinterpret(p, start % 4 ? IR_I16 : IR_I32, x);
    uint8_t picks[MAX_LANES] = {0};
    for (uint32_t i = 0; i < units->type.lanes; i++)
        picks[i] = (uint8_t)(i + start / ir_kind_bytes(units->type.kind));
    return reinterpret(p, x->type.kind, registers_permute(p, units, units, picks));
}

static ir_node *convert_low(register_pass *p, ir_op op, ir_kind to, ir_node *x) {
    return ir_emit(&p->c.r.b, &(ir_node){.op = IR_CONVERT_LOW,
                                         .type = registers_type(p, to),
                                         .args = IR_LIST(x),
                                         .conversion = op});
}

static ir_list convert_up(register_pass *p, ir_op op, ir_kind to, ir_list from, uint32_t lanes) {
    ir_type type = registers_type(p, to);
    uint32_t ratio = from.items[0]->type.lanes / type.lanes;
    ir_list pieces = ir_list_new(p->c.r.b.memory, pieces_count((ir_type){to, lanes}, type));
    for (uint32_t i = 0; i < pieces.count; i++)
        pieces.items[i] = convert_low(
            p, op, to, slide(p, from.items[i / ratio], i % ratio * p->register_bytes / ratio));
    return pieces;
}

/* Halves the size of the elements, so that two registers become one. */
static ir_list convert_down(register_pass *p, ir_op op, ir_kind to, ir_list from) {
    uint32_t lanes = registers_type(p, to).lanes;
    uint8_t picks[MAX_LANES] = {0};
    for (uint32_t i = 0; i < lanes; i++)
        picks[i] = (uint8_t)(op == IR_TRUNC ? 2 * i : i < lanes / 2 ? i : i + lanes / 2);
    ir_list pieces = ir_list_new(p->c.r.b.memory, (from.count + 1) / 2);
    for (uint32_t i = 0; i < pieces.count; i++) {
        ir_node *halves[2] = {from.items[2 * i], from.items[from.count > 1 ? 2 * i + 1 : 0]};
        for (uint32_t j = 0; j < 2; j++)
            halves[j] =
                op == IR_TRUNC ? reinterpret(p, to, halves[j]) : convert_low(p, op, to, halves[j]);
        pieces.items[i] = from.count == 1 && op != IR_TRUNC
                              ? halves[0]
                              : registers_permute(p, halves[0], halves[1], picks);
    }
    return pieces;
}

ir_list registers_convert(register_pass *p, ir_op op, ir_kind to, ir_list pieces, uint32_t lanes) {
    ir_kind from = pieces.items[0]->type.kind;
    to = registers_type(p, to).kind;
    if ((op == IR_S_TO_F || op == IR_U_TO_F) && from < IR_I32)
        return registers_convert(
            p, IR_S_TO_F, to,
            registers_convert(p, op == IR_S_TO_F ? IR_SEXT : IR_ZEXT, IR_I32, pieces, lanes),
            lanes);
    if ((op == IR_F_TO_S || op == IR_F_TO_U) && to < IR_I32)
        return registers_convert(p, IR_TRUNC, to,
                                 registers_convert(p, IR_F_TO_S, IR_I32, pieces, lanes), lanes);
    if (op == IR_TRUNC && from > to + 1)
        return registers_convert(p, op, to, convert_down(p, op, from - 1, pieces), lanes);
    if (ir_kind_bytes(to) != ir_kind_bytes(from))
        return ir_kind_bytes(to) > ir_kind_bytes(from) ? convert_up(p, op, to, pieces, lanes)
                                                       : convert_down(p, op, to, pieces);
    ir_list converted = ir_list_new(p->c.r.b.memory, pieces.count);
    for (uint32_t i = 0; i < pieces.count; i++)
        converted.items[i] = ir_convert(&p->c.r.b, op, to, pieces.items[i]);
    return converted;
}

/* Two shifts, where narrowing and extending again would move every lane twice. */
static ir_list extend_in_place(register_pass *p, ir_node *whole, ir_kind part) {
    ir_builder *b = &p->c.r.b;
    const ir_list from = registers_of(p, whole);
    const uint32_t spare_bits = ir_kind_bits(whole->type.kind) - ir_kind_bits(part);
    ir_list pieces = ir_list_new(b->memory, from.count);
    for (uint32_t i = 0; i < pieces.count; i++)
        pieces.items[i] = ir_binary_const(
            b, IR_SSHR, ir_binary_const(b, IR_SHL, from.items[i], spare_bits), spare_bits);
    return pieces;
}

static ir_list cut_conversion(register_pass *p, const ir_node *old) {
    ir_node *operand = ir_arg(old, 0);
    if (old->op == IR_SEXT && operand->op == IR_TRUNC && old->type.kind <= IR_I32 &&
        ir_arg(operand, 0)->type.kind == old->type.kind)
        return extend_in_place(p, ir_arg(operand, 0), operand->type.kind);
    if (operand->type.kind != IR_BOOL)
        return registers_convert(p, old->op, old->type.kind, registers_of(p, operand),
                                 old->type.lanes);
    ir_builder *b = &p->c.r.b;
    ir_list masks = registers_masks(p, operand, old->type.kind, false);
    ir_list pieces = ir_list_new(b->memory, masks.count);
    for (uint32_t i = 0; i < pieces.count; i++)
        pieces.items[i] = ir_ternary(b, IR_SELECT, masks.items[i],
                                     ir_int(b, old->type.kind, old->op == IR_ZEXT ? 1 : -1),
                                     ir_int(b, old->type.kind, 0));
    return pieces;
}

static ir_list zip(register_pass *p, const ir_node *old) {
    const ir_list x = registers_of(p, ir_arg(old, 0)), y = registers_of(p, ir_arg(old, 1));
    ir_list pieces = ir_list_new(p->c.r.b.memory, 2 * x.count);
    for (uint32_t i = 0; i < pieces.count; i++)
        pieces.items[i] =
            ir_emit(&p->c.r.b, &(ir_node){.op = i % 2 ? IR_ZIP_HIGH : IR_ZIP_LOW,
                                          .type = registers_type(p, IR_I32),
                                          .args = IR_LIST(x.items[i / 2], y.items[i / 2])});
    return pieces;
}

static ir_list unzip(register_pass *p, const ir_node *old) {
    const ir_list zipped = registers_of(p, ir_arg(old, 0));
    const uint32_t lanes = zipped.items[0]->type.lanes;
    ir_list pieces = ir_list_new(p->c.r.b.memory, zipped.count);
    for (uint32_t piece = 0; piece < pieces.count; piece++) {
        uint8_t picks[MAX_LANES] = {0};
        for (uint32_t i = 0; i < lanes; i++)
            picks[i] = (uint8_t)((piece % 2 * lanes + i) / 8 * 4 + i % 4 + i / 4 % 2 * lanes);
        pieces.items[piece] =
            registers_permute(p, zipped.items[piece & ~1U], zipped.items[piece | 1], picks);
    }
    return pieces;
}

/* Operations within a lane. */

/* Logic on masks takes the width of an operand that already has one. */
static uint32_t mask_lanes(const register_pass *p, const ir_node *old) {
    if (old->op == IR_SELECT)
        return registers_type(p, old->type.kind).lanes;
    for (uint32_t i = 0; i < old->args.count; i++)
        if (p->c.pieces[ir_arg(old, i)->id].count)
            return p->c.pieces[ir_arg(old, i)->id].items[0]->type.lanes;
    return registers_type(p, IR_BOOL).lanes;
}

/* x86's preludes spell a product as the instruction, because gcc would take a constant factor apart
 * into slower shifts and additions. Only one shift is better. */
static ir_node *emit_lanewise(ir_builder *b, const ir_node *model) {
    const ir_node *last = ir_arg(model, model->args.count - 1);
    if (model->op == IR_MUL && ir_is_int(model->type.kind) && last->op == IR_CONST &&
        __builtin_popcountll(last->bits) == 1)
        return ir_binary_const(b, IR_SHL, ir_arg(model, 0), __builtin_ctzll(last->bits));
    return ir_emit(b, model);
}

static ir_list cut_lanewise(register_pass *p, const ir_node *old) {
    ir_list operands[3] = {{0}};
    for (uint32_t i = 0; i < old->args.count; i++) {
        ir_node *operand = ir_arg(old, i);
        operands[i] = operand->type.kind == IR_BOOL
                          ? masks_of_width(p, operand, mask_lanes(p, old), false)
                          : registers_of(p, operand);
    }
    ir_list pieces = ir_list_new(p->c.r.b.memory, operands[0].count);
    for (uint32_t piece = 0; piece < pieces.count; piece++) {
        ir_node *args[3] = {0};
        for (uint32_t i = 0; i < old->args.count; i++)
            args[i] = operands[i].items[piece];
        ir_node model = {.op = old->op == IR_PTR_ADD ? IR_ADD : old->op,
                         .type = registers_type(p, old->type.kind),
                         .args = {args, old->args.count},
                         .name = old->name};
        pieces.items[piece] = emit_lanewise(&p->c.r.b, &model);
    }
    return pieces;
}

static bool visit(rewriter *r, ir_node *old) {
    register_pass *p = (register_pass *)r;
    if (pieces_control(&p->c, old))
        return true;
    if (!pieces_has_lanes(old)) {
        if (old->op == IR_ATOMIC)
            registers_lone_atomic(p, old);
        return old->op == IR_ATOMIC;
    }
    if (old->op == IR_ATOMIC || old->op == IR_CALL)
        registers_by_lane(p, old);
    else if (old->op == IR_GATHER_ROWS || old->op == IR_SCATTER_ROWS)
        registers_rows(p, old);
    else if (ir_is_access(old))
        registers_access(p, old);
    else if (old->op == IR_PERMUTE)
        registers_shuffle(p, old);
    else if (old->op == IR_ANY_LANE)
        rewrite_bind(r, old, any_lane(p, ir_arg(old, 0)));
    else if (old->op == IR_MASK_BITS)
        rewrite_bind(r, old, registers_mask_bits(p, ir_arg(old, 0)));
    else if (old->op == IR_ZIP || old->op == IR_UNZIP)
        p->c.pieces[old->id] = (old->op == IR_ZIP ? zip : unzip)(p, old);
    else if (ir_ops[old->op].form == IR_FORM_CONVERT)
        p->c.pieces[old->id] = cut_conversion(p, old);
    else if (old->op != IR_SPLAT && old->op != IR_RAMP) /* those are made where they are used */
        p->c.pieces[old->id] = cut_lanewise(p, old);
    return true;
}

/* The size of the elements that masks most often come from or select. */
static uint32_t usual_mask_bytes(const ir_function *function) {
    uint32_t votes[sizeof(uint64_t) + 1] = {0};
    uint32_t best = 4;
    IR_EACH_NESTED (node, &function->body)
        if (node->type.lanes > 1 &&
            (node->op == IR_SELECT || ir_ops[node->op].form == IR_FORM_COMPARE)) {
            uint32_t bytes = ir_kind_bytes(ir_arg(node, 1)->type.kind);
            votes[bytes] += node->type.lanes;
            best = votes[bytes] > votes[best] ? bytes : best;
        }
    return best;
}

ir_function *pass_registers(arena *memory, const ir_function *function, uint32_t register_bytes) {
    register_pass p = {.c = {.r.visit = visit, .piece_type = piece_type, .pieces_of = pieces_of},
                       .register_bytes = register_bytes,
                       .mask_bytes = usual_mask_bytes(function)};
    return pieces_rewrite(&p.c, memory, function);
}
