/* Derives a random kernel from the grammar, keeping track of what holds at each place. */
#include "random/generate.h"

#include "random/grammar.h"
#include "support/files.h"
#include "support/seeded.h"
#include "support/test.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_BODY_DEPTH = 4,
    MAX_EXPRESSION_DEPTH = 4,
    JUMPS = MAY_BREAK | MAY_CONTINUE | MAY_RETURN,
};

typedef struct generator {
    recipe *plan;
    seeded random;
    unsigned *weights; /* of each rule, for this seed */
    FILE *text;
    unsigned dropped_depth;
    uint32_t result_percent; /* of the variables that are stored at the end */
    uint32_t type_count, first_type;
    int statements_left; /* in this function, before nesting stops */
} generator;

typedef struct place {
    unsigned facts;
    unsigned body_depth, expression_depth, loop_depth;
} place;

static void expand_text(generator *g, place at, const grammar_rule *rule);

static void PRINTF_LIKE(2, 3) emit(generator *g, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    if (!g->dropped_depth)
        vfprintf(g->text, format, arguments);
    va_end(arguments);
}

static void emit_line_break(generator *g, place at) {
    emit(g, "\n%*s", (int)at.body_depth * 4, "");
}

/* A dropped part is still derived, so that it uses up the same random numbers. */
static uint32_t begin_part(generator *g, const char *substitute) {
    uint32_t part = g->plan->part_count++;
    assert_true(part < RECIPE_MAX_PARTS);
    if (g->plan->is_dropped[part]) {
        emit(g, "%s", substitute);
        g->dropped_depth++;
    }
    return part;
}

static void end_part(generator *g, uint32_t part) {
    g->dropped_depth -= g->plan->is_dropped[part];
    g->plan->part_ends[part] = g->plan->part_count;
}

static const grammar_rule *choose_rule(generator *g, char symbol, unsigned facts) {
    const grammar_rule *chosen = NULL;
    unsigned total = 0;
    facts |= facts & TOGETHER ? 0 : APART;
    for (size_t i = 0; i < grammar_rule_count; i++) {
        const grammar_rule *rule = &grammar_rules[i];
        if (rule->symbol != symbol || (rule->needs & ~facts))
            continue;
        total += g->weights[i];
        if (!chosen || seeded_below(&g->random, total) < g->weights[i])
            chosen = rule;
    }
    if (!chosen)
        test_fail("the grammar has no rule for $%c", symbol);
    return chosen;
}

static void expand_symbol(generator *g, place at, char symbol) {
    bool is_part = symbol == 'e' || symbol == 'c';
    at.expression_depth += strchr("ecfV", symbol) != NULL;
    bool may_nest = at.expression_depth <= seeded_below(&g->random, MAX_EXPRESSION_DEPTH + 1);
    uint32_t part = is_part ? begin_part(g, "1") : 0;
    expand_text(g, at, choose_rule(g, symbol, at.facts | (may_nest ? MAY_NEST : 0)));
    if (is_part)
        end_part(g, part);
}

/* A jump that only some items take must not pass a barrier of the code around it. */
static unsigned parted(unsigned facts) {
    return facts & TOGETHER ? facts & ~(unsigned)(TOGETHER | JUMPS) : facts;
}

static unsigned facts_in_body(unsigned facts, grammar_body body) {
    unsigned group = facts & GROUPS ? GROUPS | TOGETHER | READING : 0;
    unsigned helper = MAY_VARY | MAY_RETURN | (facts & (GROUPS | MAY_ROAM));
    switch (body) {
    case BODY_SAME: break;
    case BODY_APART: return parted(facts);
    case BODY_LOOP_TOGETHER: return facts | MAY_BREAK | MAY_CONTINUE;
    case BODY_LOOP_APART: return parted(facts) | MAY_BREAK | MAY_CONTINUE;
    case BODY_CASE_TOGETHER: return facts | MAY_BREAK;
    case BODY_CASE_APART: return parted(facts) | MAY_BREAK;
    case BODY_WRITING: return (parted(facts) & ~(unsigned)READING) | WRITING;
    case BODY_LEAF_HELPER: return helper;
    case BODY_INNER_HELPER: return helper | MAY_CALL_LEAF;
    case BODY_GROUP_HELPER: return helper | group | MAY_CALL_LEAF;
    case BODY_KERNEL: return facts | group | MAY_QUIT | MAY_CALL_LEAF | MAY_CALL_ANY;
    }
    return facts;
}

static place enter_body(place at, grammar_body body) {
    at.facts = facts_in_body(at.facts, body);
    at.body_depth++;
    at.expression_depth = 0;
    at.loop_depth += body == BODY_LOOP_TOGETHER || body == BODY_LOOP_APART;
    return at;
}

static void expand_body(generator *g, place outer, grammar_body body) {
    place at = enter_body(outer, body);
    bool is_function = outer.body_depth == 0;
    if (is_function)
        g->statements_left = body == BODY_KERNEL ? (int)seeded_below(&g->random, 6) *
                                                       (int)seeded_below(&g->random, 9)
                                                 : 4;
    uint32_t whole = begin_part(g, "");
    uint32_t count = 1 + seeded_below(&g->random, 3);
    for (uint32_t i = 0; i < count || (is_function && g->statements_left > 0); i++) {
        bool may_nest = --g->statements_left > 0 && at.body_depth <= MAX_BODY_DEPTH;
        uint32_t part = begin_part(g, "");
        emit_line_break(g, at);
        expand_text(g, at, choose_rule(g, 's', at.facts | (may_nest ? MAY_NEST : 0)));
        end_part(g, part);
    }
    if (!is_function)
        emit_line_break(g, outer);
    end_part(g, whole);
}

/* Where the group is together, it agrees on every counter. */
static void emit_counter(generator *g, place at) {
    if (at.loop_depth)
        emit(g, "k%u", seeded_below(&g->random, at.loop_depth));
    else
        emit(g, "small");
}

/* Gives the end of the line. */
static const char *emit_result(generator *g, const char *rest) {
    const char *end = strchr(rest, '\n');
    uint32_t part = begin_part(g, "");
    if (seeded_chance(&g->random, g->result_percent))
        emit(g, "PUT%.*s;", (int)(end - rest), rest);
    end_part(g, part);
    return end;
}

/* Some seeds keep to one or two widths. */
static const char *choose_type(generator *g, bool is_in_buffers) {
    static const char *const types[][2] = {
        {"uchar", "char"}, {"short", "ushort"}, {"int", "uint"}, {"ulong", "long"}};
    uint32_t width = (g->first_type + seeded_below(&g->random, g->type_count)) % COUNT_OF(types);
    return types[width][!is_in_buffers && seeded_chance(&g->random, 50)];
}

static void expand_text(generator *g, place at, const grammar_rule *rule) {
    const char *type = "";
    place agreed = at;
    agreed.facts &= ~(unsigned)MAY_VARY;
    for (const char *next = rule->text; *next;) {
        char letter = *next++;
        if (letter == '\n') {
            emit_line_break(g, at);
            continue;
        }
        if (letter != '$') {
            emit(g, "%c", letter);
            continue;
        }
        switch (letter = *next++) {
        case 'T':
        case 'M': emit(g, "%s", type = choose_type(g, letter == 'M')); break;
        case 't': emit(g, "%s", type); break;
        case 'n': emit(g, "%u", seeded_below(&g->random, 8)); break;
        case 'N':
            emit(g, "0x%" PRIx64 "UL",
                 seeded_awkward(&g->random, 8U << seeded_below(&g->random, 4)));
            break;
        case 'K': emit(g, "k%u", at.loop_depth); break;
        case 'k': emit_counter(g, at); break;
        case 'u': expand_symbol(g, agreed, 'e'); break;
        case 'U': expand_symbol(g, agreed, 'c'); break;
        case 'b': expand_body(g, at, rule->body); break;
        case 'g': emit(g, "%d", (at.facts & GROUPS) != 0); break;
        case 'm': emit(g, "%d", (at.facts & MAY_ROAM) != 0); break;
        case 'R': next = emit_result(g, next); break;
        default: expand_symbol(g, at, letter); break;
        }
    }
}

/* Each seed leaves out some rules and favours others, which reaches rare combinations sooner than
 * one mixture for all. */
static unsigned *draw_weights(seeded *random) {
    static const unsigned factors[] = {0, 1, 1, 3};
    unsigned *weights = test_zeroed(grammar_rule_count, sizeof *weights);
    for (size_t i = 0; i < grammar_rule_count; i++) {
        bool is_first = i == 0 || grammar_rules[i].symbol != grammar_rules[i - 1].symbol;
        unsigned factor = is_first ? 1 : factors[seeded_below(random, COUNT_OF(factors))];
        weights[i] = grammar_rules[i].weight * factor;
    }
    return weights;
}

char *generate_kernel(recipe *plan) {
    char *text = NULL;
    size_t length = 0;
    generator g = {plan, {plan->seed}, .text = open_memstream(&text, &length)};
    assert_non_null(g.text);
    g.weights = draw_weights(&g.random);
    plan->part_count = 0;
    g.result_percent = seeded_chance(&g.random, 30) ? 100 : 20;
    g.first_type = seeded_below(&g.random, 3);
    g.type_count = 1 + seeded_below(&g.random, 4);
    static const unsigned kinds[] = {0, MAY_ROAM, MAY_ROAM, MAY_ROAM | GROUPS, MAY_ROAM | GROUPS};
    place start = {.facts = MAY_VARY | kinds[seeded_below(&g.random, COUNT_OF(kinds))]};
    expand_text(&g, start, &(grammar_rule){.text = test_files[0].bytes});
    assert_int_equal(fclose(g.text), 0);
    free(g.weights);
    return text;
}
