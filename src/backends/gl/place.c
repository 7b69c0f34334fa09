#include "backends/gl/place.h"

#include "base/embedded.h"

#include <stdio.h>
#include <string.h>

/* As in place.glsl. */
typedef struct place_block {
    uint32_t start_bytes, run_bytes, begin, end;
    uint32_t first_plane, first_row, last_copied_row, unused;
    unsigned char axes[sizeof((gl_placement){0}.axes)];
} place_block;

static void add_axis(gl_placement *place, uint32_t step_bytes, uint32_t extent) {
    const uint32_t last = place->axis_count - 1;
    if (!place->axis_count && step_bytes == place->run_bytes) {
        place->run_bytes *= extent;
    } else if (place->axis_count &&
               step_bytes == (uint64_t)place->axes[last].step_bytes * place->axes[last].extent) {
        place->axes[last].extent *= extent;
    } else {
        place->axes[place->axis_count].step_bytes = step_bytes;
        place->axes[place->axis_count++].extent = extent;
    }
}

gl_placement gl_placement_of(const backend_launch *launch, uint32_t param) {
    const kernel_param *about = &launch->signature->params[param];
    const stream_geometry *geometry = launch->streams;
    gl_placement place = {gl_memory_of(launch->memories[param]),
                          .run_bytes = about->element.size_bytes};
    memcpy(&place.start_bytes, launch->arguments + about->offset_bytes, sizeof place.start_bytes);
    if (!geometry)
        place.run_bytes *= (uint32_t)launch->item_count;
    for (uint32_t axis = 0; geometry && axis < geometry->form.axis_count; axis++)
        if (geometry->extent[axis] > 1)
            add_axis(&place, (uint32_t)geometry->streams[about->number.stream].step_bytes[axis],
                     (uint32_t)geometry->extent[axis]);
    return place;
}

uint32_t gl_placement_bytes(const gl_placement *place) {
    uint32_t size_bytes = place->run_bytes;
    for (uint32_t axis = 0; axis < place->axis_count; axis++)
        size_bytes *= place->axes[axis].extent;
    return size_bytes;
}

static size_t offset_of(const gl_placement *place, uint32_t position) {
    size_t offset_bytes = (size_t)place->start_bytes + position % place->run_bytes;
    for (uint32_t axis = 0, rest = position / place->run_bytes; axis < place->axis_count; axis++) {
        offset_bytes += (size_t)(rest % place->axes[axis].extent) * place->axes[axis].step_bytes;
        rest /= place->axes[axis].extent;
    }
    return offset_bytes;
}

gl_use gl_placement_use(const gl_placement *place, gl_side side, gl_user user, uint32_t begin,
                        uint32_t end) {
    return (gl_use){side, place->axis_count ? GL_ACCESS_UPDATE : GL_ACCESS_REPLACE, user,
                    offset_of(place, begin), offset_of(place, end - 1) + 1};
}

bool gl_placement_has_gaps(const gl_placement *place, uint32_t begin, uint32_t end) {
    const size_t end_bytes = (size_t)place->start_bytes + end;
    return place->axis_count || (place->start_bytes + begin) % FRAGMENT_TEXEL_BYTES ||
           (end_bytes % FRAGMENT_TEXEL_BYTES && end_bytes < place->memory->size_bytes);
}

/* The most bytes that always move together: 1, 2, 4 or 16. */
static uint32_t unit_of(const gl_placement *place, const fragment_output *output, uint32_t end,
                        bool has_gaps) {
    uint32_t sizes = FRAGMENT_TEXEL_BYTES | output->record_bytes;
    if (has_gaps)
        sizes |= place->start_bytes | place->run_bytes | end;
    for (uint32_t axis = 0; axis < place->axis_count; axis++)
        sizes |= place->axes[axis].step_bytes;
    return (sizes & -sizes) == 8 ? 4 : sizes & -sizes;
}

static rn_status use_placer(gl_device *self, gl_placer wanted) {
    for (uint32_t i = 0; i < GL_MAX_PLACERS; i++)
        if (memcmp(&self->placers[i], &wanted, offsetof(gl_placer, program)) == 0) {
            gl.glUseProgram(self->placers[i].program);
            return RN_OK;
        }
    char macros[160];
    snprintf(macros, sizeof macros,
             "#define RECORD_BYTES %uu\n#define UNIT %uu\n#define AXES %u\n#define HAS_GAPS %s\n",
             wanted.record_bytes, wanted.unit_bytes, wanted.axis_count,
             wanted.has_gaps ? "true" : "false");
    TRY(gl_link_fragment(self, embedded_find("backends/gl/place.glsl")->bytes, macros,
                         &wanted.program));
    gl_placer *oldest = &self->placers[self->placer_count++ % GL_MAX_PLACERS];
    gl.glDeleteProgram(oldest->program);
    *oldest = wanted;
    gl.glUseProgram(wanted.program);
    gl.glUniform1i(gl.glGetUniformLocation(wanted.program, "copied"), 1);
    return RN_OK;
}

/* A draw cannot read its own target. A dense output has gaps only in its first and last rows. */
static GLuint copy_rows(gl_device *self, const gl_placement *place, gl_span span,
                        place_block *block) {
    const uint32_t width = (uint32_t)least(gl_memory_span(place->memory).end, self->row_texels);
    const uint32_t first = span.begin / self->row_texels, last = (span.end - 1) / self->row_texels;
    block->first_row = first;
    block->last_copied_row = place->axis_count ? last - first : last > first;
    const GLuint copy = gl_new_texture(self, GL_RGBA32UI, width, block->last_copied_row + 1, 0);
    gl_copy_rows(self, place->memory, first, block->last_copied_row, copy, 0);
    gl_copy_rows(self, place->memory, last, 1, copy, block->last_copied_row);
    return copy;
}

rn_status gl_place_records(gl_device *self, const gl_placement *place,
                           const fragment_output *output, uint32_t begin, uint32_t end) {
    const bool has_gaps = gl_placement_has_gaps(place, begin, end);
    TRY(use_placer(self, (gl_placer){output->record_bytes, unit_of(place, output, end, has_gaps),
                                     place->axis_count, has_gaps, 0}));
    const gl_span span = gl_span_around(offset_of(place, begin), offset_of(place, end - 1) + 1);
    place_block block = {place->start_bytes, place->run_bytes, begin, end,
                         .first_plane = output->first_plane};
    memcpy(block.axes, place->axes, sizeof block.axes);
    const GLuint copy = has_gaps ? copy_rows(self, place, span, &block) : 0;
    if (has_gaps && !copy)
        return RN_OK; /* gl_run() reports OpenGL's error */
    gl_set_input(1, GL_TEXTURE_2D, copy);
    gl_set_input(0, GL_TEXTURE_2D_ARRAY, self->planes.texture);
    gl_set_targets(self, &(gl_target){.texture = place->memory->texture}, 1);
    gl_set_arguments(self, &block, sizeof block);
    gl_draw_span(self, span);
    gl.glDeleteTextures(1, &copy);
    return RN_OK;
}
