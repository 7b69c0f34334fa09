/* Prints blocks. A value gets a variable, unless it is a short, unnamed, pure expression with one
 * use in its own block. Only a loop's parameters are ever assigned twice, as its block ends. */
#include "emit/printer.h"

#include <string.h>
#include <strings.h>

enum {
    MAX_NESTING = 4,
    MAX_STEM_BYTES = 32,
    MAX_INDENT = 24
};

void printer_line(emitter *e, const char *format, ...) {
    if (e->place)
        debugger_mark_line(e);
    text_printf(&e->code, "%*s", 4 * (e->indent < MAX_INDENT ? e->indent : MAX_INDENT), "");
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&e->code, format, arguments);
    va_end(arguments);
    text_add(&e->code, "\n");
}

static bool is_reserved(const char *hint) {
    return hint[0] <= '9' || hint[0] == '_' || !strncmp(hint, "rn_", 3) ||
           !strncasecmp(hint, "gl_", 3);
}

/* Mesa otherwise turns a select into min() and !(a < b) into a >= b, which differ for NaN. */
static bool must_stay_exact(const emitter *e, const ir_node *node) {
    bool rounds = node->op == IR_ADD || node->op == IR_SUB || node->op == IR_MUL ||
                  node->op == IR_FDIV || node->op == IR_FMA || node->op == IR_SELECT;
    bool orders = node->op == IR_FLT || node->op == IR_FLE;
    return e->language->exact_prefix && (orders || (rounds && ir_is_float(node->type.kind)));
}

const char *printer_name(emitter *e, const char *hint) {
    static const char letters[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";
    size_t length = hint && !is_reserved(hint) ? strspn(hint, letters) : 0;
    length = length < MAX_STEM_BYTES ? length : MAX_STEM_BYTES;
    while (length && (hint[length - 1] == '_' || memmem(hint, length, "__", 2)))
        length--;
    uint32_t stem = names_intern(e->memory, &e->stems, length ? hint : "", length);
    if (stem == e->stem_uses.count)
        VEC_PUSH(e->memory, &e->stem_uses, 0);
    uint32_t number = e->stem_uses.items[stem]++;
    return length ? arena_printf(e->memory, "%.*s_%u", (int)length, hint, number)
                  : arena_printf(e->memory, "t%u", number);
}

void printer_declare(emitter *e, const ir_node *value, const char *initial) {
    const char *name = printer_name(e, value->name);
    e->values[value->id].value = (spelling){name, true};
    printer_line(e, "%s%s %s%s%s;", must_stay_exact(e, value) ? e->language->exact_prefix : "",
                 printer_type(e, value->type), name, initial ? " = " : "", initial ? initial : "");
}

static void declare_all(emitter *e, ir_list values) {
    for (uint32_t i = 0; i < values.count; i++)
        printer_declare(e, values.items[i], NULL);
}

static void assign_all(emitter *e, ir_list targets, ir_list values) {
    for (uint32_t i = 0; i < targets.count; i++)
        printer_line(e, "%s = %s;", printer_value(e, targets.items[i]).text,
                     printer_value(e, values.items[i]).text);
}

static void print_pure(emitter *e, const ir_node *node) {
    printed *own = &e->values[node->id];
    if (own->value.text) /* the entry has declared it */
        return;
    uint32_t nesting = 1;
    for (uint32_t i = 0; i < node->args.count; i++)
        if (e->values[ir_arg(node, i)->id].nesting >= nesting)
            nesting = e->values[ir_arg(node, i)->id].nesting + 1;
    spelling expression = printer_expression(e, node);
    if (own->uses > 1 || own->is_used_in_other_block || node->name || nesting > MAX_NESTING ||
        must_stay_exact(e, node)) {
        printer_declare(e, node, expression.text);
        return;
    }
    own->value = expression;
    own->nesting = nesting;
}

static void print_arm(emitter *e, const ir_block *arm) {
    e->indent++;
    printer_block(e, arm);
    assign_all(e, arm->owner->results, arm->yields);
    e->indent--;
}

static void print_if(emitter *e, const ir_node *node) {
    declare_all(e, node->results);
    printer_line(e, "if (%s) {", printer_value(e, ir_arg(node, 0)).text);
    print_arm(e, &node->blocks[0]);
    if (node->blocks[1].first || node->results.count) {
        printer_line(e, "} else {");
        print_arm(e, &node->blocks[1]);
    }
    printer_line(e, "}");
}

/* A next value that may read a parameter is saved before any of them changes. */
static void print_next_trip(emitter *e, const ir_block *body) {
    const char **next = ARENA_ARRAY(e->memory, const char *, body->params.count);
    for (uint32_t i = 0; i < body->params.count; i++) {
        const ir_node *value = body->yields.items[i];
        next[i] = printer_value(e, value).text;
        if (i > 0 && (value->op == IR_PARAM || e->values[value->id].nesting)) {
            const char *saved = printer_name(e, NULL);
            printer_line(e, "%s %s = %s;", printer_type(e, value->type), saved, next[i]);
            next[i] = saved;
        }
    }
    for (uint32_t i = 0; i < body->params.count; i++)
        printer_line(e, "%s = %s;", printer_value(e, body->params.items[i]).text, next[i]);
}

static void print_loop(emitter *e, const ir_node *node) {
    declare_all(e, node->results);
    for (uint32_t i = 0; i < node->args.count; i++)
        printer_declare(e, node->blocks->params.items[i], printer_value(e, ir_arg(node, i)).text);
    const char *pragma = node->unroll == IR_UNROLL_FULLY ? "unroll_fully"
                         : node->unroll == 1             ? "unroll_never"
                                                         : "unroll";
    if (node->unroll && prelude_has(e->spellings, pragma))
        printer_line(e, "%s",
                     prelude_spell(e->spellings, pragma,
                                   &(spelling){arena_printf(e->memory, "%u", node->unroll), true},
                                   1)
                         .text);
    printer_line(e, "for (;;) {");
    e->indent++;
    printer_block(e, node->blocks);
    if (prelude_has(e->spellings, "end_group_trip") && ir_block_contains(node->blocks, IR_BARRIER))
        printer_line(e, "%s;", printer_spell(e, "end_group_trip", NULL, 0).text);
    debugger_move_to(e, node);
    print_next_trip(e, node->blocks);
    e->indent--;
    printer_line(e, "}");
}

static void print_break(emitter *e, const ir_node *node) {
    ir_list results = node->parent->owner->results;
    printer_line(e, "if (%s) %s", printer_value(e, ir_arg(node, 0)).text,
                 results.count ? "{" : "break;");
    if (!results.count)
        return;
    e->indent++;
    assign_all(e, results, ir_list_from(node->args, 1));
    printer_line(e, "break;");
    e->indent--;
    printer_line(e, "}");
}

/* A built-in with several results takes them after its operands: in C, by address. */
static void print_call(emitter *e, const ir_node *node) {
    uint32_t count = node->args.count;
    spelling *operands = ARENA_ARRAY(e->memory, spelling, count + node->results.count);
    for (uint32_t i = 0; i < count; i++)
        operands[i] = printer_value(e, ir_arg(node, i));
    for (uint32_t i = 0; node->results.count > 1 && i < node->results.count; i++) {
        printer_declare(e, node->results.items[i], NULL);
        operands[count++] =
            (spelling){arena_printf(e->memory, "%s%s",
                                    e->language->entry == DIALECT_ENTRY_SHADER ||
                                            e->language->entry == DIALECT_ENTRY_FRAGMENT
                                        ? ""
                                        : "&",
                                    printer_value(e, node->results.items[i]).text),
                       true};
    }
    const char *name = node->callee->name;
    const char *call = emit_has_function(e, name)
                           ? prelude_call(e->spellings, "", name, operands, count).text
                           : prelude_spell(e->spellings, name, operands, count).text;
    if (node->results.count == 1)
        printer_declare(e, node->results.items[0], call);
    else
        printer_line(e, "%s;", call);
}

static void print_synchronisation(emitter *e, const ir_node *node) {
    static const char *const fences[] = {"fence_subgroup", "fence_group", "fence_device"};
    bool is_local =
        e->language->entry == DIALECT_ENTRY_SHADER && (!e->is_fenced || node->is_local_only);
    const char *name =
        node->op == IR_BARRIER ? (is_local ? "barrier_local" : "barrier") : fences[node->fence];
    printer_line(e, "%s;", prelude_spell(e->spellings, name, &(spelling){"", true}, 0).text);
}

void printer_block(emitter *e, const ir_block *block) {
    debugger_show(e, block->params);
    IR_EACH (node, block) {
        debugger_move_to(e, node);
        switch (node->op) {
        case IR_IF: print_if(e, node); break;
        case IR_LOOP: print_loop(e, node); break;
        case IR_BREAK_IF: print_break(e, node); break;
        case IR_CALL: print_call(e, node); break;
        case IR_SLOT: break; /* the entry declares them */
        case IR_FENCE:
        case IR_BARRIER: print_synchronisation(e, node); break;
        case IR_BALLOT:
        case IR_SHUFFLE: printer_declare(e, node, printer_expression(e, node).text); break;
        default: (ir_is_access(node) ? printer_access : print_pure)(e, node); break;
        }
        debugger_show(e, node->results.count ? node->results : (ir_list){&node, 1});
    }
}
