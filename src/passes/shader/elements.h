/* Accesses bytes of an array whose elements have one kind, with accesses to whole elements. */
#ifndef RUNNEL_PASSES_ELEMENTS_H
#define RUNNEL_PASSES_ELEMENTS_H

#include "ir/build.h"
#include "passes/shader/shader.h"

typedef struct element_place {
    ir_builder *b;
    ir_node *array;
    ir_kind element;
    ir_access access;      /* its space is the array's, and its displacement is zero */
    ir_node *offset_bytes; /* an I32 */
} element_place;

/* Both take the value that is `component` values on from the place. Other items may be storing
 * the neighbouring bytes meanwhile. */
ir_node *elements_load(const element_place *at, ir_kind kind, uint32_t component);
void elements_store(const element_place *at, ir_node *value, uint32_t component);

/* Both move 16 aligned bytes, as two or four values, in one access to four 32-bit elements. Its
 * index counts such quads. */
void elements_load_quad(const element_place *at, ir_kind kind, ir_list values);
void elements_store_quad(const element_place *at, ir_list values);

/* The elements are integers, no narrower than the operands. Gives the old value. */
ir_node *elements_atomic(const element_place *at, ir_list operands);

#endif
