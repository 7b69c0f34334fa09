/* Which elements each stream argument stands for, and the rule on their overlaps: an output may be
 * exactly an input `<>` stream, and otherwise shares no byte with another argument. */
#include "runtime/streams.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

_Static_assert(RN_MAX_RANK == STREAM_MAX_RANK, "same ranks");

/* Slowest axis first, as arrays are written. */
shape_text stream_view_shape(const stream_view *view) {
    shape_text out = {""};
    for (uint32_t axis = view->rank; axis--;) {
        const size_t length = strlen(out.text);
        snprintf(out.text + length, sizeof out.text - length, "%" PRIu64 "%s", view->extent[axis],
                 axis ? "x" : "");
    }
    return out;
}

static void pack_pitches(stream_view *view) {
    view->pitch_bytes[0] = view->param->element.size_bytes;
    for (uint32_t axis = 1; axis < STREAM_MAX_RANK; axis++)
        view->pitch_bytes[axis] = view->pitch_bytes[axis - 1] * view->extent[axis - 1];
}

static rn_status view_whole(const kernel_param *param, const rn_buffer *buffer, stream_view *view) {
    const rn_buffer_info *info = &buffer->info;
    const uint32_t size_bytes = param->element.size_bytes;
    *view = (stream_view){
        .param = param,
        .buffer = buffer,
        .address = buffer->address,
        .extent = {info->extent[0], info->extent[1], info->extent[2], info->extent[3]},
        .count = info->element_count,
        .rank = info->rank,
        .is_shapeless = info->scalar == RN_UNTYPED && info->element_bytes == 1 &&
                        (size_bytes > 1 || info->rank == 1)};
    if (view->is_shapeless || info->element_bytes != size_bytes) {
        REQUIRE(size_bytes && info->size_bytes % size_bytes == 0,
                "stream %s has elements of %u bytes, but got a buffer of %zu bytes", param->name,
                size_bytes, info->size_bytes);
        view->count = view->extent[0] = info->size_bytes / size_bytes;
        view->extent[1] = view->extent[2] = view->extent[3] = view->rank = 1;
    }
    pack_pitches(view);
    return RN_OK;
}

static rn_status cut_to_part(stream_view *view, const rn_substream *part) {
    const stream_view whole = *view;
    view->is_shapeless = false;
    view->count = 1;
    for (uint32_t axis = 0; axis < STREAM_MAX_RANK; axis++) {
        const uint64_t first = part->first[axis], all = whole.extent[axis];
        const uint64_t extent =
            part->extent[axis] || first > all ? part->extent[axis] : all - first;
        REQUIRE(first <= all && extent <= all - first,
                "%s has shape %s, but its sub-stream takes %" PRIu64 " from %" PRIu64 " along %c",
                view->param->name, stream_view_shape(&whole).text, extent, first, "xyzw"[axis]);
        view->first[axis] = first;
        view->extent[axis] = extent;
        view->count *= extent;
        view->address += first * view->pitch_bytes[axis];
    }
    return RN_OK;
}

rn_status stream_views_find(stream_launch *self, const rn_arg *args) {
    const kernel_signature *signature = self->kernel->signature;
    self->view_count = 0;
    for (uint32_t i = 0; i < signature->param_count; i++) {
        if (!kernel_is_stream(&signature->params[i]))
            continue;
        stream_view *view = &self->views[self->view_count++];
        TRY(view_whole(&signature->params[i], args[i].as.buffer, view));
        if (args[i].part)
            TRY(cut_to_part(view, args[i].part));
    }
    return RN_OK;
}

void stream_view_adopt_shape(stream_view *view, const stream_view *model) {
    if (!view->is_shapeless || view->count != model->count)
        return;
    memcpy(view->extent, model->extent, sizeof view->extent);
    view->rank = model->rank;
    pack_pitches(view);
}

/* From the first element to the end of the last. */
static reach view_reach(const stream_view *view) {
    reach span = {view->address, view->count ? view->pitch_bytes[0] : 0};
    for (uint32_t axis = 0; view->count && axis < STREAM_MAX_RANK; axis++)
        span.size_bytes += (view->extent[axis] - 1) * view->pitch_bytes[axis];
    return span;
}

static bool have_same_elements(const stream_view *a, const stream_view *b) {
    bool is_same = a->address == b->address && a->pitch_bytes[0] == b->pitch_bytes[0];
    for (uint32_t axis = 0; axis < STREAM_MAX_RANK; axis++)
        is_same &= a->extent[axis] == b->extent[axis] &&
                   (a->extent[axis] == 1 || a->pitch_bytes[axis] == b->pitch_bytes[axis]);
    return is_same;
}

/* Sub-streams of one array are told apart exactly; any others by the ranges that hold them. */
static bool views_overlap(const stream_view *a, const stream_view *b) {
    bool overlap = reaches_overlap(view_reach(a), view_reach(b));
    if (a->buffer->address != b->buffer->address ||
        memcmp(a->pitch_bytes, b->pitch_bytes, sizeof a->pitch_bytes) != 0)
        return overlap;
    for (uint32_t axis = 0; axis < STREAM_MAX_RANK; axis++)
        overlap &= reaches_overlap((reach){a->first[axis], a->extent[axis]},
                                   (reach){b->first[axis], b->extent[axis]});
    return overlap;
}

static bool may_coexist(const stream_view *output, const stream_view *other) {
    const bool may_be_in_place =
        output->param->role != KERNEL_SCATTER && other->param->role == KERNEL_STREAM_IN;
    return output == other || (may_be_in_place && have_same_elements(output, other)) ||
           !views_overlap(output, other);
}

rn_status stream_views_check_overlaps(const stream_launch *self, const rn_arg *args) {
    const kernel_signature *signature = self->kernel->signature;
    for (uint32_t i = 0; i < self->view_count; i++) {
        const stream_view *output = &self->views[i];
        for (uint32_t j = 0; !output->param->is_const && j < signature->param_count; j++) {
            const kernel_param *other = &signature->params[j];
            REQUIRE(kernel_is_stream(other)
                        ? may_coexist(output, &self->views[other->number.stream])
                        : !reaches_overlap(view_reach(output), argument_reach(&args[j])),
                    "output %s overlaps %s; a <> output may be exactly a <> input of its shape, "
                    "and otherwise an output must be apart from every other argument",
                    output->param->name, other->name);
        }
    }
    return RN_OK;
}
