/* Plans the launch of a stream kernel that runs once for each output element. Axes along which all
 * streams simply go on are joined, so whole buffers of one shape are a single row. */
#include "runtime/streams.h"

#include <string.h>

enum {
    NARROW_BYTES = 2,
    MAX_NARROW_RUN = 8,
    SMALL_POSITION_BITS = 20,
    EXACT_POSITION_BITS = 23,
    MAX_RUN = 4 /* instances that one work-item takes, to read repeated elements at fixed places */
};

static bool follows_instances(const stream_view *view) {
    return view->param->role == KERNEL_STREAM_IN || view->param->role == KERNEL_STREAM_OUT;
}

/* The first with a shape of its own, else the first, else null. */
static const stream_view *first_with_role(const stream_launch *self, kernel_role role) {
    const stream_view *first = NULL;
    for (uint32_t i = 0; i < self->view_count; i++) {
        const stream_view *view = &self->views[i];
        if (view->param->role == role && (!first || (first->is_shapeless && !view->is_shapeless)))
            first = view;
    }
    return first;
}

/* Without a `<>` output, the instances are those of the largest input, or of the first scatter. */
static const stream_view *find_domain(const stream_launch *self) {
    const stream_view *domain = first_with_role(self, KERNEL_STREAM_OUT);
    if (domain)
        return domain;
    domain = first_with_role(self, KERNEL_STREAM_IN);
    for (uint32_t i = 0; domain && i < self->view_count; i++) {
        const stream_view *view = &self->views[i];
        if (follows_instances(view) && domain->count &&
            (view->count > domain->count || !view->count))
            domain = view;
    }
    return domain ? domain : first_with_role(self, KERNEL_SCATTER);
}

static rn_status check_shape(const stream_view *view, const stream_view *domain) {
    if (memcmp(view->extent, domain->extent, sizeof view->extent) == 0)
        return RN_OK;
    REQUIRE(view->param->role == KERNEL_STREAM_IN,
            "output %s has shape %s, but output %s has shape %s; all outputs need one shape",
            domain->param->name, stream_view_shape(domain).text, view->param->name,
            stream_view_shape(view).text);
    for (uint32_t axis = 0; domain->count && view->count && axis < STREAM_MAX_RANK; axis++)
        REQUIRE(greatest(view->extent[axis], domain->extent[axis]) %
                        least(view->extent[axis], domain->extent[axis]) ==
                    0,
                "stream %s has shape %s, but %s has shape %s; on each axis, one extent must divide "
                "the other",
                view->param->name, stream_view_shape(view).text, domain->param->name,
                stream_view_shape(domain).text);
    return RN_OK;
}

rn_status stream_map_check(stream_launch *self, stream_view *domain) {
    *domain = *find_domain(self);
    for (uint32_t i = 0; domain->is_shapeless && i < self->view_count; i++) {
        if (!follows_instances(&self->views[i]) || self->views[i].is_shapeless)
            continue;
        stream_view_adopt_shape(domain, &self->views[i]);
        domain->is_shapeless = domain->count != self->views[i].count;
    }
    for (uint32_t i = 0; i < self->view_count; i++) {
        if (!follows_instances(&self->views[i]))
            continue;
        stream_view_adopt_shape(&self->views[i], domain);
        TRY(check_shape(&self->views[i], domain));
    }
    for (uint32_t axis = 0; self->kernel->signature->uses_position && axis < STREAM_MAX_RANK;
         axis++)
        REQUIRE(domain->extent[axis] <= INT32_MAX, "positions are ints, but %s has shape %s",
                domain->param->name, stream_view_shape(domain).text);
    return RN_OK;
}

/* A stream with one element along an axis repeats it for the whole extent. */
static void lay_out_axis(stream_launch *self, const stream_view *domain, uint32_t from,
                         uint32_t to) {
    const uint64_t extent = domain->extent[from];
    self->geometry.extent[to] = extent;
    for (uint32_t i = 0; i < self->view_count; i++) {
        const stream_view *view = &self->views[i];
        stream_layout *layout = &self->geometry.streams[i];
        if (!follows_instances(view))
            continue;
        const uint64_t own = view->extent[from];
        layout->period = to ? layout->period : 0;
        layout->repeat[to] = own < extent ? extent / own : 1;
        layout->skip[to] = own > extent ? own / extent : 1;
        layout->step_bytes[to] = layout->skip[to] * view->pitch_bytes[from];
    }
}

static bool goes_on(const stream_layout *layout, uint64_t extent, uint32_t axis) {
    const uint64_t steps = layout->repeat[axis] == 1 ? extent : extent / layout->repeat[axis];
    return layout->repeat[axis + 1] == 1 && (axis || !layout->period) &&
           layout->step_bytes[axis + 1] == steps * layout->step_bytes[axis];
}

/* Whether the stream stays put along the axis, and may as well repeat along the next. */
static bool stays(const stream_geometry *geometry, const stream_layout *layout, uint32_t axis) {
    const uint64_t extent = geometry->extent[axis];
    return layout->repeat[axis] == extent &&
           (extent <= MAX_RUN || layout->repeat[axis + 1] == geometry->extent[axis + 1]);
}

/* Whether it starts again at each step along the next axis, after only a few elements. */
static bool cycles(const stream_geometry *geometry, const stream_layout *layout, uint32_t axis) {
    return !axis && layout->repeat[0] == 1 && layout->repeat[1] == geometry->extent[1] &&
           (layout->period || geometry->extent[0] <= MAX_RUN);
}

/* Makes the next axis part of this one, if every stream allows it. */
static bool join_axes(stream_launch *self, uint32_t axis) {
    stream_geometry *geometry = &self->geometry;
    const uint64_t extent = geometry->extent[axis];
    for (uint32_t i = 0; i < self->view_count; i++)
        if (follows_instances(&self->views[i]) && !goes_on(&geometry->streams[i], extent, axis) &&
            !stays(geometry, &geometry->streams[i], axis) &&
            !cycles(geometry, &geometry->streams[i], axis))
            return false;
    for (uint32_t i = 0; i < self->view_count; i++) {
        stream_layout *layout = &geometry->streams[i];
        if (!follows_instances(&self->views[i]) || goes_on(layout, extent, axis))
            continue;
        if (stays(geometry, layout, axis)) {
            layout->repeat[axis] *= layout->repeat[axis + 1];
            layout->step_bytes[axis] = layout->step_bytes[axis + 1];
        } else if (!layout->period) {
            layout->period = extent;
        }
    }
    geometry->extent[axis] *= geometry->extent[axis + 1];
    return true;
}

static uint32_t lay_out_joined(stream_launch *self, const stream_view *domain) {
    lay_out_axis(self, domain, 0, 0);
    uint32_t count = 1;
    for (uint32_t axis = 1; axis < STREAM_MAX_RANK; axis++) {
        if (domain->extent[axis] == 1)
            continue;
        lay_out_axis(self, domain, axis, count);
        count += !join_axes(self, count - 1);
    }
    return count;
}

static uint32_t lay_out_apart(stream_launch *self, const stream_view *domain) {
    uint32_t count = 1;
    for (uint32_t axis = 0; axis < STREAM_MAX_RANK; axis++) {
        lay_out_axis(self, domain, axis, axis);
        count = domain->extent[axis] > 1 ? axis + 1 : count;
    }
    return count;
}

/* What never moves needs no division. */
static void settle_layout(const stream_geometry *geometry, stream_layout *layout) {
    for (uint32_t axis = 0; axis < geometry->form.axis_count; axis++) {
        if (layout->repeat[axis] > 1 && layout->repeat[axis] == geometry->extent[axis]) {
            layout->repeat[axis] = 1;
            layout->skip[axis] = layout->step_bytes[axis] = 0;
        }
    }
}

/* Floats hold small positions with their halves, and larger ones with their neighbours. */
static uint8_t position_bits(const stream_launch *self, const stream_view *domain) {
    uint64_t lasts = 0;
    for (uint32_t axis = 0; axis < STREAM_MAX_RANK; axis++) {
        lasts |= domain->extent[axis] - 1;
        for (uint32_t i = 0; i < self->view_count; i++)
            lasts |= follows_instances(&self->views[i]) ? self->views[i].extent[axis] - 1 : 0;
    }
    return !(lasts >> SMALL_POSITION_BITS)   ? SMALL_POSITION_BITS
           : !(lasts >> EXACT_POSITION_BITS) ? EXACT_POSITION_BITS
                                             : 0;
}

/* Narrow elements are slow to gather, so there a run may also take part of a longer repeat. */
static uint64_t best_run(const stream_launch *self, const stream_layout *layout) {
    uint64_t repeat = layout->repeat[0] * greatest(layout->period, 1);
    if (repeat <= MAX_RUN)
        return repeat;
    uint64_t run = repeat <= STREAM_MAX_KNOWN ? MAX_NARROW_RUN : 1;
    for (uint32_t i = 0; i < self->view_count; i++)
        run = self->views[i].param->element.size_bytes > NARROW_BYTES ? 1 : run;
    while (repeat % run)
        run--;
    return run;
}

static void plan_special(stream_launch *self, const stream_view *domain) {
    stream_form *form = &self->geometry.form;
    const bool uses_position = self->kernel->signature->uses_position;
    *form = (stream_form){.run = 1};
    form->axis_count = (uint8_t)(uses_position ? lay_out_apart : lay_out_joined)(self, domain);
    if (self->kernel->signature->uses_indexof)
        form->position_bits = position_bits(self, domain);
    bool has_numbers = form->axis_count > 1;
    for (uint32_t i = 0; i < self->view_count; i++) {
        stream_layout *layout = &self->geometry.streams[i];
        has_numbers |= !follows_instances(&self->views[i]);
        if (!follows_instances(&self->views[i]))
            continue;
        settle_layout(&self->geometry, layout);
        streams_note_layout(self, &self->views[i]);
        if (self->call->mode != RN_MODE_FRAGMENT)
            form->run = (uint8_t)greatest(form->run, best_run(self, layout));
    }
    form->is_narrow = (has_numbers || form->resized_count) && self->facts.is_small;
}

stream_form stream_map_typical_form(const rn_kernel *kernel) {
    const kernel_signature *signature = kernel->signature;
    stream_form form = {.axis_count = signature->uses_position ? 2 : 1,
                        .run = 1,
                        .is_narrow = true,
                        .position_bits = signature->uses_indexof ? SMALL_POSITION_BITS : 0};
    for (uint32_t i = 0; signature->uses_position && i < signature->param_count; i++)
        form.axis_count = (uint8_t)greatest(form.axis_count, signature->params[i].gather_rank);
    return form;
}

rn_status stream_map_run(stream_launch *self, const stream_view *domain) {
    rn_kernel *entry = NULL;
    plan_special(self, domain);
    TRY(stream_entries_find(self->kernel, &self->geometry.form, &entry));
    if (!entry) {
        self->geometry.form = stream_entries_general_form(self->kernel);
        lay_out_apart(self, domain);
        TRY(stream_entries_find(self->kernel, &self->geometry.form, &entry));
    }
    return streams_submit(self, entry);
}
