/* What every launch of a stream kernel goes through, whether it maps or reduces. */
#include "runtime/modes.h"

#include <string.h>

enum {
    WIDE_ACCESS_BYTES = 16
};

void streams_place(stream_launch *self, const stream_view *view, const rn_buffer *buffer,
                   uint64_t address) {
    memcpy(self->state->arguments + view->param->offset_bytes, &address, sizeof address);
    self->state->memories[view->param - self->kernel->signature->params] = &buffer->owner->memory;
}

static uint8_t known_if_small(uint64_t number, uint64_t most) {
    return (uint8_t)(number <= most ? number : STREAM_UNKNOWN);
}

void streams_note_layout(stream_launch *self, const stream_view *view) {
    stream_form *form = &self->geometry.form;
    const stream_layout *layout = &self->geometry.streams[view->param->number.stream];
    const uint64_t most_step =
        greatest(STREAM_MAX_KNOWN, (uint64_t)form->leaf_width * form->channels);
    stream_resized known = {
        view->param->number.stream,
        known_if_small(layout->step_bytes[0] / view->param->element.size_bytes, most_step),
        known_if_small(layout->repeat[0], STREAM_MAX_KNOWN), (uint8_t)layout->period, false};
    for (uint32_t axis = 1; axis < form->axis_count; axis++)
        known.resizes_rows |= layout->repeat[axis] != 1 ||
                              (self->kernel->signature->uses_position && layout->skip[axis] != 1);
    if (known.step == 1 && known.repeat == 1 && !known.period && !known.resizes_rows)
        return;
    form->is_general |= form->resized_count == STREAM_MAX_RESIZED;
    if (!form->is_general)
        form->resized[form->resized_count++] = known;
}

static uint64_t number_of(const stream_geometry *geometry, stream_number number) {
    const stream_layout *layout = &geometry->streams[number.stream];
    switch ((stream_field)number.field) {
    case STREAM_EXTENT: return geometry->extent[number.axis];
    case STREAM_STEP_BYTES: return layout->step_bytes[number.axis];
    case STREAM_REPEAT: return layout->repeat[number.axis];
    case STREAM_SKIP: return layout->skip[number.axis];
    case STREAM_LAST: return layout->last[number.axis];
    case STREAM_BLOCK_EXTENT: return geometry->block_extent[number.axis];
    case STREAM_BLOCK_STEP_BYTES: return geometry->block_step_bytes[number.axis];
    default: return geometry->block_length;
    }
}

static bool are_streams_aligned(const stream_launch *self) {
    uint64_t bits = 0;
    for (uint32_t i = 0; i < self->view_count; i++) {
        uint64_t address = 0;
        memcpy(&address, self->state->arguments + self->views[i].param->offset_bytes,
               sizeof address);
        bits |= address;
    }
    return bits % WIDE_ACCESS_BYTES == 0;
}

rn_status streams_submit(stream_launch *self, rn_kernel *entry) {
    const kernel_signature *signature = entry->signature;
    const stream_geometry *geometry = &self->geometry;
    const stream_form *form = &geometry->form;
    launch_state *state = self->state;
    for (uint32_t i = self->kernel->signature->param_count; i < signature->param_count; i++) {
        const uint64_t number = number_of(geometry, signature->params[i].number);
        memcpy(state->arguments + signature->params[i].offset_bytes, &number,
               signature->params[i].size_bytes);
        state->memories[i] = NULL;
    }
    rn_launch_desc sizes = {
        .global_size = {form->run == 1 ? geometry->extent[0] : geometry->extent[0] / form->run}};
    if (form->work == STREAM_FOLD_GROUPS)
        sizes.global_size[0] *= form->group_items;
    for (uint32_t axis = 1; axis < form->axis_count; axis++)
        sizes.global_size[least(axis, 2)] =
            geometry->extent[axis] * (axis > 2 ? sizes.global_size[2] : 1);
    state->launch.signature = signature;
    state->launch.streams = geometry;
    state->launch.uses_groups = entry->traits.uses_groups;
    state->facts = self->facts;
    state->facts.is_aligned = are_streams_aligned(self);
    TRY(launch_name_kernel(entry, grid_lay_out(entry, &sizes, state)));
    return launch_submit(entry, self->call, state);
}

static bool gives_sizes(const rn_launch_desc *desc) {
    size_t given = desc->rank;
    for (uint32_t axis = 0; axis < 3; axis++)
        given |= desc->global_size[axis] | desc->local_size[axis] | desc->global_offset[axis];
    return given != 0;
}

static rn_status check(stream_launch *self, stream_view *domain) {
    REQUIRE(!gives_sizes(self->call->desc),
            "takes its size from its streams, so a launch cannot give sizes or offsets");
    TRY(stream_views_find(self, self->call->args));
    TRY((self->kernel->signature->is_reduction ? stream_reduce_check : stream_map_check)(self,
                                                                                         domain));
    for (uint32_t i = 0; domain->count && i < self->view_count; i++) {
        const stream_view *view = &self->views[i];
        REQUIRE(view->count, "%s has shape %s and so no elements, but %s has shape %s",
                view->param->name, stream_view_shape(view).text, domain->param->name,
                stream_view_shape(domain).text);
    }
    /* Otherwise nothing that is written shares a buffer's bytes with anything else. */
    return self->facts.is_disjoint ? RN_OK : stream_views_check_overlaps(self, self->call->args);
}

static rn_status describe_indexed(stream_launch *self, const stream_view *view) {
    const uint32_t rank = view->param->gather_rank;
    stream_layout *layout = &self->geometry.streams[view->param->number.stream];
    uint64_t row_bytes = view->pitch_bytes[0], row_count = 1;
    bool is_dense = true;
    for (uint32_t axis = 0; axis < STREAM_MAX_RANK; axis++) {
        is_dense &= view->extent[axis] == 1 || view->pitch_bytes[axis] == row_bytes;
        row_bytes *= view->extent[axis];
        row_count *= axis < rank ? 1 : view->extent[axis];
        layout->last[axis] = view->extent[axis] - 1;
        layout->step_bytes[axis] = view->pitch_bytes[axis];
    }
    REQUIRE(row_count == 1 || (rank == 1 && is_dense), "%s takes %u ind%s, but has shape %s%s",
            view->param->name, rank, rank == 1 ? "ex" : "ices", stream_view_shape(view).text,
            rank == 1 ? " and gaps between its rows" : "");
    if (rank == 1)
        layout->last[0] = view->count - 1;
    return RN_OK;
}

void streams_place_views(stream_launch *self) {
    for (uint32_t i = 0; i < self->view_count; i++)
        streams_place(self, &self->views[i], self->views[i].buffer, self->views[i].address);
}

rn_status streams_run(stream_launch *self, const stream_view *domain) {
    streams_place_views(self);
    return (self->kernel->signature->is_reduction ? stream_reduce_run : stream_map_run)(self,
                                                                                        domain);
}

static rn_status launch_planned(rn_kernel *kernel, const launch_call *call, launch_state *state) {
    stream_launch self; /* large, and filled only as far as it is used */
    self.kernel = kernel;
    self.call = call;
    self.state = state;
    self.facts = state->facts;
    stream_view domain = {0};
    TRY(launch_name_kernel(kernel, check(&self, &domain)));
    if (!domain.count)
        return RN_OK;
    for (uint32_t i = 0; i < self.view_count; i++)
        if (self.views[i].param->gather_rank)
            TRY(launch_name_kernel(kernel, describe_indexed(&self, &self.views[i])));
    return (call->mode == RN_MODE_AUTO ? modes_run_faster : streams_run)(&self, &domain);
}

rn_status streams_launch(rn_kernel *kernel, const launch_call *call, launch_state *state) {
    rn_kernel *plain = kernel->plain_entry;
    const size_t count = plain && call->mode == RN_MODE_COMPUTE && !gives_sizes(call->desc)
                             ? stream_plain_count(kernel, call->args, state->facts.is_disjoint)
                             : 0;
    if (!count)
        return launch_planned(kernel, call, state);
    state->launch.signature = plain->signature;
    TRY(launch_name_kernel(kernel,
                           grid_lay_out(plain, &(rn_launch_desc){.global_size = {count}}, state)));
    return launch_submit(plain, call, state);
}
