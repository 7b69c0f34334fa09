#include "passes/pieces.h"

uint32_t pieces_count(ir_type whole, ir_type piece) {
    return (whole.lanes + piece.lanes - 1) / piece.lanes;
}

ir_list pieces_generate(cutter *c, ir_node *old, ir_type piece) {
    if (old->op != IR_CONST && old->op != IR_SPLAT && old->op != IR_RAMP)
        return IR_NONE;
    ir_builder *b = &c->r.b;
    ir_list pieces = ir_list_new(b->memory, pieces_count(old->type, piece));
    for (uint32_t i = 0; i < pieces.count; i++) {
        if (old->op == IR_CONST)
            pieces.items[i] = ir_const(b, piece, old->bits);
        else if (old->op == IR_SPLAT)
            pieces.items[i] = ir_splat(
                b, ir_convert(b, IR_BITCAST, piece.kind, rewrite_value(&c->r, ir_arg(old, 0))),
                piece.lanes);
        else
            pieces.items[i] = ir_ramp(
                b, piece,
                (int64_t)((uint64_t)old->ramp.start + (uint64_t)old->ramp.step * i * piece.lanes),
                old->ramp.step);
    }
    return pieces;
}

static uint32_t count_of(const cutter *c, const ir_node *value) {
    if (c->count_of)
        return c->count_of(value);
    return value->type.lanes == 1 ? 0
                                  : pieces_count(value->type, c->piece_type(c, value->type.kind));
}

static ir_list all_pieces(cutter *c, ir_list old) {
    VEC(ir_node *) all = {0};
    for (uint32_t i = 0; i < old.count; i++) {
        ir_node *scalar = count_of(c, old.items[i]) ? NULL : rewrite_value(&c->r, old.items[i]);
        ir_list pieces = scalar ? (ir_list){&scalar, 1} : c->pieces_of(c, old.items[i]);
        for (uint32_t j = 0; j < pieces.count; j++)
            VEC_PUSH(c->r.b.memory, &all, pieces.items[j]);
    }
    return (ir_list){all.items, all.count};
}

static void bind_pieces(cutter *c, ir_list old, ir_list all) {
    for (uint32_t i = 0, at = 0; i < old.count; i++) {
        const ir_node *value = old.items[i];
        if (!count_of(c, value)) {
            rewrite_bind(&c->r, value, all.items[at++]);
            continue;
        }
        c->pieces[value->id] = (ir_list){all.items + at, count_of(c, value)};
        at += c->pieces[value->id].count;
    }
}

static ir_list cut_block(cutter *c, const ir_block *block) {
    rewrite_block(&c->r, block);
    return all_pieces(c, block->yields);
}

bool pieces_control(cutter *c, const ir_node *old) {
    ir_builder *b = &c->r.b;
    if (old->op == IR_IF) {
        ir_begin_if(b, rewrite_value(&c->r, ir_arg(old, 0)));
        ir_else(b, cut_block(c, &old->blocks[0]));
        bind_pieces(c, old->results, ir_end_if(b, cut_block(c, &old->blocks[1])));
    } else if (old->op == IR_LOOP) {
        ir_node *loop = ir_begin_loop(b, all_pieces(c, old->args));
        loop->unroll = old->unroll;
        bind_pieces(c, old->blocks->params, loop->blocks->params);
        for (uint32_t i = 0; i < old->args.count; i++)
            if (!count_of(c, ir_arg(old, i)))
                rewrite_bind_param(&c->r, old, i, c->r.map[old->blocks->params.items[i]->id]);
        bind_pieces(c, old->results, ir_end_loop(b, cut_block(c, old->blocks)));
    } else if (old->op == IR_BREAK_IF) {
        ir_break_if(b, rewrite_value(&c->r, ir_arg(old, 0)),
                    all_pieces(c, ir_list_from(old->args, 1)));
    }
    return old->blocks || old->op == IR_BREAK_IF;
}

bool pieces_has_lanes(const ir_node *node) {
    bool has_lanes =
        node->type.lanes > 1 || (node->results.count && node->results.items[0]->type.lanes > 1);
    for (uint32_t i = 0; i < node->args.count; i++)
        has_lanes = has_lanes || ir_arg(node, i)->type.lanes > 1;
    return has_lanes;
}

bool pieces_are_involved(const cutter *c, const ir_node *node) {
    bool is_involved = count_of(c, node);
    for (uint32_t i = 0; i < node->args.count; i++)
        is_involved = is_involved || count_of(c, ir_arg(node, i));
    return is_involved;
}

ir_function *pieces_rewrite(cutter *c, arena *memory, const ir_function *function) {
    c->pieces = ARENA_ARRAY(memory, ir_list, function->node_count);
    return rewrite_function(&c->r, memory, function);
}
