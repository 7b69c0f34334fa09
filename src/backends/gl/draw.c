/* Runs a launch as fragment shaders; see ir/fragment.h. Where every output is a plane, the passes
 * draw straight into the outputs' textures. Otherwise they draw a band of the items at a time into
 * the device's planes, from which place.c takes the records. */
#include "backends/gl/place.h"

#include <stdlib.h>

enum {
    PLANES_BYTES = 32 << 20
};

typedef struct drawing {
    gl_device *device;
    backend_code *code;
    const backend_launch *launch;
    const fragment_layout *layout;
    gl_placement places[STREAM_MAX_STREAMS]; /* as the layout's outputs */
    bool is_read_too[STREAM_MAX_STREAMS]; /* the first output in an allocation that has an input */
    uint32_t item_count;
    uint32_t status; /* the bits that any fragment has set */
} drawing;

static gl_memory *input_at(const drawing *d, uint32_t binding) {
    return gl_memory_of(d->launch->memories[d->code->plan.block.buffers[binding]]);
}

static uint32_t bytes_of(const drawing *d, uint32_t output, uint32_t item_count) {
    const fragment_output *about = &d->layout->outputs[output];
    return item_count * (about->record_bytes / about->lanes);
}

/* The outputs that are inputs too are then left alone. */
static bool is_abandoned(const drawing *d) {
    return !gl_succeeded(d->device) || d->status & KERNEL_CUT_LOOP ||
           (d->status && d->launch->fallback);
}

static void claim_memories(drawing *d) {
    const gl_user user = gl_user_of(d->launch);
    const uint32_t input_count = d->code->plan.block.buffer_count;
    for (uint32_t i = 0; i < input_count; i++)
        gl_memory_use(
            d->device, input_at(d, i),
            (gl_use){GL_SIDE_TEXTURE, GL_ACCESS_READ, user, 0, input_at(d, i)->size_bytes});
    for (uint32_t i = 0; i < d->layout->output_count; i++) {
        gl_placement *place = &d->places[i];
        *place = gl_placement_of(d->launch, d->layout->outputs[i].param);
        gl_memory_use(
            d->device, place->memory,
            gl_placement_use(place, GL_SIDE_TEXTURE, user, 0, bytes_of(d, i, d->item_count)));
        for (uint32_t input = 0; input < input_count; input++)
            d->is_read_too[i] |= input_at(d, input) == place->memory;
        for (uint32_t earlier = 0; earlier < i; earlier++)
            d->is_read_too[i] &= d->places[earlier].memory != place->memory;
    }
}

/* An output that is also read is drawn into its spare texture, so it must fill that. */
static bool can_draw_in_place(const drawing *d) {
    for (uint32_t i = 0; i < d->layout->output_count; i++) {
        const gl_placement *place = &d->places[i];
        const uint32_t size_bytes = bytes_of(d, i, d->item_count);
        const bool shares_lanes =
            i && d->layout->outputs[i].lanes == d->layout->outputs[i - 1].lanes;
        if (d->layout->outputs[i].record_bytes != FRAGMENT_TEXEL_BYTES ||
            gl_placement_has_gaps(place, 0, size_bytes) ||
            (shares_lanes && place->start_bytes != place[-1].start_bytes) ||
            (d->is_read_too[i] && size_bytes < place->memory->size_bytes))
            return false;
    }
    return true;
}

/* Keeps a texture that is large enough, and lets it grow in both directions within a limit. */
static void reserve(gl_device *self, gl_scratch *scratch, GLenum format, uint32_t rows,
                    uint32_t layers) {
    if (rows <= scratch->rows && layers <= scratch->layers)
        return;
    gl.glDeleteTextures(1, &scratch->texture);
    const gl_scratch both = {0, (uint32_t)greatest(rows, scratch->rows),
                             (uint32_t)greatest(layers, scratch->layers)};
    const uint64_t both_bytes =
        (uint64_t)both.rows * both.layers * self->row_texels * FRAGMENT_TEXEL_BYTES;
    *scratch = both_bytes <= 4 * PLANES_BYTES ? both : (gl_scratch){0, rows, layers};
    scratch->texture =
        gl_new_texture(self, format, self->row_texels, scratch->rows, scratch->layers);
    if (!scratch->texture)
        scratch->rows = 0;
}

/* Only Mesa's software drivers need a status, and they can read one channel. */
static rn_status read_status(drawing *d, gl_span span) {
    const uint32_t row = d->device->row_texels, first_row = span.begin / row;
    const uint32_t rows = (span.end - 1) / row + 1 - first_row;
    unsigned char *bytes = calloc(rows, row), bits = 0;
    if (!bytes)
        return OUT_OF_HOST_MEMORY();
    gl_read_from(d->device->statuses.texture);
    gl.glReadPixels(0, (GLint)first_row, (GLsizei)row, (GLsizei)rows, GL_RED, GL_UNSIGNED_BYTE,
                    bytes);
    const unsigned char *first = bytes + span.begin % row;
    for (uint32_t i = 0; i < span.end - span.begin; i++)
        bits |= first[i];
    free(bytes);
    d->status |= bits;
    return RN_OK;
}

/* The span's first texel is the fragment of `first_item`. `targets` has room for the status. */
static rn_status draw_pass(drawing *d, const fragment_pass *pass, gl_target *targets, gl_span span,
                           uint32_t first_item) {
    gl_device *self = d->device;
    const kernel_block *block = &d->code->plan.block;
    TRY(gl_use_code(self, d->code, &(gl_shape){.pass = pass->number}));
    const fragment_report report = d->layout->report;
    if (report == FRAGMENT_REPORTS_TO_BUFFER)
        gl.glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, self->status_word);
    if (report == FRAGMENT_REPORTS_TO_TARGET) {
        reserve(self, &self->statuses, GL_R8, (uint32_t)divide_up(span.end, self->row_texels), 0);
        targets[d->layout->target_count] = (gl_target){.texture = self->statuses.texture};
    }
    gl_set_targets(self, targets, d->layout->target_count + (report == FRAGMENT_REPORTS_TO_TARGET));
    for (uint32_t i = 0; i < block->buffer_count; i++)
        gl_set_input(i, GL_TEXTURE_2D, input_at(d, i)->texture);
    gpu_grid grid = {.launch = d->launch, .part = d->launch->grid};
    grid.part.begin[0] = first_item / pass->lanes - span.begin;
    grid.part.end[0] = d->item_count;
    gl_send_block(self, &d->code->plan, &grid);
    gl_draw_span(self, span);
    if (report == FRAGMENT_REPORTS_TO_BUFFER) {
        gl_publish_stores();
        d->status |= gl_take_status(self);
    }
    return report == FRAGMENT_REPORTS_TO_TARGET ? read_status(d, span) : RN_OK;
}

static void swap_spares(const drawing *d) {
    for (uint32_t i = 0; i < d->layout->output_count; i++)
        if (d->is_read_too[i])
            gl_memory_swap_spare(d->places[i].memory);
}

/* Here plane i is output i. */
static rn_status draw_in_place(drawing *d) {
    for (fragment_pass pass = {0}; fragment_next_pass(d->layout, &pass);) {
        gl_target targets[FRAGMENT_MAX_TARGETS] = {0};
        for (uint32_t i = 0; i < pass.plane_count; i++) {
            gl_memory *memory =
                gl_memory_of(d->launch->memories[d->layout->outputs[pass.first_plane + i].param]);
            targets[i].texture = d->is_read_too[pass.first_plane + i]
                                     ? gl_memory_spare(d->device, memory)
                                     : memory->texture;
        }
        const size_t start_bytes = d->places[pass.first_plane].start_bytes;
        const size_t end_bytes = start_bytes + bytes_of(d, pass.first_plane, d->item_count);
        TRY(draw_pass(d, &pass, targets, gl_span_around(start_bytes, end_bytes), 0));
    }
    if (!is_abandoned(d))
        swap_spares(d);
    return RN_OK;
}

/* Every pass reads the band's inputs before any output changes. */
static rn_status draw_band(drawing *d, uint32_t begin, uint32_t end) {
    gl_device *self = d->device;
    for (fragment_pass pass = {0}; fragment_next_pass(d->layout, &pass);) {
        gl_target targets[FRAGMENT_MAX_TARGETS] = {0};
        for (uint32_t i = 0; i < pass.plane_count; i++)
            targets[i] = (gl_target){self->planes.texture, true, pass.first_plane + i};
        const gl_span span = {0, (uint32_t)divide_up(end - begin, pass.lanes)};
        TRY(draw_pass(d, &pass, targets, span, begin));
    }
    for (uint32_t i = 0; i < d->layout->output_count && !is_abandoned(d); i++)
        TRY(gl_place_records(self, &d->places[i], &d->layout->outputs[i], bytes_of(d, i, begin),
                             bytes_of(d, i, end)));
    return RN_OK;
}

/* If the launch may have to start again, what it reads must outlast the first bands. */
static void copy_to_spares(const drawing *d) {
    for (uint32_t i = 0; i < d->layout->output_count; i++) {
        gl_memory *memory = d->places[i].memory;
        if (!d->is_read_too[i])
            continue;
        const uint32_t rows =
            (uint32_t)divide_up(gl_memory_span(memory).end, d->device->row_texels);
        gl_copy_rows(d->device, memory, 0, rows, gl_memory_spare(d->device, memory), 0);
    }
}

/* The first output has the fewest lanes, and so the most fragments. */
static rn_status draw_in_bands(drawing *d) {
    gl_device *self = d->device;
    const uint32_t planes = d->layout->plane_count;
    const uint32_t row_items = self->row_texels * d->layout->outputs[0].lanes;
    const uint32_t rows =
        (uint32_t)least(divide_up(d->item_count, row_items),
                        divide_up(PLANES_BYTES / FRAGMENT_TEXEL_BYTES / self->row_texels, planes));
    reserve(self, &self->planes, GL_RGBA32UI, rows, planes);
    const bool keeps_inputs = d->launch->fallback && d->item_count > rows * row_items;
    if (keeps_inputs)
        copy_to_spares(d);
    if (is_abandoned(d))
        return RN_OK;
    for (uint32_t begin = 0; begin < d->item_count && !is_abandoned(d); begin += rows * row_items)
        TRY(draw_band(d, begin, (uint32_t)least(begin + rows * row_items, d->item_count)));
    if (keeps_inputs && is_abandoned(d))
        swap_spares(d);
    return RN_OK;
}

rn_status gl_draw(gl_device *self, backend_code *code, const backend_launch *launch,
                  bool *needs_fallback) {
    drawing d = {self, code, launch, &code->plan.fragments,
                 .item_count = (uint32_t)launch->item_count};
    claim_memories(&d);
    if (is_abandoned(&d))
        return RN_OK; /* gl_run() reports OpenGL's error */
    TRY(can_draw_in_place(&d) ? draw_in_place(&d) : draw_in_bands(&d));
    *needs_fallback = d.status && launch->fallback;
    return d.status & KERNEL_CUT_LOOP ? gl_report_cut_loop(self, launch) : RN_OK;
}
