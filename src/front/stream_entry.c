/* Makes a stream kernel's entry for one form: it finds each stream's element and calls the body.
 * A hidden parameter is added when its number is first needed. */
#include "front/stream.h"

#include <string.h>

static ir_node *ir_param(const stream_entry *e, uint32_t param) {
    return e->l->b->function->body.params.items[param];
}

static const variable *user_param(const stream_entry *e, uint32_t param) {
    return e->l->function->params.items[param];
}

static const char *number_name(const stream_entry *e, stream_field field, uint32_t param,
                               uint32_t axis) {
    static const char *const names[STREAM_FIELD_COUNT] = {
        [STREAM_EXTENT] = "extent",
        [STREAM_STEP_BYTES] = "step_bytes",
        [STREAM_REPEAT] = "repeat",
        [STREAM_SKIP] = "skip",
        [STREAM_LAST] = "last",
        [STREAM_BLOCK_EXTENT] = "block_extent",
        [STREAM_BLOCK_STEP_BYTES] = "block_step_bytes",
        [STREAM_BLOCK_LENGTH] = "block_length",
    };
    bool has_owner = stream_field_has_owner(field);
    return arena_printf(e->l->memory, "%s%s%s%u", has_owner ? user_param(e, param)->name : "",
                        has_owner ? "_" : "", names[field], axis);
}

static void add_hidden(stream_entry *e, stream_number number, const char *name) {
    const kernel_param *last = &e->params.items[e->params.count - 1];
    const type *t = type_scalar(e->form->is_narrow ? SCALAR_INT : SCALAR_LONG);
    uint32_t bytes = type_size(t);
    kernel_param hidden = {.name = name,
                           .type_name = scalars[t->scalar].name,
                           .element = signature_element(t),
                           .offset_bytes =
                               (uint32_t)align_up(last->offset_bytes + last->size_bytes, bytes),
                           .size_bytes = bytes,
                           .align_bytes = bytes,
                           .place = e->l->function->at->place,
                           .number = number};
    VEC_PUSH(e->l->memory, &e->params, hidden);
    ir_add_param(e->l->b, e->kind, name);
}

ir_node *stream_entry_number(stream_entry *e, stream_field field, uint32_t param, uint32_t axis) {
    stream_number number = {
        (uint8_t)field, stream_field_has_owner(field) ? e->params.items[param].number.stream : 0,
        (uint8_t)axis};
    uint32_t i = e->l->function->params.count;
    while (i < e->params.count && memcmp(&e->params.items[i].number, &number, sizeof number) != 0)
        i++;
    if (i == e->params.count)
        add_hidden(e, number, number_name(e, field, param, axis));
    /* The mask changes nothing, but gives it a range. */
    return ir_binary_const(e->l->b, IR_AND, ir_param(e, i), (int64_t)(ir_kind_mask(e->kind) >> 1));
}

static stream_resized resizing_of(const stream_entry *e, uint32_t param) {
    uint8_t stream = e->params.items[param].number.stream;
    bool may_repeat = e->params.items[param].role == KERNEL_STREAM_IN;
    if (e->form->is_general)
        return (stream_resized){stream, STREAM_UNKNOWN, may_repeat ? STREAM_UNKNOWN : 1, 0,
                                may_repeat};
    for (uint32_t i = 0; i < e->form->resized_count; i++)
        if (e->form->resized[i].stream == stream)
            return e->form->resized[i];
    return (stream_resized){stream, 1, 1, 0, false};
}

/* The instance's index over the stream's repeat. */
static ir_node *step_count(stream_entry *e, uint32_t param, uint32_t axis, uint32_t in_run) {
    ir_builder *b = e->l->b;
    stream_resized known = resizing_of(e, param);
    uint32_t repeat = !axis ? known.repeat : known.resizes_rows ? STREAM_UNKNOWN : 1;
    uint32_t run = axis ? 1 : e->form->run;
    if (!axis && known.period) {
        ir_node *x = ir_binary_const(b, IR_MUL, e->index[0], run % known.period);
        return ir_binary_const(b, IR_UREM, ir_binary_const(b, IR_ADD, x, in_run), known.period);
    }
    /* What divides both can be taken out of the division. */
    uint32_t exact = repeat == STREAM_UNKNOWN ? 1 : run;
    while (run % exact || repeat % exact)
        exact--;
    ir_node *count =
        ir_binary_const(b, IR_ADD, ir_binary_const(b, IR_MUL, e->index[axis], run / exact),
                        axis ? 0 : in_run / exact);
    if (repeat == STREAM_UNKNOWN)
        return ir_binary(b, IR_UDIV, count, stream_entry_number(e, STREAM_REPEAT, param, axis));
    return ir_binary_const(b, IR_UDIV, count, repeat / exact);
}

ir_node *stream_entry_offset(stream_entry *e, uint32_t param, uint32_t instance_in_run) {
    ir_builder *b = e->l->b;
    uint32_t step_x = resizing_of(e, param).step;
    ir_node *offset = ir_int(b, e->kind, 0);
    for (uint32_t axis = e->form->axis_count; axis--;) {
        ir_node *step = axis || step_x == STREAM_UNKNOWN
                            ? stream_entry_number(e, STREAM_STEP_BYTES, param, axis)
                            : ir_int(b, e->kind, step_x * type_size(user_param(e, param)->type));
        offset = ir_binary(b, IR_ADD, offset,
                           ir_binary(b, IR_MUL, step_count(e, param, axis, instance_in_run), step));
    }
    return offset;
}

location stream_entry_element(stream_entry *e, uint32_t param, const type *t,
                              ir_node *offset_bytes) {
    ir_node *pointer = ir_binary(e->l->b, IR_PTR_ADD, ir_param(e, param), offset_bytes);
    return stream_element_at(t, pointer);
}

void stream_entry_pass(stream_entry *e, uint32_t param, const location *element) {
    lowering *l = e->l;
    if (element->type->kind != TYPE_RECORD) {
        e->args[param] = location_load(l, element);
        return;
    }
    location copy = location_in_slot(l, element->type, user_param(e, param)->name);
    location_copy(l, &copy, element);
    e->args[param] = lower_single(l, copy.pointer);
}

void stream_entry_call(stream_entry *e) {
    lowering *l = e->l;
    lower_at(l, l->function->at);
    ir_call(l->b, l->function->lowered_for_entries,
            lower_join(l, e->args, l->function->params.count + 1), NULL, 0);
}

/* The mask changes nothing, but shows that indexof's floats are exact. */
static ir_node *as_coordinate(const stream_entry *e, ir_node *index) {
    uint32_t bits = e->form->position_bits;
    index = ir_resize(e->l->b, IR_I32, index, false);
    return bits ? ir_binary_const(e->l->b, IR_AND, index, (1 << bits) - 1) : index;
}

static ir_list position_of(stream_entry *e, uint32_t param, uint32_t in_run) {
    ir_builder *b = e->l->b;
    ir_list position =
        ir_list_new(e->l->memory, e->l->function->uses_position ? STREAM_MAX_RANK : 0);
    stream_resized known = resizing_of(e, param);
    bool may_skip = e->form->is_general || known.step != 1 || known.resizes_rows;
    for (uint32_t axis = 0; axis < position.count; axis++) {
        ir_node *at = ir_int(b, e->kind, 0);
        if (axis < e->form->axis_count)
            at = step_count(e, param, axis, in_run);
        if (axis < e->form->axis_count && may_skip)
            at = ir_binary(b, IR_MUL, at,
                           axis || known.step == STREAM_UNKNOWN
                               ? stream_entry_number(e, STREAM_SKIP, param, axis)
                               : ir_int(b, e->kind, known.step));
        position.items[axis] = as_coordinate(e, at);
    }
    return position;
}

static ir_list instance_of(stream_entry *e, uint32_t in_run) {
    ir_builder *b = e->l->b;
    ir_list position =
        ir_list_new(e->l->memory, e->l->function->uses_position ? STREAM_MAX_RANK : 0);
    for (uint32_t axis = 0; axis < position.count; axis++) {
        ir_node *at = axis < e->form->axis_count ? e->index[axis] : ir_int(b, e->kind, 0);
        if (!axis)
            at = ir_binary_const(b, IR_ADD, ir_binary_const(b, IR_MUL, at, e->form->run), in_run);
        position.items[axis] = as_coordinate(e, at);
    }
    return position;
}

static location own_element(stream_entry *e, uint32_t param, uint32_t in_run) {
    lower_at(e->l, user_param(e, param)->at);
    return stream_entry_element(e, param, user_param(e, param)->type,
                                stream_entry_offset(e, param, in_run));
}

/* `outputs` gets, by parameter, where the body leaves them. */
static void run_instance(stream_entry *e, uint32_t in_run, location *outputs) {
    lowering *l = e->l;
    uint32_t count = l->function->params.count;
    for (uint32_t i = 0; i < count; i++) {
        const variable *v = user_param(e, i);
        if (v->stream == STREAM_IN) {
            location element = own_element(e, i, in_run);
            stream_entry_pass(e, i, &element);
            e->args[i] = lower_join(l, (ir_list[]){e->args[i], position_of(e, i, in_run)}, 2);
        } else if (v->stream == STREAM_OUT) {
            outputs[i] = location_in_slot(l, v->type, v->name);
            e->args[i] = lower_single(l, outputs[i].pointer);
        }
    }
    e->args[count] = instance_of(e, in_run);
    stream_entry_call(e);
}

static void map(stream_entry *e) {
    size_t count = e->l->function->params.count;
    location *outputs = ARENA_ARRAY(e->l->memory, location, count * e->form->run);
    for (uint32_t in_run = 0; in_run < e->form->run; in_run++)
        run_instance(e, in_run, outputs + in_run * count);
    for (uint32_t i = 0; i < count; i++)
        for (uint32_t in_run = 0; outputs[i].type && in_run < e->form->run; in_run++)
            stream_store(e->l, own_element(e, i, in_run), &outputs[in_run * count + i]);
}

static ir_list indexed_argument(stream_entry *e, uint32_t param) {
    uint32_t rank = user_param(e, param)->gather_rank;
    ir_list passed = ir_list_new(e->l->memory, 2 * rank);
    passed.items[0] = ir_param(e, param);
    for (uint32_t i = 1; i < passed.count; i++) {
        ir_node *number = i <= rank ? stream_entry_number(e, STREAM_LAST, param, i - 1)
                                    : stream_entry_number(e, STREAM_STEP_BYTES, param, i - rank);
        passed.items[i] = ir_resize(e->l->b, IR_I64, number, false);
    }
    return passed;
}

/* Sets the arguments that are the same for every instance. */
static void pass_shared(stream_entry *e) {
    lowering *l = e->l;
    uint32_t count = l->function->params.count;
    for (uint32_t i = 0; i < count; i++) {
        const variable *v = user_param(e, i);
        bool is_pointer = v->stream != STREAM_NONE || lower_is_field(v);
        ir_add_param(l->b, is_pointer ? IR_PTR : lower_kind(v->type), v->name);
    }
    for (uint32_t i = 0; i < count; i++)
        e->args[i] = stream_is_indexed(user_param(e, i)) ? indexed_argument(e, i)
                                                         : lower_single(l, ir_param(e, i));
}

static void find_indices(stream_entry *e) {
    ir_builder *b = e->l->b;
    for (uint32_t axis = 0; axis < e->form->axis_count; axis++) {
        if (axis < 3) {
            bool is_group = e->form->work == STREAM_FOLD_GROUPS;
            e->index[axis] = ir_resize(
                b, e->kind, ir_ask(b, is_group ? IR_GROUP_ID : IR_GLOBAL_ID, axis), false);
            continue;
        }
        ir_node *extent = stream_entry_number(e, STREAM_EXTENT, 0, axis - 1);
        e->index[axis] = ir_binary(b, IR_UDIV, e->index[axis - 1], extent);
        e->index[axis - 1] = ir_binary(b, IR_UREM, e->index[axis - 1], extent);
    }
}

static void copy_params(stream_entry *e, const kernel_signature *user) {
    e->params.capacity = e->params.count = user->param_count;
    e->params.items = ARENA_ARRAY(e->l->memory, kernel_param, user->param_count);
    for (uint32_t i = 0; i < user->param_count; i++) {
        kernel_param param = user->params[i];
        if (user->is_reduction && param.role == KERNEL_STREAM_IN)
            param.role = KERNEL_GATHER;
        if (param.role == KERNEL_REDUCE)
            param.role = e->form->work == STREAM_FOLD_GROUPS ? KERNEL_SCATTER : KERNEL_STREAM_OUT;
        e->params.items[i] = param;
    }
}

static kernel_signature describe(const stream_entry *e, kernel_signature signature) {
    const kernel_param *last = &e->params.items[e->params.count - 1];
    signature.form = e->form;
    signature.hidden_count = e->params.count - signature.param_count;
    signature.params = e->params.items;
    signature.param_count = e->params.count;
    signature.argument_bytes = last->offset_bytes + last->size_bytes;
    for (uint32_t axis = 0; e->form->work == STREAM_FOLD_GROUPS && axis < 3; axis++)
        signature.required_local_size[axis] = axis ? 1 : e->form->group_items;
    return signature;
}

kernel_definition stream_make_entry(front_unit *unit, const kernel_definition *kernel,
                                    const stream_form *form) {
    function *f = kernel->function;
    stream_form *kept = ARENA_NEW(unit->memory, stream_form);
    *kept = *form;
    lower_for_entries(unit, f);
    stream_entry e = {.l = lower_begin(unit, f),
                      .form = kept,
                      .kind = form->is_narrow ? IR_I32 : IR_I64,
                      .args = ARENA_ARRAY(unit->memory, ir_list, f->params.count + 1)};
    copy_params(&e, &kernel->signature);
    pass_shared(&e);
    find_indices(&e);
    (form->work == STREAM_MAP ? map : stream_fold)(&e);
    return (kernel_definition){f, describe(&e, kernel->signature),
                               ir_end_function(e.l->b, IR_NONE)};
}
