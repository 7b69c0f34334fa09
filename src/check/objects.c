/* The memory that a launch may reach, and its accesses. A pointer remembers the object that it was
 * derived from, so one that strays into a neighbour is caught too. */
#include "check/machine.h"
#include "ir/fold.h"

#include <inttypes.h>
#include <string.h>
#include <sys/uio.h>
#include <unistd.h>

enum {
    LOCAL_ALIGN_BYTES = 128
};

static unsigned char *bytes_at(uint64_t address) {
    return (unsigned char *)(uintptr_t)address; /* NOLINT(performance-no-int-to-ptr) */
}

static value add_object(machine *m, object made) {
    object *kept = ARENA_NEW(&m->memory, object);
    *kept = made;
    if (made.space != IR_PRIVATE)
        VEC_PUSH(&m->memory, &m->objects, kept);
    return (value){made.start, kept};
}

static uint64_t allocate(machine *m, uint64_t size_bytes, uint64_t align_bytes) {
    return round_up((uintptr_t)arena_alloc(&m->memory, size_bytes + align_bytes, 1), align_bytes);
}

static bool may_write(const machine *m, uint32_t param) {
    const ir_function *function = m->code->lowered.function;
    return kernel_has_memory(&m->launch->signature->params[param]) &&
           !ir_is_read_only(function, function->body.params.items[param]);
}

static value add_buffer(machine *m, uint32_t index) {
    const backend_launch *launch = m->launch;
    const kernel_param *param = &launch->signature->params[index];
    const backend_memory *memory = launch->memories[index];
    const reach whole = memory ? (reach){memory->address, memory->size_bytes} : (reach){0, 0};
    const reach own = launch->reaches ? launch->reaches[index] : whole;
    object made = {param->name, own.address, own.size_bytes, IR_GLOBAL, false};
    for (uint32_t i = 0; i < launch->signature->param_count; i++)
        made.is_watched |= may_write(m, i) && launch->memories[i] == memory;
    return add_object(m, made);
}

static value argument(machine *m, uint32_t index, uint64_t dynamic_local) {
    const backend_launch *launch = m->launch;
    const kernel_param *param = &launch->signature->params[index];
    const unsigned char *field = launch->arguments + param->offset_bytes;
    value own = kernel_has_memory(param) ? add_buffer(m, index) : (value){0};
    const bool is_pointer =
        m->code->lowered.function->body.params.items[index]->type.kind == IR_PTR;
    if (is_pointer && (param->role == KERNEL_VALUE || param->role == KERNEL_TEXTURE))
        return add_object(
            m, (object){param->name, (uintptr_t)field, param->size_bytes, IR_CONSTANT, false});
    own.bits = 0;
    memcpy(&own.bits, field, param->size_bytes);
    if (param->role != KERNEL_LOCAL)
        return own;
    const uint64_t size_bytes = launch->reaches ? launch->reaches[index].size_bytes
                                                : launch->dynamic_local_bytes - own.bits;
    return add_object(m,
                      (object){param->name, dynamic_local + own.bits, size_bytes, IR_LOCAL, true});
}

static value add_slot(machine *m, const ir_node *slot) {
    const ir_object shape = slot->object;
    return add_object(m, (object){slot->name ? slot->name : "a variable",
                                  allocate(m, shape.size_bytes, shape.align_bytes),
                                  shape.size_bytes, shape.space, shape.space == IR_LOCAL});
}

void objects_create(machine *m) {
    const ir_function *function = m->code->lowered.function;
    const backend_launch *launch = m->launch;
    value *shared = ARENA_ARRAY(&m->memory, value, function->node_count);
    const uint64_t dynamic_local = allocate(m, launch->dynamic_local_bytes, LOCAL_ALIGN_BYTES);
    for (uint32_t i = 0; i < function->body.params.count; i++)
        shared[function->body.params.items[i]->id] = argument(m, i, dynamic_local);
    if (launch->printf_memory)
        m->printf_buffer =
            add_object(m, (object){"printf's buffer", launch->grid.printf_buffer,
                                   launch->printf_memory->size_bytes, IR_GLOBAL, false})
                .origin;
    uint32_t staged_count = 0;
    IR_EACH_NESTED (node, &function->body) {
        staged_count = (uint32_t)greatest(staged_count, node->args.count + node->results.count);
        if (node->op == IR_DATA)
            shared[node->id] =
                add_object(m, (object){node->data->name ? node->data->name : "a constant",
                                       (uintptr_t)node->data->bytes, node->data->size_bytes,
                                       IR_CONSTANT, false});
        else if (node->op == IR_SLOT && node->object.space == IR_LOCAL)
            shared[node->id] = add_slot(m, node);
    }
    m->items = ARENA_ARRAY(&m->memory, item, m->group_items);
    for (item *self = m->items; self < m->items + m->group_items; self++) {
        self->values = ARENA_ARRAY(&m->memory, value, function->node_count + staged_count);
        memcpy(self->values, shared, function->node_count * sizeof *shared);
        IR_EACH (node, &function->body)
            if (node->op == IR_SLOT && node->object.space == IR_PRIVATE)
                self->values[node->id] = add_slot(m, node);
    }
}

static bool holds(const object *target, uint64_t address, uint64_t size_bytes) {
    return address - target->start <= target->size_bytes &&
           size_bytes <= target->size_bytes - (address - target->start);
}

/* For a pointer that came out of memory or a number: the object with the access, else with it. */
static const object *find_object(const machine *m, const item *self, uint64_t address,
                                 uint64_t size_bytes) {
    for (uint32_t i = 0; i < m->objects.count; i++)
        if (holds(m->objects.items[i], address, size_bytes))
            return m->objects.items[i];
    IR_EACH (node, &m->code->lowered.function->body)
        if (node->op == IR_SLOT && holds(self->values[node->id].origin, address, size_bytes))
            return self->values[node->id].origin;
    return NULL;
}

static bool is_mapped(uint64_t address, size_t size_bytes) {
    unsigned char copy[KERNEL_MAX_ARGUMENT_BYTES];
    const struct iovec to = {copy, sizeof copy}, from = {bytes_at(address), size_bytes};
    return process_vm_readv(getpid(), &to, 1, &from, 1, 0) == (ssize_t)size_bytes;
}

/* Null for a buffer that is no argument, whose bounds are not known. */
static const object *checked_target(machine *m, const item *self, const ir_node *access,
                                    uint64_t address, uint32_t size_bytes) {
    const value pointer = item_value(self, ir_arg(access, IR_POINTER));
    const object *target =
        pointer.origin ? pointer.origin : find_object(m, self, address, size_bytes);
    target = target ? target : find_object(m, self, pointer.bits, 1);
    const char *verb = access->op == IR_LOAD ? "reads" : "writes";
    const source_place place = m->code->places[access->id];
    if (target && !holds(target, address, size_bytes))
        source_fail(&m->memory, place, RN_ERROR_CHECK,
                    "out of bounds: %s %s %u byte%s at offset %" PRId64
                    " of '%s', which has %" PRIu64,
                    item_name(m, self->serial), verb, size_bytes, size_bytes == 1 ? "" : "s",
                    (int64_t)(address - target->start), target->name, target->size_bytes);
    if (!target && (access->access.space != IR_GLOBAL || !is_mapped(address, size_bytes)))
        source_fail(&m->memory, place, RN_ERROR_CHECK,
                    "out of bounds: %s %s the address 0x%" PRIx64 ", which is in no object",
                    item_name(m, self->serial), verb, address);
    return target;
}

static uint64_t atomic_result(const item *self, const ir_node *access, uint64_t old) {
    static const ir_op ops[] = {
        [IR_ATOMIC_ADD] = IR_ADD,   [IR_ATOMIC_AND] = IR_AND,   [IR_ATOMIC_OR] = IR_OR,
        [IR_ATOMIC_XOR] = IR_XOR,   [IR_ATOMIC_SMIN] = IR_SMIN, [IR_ATOMIC_SMAX] = IR_SMAX,
        [IR_ATOMIC_UMIN] = IR_UMIN, [IR_ATOMIC_UMAX] = IR_UMAX};
    ir_node *operand = ir_arg(access, IR_FIRST_VALUE);
    uint64_t given = item_value(self, operand).bits;
    switch (access->access.atomic) {
    case IR_ATOMIC_LOAD: return old;
    case IR_ATOMIC_STORE:
    case IR_ATOMIC_EXCHANGE: return given;
    case IR_ATOMIC_COMPARE_EXCHANGE:
        return old == item_value(self, ir_arg(access, IR_FIRST_VALUE + 1)).bits ? given : old;
    default:
        ir_evaluate(&(ir_node){.op = ops[access->access.atomic],
                               .type = operand->type,
                               .args = IR_LIST(operand, operand)},
                    (uint64_t[]){old, given}, &given);
        return given;
    }
}

void objects_access(machine *m, item *self, const ir_node *access) {
    const ir_list values = ir_access_values(access);
    const uint32_t bytes = ir_kind_bytes(values.items[0]->type.kind),
                   count = access->op == IR_ATOMIC ? 1 : values.count;
    const ir_node *offset = ir_arg(access, IR_OFFSET);
    uint64_t address = item_value(self, ir_arg(access, IR_POINTER)).bits +
                       (uint64_t)(ir_sign_extend(offset->type.kind, item_value(self, offset).bits) +
                                  access->access.displacement_bytes);
    const object *target = checked_target(m, self, access, address, count * bytes);
    const bool writes = access->op == IR_STORE ||
                        (access->op == IR_ATOMIC && access->access.atomic != IR_ATOMIC_LOAD);
    for (uint32_t i = 0; i < count; i++, address += bytes) {
        uint64_t old = 0;
        memcpy(&old, bytes_at(address), bytes);
        const uint64_t next = access->op == IR_STORE ? item_value(self, values.items[i]).bits
                              : writes               ? atomic_result(self, access, old)
                                                     : old;
        if (target && target->is_watched)
            shadow_touch(m, self, (touch){access, target, address, bytes, writes, next != old});
        if (writes)
            memcpy(bytes_at(address), &next, bytes);
        if (access->op != IR_STORE)
            self->values[access->op == IR_LOAD ? values.items[i]->id : access->id] =
                (value){old, NULL};
    }
}
