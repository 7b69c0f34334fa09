/* Between the files of the registers pass.
 *
 * Every piece is a whole register. Where a value's lanes do not fill one, the low lanes count and
 * the rest hold anything. A mask comes in the width of whichever elements it selects. */
#ifndef RUNNEL_PASSES_REGISTERS_H
#define RUNNEL_PASSES_REGISTERS_H

#include "passes/cpu/cpu.h"
#include "passes/pieces.h"

typedef struct register_pass {
    cutter c;
    uint32_t register_bytes;
    uint32_t mask_bytes; /* the width in which control flow carries masks */
} register_pass;

/* Pointers with lanes become I64. */
ir_type registers_type(const register_pass *p, ir_kind kind);
ir_list registers_of(register_pass *p, ir_node *old);
/* A BOOL as masks for elements of `kind`; with `is_exact`, false in the lanes that do not count. */
ir_list registers_masks(register_pass *p, ir_node *old, ir_kind kind, bool is_exact);
ir_node *registers_mask_bits(register_pass *p, ir_node *old);
/* Converts `lanes` values between kinds of any size. */
ir_list registers_convert(register_pass *p, ir_op op, ir_kind to, ir_list pieces, uint32_t lanes);
ir_node *registers_permute(register_pass *p, ir_node *x, ir_node *y, const uint8_t *picks);

void registers_access(register_pass *p, const ir_node *old);
void registers_shuffle(register_pass *p, const ir_node *old);
void registers_rows(register_pass *p, const ir_node *old);
void registers_by_lane(register_pass *p, ir_node *old);
/* An atomic operation of one item, which outside global memory is plain arithmetic. */
void registers_lone_atomic(register_pass *p, ir_node *old);

#endif
