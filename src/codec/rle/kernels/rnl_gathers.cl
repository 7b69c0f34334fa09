/* Checks and decodes an .rnl file with stream kernels alone: each pixel finds its own run. Gathers
 * stay inside the file whatever its entries say. */
#include "codec/rle/kernels/element.h"
#include "codec/rle/kernels/report.h"
#include "codec/rle/kernels/rnl_block.h"
#include "codec/rle/kernels/search.h"

#define ENTRY_OF(b) entry_from(file[(int)entry_word(b)], file[(int)entry_word(b) + 1])
#define START_OF(payload, run) listed_start(file[(payload) + ((run)-1) / 2], run)

kernel void judge_blocks(uint file[], rnl_view view, out ulong verdict<>) {
    block b = touched_block(view, instance().x);
    entry e = ENTRY_OF(b);
    verdict = verdict_of(RLE_FAULT_BLOCK_ENTRY, b.number);
    if (!is_sound(view, b, e))
        return;
    int payload = e.offset_bytes / 4;
    uint checksum = entry_terms(b, e), runs = e.kind == KIND_BITMAP ? 0 : e.runs;
    bool are_sound = true;
    for (int index = 0; index < (int)payload_words(b, e); index++) {
        uint word = file[payload + index];
        checksum += payload_term(index, word);
        if (e.kind == KIND_BITMAP && index < (int)start_words(b, e)) {
            are_sound &= is_sound_bitmap_word(b, index, word);
            runs += popcount(word);
        }
    }
    for (int run = 1, previous = 0; e.kind == KIND_LIST && run < (int)e.runs; run++) {
        int start = START_OF(payload, run);
        are_sound &= previous < start && start < (int)b.pixels;
        previous = start;
    }
    if (checksum != file[(int)entry_word(b) + 2])
        verdict = verdict_of(RLE_FAULT_BLOCK_CHECKSUM, b.number);
    else
        verdict = are_sound && runs == e.runs ? SOUND : verdict_of(RLE_FAULT_BLOCK_RUNS, b.number);
}

kernel void decode_pixels(uint file[], rnl_view view, out element pixel<>) {
    uint x = view.x + instance().x, y = view.y + instance().y;
    block b = block_at(view, x >> view.block_shift, y >> (RNL_BLOCK_SHIFT - view.block_shift));
    entry e = ENTRY_OF(b);
    int payload = e.offset_bytes / 4, place = (y - b.y) * b.width + x - b.x, run = place;
    if (e.kind == KIND_LIST) {
        FIND_FIRST(int, next, 1, e.runs, (int)START_OF(payload, at) > place)
        run = next - 1;
    } else if (e.kind == KIND_BITMAP) {
        run = starts_through(file[payload + place / 32], place) - 1;
        for (int index = 0; index < place / 32; index++)
            run += popcount(file[payload + index]);
    }
#pragma unroll
    for (uint k = 0; k < ELEMENT_UNITS; k++) {
        uint byte = run * ELEMENT_BYTES + k * UNIT_BYTES;
        pixel.at[k] = file[payload + (int)(start_words(b, e) + byte / 4)] >> byte % 4 * 8;
    }
}
