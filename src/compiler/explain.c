/* Tells the user what became of a kernel: its lanes, its gathers and its local memory. */
#include "compiler/pipeline.h"
#include "passes/access.h"
#include "passes/uniformity.h"

#include <string.h>

static void note(const pipeline *p, const source_place *place, const char *format, ...)
    PRINTF_LIKE(3, 4);

/* Unrolling and inlining repeat a line; it is told once. */
static void note(const pipeline *p, const source_place *place, const char *format, ...) {
    const source_place at = source_is_users(place) ? *place : p->signature->place;
    text line = {.memory = p->memory};
    text_printf(&line, "%s:%u: ", at.file->name, source_line(at));
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&line, format, arguments);
    va_end(arguments);
    text_add(&line, "\n");
    if (!strstr(text_string(p->unit->notes), text_string(&line)))
        text_add(p->unit->notes, text_string(&line));
}

void explain_lanes(const pipeline *p, uint32_t lanes, const char *reason,
                   const source_place *place) {
    if (p->unit->notes)
        note(p, place, "lanes: %u item%s a thread, because %s", lanes, lanes == 1 ? "" : "s",
             reason);
}

/* The first value on the way to `value` that is not linear in the item's id. */
static const ir_node *first_varying(const uniformity *shapes, const ir_node *value) {
    for (uint32_t i = 0; ir_has_flag(value, IR_PURE) && i < value->args.count; i++)
        if (uniformity_shape(shapes, ir_arg(value, i)).kind == SHAPE_VARYING)
            return first_varying(shapes, ir_arg(value, i));
    return value;
}

static const char *describe_cause(const ir_node *cause) {
    const bool is_part = cause->op == IR_RESULT || cause->op == IR_PARAM;
    switch (is_part ? cause->part.owner->op : cause->op) {
    case IR_LOAD:
    case IR_ATOMIC: return "depends on a value from memory";
    case IR_LOOP: return "depends on a value that each item carries through a loop";
    case IR_IF:
    case IR_SELECT: return "depends on a choice that each item makes";
    case IR_MUL:
    case IR_SHL: return "is the id times a number that only the launch knows";
    case IR_SDIV:
    case IR_UDIV:
    case IR_SREM:
    case IR_UREM:
    case IR_SSHR:
    case IR_USHR:
    case IR_AND: return "takes a quotient or a remainder of the id";
    case IR_S_TO_F:
    case IR_U_TO_F: return "is computed in floating point";
    default: return "is not linear in the id";
    }
}

static void note_gather(const pipeline *p, const uniformity *shapes, const ir_node *access) {
    const ir_node *pointer = ir_arg(access, IR_POINTER);
    const char *what = access->op == IR_LOAD ? "gather" : "scatter";
    const char *name = pointer->name ? pointer->name : "memory";
    const shape address = uniformity_of_address(shapes, access);
    if (address.kind != SHAPE_VARYING) {
        note(p, access->place, "%s: neighbouring items are %lld bytes apart in '%s'", what,
             (long long)(address.stride < 0 ? -address.stride : address.stride), name);
        return;
    }
    const ir_node *cause = first_varying(
        shapes, uniformity_is_uniform(shapes, pointer) ? ir_arg(access, IR_OFFSET) : pointer);
    const bool is_part = cause->op == IR_RESULT || cause->op == IR_PARAM;
    const source_place *origin = is_part ? cause->part.owner->place : cause->place;
    note(p, access->place, "%s: the index into '%s' %s%s", what, name, describe_cause(cause),
         source_is_users(origin) ? arena_printf(p->memory, " (line %u)", source_line(*origin))
                                 : "");
}

static uint32_t count_like(const ir_function *function, const ir_node *access) {
    uint32_t count = 0;
    IR_EACH_NESTED (node, &function->body)
        count += node->op == access->op && node->place == access->place &&
                 ir_arg(node, IR_POINTER)->name == ir_arg(access, IR_POINTER)->name;
    return count;
}

void explain_accesses(const pipeline *p, const ir_function *function, lane_id lane,
                      const ir_function *threads, uint32_t lanes) {
    if (!p->unit->notes)
        return;
    uniformity shapes = {.lane = lane};
    uniformity_begin(&shapes, p->memory, function);
    uniformity_analyse(&shapes, &function->body);
    IR_EACH_NESTED (node, &function->body) {
        if (node->op == IR_SLOT && node->object.space == IR_LOCAL && node->name)
            note(p, node->place, "local memory: '%s' takes %u bytes", node->name,
                 node->object.size_bytes);
        const bool is_gather = access_is_plain(node) && node->access.space != IR_PRIVATE &&
                               !uniformity_is_dense(&shapes, node);
        /* A GPU thread may have joined the accesses of its items after all. */
        if (is_gather &&
            (!threads || count_like(threads, node) >= lanes * count_like(function, node)))
            note_gather(p, &shapes, node);
    }
    for (uint32_t i = 0; i < p->signature->param_count; i++)
        if (p->signature->params[i].role == KERNEL_LOCAL)
            note(p, &p->signature->params[i].place,
                 "local memory: '%s' takes what the launch gives it", p->signature->params[i].name);
}
