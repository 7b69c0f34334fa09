/* Runs the front end for tests, and catches its failures. */
#include "harness.h"

#include "front/preprocess.h"

#include <string.h>

static jmp_buf trap;
static arena program = {.trap = &trap};
static arena scratch = {.trap = &trap};

arena *harness_scratch(void) {
    return &scratch;
}

int harness_release(void **state) {
    (void)state;
    arena_free(&program);
    arena_free(&scratch);
    return 0;
}

front_source harness_source(const char *code) {
    return (front_source){
        .file = {.name = "k.cl", .bytes = code, .length = (uint32_t)strlen(code)}};
}

static front_unit *build(const front_source *sources, uint32_t count) {
    front_unit *unit = front_parse(&program, sources, count);
    for (uint32_t i = 0; i < front_kernel_count(unit) && !sources->is_partial; i++)
        ir_validate(&program, front_lower_kernel(unit, i), "the front end");
    return unit;
}

front_unit *harness_try(const front_source *sources, uint32_t count) {
    arena_free(&program);
    if (setjmp(trap))
        return NULL;
    return build(sources, count);
}

front_unit *harness_build(const front_source *sources, uint32_t count) {
    front_unit *unit = harness_try(sources, count);
    if (!unit)
        test_fail("refused: %s", rn_error_message());
    return unit;
}

front_unit *harness_accept(const char *code) {
    front_source source = harness_source(code);
    return harness_build(&source, 1);
}

void harness_refuse_sources(const front_source *sources, uint32_t count, const char *expected) {
    if (harness_try(sources, count))
        test_fail("accepted, though \"%s\" was expected", expected);
    if (!strstr(rn_error_message(), expected) || program.status == RN_ERROR_INTERNAL)
        test_fail("expected \"%s\", got: %s", expected, rn_error_message());
}

void harness_refuse(const char *code, const char *expected) {
    front_source source = harness_source(code);
    harness_refuse_sources(&source, 1, expected);
}

static const char *spell_tokens(const front_source *source) {
    symbol_table symbols = {0};
    preprocess_inputs inputs = {0};
    text out = {.memory = &program};
    for (const token *t = preprocess(&program, source, &symbols, &inputs); t->kind != TOKEN_END;
         t++)
        text_printf(&out, "%s%.*s", out.length ? " " : "", (int)t->length, token_bytes(t));
    return text_string(&out);
}

const char *harness_preprocess(const front_source *source) {
    arena_free(&program);
    if (setjmp(trap))
        return rn_error_message();
    return spell_tokens(source);
}
