/* Stream kernels in the front end: their grammar, and their lowering as functions and as entries.
 * ir/stream.h says what an entry is. */
#ifndef RUNNEL_FRONT_STREAM_H
#define RUNNEL_FRONT_STREAM_H

#include "front/lower.h"
#include "front/parser.h"

static inline bool stream_is_indexed(const variable *v) {
    return v->stream == STREAM_GATHER || v->stream == STREAM_SCATTER;
}

static inline bool stream_is_result(const variable *v) {
    return v->stream == STREAM_OUT || v->stream == STREAM_REDUCE;
}

/* stream_check.c */
/* Whether a parameter has this role, or with STREAM_NONE is any stream. */
bool stream_has_param(const function *f, stream_role role);
void stream_check_element(parser *p, const variable *v);
/* For a kernel that can be launched. */
void stream_check_kernel(arena *memory, const function *f);

/* stream_parse.c. Each starts after the name. */
expr *stream_parse_element(parser *p, const token *name, variable *v);
expr *stream_parse_call(parser *p, const token *name, function *f);
/* Null unless the name is `instance` or `indexof`. */
expr *stream_parse_position(parser *p, const token *name);

/* stream_lower.c. What a stream parameter is passed as:
 *
 *   input              its value; then its position, if the function uses positions
 *   output or reduce   a pointer to a private object, which is written at the end
 *   gather or scatter  its address, each axis's last index, and the pitches from y up, as I64 */
void stream_receive(lowering *l, const variable *v);
void stream_receive_instance(lowering *l);
void stream_give_results(lowering *l);
/* The position of an input, and for anything else the instance's: four I32. */
ir_list stream_position(lowering *l, const expr *e);
ir_list stream_lower_position(lowering *l, const expr *e);
location stream_lower_element(lowering *l, const expr *e);
/* An index into an array of `count` that lies in a stream. */
ir_node *stream_clamp_index(lowering *l, ir_node *index, uint32_t count);

/* stream_copy.c */
location stream_element_at(const type *t, ir_node *pointer);
/* Copies `count` neighbours, padding included, with few and wide accesses. */
void stream_copy_row(lowering *l, const type *element, location to, location from, uint32_t count);
/* Writes all of an element, with zeros for its padding. */
void stream_store(lowering *l, location to, const location *value);

/* An entry under construction. */
typedef struct stream_entry {
    lowering *l;
    const stream_form *form;
    ir_kind kind; /* of indices and offsets */
    VEC(kernel_param) params;
    ir_list *args; /* for the body: one for each parameter, and one for the instance */
    ir_node *index[STREAM_MAX_AXES]; /* of this work-item */
} stream_entry;

/* stream_entry.c */
kernel_definition stream_make_entry(front_unit *unit, const kernel_definition *kernel,
                                    const stream_form *form);
ir_node *stream_entry_number(stream_entry *e, stream_field field, uint32_t param, uint32_t axis);
/* From the start of a `<>` stream to this item's element, in bytes. */
ir_node *stream_entry_offset(stream_entry *e, uint32_t param, uint32_t instance_in_run);
location stream_entry_element(stream_entry *e, uint32_t param, const type *t,
                              ir_node *offset_bytes);
/* Sets an input's argument. */
void stream_entry_pass(stream_entry *e, uint32_t param, const location *element);
void stream_entry_call(stream_entry *e);

/* stream_fold.c */
void stream_fold(stream_entry *e);

#endif
