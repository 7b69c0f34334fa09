/* Parses top-level declarations on demand, and catches their errors. */
#include "front/cuda.h"

static void unbind(const binding *b) {
    *b->home = b->shadowed;
}

/* The interrupted parse's local names must not be seen from file scope. */
static void hide_locals(const parser *outer) {
    for (uint32_t i = outer->bindings.count; i--;)
        if (outer->bindings.items[i]->scope_depth)
            unbind(outer->bindings.items[i]);
}

static void show_locals(const parser *outer) {
    for (uint32_t i = 0; i < outer->bindings.count; i++) {
        binding *b = outer->bindings.items[i];
        if (b->scope_depth) {
            b->shadowed = *b->home;
            *b->home = b;
        }
    }
}

static bool run_trapped(parser *p, cuda_task *task, jmp_buf *trap) {
    p->memory->trap = trap;
    if (setjmp(*trap))
        return false;
    parser_nest(p);
    task->run(p, task);
    return true;
}

/* Only errors in the source are caught. */
static const char *keep_error(parser *p) {
    arena *memory = p->memory;
    if (memory->status != RN_ERROR_SOURCE || p->cuda->failure_count > MAX_FAILURES)
        longjmp(*memory->trap, 1);
    memory->status = RN_OK;
    if (++p->cuda->failure_count > MAX_FAILURES)
        arena_fail(memory, RN_ERROR_SOURCE,
                   "%s\nand with that more than the limit of %d declarations have errors",
                   rn_error_message(), MAX_FAILURES);
    return arena_printf(memory, "%s", rn_error_message());
}

const char *cuda_attempt(parser *p, cuda_task *task) {
    parser outer = *p;
    jmp_buf *outer_trap = p->memory->trap;
    hide_locals(&outer);
    *p = (parser){.memory = outer.memory,
                  .unit = outer.unit,
                  .source = outer.source,
                  .symbols = outer.symbols,
                  .cuda = outer.cuda,
                  .nesting = outer.nesting,
                  .next = task->start,
                  .function = task->stays_in_function ? outer.function : NULL};
    jmp_buf trap;
    bool succeeded = run_trapped(p, task, &trap);
    p->memory->trap = outer_trap;
    for (uint32_t i = p->bindings.count; i--;)
        if (!succeeded || p->bindings.items[i]->scope_depth)
            unbind(p->bindings.items[i]);
    outer.symbols = p->symbols;
    *p = outer;
    show_locals(p);
    return succeeded ? NULL : keep_error(p);
}

void cuda_pass_on(parser *p, const char *error) {
    if (error)
        arena_fail(p->memory, RN_ERROR_SOURCE, "%s", error);
}

static void run_declaration(parser *p, cuda_task *task) {
    (void)task;
    if ((token_is_named(p->next, "texture") || token_is_named(p->next, "surface")) &&
        p->next[1].kind == TOKEN_LESS)
        FAIL(p, p->next,
             "texture and surface references are not supported; pass a cudaTextureObject_t");
    parse_declaration(p, NULL);
}

/* The struct that `typedef struct TAG name;` mentions. Its definition may need that name. */
static symbol *tag_named_ahead(const token *t) {
    bool is_ahead = t[0].kind == TOKEN_TYPEDEF && t[1].kind == TOKEN_STRUCT &&
                    t[2].kind == TOKEN_NAME && t[3].kind != TOKEN_OPEN_BRACE;
    return is_ahead && t[2].symbol->cuda && !t[2].symbol->cuda->is_held_back ? t[2].symbol : NULL;
}

static const char *load_all(parser *p, symbol *name) {
    cuda_name *listed = name->cuda;
    for (uint32_t i = 0; listed && !listed->is_held_back && i < listed->objects.count; i++)
        if (!listed->error)
            listed->error = cuda_load_declaration(p, listed->objects.items[i]);
    return listed ? listed->error : NULL;
}

const char *cuda_load_declaration(parser *p, cuda_declaration *d) {
    if (d->progress != PROGRESS_NONE)
        return d->error;
    d->progress = PROGRESS_BEGUN;
    symbol *tag = tag_named_ahead(d->start);
    if (tag)
        tag->cuda->is_held_back = true;
    d->error = cuda_attempt(p, &(cuda_task){.run = run_declaration, .start = d->start});
    if (tag) {
        tag->cuda->is_held_back = false;
        parser_nest(p);
        const char *of_struct = load_all(p, tag);
        parser_unnest(p);
        d->error = d->error ? d->error : of_struct;
    }
    d->progress = PROGRESS_DONE;
    return d->error;
}

void cuda_load_name(parser *p, symbol *name) {
    cuda_pass_on(p, load_all(p, name));
}

static const binding *at_file_scope(const symbol *name) {
    const binding *b = name->ordinary;
    while (b && b->scope_depth)
        b = b->shadowed;
    return b;
}

const binding *cuda_lookup(parser *p, const token *name) {
    const binding *local = name->symbol->ordinary;
    if (local && local->scope_depth && !name->is_qualified)
        return local;
    symbol *meant = cuda_resolve(p, name);
    if (meant->cuda && (meant->cuda->error || !at_file_scope(meant)))
        cuda_load_name(p, meant);
    return at_file_scope(meant) ? at_file_scope(meant) : cuda_lookup_member(p, name);
}

void cuda_explain_unknown(parser *p, const token *name) {
    const char *spelling = name->symbol->name;
    if (name->symbol->cuda && name->symbol->cuda->is_host_only)
        FAIL(p, name, "'%s' belongs to the host; device code needs it to be __device__", spelling);
    if (token_is_named(name, "asm") || token_is_named(name, "__asm__") ||
        token_is_named(name, "__asm"))
        FAIL(p, name, "inline PTX is not supported; use an intrinsic or plain C");
    if (token_is_named(name, "clock") || token_is_named(name, "clock64") ||
        token_is_named(name, "clock_t"))
        FAIL(p, name, "kernels have no clock; time them with events from the host");
    if (strstr(spelling, "::"))
        FAIL(p, name,
             "'%s' is not known here: C++ libraries and classes are not supported; use "
             "plain structs and functions",
             spelling);
}
