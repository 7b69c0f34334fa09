/* Writes a report, one word for each instance, from the least verdict and the output's size. */
#include "codec/rle/kernels/report.h"

kernel void write_report(ulong verdict[], ulong sizes[], ulong capacity, out uint word<>) {
    bool is_sound = verdict[0] == SOUND;
    ulong index = verdict[0] >> FAULT_BITS, size = is_sound ? sizes[INT_MAX] : index;
    uint fault = is_sound ? RLE_FAULT_NO_ROOM : verdict[0] % (1 << FAULT_BITS), at = instance().x;
    if (at < 2)
        word = size >> 32 * at;
    else if (at - 2 == fault)
        word = !is_sound ? ~(uint)index : size > capacity ? ~0u : 0;
}
