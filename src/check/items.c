/* Interprets the IR for one item. */
#include "check/machine.h"
#include "ir/fold.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

static uint64_t coordinate(uint64_t index, const uint64_t extent[3], uint32_t axis) {
    for (uint32_t inner = 0; inner < axis; inner++)
        index /= extent[inner];
    return index % extent[axis];
}

uint64_t item_query(const machine *m, uint64_t serial, ir_query what, uint32_t axis) {
    const kernel_launch *grid = &m->launch->grid;
    const uint64_t local = coordinate((serial - 1) % m->group_items, m->local_size, axis);
    const uint64_t group = coordinate((serial - 1) / m->group_items, m->group_count, axis);
    switch (what) {
    case IR_GLOBAL_ID: return grid->global_offset[axis] + group * m->local_size[axis] + local;
    case IR_LOCAL_ID: return local;
    case IR_GROUP_ID: return group;
    case IR_GLOBAL_SIZE: return grid->global_size[axis];
    case IR_LOCAL_SIZE: return grid->local_size[axis];
    case IR_GROUP_COUNT: return grid->group_count[axis];
    case IR_GLOBAL_OFFSET: return grid->global_offset[axis];
    case IR_WORK_DIM: return grid->rank;
    case IR_SUBGROUP_SIZE: return COMPILER_SUBGROUP_ITEMS;
    default: return grid->printf_buffer;
    }
}

const char *item_name(machine *m, uint64_t serial) {
    text name = {.memory = &m->memory};
    text_add(&name, "work-item ");
    const uint64_t rank = m->launch->grid.rank;
    for (uint32_t axis = 0; axis < rank; axis++)
        text_printf(&name, "%s%" PRIu64,
                    axis       ? ", "
                    : rank > 1 ? "("
                               : "",
                    item_query(m, serial, IR_GLOBAL_ID, axis));
    text_add(&name, rank > 1 ? ")" : "");
    return text_string(&name);
}

static value reciprocal_root(const ir_node *node, uint64_t bits) {
    const double x = ir_const_float(&(ir_node){.type = node->type, .bits = bits});
    return (value){ir_float_bits(node->type.kind, 1 / sqrt(x)), NULL};
}

static value evaluate(machine *m, const item *self, const ir_node *node) {
    value x[3] = {{0}};
    for (uint32_t i = 0; i < node->args.count; i++)
        x[i] = item_value(self, ir_arg(node, i));
    switch (node->op) {
    case IR_QUERY:
        return (value){item_query(m, self->serial, node->query.what, node->query.axis),
                       node->type.kind == IR_PTR ? m->printf_buffer : NULL};
    case IR_DATA: return self->values[node->id];
    case IR_PTR_ADD: return (value){x[0].bits + x[1].bits, x[0].origin};
    case IR_SELECT: return x[0].bits ? x[1] : x[2];
    case IR_UNLIKELY: return x[0];
    case IR_RSQRT: return reciprocal_root(node, x[0].bits);
    default: break;
    }
    value result = {0};
    if (!ir_evaluate(node, (uint64_t[]){x[0].bits, x[1].bits, x[2].bits}, &result.bits))
        source_fail(&m->memory, m->code->places[node->id], RN_ERROR_INTERNAL,
                    "the checker cannot run '%s'", ir_ops[node->op].spelling);
    return result;
}

/* All at once, as a loop's next values may be its present ones. */
static void assign(const machine *m, item *self, ir_list targets, ir_list sources) {
    value *staged = self->values + m->code->lowered.function->node_count;
    for (uint32_t i = 0; i < targets.count; i++)
        staged[i] = item_value(self, sources.items[i]);
    for (uint32_t i = 0; i < targets.count; i++)
        self->values[targets.items[i]->id] = staged[i];
}

static void enter(item *self, const ir_block *block) {
    self->block = block;
    self->next = block->first;
}

static void go_past(item *self, const ir_node *node) {
    self->block = node->parent;
    self->next = node->next;
}

static void end_block(const machine *m, item *self) {
    const ir_block *block = self->block;
    const ir_node *owner = block->owner;
    if (!owner) {
        self->state = ITEM_DONE;
    } else if (owner->op == IR_IF) {
        assign(m, self, owner->results, block->yields);
        go_past(self, owner);
    } else {
        assign(m, self, block->params, block->yields);
        self->values[owner->id].bits++;
        enter(self, block);
    }
}

static void run_control(const machine *m, item *self, const ir_node *node) {
    if (node->op == IR_LOOP) {
        assign(m, self, node->blocks->params, node->args);
        self->values[node->id].bits = 0;
        enter(self, node->blocks);
    } else if (node->op == IR_IF) {
        enter(self, &node->blocks[!item_value(self, ir_arg(node, 0)).bits]);
    } else if (item_value(self, ir_arg(node, 0)).bits) {
        assign(m, self, node->parent->owner->results, ir_list_from(node->args, 1));
        go_past(self, node->parent->owner);
    }
}

/* Code with volatile local memory may count on a subgroup running in step. */
static bool is_with_subgroup(const ir_node *node) {
    return ir_has_flag(node, IR_CONVERGENT) ||
           (node->op == IR_FENCE && node->fence == IR_FENCE_SUBGROUP) ||
           (ir_is_access(node) && node->access.is_volatile && node->access.space == IR_LOCAL);
}

void item_run(machine *m, item *self) {
    while (self->state == ITEM_READY) {
        const ir_node *node = self->next;
        if (!node) {
            end_block(m, self);
            continue;
        }
        if (node->op == IR_BARRIER || is_with_subgroup(node)) {
            self->state = node->op == IR_BARRIER ? ITEM_AT_BARRIER : ITEM_AT_SUBGROUP;
            return;
        }
        self->next = node->next;
        if (ir_has_flag(node, IR_PURE))
            self->values[node->id] = evaluate(m, self, node);
        else if (node->blocks || node->op == IR_BREAK_IF)
            run_control(m, self, node);
        else if (ir_is_access(node))
            objects_access(m, self, node);
        if (node->op == IR_ATOMIC || (node->op == IR_LOAD && node->access.is_volatile))
            return; /* it may be waiting for another item */
    }
}

void items_meet(machine *m, item *subgroup, uint32_t members) {
    const ir_node *node = subgroup[__builtin_ctz(members)].next;
    uint64_t votes = 0;
    for (uint32_t left = members; node->op == IR_BALLOT && left; left &= left - 1)
        votes |= item_value(&subgroup[__builtin_ctz(left)], ir_arg(node, 0)).bits
                 << __builtin_ctz(left);
    for (uint32_t left = members; left; left &= left - 1) {
        item *self = &subgroup[__builtin_ctz(left)];
        if (ir_is_access(node)) {
            objects_access(m, self, node);
        } else if (node->op == IR_SHUFFLE) {
            const uint64_t from = item_value(self, ir_arg(node, 1)).bits % COMPILER_SUBGROUP_ITEMS;
            self->values[node->id] =
                item_value(members >> from & 1 ? &subgroup[from] : self, ir_arg(node, 0));
        } else {
            self->values[node->id] = (value){votes, NULL};
        }
        self->next = node->next;
        self->state = ITEM_READY;
    }
}
