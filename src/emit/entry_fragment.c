/* The head of a fragment shader: a comment on how to draw with it, its textures and targets, and
 * main(). Its arrays are a compute shader's; the prelude makes those of buffers into fetches. */
#include "emit/printer.h"

static void describe_targets(emitter *e, const fragment_layout *layout) {
    text *out = &e->preface;
    for (fragment_pass pass = {0}; fragment_next_pass(layout, &pass);) {
        if (layout->pass_count > 1)
            text_printf(out, " * In the pass with RN_PASS defined as %uu:\n", pass.number);
        text_printf(out, " * A fragment takes %u element%s, and writes to these targets:\n",
                    pass.lanes, pass.lanes > 1 ? "s" : "");
        for (uint32_t i = 0; i < pass.plane_count; i++) {
            const fragment_output *output = fragment_output_at(layout, pass.first_plane + i);
            const char *name = e->entry->signature->params[output->param].name;
            const uint32_t first =
                (pass.first_plane + i - output->first_plane) * FRAGMENT_TEXEL_BYTES;
            const uint32_t end = first + FRAGMENT_TEXEL_BYTES < output->record_bytes
                                     ? first + FRAGMENT_TEXEL_BYTES
                                     : output->record_bytes;
            if (output->record_bytes == FRAGMENT_TEXEL_BYTES)
                text_printf(out, " *   location %u: the stream %s\n", i, name);
            else
                text_printf(out, " *   location %u: bytes %u to %u of the fragment's part of %s\n",
                            i, first, end - 1, name);
        }
    }
}

static void describe(emitter *e, const emit_entry *entry) {
    text *out = &e->preface;
    shader_describe_kernel(e);
    text_add(out, " * A stream is an RGBA32UI texture with nearest filters. It holds the bytes in "
                  "order, in rows\n"
                  " * of RN_ROW_TEXELS texels. Draw over the targets' texels, which are in the "
                  "same order.\n");
    const stream_form *form = entry->signature->form;
    if (form->work == STREAM_FOLD_ITEMS)
        text_printf(
            out, " * Each element of the output folds %u of the input. Repeat until one is left.\n",
            form->leaf_count);
    describe_targets(e, entry->fragments);
    shader_describe_block(e);
    text_add(out, " * An address is two words: a byte offset into the texture, which is a multiple "
                  "of 16, and then any\n * number. Define macros after the first line.\n */\n");
}

void entry_fragment(emitter *e, const emit_entry *entry) {
    const fragment_layout *layout = entry->fragments;
    shader_declare_arrays(e);
    if (entry->block.buffer_count)
        printer_line(e, "uniform highp usampler2D rn_inputs[%u];", entry->block.buffer_count);
    printer_line(e, "layout(location = 0) out uvec4 rn_targets[%u];", layout->target_count);
    if (layout->report == FRAGMENT_REPORTS_TO_TARGET)
        printer_line(e, "layout(location = %u) out vec4 rn_status;", layout->target_count);
    describe(e, entry);
    shader_begin_main(e);
}
