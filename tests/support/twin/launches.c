/* Reads a case's list of launches. */
#include "support/twin/launches.h"

#include "support/test.h"

#include <stdlib.h>
#include <string.h>

static bool accept(launches *list, const char *sign) {
    if (strncmp(list->rest, sign, strlen(sign)) != 0)
        return false;
    list->rest += strlen(sign);
    return true;
}

static size_t read_number(launches *list) {
    char *end = NULL;
    size_t number = strtoull(list->rest, &end, 10);
    if (end == list->rest)
        test_fail("a list of launches needs a number at \"%s\"", list->rest);
    list->rest = end;
    return number;
}

/* Reads the axes after the first, and gives the rank. */
static uint32_t read_other_axes(launches *list, size_t values[3]) {
    uint32_t rank = 1;
    while (rank < 3 && accept(list, "x"))
        values[rank++] = read_number(list);
    return rank;
}

static bool read_part(launches *list, const char *sign, size_t values[3]) {
    if (!accept(list, sign))
        return false;
    values[0] = read_number(list);
    read_other_axes(list, values);
    return true;
}

static void read_word(launches *list) {
    case_launch *launch = &list->launch;
    *launch = (case_launch){.global_size = {read_number(list), 1, 1}, .local_size = {1, 1, 1}};
    list->last_width = accept(list, "..") ? read_number(list) : 0;
    launch->rank = read_other_axes(list, launch->global_size);
    launch->has_local_size = read_part(list, "/", launch->local_size);
    read_part(list, "+", launch->global_offset);
    list->rest += strspn(list->rest, " ");
}

bool launches_next(launches *list) {
    case_launch *launch = &list->launch;
    if (launch->global_size[0] < list->last_width)
        launch->global_size[0]++;
    else if (*list->rest)
        read_word(list);
    else
        return false;
    launch->items = launch->global_size[0] * launch->global_size[1] * launch->global_size[2];
    launch->group_items = launch->local_size[0] * launch->local_size[1] * launch->local_size[2];
    launch->index = list->count++;
    return true;
}

static void print_part(const char *sign, const size_t values[3], uint32_t rank) {
    for (uint32_t axis = 0; axis < rank; axis++)
        print_message("%s%zu", axis ? "x" : sign, values[axis]);
}

void launches_print(const case_launch *launch) {
    print_part("", launch->global_size, launch->rank);
    if (launch->has_local_size)
        print_part("/", launch->local_size, launch->rank);
    if (launch->global_offset[0] || launch->global_offset[1] || launch->global_offset[2])
        print_part("+", launch->global_offset, launch->rank);
}
