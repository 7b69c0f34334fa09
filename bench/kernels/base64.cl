// Encodes three bytes as four letters.
static uchar letter(int bits) {
    return bits < 26 ? bits + 'A' : bits < 52 ? bits - 26 + 'a' : bits < 62 ? bits - 52 + '0'
         : bits == 62 ? '+' : '/';
}

__kernel void base64(__global const uchar *bytes, __global uchar *text, int n) {
    int i = get_global_id(0);
    if (i >= n)
        return;
    int word = bytes[3 * i] << 16 | bytes[3 * i + 1] << 8 | bytes[3 * i + 2];
    for (int k = 0; k < 4; k++)
        text[4 * i + k] = letter(word >> (18 - 6 * k) & 63);
}
