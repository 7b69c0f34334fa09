/* The grammar of random kernels. Every text that it derives is a twin file with one right result.
 *
 * In a rule's text, `$` and a letter stand for one of that symbol's rules, or for:
 *     $T, $M   an integer type, or one that buffers have    $t   the rule's latest such type
 *     $n       a number from 0 to 7                         $N   an awkward 64-bit number
 *     $K       the counter that this loop declares          $k   a counter in scope
 *     $u, $U   an expression or a condition with the same value in the whole group
 *     $b       statements, in the rule's kind of body       $g   1 with GROUPS, else 0
 *     $m       1 with MAY_ROAM, else 0
 *     $R       PUT, or nothing in the rest of the line */
#ifndef RUNNEL_TESTS_RANDOM_GRAMMAR_H
#define RUNNEL_TESTS_RANDOM_GRAMMAR_H

#include <stddef.h>

/* What holds at a place in the kernel. */
typedef enum grammar_fact {
    GROUPS = 1 << 0,    /* the kernel has a group size and local memory */
    MAY_VARY = 1 << 1,  /* values may differ between a group's items */
    MAY_NEST = 1 << 2,  /* there is room for a rule that recurses */
    TOGETHER = 1 << 3,  /* the whole group gets here, or none of it */
    WRITING = 1 << 4,   /* an item may use only its own cell of local memory */
    READING = 1 << 5,   /* no item writes local memory */
    MAY_BREAK = 1 << 6, /* these jumps take no item past a barrier */
    MAY_CONTINUE = 1 << 7,
    MAY_RETURN = 1 << 8,
    MAY_QUIT = 1 << 9, /* this is the kernel's own body */
    MAY_CALL_LEAF = 1 << 10,
    MAY_CALL_ANY = 1 << 11,
    APART = 1 << 12,    /* the opposite of TOGETHER */
    MAY_ROAM = 1 << 13, /* divergent loops, any address; else a GPU thread takes several items */
} grammar_fact;

typedef enum grammar_body {
    BODY_SAME,
    BODY_APART, /* only some items run it */
    BODY_LOOP_TOGETHER,
    BODY_LOOP_APART,
    BODY_CASE_TOGETHER,
    BODY_CASE_APART,
    BODY_WRITING,
    BODY_LEAF_HELPER,
    BODY_INNER_HELPER,
    BODY_GROUP_HELPER,
    BODY_KERNEL,
} grammar_body;

typedef struct grammar_rule {
    char symbol;
    unsigned weight;
    unsigned needs; /* grammar_fact bits */
    const char *text;
    grammar_body body;
} grammar_rule;

/* A symbol's rules stand together. The first needs nothing, and no seed leaves it out. */
extern const grammar_rule grammar_rules[];
extern const size_t grammar_rule_count;

#endif
