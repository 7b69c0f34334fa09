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
    uint32_t nesting;            /* of the expression, if it has no variable of its own */
    const char *typed_name;      /* a pointer that is also at hand with an element type */
    ir_kind element;
} printed;

struct emitter {
    arena *memory;
    const dialect *language;
    prelude *spellings;
    text globals, code;
    VEC(const ir_data *) data; /* defined so far */

    /* The current entry. */
    printed *values; /* by id */
    name_table stems;
    VEC(uint32_t) stem_uses;
    int indent;
    uint64_t stack_bytes, scratch_bytes;
};

void printer_line(emitter *e, const char *format, ...) PRINTF_LIKE(2, 3);
/* A new identifier that shows `hint`, if there is one, and can clash with nothing. */
const char *printer_name(emitter *e, const char *hint);
const char *printer_type(const emitter *e, ir_type type);
spelling printer_value(emitter *e, const ir_node *value);
/* Declares a variable for `value`, with an initial value if there is one. */
void printer_declare(emitter *e, const ir_node *value, const char *initial);

spelling printer_expression(emitter *e, const ir_node *node);
void printer_access(emitter *e, const ir_node *access);
void printer_block(emitter *e, const ir_block *block);
spelling printer_data(emitter *e, const ir_data *data);

#endif
