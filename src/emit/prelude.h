/* Spells operations from a dialect's preludes, and collects the definitions that the spellings
 * need. Only those reach the output, which keeps it short and quick to compile.
 *
 * A prelude is a list of sections. Each has one or more header lines and then, maybe, a body:
 *
 *     //@ NAME[=WORD]... [: TYPE...] [=> EXPRESSION]
 *
 * It serves every name with every type; NAME# serves NAME and any number, which is its WORD.
 * A type is u8 to u64, f32, f64, bool or ptr; vu8 to vf64
 * for a register; m8 to m64 for a mask; a class (int, float, vint, vfloat, mask); or RESULT/OPERAND
 * for a conversion. An expression is pasted with $0, $1... as its operands. Otherwise the body
 * defines $NAME, which is rn_NAME_TYPE, and may call other functions by such names.
 *
 *     $OP    the name's WORD        $T   the type             $A, $AS, $AE, $ASE, $AW: the
 * operand's $S     its signed twin        $U   its unsigned twin    $E, $SE   its element, and
 * signed $M     its mask               $N   its lanes            $BITS     of an element $W x86's
 * suffix for it    $BYTES  of a register     $HALF     x86's half-register modifier $IOTA  0,
 * 1, 2... to $N       $LANE   the scalar operation on a[i], b[i] and c[i] */
#ifndef RUNNEL_EMIT_PRELUDE_H
#define RUNNEL_EMIT_PRELUDE_H

#include "emit/dialect.h"

typedef struct prelude prelude;

/* An operand's text. Unless it `is_primary`, it gets parentheses where precedence matters. */
typedef struct spelling {
    const char *text;
    bool is_primary;
} spelling;

prelude *prelude_open(arena *memory, const dialect *language);

const char *prelude_type_name(const prelude *p, ir_type type);

/* `name` is NAME, NAME_TYPE or NAME_TYPE_TYPE. */
bool prelude_has(prelude *p, const char *name);
spelling prelude_spell(prelude *p, const char *name, const spelling *operands, uint32_t count);
spelling prelude_call(prelude *p, const char *prefix, const char *name, const spelling *operands,
                      uint32_t count);
/* Adds a body that is not called, such as type definitions, if the dialect has it. */
void prelude_include(prelude *p, const char *name);

/* Every definition needed so far, each after those that it uses. */
const char *prelude_definitions(const prelude *p);

#endif
