// A checksum of each 32-byte record, a byte at a time through a table.
__kernel void crc(__global const uchar *records, __global const uint *table, __global uint *sums,
                  int n) {
    int i = get_global_id(0);
    if (i >= n)
        return;
    uint sum = 0xffffffffu;
    for (int k = 0; k < 32; k++)
        sum = table[(sum ^ records[32 * i + k]) & 255] ^ sum >> 8;
    sums[i] = ~sum;
}
