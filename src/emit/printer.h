/* Between the files of the printer. */
#ifndef RUNNEL_EMIT_PRINTER_H
#define RUNNEL_EMIT_PRINTER_H

#include "base/names.h"
#include "emit/emit.h"
#include "emit/prelude.h"

typedef struct printed {
    spelling value;
    uint32_t uses;
    bool is_used_in_other_block;
    uint32_t nesting;               /* of the expression, if it has no variable of its own */
    const char *typed_name;         /* a pointer that is also at hand with an element type */
    ir_kind element;                /* of that, or of an array */
    bool is_written;                /* an array */
    bool is_volatile, has_elements; /* an array; the latter is accessed one element at a time */
    const char *quad_name; /* a storage buffer's array of four-element vectors, if it has one */
    const char *bytes;     /* an object whose accesses go through this instead of `value` */
} printed;

struct emitter {
    arena *memory;
    const dialect *language;
    prelude *spellings;
    text preface, globals, code;
    VEC(const ir_data *) data; /* defined so far */

    name_table functions; /* likewise */

    /* The current entry or function. */
    const emit_entry *entry;
    printed *values; /* by id */
    name_table stems;
    VEC(uint32_t) stem_uses;
    bool is_for_debugger;
    const source_place *place;  /* for that: the user's latest */
    VEC(const ir_node *) named; /* and the first value of each name */
    int indent;
    uint64_t scratch_bytes;
    bool is_fenced;     /* a shader whose items may wait for each other's stores */
    const char *ending; /* follows the entry */
};

void printer_line(emitter *e, const char *format, ...) PRINTF_LIKE(2, 3);
/* A new identifier that shows `hint`, if there is one, and can clash with nothing. */
const char *printer_name(emitter *e, const char *hint);
const char *printer_type(const emitter *e, ir_type type);
spelling printer_value(emitter *e, const ir_node *value);
/* Declares a variable for `value`, with an initial value if there is one. */
void printer_declare(emitter *e, const ir_node *value, const char *initial);

/* Declares a slot as an array of bytes. */
void printer_bytes(emitter *e, const ir_node *slot, uint32_t align_bytes);
spelling printer_spell(emitter *e, const char *name, const spelling *operands, uint32_t count);
/* Spells OPERATION_TYPE. */
spelling printer_spell_typed(emitter *e, const char *operation, ir_type type,
                             const spelling *operands, uint32_t count);

/* debugger.c. The first marks the next line with `place`; the others do nothing unless they are
 * wanted. */
void debugger_mark_line(emitter *e);
void debugger_move_to(emitter *e, const ir_node *node);
void debugger_declare_names(emitter *e, const ir_function *function);
void debugger_show(emitter *e, ir_list values);

static inline bool printer_is_query(const ir_node *node, ir_query what) {
    return node->op == IR_QUERY && node->query.what == what;
}

/* Whether the parameter's value is a pointer to its field. */
static inline bool printer_is_by_address(const kernel_param *param, const ir_node *value) {
    return value->type.kind == IR_PTR &&
           (param->role == KERNEL_VALUE || param->role == KERNEL_TEXTURE);
}

static inline ir_kind printer_element_kind(const kernel_param *param) {
    static const ir_kind kinds[] = {IR_I8,  IR_I8,  IR_I8,  IR_I16, IR_I16, IR_I32,
                                    IR_I32, IR_I64, IR_I64, IR_I16, IR_F32, IR_F64};
    return kinds[param->element.scalar];
}

/* Each prints up to the first line of the body, and binds the parameters and slots. */
void entry_blocks(emitter *e, const emit_entry *entry);
void entry_values(emitter *e, const emit_entry *entry);
void entry_opencl(emitter *e, const emit_entry *entry);
void entry_shader(emitter *e, const emit_entry *entry);
void entry_fragment(emitter *e, const emit_entry *entry);

/* The parts of entry_shader() that entry_fragment() shares. */
void shader_describe_kernel(emitter *e);
void shader_describe_block(emitter *e);
void shader_declare_arrays(emitter *e);
void shader_begin_main(emitter *e);

spelling printer_expression(emitter *e, const ir_node *node);
void printer_access(emitter *e, const ir_node *access);
void printer_block(emitter *e, const ir_block *block);
spelling printer_data(emitter *e, const ir_data *data);

#endif
