/* Paints the blocks of an .rnl file on a CPU, once rnl_decode.cl has checked them: one item walks a
 * block's runs. */
#include "codec/rle/kernels/report.h"
#include "codec/rle/kernels/rnl_block.h"
#include "codec/rle/kernels/serial.h"

/* The part of a block that is in the region. */
typedef struct window {
    uint left, right, top, bottom;
    size_t pitch_units;
    global unit *output; /* of its first pixel */
} window;

static window window_of(rnl_view view, block b, global unit *output) {
    uint x = max(view.x, b.x), y = max(view.y, b.y);
    return (window){x - b.x,
                    min(view.x + view.region_width - b.x, b.width),
                    y - b.y,
                    min(view.y + view.region_height - b.y, b.height),
                    (size_t)view.region_width * ELEMENT_UNITS,
                    output +
                        ((size_t)(y - view.y) * view.region_width + (x - view.x)) * ELEMENT_UNITS};
}

/* Gives where each run ends. */
static void list_ends(global const uint *payload, block b, entry e, ushort ends[RNL_BLOCK_PIXELS]) {
    uint run = 0;
    if (e.kind == KIND_LIST) {
        for (; run + 1 < e.runs; run++)
            ends[run] = ((global const ushort *)payload)[run];
    } else {
        for (uint index = 0; index < start_words(b, e); index++)
            for (uint word = payload[index] & ~(index == 0); word; word &= word - 1)
                ends[run++] = index * 32 + ctz(word);
    }
    ends[run] = b.pixels;
}

kernel __attribute__((reqd_work_group_size(1, 1, 1))) void
paint_blocks(global const uint *file, rnl_view view, global unit *output,
             global const rle_report *report) {
    if (report_has_fault(report))
        return;
    block b = touched_block(view, get_group_id(0));
    entry e = entry_from(file[entry_word(b)], file[entry_word(b) + 1]);
    global const unit *values =
        (global const unit *)(file + e.offset_bytes / 4 + start_words(b, e));
    window w = window_of(view, b, output);
    uint columns = w.right - w.left, run = 0;
    ushort ends[RNL_BLOCK_PIXELS];
    if (e.kind != KIND_RAW)
        list_ends(file + e.offset_bytes / 4, b, e, ends);
    for (uint row = w.top; row < w.bottom; row++, w.output += w.pitch_units) {
        uint first = row * b.width + w.left;
        if (e.kind == KIND_RAW) {
            copy((global const uchar *)(values + first * ELEMENT_UNITS), columns * ELEMENT_BYTES,
                 columns * ELEMENT_BYTES, (global uchar *)w.output);
            continue;
        }
        while (ends[run] <= first)
            run++;
        uint at = 0;
        for (; ends[run] - first < columns; at = ends[run++] - first)
            fill(w.output, at, ends[run] - first, columns, load_element(values, run));
        fill(w.output, at, columns, columns, load_element(values, run));
    }
}
