/* What a debugger needs in C output: the user's lines, and variables under the user's names. Values
 * are assigned once, so each such variable is a copy of the latest value of that name. */
#include "emit/printer.h"
#include "ir/build.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

void debugger_mark_line(emitter *e) {
    text_printf(&e->code, "#line %u ", source_line(*e->place));
    text_add_quoted(&e->code, e->place->file->name);
    text_add(&e->code, "\n");
}

void debugger_move_to(emitter *e, const ir_node *node) {
    if (e->is_for_debugger && e->entry && (!node->place || source_is_users(node->place)))
        e->place = node->place ? node->place : &e->entry->signature->place;
}

/* Generated names and types end in a digit, but for these. */
static bool is_free(const char *name) {
    static const char *const taken[] = {"arguments", "asm",      "bool",    "launch", "linux",
                                        "ptr",       "restrict", "scratch", "typeof", "unix"};
    const size_t length = strlen(name), stem = strcspn(name, "0123456789");
    bool is_so = isalpha((unsigned char)*name) && strncasecmp(name, "rn_", 3) != 0;
    for (size_t i = 0; i < length; i++)
        is_so = is_so && (isalnum((unsigned char)name[i]) || name[i] == '_');
    for (size_t i = 0; i < COUNT_OF(taken); i++)
        is_so = is_so && strcmp(name, taken[i]) != 0;
    const bool is_numbered = isdigit((unsigned char)name[length - 1]);
    return is_so && !(is_numbered && (strchr(name, '_') || strspn(name, "datvusfm") >= stem));
}

static const ir_node *first_named(const emitter *e, const char *name) {
    for (uint32_t i = 0; i < e->named.count; i++)
        if (strcmp(e->named.items[i]->name, name) == 0)
            return e->named.items[i];
    return NULL;
}

static void declare(emitter *e, ir_list values) {
    for (uint32_t i = 0; i < values.count; i++) {
        const ir_node *value = values.items[i];
        if (!value->name || !*value->name || value->type.kind == IR_VOID || !is_free(value->name) ||
            first_named(e, value->name))
            continue;
        VEC_PUSH(e->memory, &e->named, value);
        printer_line(e, "%s %s = {0};", printer_type(e, value->type), value->name);
    }
}

void debugger_declare_names(emitter *e, const ir_function *function) {
    e->named.count = 0;
    if (!e->is_for_debugger)
        return;
    declare(e, function->body.params);
    IR_EACH_NESTED (node, &function->body) {
        declare(e, IR_LIST(node));
        declare(e, node->results);
        declare(e, node->blocks ? node->blocks->params : IR_NONE);
    }
}

void debugger_show(emitter *e, ir_list values) {
    for (uint32_t i = 0; e->named.count && i < values.count; i++) {
        const ir_node *value = values.items[i],
                      *first = value->name ? first_named(e, value->name) : NULL;
        if (first && ir_same_type(first->type, value->type) && e->values[value->id].value.text)
            printer_line(e, "%s = %s;", value->name, e->values[value->id].value.text);
    }
}
