/* A plain writer of .rnl files that follows docs/rnl.md, and shares no code with the library. */
#ifndef RUNNEL_TESTS_RLE_RNL_MODEL_H
#define RUNNEL_TESTS_RLE_RNL_MODEL_H

#include "fixture.h"

typedef struct model_file {
    uint32_t *words;
    size_t size_bytes;
} model_file;

enum {
    MODEL_HEADER_WORDS = 10
};

model_file model_write(const rn_rnl_header *header, const unsigned char *pixels);

/* Make the checksums right again, after a change. */
void model_seal_header(model_file file);
void model_seal_block(model_file file, uint32_t block, size_t payload_bytes);

#endif
