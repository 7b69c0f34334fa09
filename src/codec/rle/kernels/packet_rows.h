/* How a call's elements are cut up. Both C and the kernel language read this file. */
#ifndef RUNNEL_CODEC_RLE_KERNELS_PACKET_ROWS_H
#define RUNNEL_CODEC_RLE_KERNELS_PACKET_ROWS_H

typedef struct packet_rows {
    unsigned long element_count, row_count, row_elements;
    unsigned long piece_elements, row_pieces; /* a short last row has empty pieces */
    unsigned long row_chunks;                 /* parts of a row's bytes, to be walked at once */
    unsigned long packet_bytes;               /* the buffer's size */
    unsigned long blame_elements; /* without a table all is one row here; this is the caller's */
} packet_rows;

#endif
