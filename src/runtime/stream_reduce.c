/* Plans a reduction as passes, each of which folds every block into a few parts, until there is
 * one. ir/stream.h says why the choices here change only the speed. */
#include "runtime/streams.h"

enum {
    MAX_SMALL_COUNT = 64, /* blocks this small are folded at once, by code for their very shape */
    MAX_LEAF_BYTES = 512,
    MANY_BLOCKS = 64,
    MIN_EVEN_COUNT = 4,
    MAX_LANE_BYTES = 32,
    MIN_GROUP_ITEMS = 32,
    MAX_LEVEL_BYTES = 8192, /* the first level in local memory; the others add a third */
};

typedef struct reduce_tuning {
    uint32_t leaf_bytes, leaf_count; /* a row's leaf has at most both */
    uint32_t column_rows;            /* in a column's leaf */
    uint32_t group_items;
    uint32_t lanes; /* items that are best all busy or all idle; 1 if idle ones cost as much as busy
                       ones */
} reduce_tuning;

static const reduce_tuning CPU_TUNING = {16, 8, 16, 1024, 16}, GPU_TUNING = {64, 64, 32, 256, 1};

typedef struct axis {
    uint64_t extent;
    uint64_t from_bytes, to_bytes; /* steps in the input and the result */
} axis;

typedef struct axis_list {
    axis items[STREAM_MAX_AXES];
    uint32_t count;
} axis_list;

/* What is left to do. A block's first axis is always a row of neighbours, perhaps of one. */
typedef struct reduction {
    stream_launch *launch;
    const stream_view *input, *result;
    const rn_device_info *device;
    reduce_tuning tuning;
    bool has_groups, is_narrow;
    /* Only then does a block's length choose the code, so that other lengths compile nothing new.
     */
    bool has_many_blocks;
    uint32_t channels, element_bytes; /* the second of all channels together */
    axis_list blocks, within;
    uint64_t length;
} reduction;

static stream_view *view_with_role(stream_launch *self, kernel_role role) {
    stream_view *view = self->views;
    while (view->param->role != role)
        view++;
    return view;
}

rn_status stream_reduce_check(stream_launch *self, stream_view *domain) {
    const stream_view *input = view_with_role(self, KERNEL_STREAM_IN);
    *domain = *view_with_role(self, KERNEL_REDUCE);
    REQUIRE(!self->kernel->traits.uses_printf, "a reduce kernel cannot print");
    for (uint32_t i = 0; domain->count && i < STREAM_MAX_RANK; i++)
        REQUIRE(input->extent[i] % domain->extent[i] == 0,
                "stream %s has shape %s, but the result %s has shape %s; each of the result's "
                "extents must divide the input's",
                input->param->name, stream_view_shape(input).text, domain->param->name,
                stream_view_shape(domain).text);
    REQUIRE(domain->count || !input->count,
            "stream %s has shape %s, but the result %s has shape %s", input->param->name,
            stream_view_shape(input).text, domain->param->name, stream_view_shape(domain).text);
    return RN_OK;
}

/* Joins it to the last axis where it can. */
static void append_axis(axis_list *list, axis next) {
    axis *last = &list->items[list->count - (list->count > 0)];
    if (next.extent == 1)
        return;
    if (list->count && next.from_bytes == last->extent * last->from_bytes &&
        next.to_bytes == last->extent * last->to_bytes)
        last->extent *= next.extent;
    else
        list->items[list->count++] = next;
}

static reduce_tuning tuning_for(const rn_device_info *device) {
    return device->kind == RN_DEVICE_CPU ? CPU_TUNING : GPU_TUNING;
}

static reduction begin(stream_launch *self) {
    const rn_device_info *device = &self->state->launch.device->info;
    reduction r = {.launch = self,
                   .input = view_with_role(self, KERNEL_STREAM_IN),
                   .result = view_with_role(self, KERNEL_REDUCE),
                   .device = device,
                   .tuning = tuning_for(device),
                   .has_groups = self->call->mode != RN_MODE_FRAGMENT,
                   .is_narrow = self->facts.is_small};
    const uint64_t columns = r.input->extent[0];
    const bool has_channels =
        columns == r.result->extent[0] && columns <= STREAM_MAX_CHANNELS && r.has_groups;
    r.channels = has_channels ? (uint32_t)columns : 1;
    r.element_bytes = r.channels * r.input->param->element.size_bytes;
    r.has_many_blocks = r.result->count >= MANY_BLOCKS;
    r.length = r.input->count / r.result->count;
    r.within = (axis_list){{{1, r.element_bytes, 0}}, 1};
    for (uint32_t i = has_channels; i < STREAM_MAX_RANK; i++) {
        const uint64_t extent = r.input->extent[i] / r.result->extent[i];
        const uint64_t pitch_bytes = r.input->pitch_bytes[i];
        append_axis(&r.within, (axis){extent, pitch_bytes, 0});
        append_axis(&r.blocks,
                    (axis){r.result->extent[i], extent * pitch_bytes, r.result->pitch_bytes[i]});
    }
    return r;
}

/* The greatest power of two from 2 to `most` whose elements fit. */
static uint8_t count_that_fits(const reduction *r, uint64_t most, uint64_t bytes) {
    uint32_t count = 2;
    while (2 * count <= most && 2 * (uint64_t)count * r->element_bytes <= bytes)
        count *= 2;
    return (uint8_t)count;
}

/* Zero if a group would not pay, or cannot run. */
static uint16_t choose_group_items(const reduction *r, uint64_t leaves) {
    if (!r->has_groups || (leaves < MIN_GROUP_ITEMS && r->has_many_blocks))
        return 0;
    uint32_t items = r->tuning.group_items;
    while (items > r->device->max_local_size[0] ||
           (uint64_t)items * r->element_bytes > MAX_LEVEL_BYTES ||
           (r->tuning.lanes == 1 && r->has_many_blocks && items / 2 >= leaves))
        items /= 2;
    return (uint16_t)(items < MIN_GROUP_ITEMS ? 0 : items);
}

static stream_form row_form(const reduction *r, uint8_t count) {
    const uint64_t width = r->within.items[0].extent;
    const bool is_one_row = r->within.count == 1;
    stream_form form = {.leaf_count = count,
                        .leaf_width = is_one_row || width >= count ? count : 0,
                        .group_items = choose_group_items(r, divide_up(r->length, count))};
    form.is_exact = width % count == 0 && !(is_one_row && form.group_items);
    const uint64_t even = width & -width;
    if (!form.group_items && is_one_row && r->has_many_blocks && even >= MIN_EVEN_COUNT &&
        even < count)
        return (stream_form){
            .leaf_count = (uint8_t)even, .leaf_width = (uint8_t)even, .is_exact = true};
    return form;
}

/* Chooses the leaves and who folds them. Columns have their parts on the last axis. */
static stream_form special_form(const reduction *r) {
    const uint64_t width = r->within.items[0].extent;
    const uint8_t row_count = count_that_fits(r, r->tuning.leaf_count, r->tuning.leaf_bytes);
    const uint8_t column_count =
        count_that_fits(r, least(r->tuning.column_rows * width, MAX_SMALL_COUNT), MAX_LEAF_BYTES);
    stream_form form = {.part_axis = STREAM_UNKNOWN, .is_exact = true};
    if (r->has_many_blocks && r->within.count <= 2 && r->length <= MAX_SMALL_COUNT &&
        (r->length <= 2 || r->length * r->element_bytes <= MAX_LEAF_BYTES)) {
        form.leaf_count = (uint8_t)r->length;
        form.leaf_width = (uint8_t)width;
    } else if (r->within.count == 2 && width < column_count && !(width & (width - 1))) {
        form.leaf_count = column_count;
        form.leaf_width = (uint8_t)width;
        form.is_exact = r->length % column_count == 0;
        form.part_axis = (uint8_t)r->blocks.count;
    } else {
        form = row_form(r, row_count);
    }
    form.work = form.group_items ? STREAM_FOLD_GROUPS : STREAM_FOLD_ITEMS;
    form.level_multiple = (uint8_t)(r->element_bytes <= MAX_LANE_BYTES ? r->tuning.lanes : 1);
    form.block_rank = (uint8_t)r->within.count;
    form.run = 1;
    form.channels = (uint8_t)r->channels;
    form.is_narrow = r->is_narrow;
    return form;
}

stream_form stream_reduce_typical_form(const rn_kernel *kernel, rn_mode mode) {
    const rn_device_info *device = &kernel->program->device->native->info;
    const kernel_param *input = kernel->signature->params;
    while (input->role != KERNEL_STREAM_IN)
        input++;
    const reduction r = {.device = device,
                         .tuning = tuning_for(device),
                         .has_groups = mode != RN_MODE_FRAGMENT,
                         .is_narrow = true,
                         .channels = 1,
                         .element_bytes = input->element.size_bytes,
                         .within = {{{COMPILER_LARGE_ITEMS, input->element.size_bytes, 0}}, 1},
                         .length = COMPILER_LARGE_ITEMS};
    stream_form form = special_form(&r);
    form.axis_count = form.resized_count = 1;
    form.resized[0] = (stream_resized){input->number.stream, .repeat = 1};
    return form;
}

static uint64_t part_count(const reduction *r, const stream_form *form) {
    return divide_up(r->length, form->leaf_count * greatest(form->group_items, 1));
}

/* The pass's instances: the blocks, and their parts. Several parts are packed in that order. */
static axis_list instances_of(const reduction *r, const stream_form *form) {
    axis_list all = {0};
    const axis parts = {part_count(r, form), 0, r->element_bytes};
    for (uint32_t i = 0; i <= r->blocks.count; i++) {
        if (i == form->part_axis)
            all.items[all.count++] = parts;
        if (i < r->blocks.count)
            all.items[all.count++] = r->blocks.items[i];
    }
    uint64_t to_bytes = r->element_bytes;
    for (uint32_t i = 0; parts.extent > 1 && i < all.count; to_bytes *= all.items[i++].extent)
        all.items[i].to_bytes = to_bytes;
    return all;
}

/* Whole leaves of a row are blocks in their own right, and then rows may join. */
static axis_list joined_leaves(const reduction *r, stream_form *form, axis_list all) {
    if (form->work != STREAM_FOLD_ITEMS || form->part_axis || !form->is_exact ||
        form->block_rank > 1)
        return all;
    axis_list joined = {0};
    all.items[0].from_bytes = (uint64_t)form->leaf_count * r->element_bytes;
    for (uint32_t i = 0; i < all.count; i++)
        append_axis(&joined, all.items[i]);
    form->part_axis = STREAM_UNKNOWN;
    return joined;
}

static void lay_out(const reduction *r, stream_form form) {
    stream_geometry *geometry = &r->launch->geometry;
    const axis_list all = joined_leaves(r, &form, instances_of(r, &form));
    stream_layout *from = &geometry->streams[r->input->param->number.stream];
    stream_layout *to = &geometry->streams[r->result->param->number.stream];
    for (uint32_t i = 0; i < STREAM_MAX_AXES; i++) {
        const axis own = i < all.count ? all.items[i] : (axis){1, 0, r->element_bytes};
        geometry->extent[i] = own.extent;
        from->step_bytes[i] = own.from_bytes;
        to->step_bytes[i] = own.to_bytes;
        from->repeat[i] = to->repeat[i] = 1;
    }
    for (uint32_t i = 0; i < STREAM_MAX_RANK; i++) {
        geometry->block_extent[i] = i < r->within.count ? r->within.items[i].extent : 1;
        geometry->block_step_bytes[i] = i < r->within.count ? r->within.items[i].from_bytes : 0;
    }
    from->period = to->period = 0;
    geometry->block_length = r->length;
    geometry->form = form;
    if (form.is_general)
        return;
    geometry->form.axis_count = (uint8_t)greatest(all.count, 1);
    streams_note_layout(r->launch, r->input);
    streams_note_layout(r->launch, r->result);
}

static rn_status plan_pass(const reduction *r, stream_form *form, rn_kernel **entry) {
    stream_launch *self = r->launch;
    *form = special_form(r);
    lay_out(r, *form);
    TRY(stream_entries_find(self->kernel, &self->geometry.form, entry));
    if (*entry)
        return RN_OK;
    *form = stream_entries_general_form(self->kernel);
    form->channels = (uint8_t)r->channels;
    lay_out(r, *form);
    return stream_entries_find(self->kernel, form, entry);
}

/* The parts that a pass has packed become the next one's blocks. */
static void take_parts(reduction *r, const stream_form *form) {
    const axis_list all = instances_of(r, form);
    const axis parts = all.items[form->part_axis];
    for (uint32_t i = 0; i < r->blocks.count; i++)
        r->blocks.items[i].from_bytes = all.items[i + (i >= form->part_axis)].to_bytes;
    r->length = parts.extent;
    r->within = (axis_list){{{1, r->element_bytes, 0}}, 1};
    append_axis(&r->within, (axis){parts.extent, parts.to_bytes, 0});
}

static rn_status run_passes(reduction *r, scratch_store *store) {
    stream_launch *self = r->launch;
    for (uint32_t pass = 0;; pass++) {
        stream_form form;
        rn_kernel *entry = NULL;
        TRY(plan_pass(r, &form, &entry));
        const uint64_t parts = part_count(r, &form);
        if (parts == 1) {
            streams_place(self, r->result, r->result->buffer, r->result->address);
            return streams_submit(self, entry);
        }
        rn_buffer **scratch = &store->buffers[pass % SCRATCH_BUFFER_COUNT];
        TRY(scratch_reserve(self->kernel->program->device, scratch,
                            parts * r->result->count * r->result->pitch_bytes[0]));
        streams_place(self, r->result, *scratch, (*scratch)->address);
        TRY(streams_submit(self, entry));
        streams_place(self, r->input, *scratch, (*scratch)->address);
        take_parts(r, &form);
    }
}

rn_status stream_reduce_run(stream_launch *self, const stream_view *domain) {
    (void)domain;
    reduction r = begin(self);
    rn_queue *queue = self->call->queue;
    scratch_store *store =
        queue == &queue->device->default_queue ? &self->kernel->program->scratch : &queue->scratch;
    pthread_mutex_lock(&store->lock);
    const rn_status status = run_passes(&r, store);
    pthread_mutex_unlock(&store->lock);
    return status;
}
