/* Follows each byte of an integer back through shifts, masks and conversions, to the word that it
 * came from. A GPU puts any four bytes of two words together in one instruction. */
#ifndef RUNNEL_PASSES_GPU_BYTES_H
#define RUNNEL_PASSES_GPU_BYTES_H

#include "ir/build.h"

enum {
    WORD_BYTES = 4
};

typedef struct byte_source {
    ir_node *word; /* an integer of up to 32 bits; null for a byte that is zero */
    uint32_t index;
} byte_source;

/* A value as if it were zero-extended, lowest byte first. */
typedef struct word_bytes {
    byte_source at[WORD_BYTES];
} word_bytes;

/* A byte or a short that lies in a word. */
typedef struct word_field {
    ir_node *word;
    uint32_t size_bytes; /* 0: the word is a whole value */
    bool is_signed;
    uint32_t index;
} word_field;

word_bytes bytes_of(ir_node *value);
word_field bytes_field_of(ir_node *value);
/* The I32 with those bytes. */
ir_node *bytes_join(ir_builder *b, word_bytes bytes);
/* The same from shifts and masks, for a target that cannot pick bytes. */
ir_node *bytes_shift_together(ir_builder *b, word_bytes bytes);
/* How many instructions each takes. */
uint32_t bytes_cost(word_bytes bytes);
uint32_t bytes_shifting_cost(word_bytes bytes);

#endif
