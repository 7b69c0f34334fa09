/* #pragma and _Pragma. Unknown pragmas are ignored, as C requires. */
#include "front/preprocess.h"

#include "front/literal.h"

#include <string.h>

static bool word_is(token_span words, uint32_t index, const char *name) {
    return index < words.count && token_is_named(&words.items[index], name);
}

static void emit_marker(preprocessor *pp, const token *at, token_kind kind, const char *spelling) {
    token marker = {.place = at->place, .bytes = spelling, .kind = kind};
    marker.length = (uint32_t)strlen(spelling);
    preprocess_emit(pp, marker);
}

/* The count is a constant expression, so it is left for the parser. */
static void emit_unroll(preprocessor *pp, const token *at, token_span count) {
    token_list expanded = macro_expand_all(pp, count);
    emit_marker(pp, at, TOKEN_UNROLL, "#pragma unroll");
    emit_marker(pp, at, TOKEN_OPEN_PAREN, "(");
    for (uint32_t i = 0; i < expanded.count; i++) {
        expanded.items[i].place = at->place;
        preprocess_emit(pp, expanded.items[i]);
    }
    emit_marker(pp, at, TOKEN_CLOSE_PAREN, ")");
}

/* Extensions are always enabled; each that exists has a macro. */
static void check_extension(preprocessor *pp, const token *name) {
    if (name->kind == TOKEN_NAME && !name->symbol->macro && !token_is_named(name, "all"))
        preprocess_warn(pp, name,
                        arena_printf(pp->memory, "unknown extension '%s'", name->symbol->name));
}

void pragma_obey(preprocessor *pp, token_span words) {
    if (word_is(words, 0, "once")) {
        VEC_PUSH(pp->memory, &pp->once_hashes, include_current(pp)->content_hash);
    } else if (word_is(words, 0, "unroll")) {
        emit_unroll(pp, words.items, (token_span){words.items + 1, words.count - 1});
    } else if (word_is(words, 0, "nounroll")) {
        emit_unroll(pp, words.items, macro_lex_at(pp, words.items, "1"));
    } else if (word_is(words, 0, "OPENCL") || word_is(words, 0, "STDC")) {
        if (word_is(words, 1, "FP_CONTRACT"))
            pp->may_contract = !word_is(words, 2, "OFF") && !pp->source->is_library;
        else if (word_is(words, 1, "EXTENSION") && word_is(words, 4, "enable"))
            check_extension(pp, &words.items[2]);
    }
}

void pragma_obey_operator(preprocessor *pp, const token *keyword) {
    token open = macro_next(pp);
    token string = macro_next(pp);
    token close = macro_next(pp);
    if (open.kind != TOKEN_OPEN_PAREN || string.kind != TOKEN_STRING ||
        close.kind != TOKEN_CLOSE_PAREN)
        FAIL_AT(pp->memory, keyword, "_Pragma needs a string in parentheses");
    text line = {.memory = pp->memory};
    literal_string(&line, &string);
    macro_charge(pp, keyword, line.length);
    pragma_obey(pp, macro_lex_at(pp, keyword, text_string(&line)));
}
