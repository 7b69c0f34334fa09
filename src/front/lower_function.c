/* Lowers functions, kernels' entries and calls. Callees are lowered before their callers, so that
 * the depth of calls does not add to the stack that expressions need. */
#include "front/stream.h"

#include <string.h>

ir_list lower_join(lowering *l, const ir_list *lists, uint32_t count) {
    uint32_t total = 0;
    for (uint32_t i = 0; i < count; i++)
        total += lists[i].count;
    ir_list joined = ir_list_new(l->memory, total);
    joined.count = 0;
    for (uint32_t i = 0; i < count; i++)
        for (uint32_t j = 0; j < lists[i].count; j++)
            joined.items[joined.count++] = lists[i].items[j];
    return joined;
}

static ir_function *library_function(front_unit *unit, const char *name) {
    uint32_t index = names_intern(unit->memory, &unit->library_names, name, strlen(name));
    if (index == unit->library_functions.count) {
        ir_function *stand_in = ARENA_NEW(unit->memory, ir_function);
        stand_in->name = unit->library_names.entries.items[index].string;
        stand_in->is_builtin = true;
        VEC_PUSH(unit->memory, &unit->library_functions, stand_in);
    }
    return unit->library_functions.items[index];
}

static ir_list call(lowering *l, ir_function *callee, ir_list args, ir_kind kind, uint32_t count) {
    ir_kind kinds[MAX_COMPONENTS];
    for (uint32_t i = 0; i < count; i++)
        kinds[i] = kind;
    ir_list results = ir_call(l->b, callee, args, kinds, count);
    return lower_join(l, &results, 1);
}

ir_list lower_library_call(lowering *l, const char *name, ir_list args, ir_kind kind,
                           uint32_t count) {
    return call(l, library_function(l->unit, name), args, kind, count);
}

/* The interpreter is given nothing; a slot tells it that the call is no constant. */
ir_node *lower_provided(lowering *l, const variable *v) {
    for (uint32_t i = 0; l->provided && i < l->function->provided.count; i++)
        if (l->function->provided.items[i].variable == v)
            return l->provided[i];
    return location_in_slot(l, v->type, v->name).pointer;
}

static ir_list lower_argument(lowering *l, const expr *e) {
    if (e->type->kind != TYPE_RECORD)
        return lower_value(l, e);
    location copy = location_in_slot(l, e->type, NULL);
    lower_into(l, &copy, e);
    return lower_single(l, copy.pointer);
}

/* An output's argument: the callee fills `copy`, which then goes to `target`. */
typedef struct output_argument {
    location target, copy;
} output_argument;

static ir_list lower_argument_for(lowering *l, const function *callee, uint32_t index,
                                  const expr *e, output_argument *output) {
    const variable *param = callee->params.items[index];
    if (stream_is_indexed(param))
        return l->streams[e->variable->index];
    if (stream_is_result(param)) {
        *output = (output_argument){lower_location(l, e), location_in_slot(l, param->type, NULL)};
        if (param->stream == STREAM_REDUCE)
            location_copy(l, &output->copy, &output->target);
        return lower_single(l, output->copy.pointer);
    }
    ir_list value = lower_argument(l, e);
    if (param->stream == STREAM_IN && callee->uses_position)
        return lower_join(l, (ir_list[]){value, stream_position(l, e)}, 2);
    return value;
}

static ir_list provided_arguments(lowering *l, const function *callee) {
    ir_list addresses = ir_list_new(l->memory, callee->provided.count);
    for (uint32_t i = 0; i < addresses.count; i++)
        addresses.items[i] = lower_provided(l, callee->provided.items[i].variable);
    return addresses;
}

/* `hidden` is empty, or where a struct is to be returned. */
static ir_list call_with(lowering *l, const expr *e, ir_list hidden) {
    if (l->interpreter)
        return constant_interpret_call(l, e);
    const function *defined = e->callee->definition;
    ir_list *args = ARENA_ARRAY(l->memory, ir_list, e->count + 3);
    output_argument *outputs = ARENA_ARRAY(l->memory, output_argument, e->count);
    args[0] = hidden;
    for (uint32_t i = 0; i < e->count; i++)
        args[i + 1] = defined ? lower_argument_for(l, defined, i, e->operands[i], &outputs[i])
                              : lower_argument(l, e->operands[i]);
    lower_at(l, e->at);
    args[e->count + 1] = defined && defined->uses_position ? l->instance : IR_NONE;
    args[e->count + 2] = defined ? provided_arguments(l, defined) : IR_NONE;
    ir_function *callee = defined ? defined->lowered : library_function(l->unit, e->callee->name);
    ir_list results = call(l, callee, lower_join(l, args, e->count + 3), lower_kind(e->type),
                           hidden.count ? 0 : lower_count(e->type));
    for (uint32_t i = 0; i < e->count; i++)
        if (outputs[i].copy.type)
            location_copy(l, &outputs[i].target, &outputs[i].copy);
    return results;
}

ir_list lower_call(lowering *l, const expr *e) {
    return call_with(l, e, IR_NONE);
}

location lower_struct_call(lowering *l, const expr *e) {
    location result = location_in_slot(l, e->type, NULL);
    call_with(l, e, IR_LIST(result.pointer));
    return result;
}

lowering *lower_begin(front_unit *unit, const function *f) {
    for (uint32_t i = 0; i < f->references.count; i++) {
        const function *callee = f->references.items[i].function;
        if (callee && callee->definition)
            lower_function(unit, callee->definition);
    }
    lowering *l = ARENA_NEW(unit->memory, lowering);
    *l = (lowering){.unit = unit, .memory = unit->memory, .function = f};
    l->b = ARENA_NEW(l->memory, ir_builder);
    *l->b = ir_begin_function(l->memory, f->name);
    l->variables = ARENA_ARRAY(l->memory, location, f->variable_count);
    l->provided = ARENA_ARRAY(l->memory, ir_node *, f->provided.count);
    l->streams = ARENA_ARRAY(l->memory, ir_list, f->params.count);
    l->result.type = &type_void;
    lower_at(l, f->at);
    return l;
}

static void receive_value(lowering *l, const variable *v) {
    ir_list values = ir_list_new(l->memory, lower_count(v->type));
    for (uint32_t i = 0; i < values.count; i++)
        values.items[i] = ir_add_param(l->b, lower_kind(v->type), v->name);
    location_store(l, lower_variable(l, v), values);
}

static location receive_pointer(lowering *l, const type *t, const char *name, ir_space space) {
    return location_at(t, ir_add_param(l->b, IR_PTR, name), space);
}

bool lower_is_field(const variable *v) {
    return v->type->kind == TYPE_RECORD || type_is_vector(v->type);
}

/* A vector or struct stays in the argument block unless the kernel may change it. */
static void receive_from_launch(lowering *l, const variable *v) {
    lower_at(l, v->at);
    if (!lower_is_field(v)) {
        receive_value(l, v);
        return;
    }
    location field = receive_pointer(l, v->type, v->name, IR_CONSTANT);
    if (v->type->kind == TYPE_RECORD && !v->is_assigned && !v->is_addressed)
        l->variables[v->index] = field;
    else
        location_copy(l, lower_variable(l, v), &field);
}

static void receive_from_caller(lowering *l, const variable *v) {
    if (v->type->kind == TYPE_RECORD)
        l->variables[v->index] = receive_pointer(l, v->type, v->name, IR_PRIVATE);
    else
        receive_value(l, v);
}

static ir_function *lower_callable(front_unit *unit, const function *f,
                                   void (*receive_plain)(lowering *, const variable *)) {
    lowering *l = lower_begin(unit, f);
    bool returns_struct = f->result->kind == TYPE_RECORD;
    l->result = returns_struct ? receive_pointer(l, f->result, "result", IR_PRIVATE)
                               : location_in_vars(l, f->result, NULL);
    for (uint32_t i = 0; i < f->params.count; i++) {
        const variable *v = f->params.items[i];
        if (v->stream == STREAM_NONE)
            receive_plain(l, v);
        if (v->stream == STREAM_IN)
            receive_from_caller(l, v);
        if (v->stream != STREAM_NONE)
            stream_receive(l, v);
    }
    stream_receive_instance(l);
    for (uint32_t i = 0; i < f->provided.count; i++)
        l->provided[i] = ir_add_param(l->b, IR_PTR, f->provided.items[i].variable->name);
    lower_body(l);
    stream_give_results(l);
    return ir_end_function(l->b, returns_struct ? IR_NONE : location_load(l, &l->result));
}

ir_function *lower_function(front_unit *unit, function *f) {
    if (!f->lowered)
        f->lowered = lower_callable(unit, f, receive_from_caller);
    return f->lowered;
}

void lower_for_entries(front_unit *unit, function *f) {
    if (!f->lowered_for_entries)
        f->lowered_for_entries = lower_callable(unit, f, receive_from_launch);
}

static ir_node *provide(lowering *l, const provided *needed) {
    if (needed->param)
        return location_load(l, lower_variable(l, needed->param)).items[0];
    return location_in_local_slot(l, needed->variable->type, needed->variable->name).pointer;
}

ir_function *lower_kernel(front_unit *unit, const function *f) {
    lowering *l = lower_begin(unit, f);
    for (uint32_t i = 0; i < f->params.count; i++)
        receive_from_launch(l, f->params.items[i]);
    for (uint32_t i = 0; i < f->provided.count; i++)
        l->provided[i] = provide(l, &f->provided.items[i]);
    lower_body(l);
    return ir_end_function(l->b, IR_NONE);
}
