/* Encodes the colour half of a BC1, BC2 or BC3 block. */
#define HAS_HOLES (FORMAT == BC1 && HAS_ALPHA)

#include "codec/bc/kernels/colour_guess.h"
#include "codec/bc/kernels/colour_search.h"

uint code_of(float3 colour) {
    int3 whole = convert_int3(colour);
    return (whole.x & 0xf8) << 8 | (whole.y & 0xfc) << 3 | whole.z >> 3;
}

/* The order of the two codes tells the decoder the number of steps. Indices 0 and 1 are the ends.
 */
uint2 pack_colours(encoding chosen) {
    uint from = code_of(chosen.ends.from), to = code_of(chosen.ends.to);
    uint ranks = chosen.digits;
    bool has_four = chosen.ends.steps == 3, is_reversed = has_four == (from < to);
    if (is_reversed)
        ranks = (has_four ? 0xffffffff : 0xaaaaaaaa) - ranks;
    uint high = ranks >> 1 & 0x55555555, low = ranks & 0x55555555;
    return (uint2)(is_reversed ? to | from << 16 : from | to << 16,
                   from == to ? 0 : high | (has_four ? high ^ low : low) << 1);
}

/* Fills the transparent pixels with a visible one. Gives two set bits for each. */
uint fill_holes(uint16 *pixels, uint cutoff, uint *filling) {
    uint holes = 0, faintest = 0xffffffff;
    *filling = 0;
    UNROLLED_FOR (int i = 0; i < 16; i++)
        faintest = min(faintest, (*pixels)[i]);
    if (faintest < cutoff << 24) {
        UNROLLED_FOR (int i = 0; i < 16; i++)
            *filling = max(*filling, (*pixels)[i]);
        UNROLLED_FOR (int i = 0; i < 16; i++) {
            bool is_hole = (*pixels)[i] < cutoff << 24;
            holes |= is_hole ? 3u << 2 * i : 0;
            (*pixels)[i] = is_hole ? *filling : (*pixels)[i];
        }
    }
    return holes;
}

/* A pixel whose alpha is under `cutoff` becomes transparent. */
uint2 encode_colours(uint16 pixels, uint cutoff) {
    uint filling = 0, holes = HAS_HOLES ? fill_holes(&pixels, cutoff, &filling) : 0;
    float steps = holes ? 2 : 3;
    uint2 packed =
        pack_colours(QUALITY == FAST ? guess_colours(pixels, steps)
                                     : search_colours(pixels, steps, popcount(holes) / 2, filling));
    return (uint2)(packed.x, packed.y | holes);
}
