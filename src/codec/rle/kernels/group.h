/* Scans across a group of GROUP_ITEMS work-items. SUBGROUP_ITEMS is 0 where there are no subgroups;
 * local memory then stands in for them. */
#pragma once

#define GROUP_KERNEL kernel __attribute__((reqd_work_group_size(GROUP_ITEMS, 1, 1)))
#define ADD(a, b) ((a) + (b))
#define XOR(a, b) ((a) ^ (b))

static uint own_item(void) {
    return get_local_id(0);
}

static void meet(void) {
    barrier(CLK_LOCAL_MEM_FENCE);
}

#if SUBGROUP_ITEMS
#define TEAM_ITEMS SUBGROUP_ITEMS
#define TEAMS (GROUP_ITEMS / TEAM_ITEMS)
#define SCAN_ROOM TEAMS
#define TEAM_SCAN(T, JOIN, room, value, before)                                                    \
    T through = value;                                                                             \
    _Pragma("unroll") for (uint step = 1; step < TEAM_ITEMS; step *= 2) {                          \
        T other = sub_group_shuffle_up(through, step);                                             \
        T added = own_item() % TEAM_ITEMS >= step ? other : 0;                                     \
        through = JOIN(through, added);                                                            \
        before = JOIN(before, added);                                                              \
    }
#else
#define TEAM_ITEMS 16
#define TEAMS (GROUP_ITEMS / TEAM_ITEMS)
#define SCAN_ROOM (TEAMS + GROUP_ITEMS)
#define TEAM_SCAN(T, JOIN, room, value, before)                                                    \
    room[TEAMS + own_item()] = value;                                                              \
    meet();                                                                                        \
    for (uint other = own_item() & -TEAM_ITEMS; other < own_item(); other++)                       \
        before = JOIN(before, room[TEAMS + other]);
#endif

/* Defines a function that joins the values of the earlier items, and gives everybody the total.
 * `room` has SCAN_ROOM elements, and a barrier must come before its next use. */
#define DEFINE_GROUP_SCAN(name, T, JOIN)                                                           \
    static T name(local T *room, T value, T *total) {                                              \
        T before = 0, all = 0;                                                                     \
        TEAM_SCAN(T, JOIN, room, value, before)                                                    \
        if (own_item() % TEAM_ITEMS == TEAM_ITEMS - 1)                                             \
            room[own_item() / TEAM_ITEMS] = JOIN(before, value);                                   \
        meet();                                                                                    \
        _Pragma("unroll") for (uint team = 0; team < TEAMS; team++) {                              \
            before = team == own_item() / TEAM_ITEMS ? JOIN(before, all) : before;                 \
            all = JOIN(all, room[team]);                                                           \
        }                                                                                          \
        *total = all;                                                                              \
        return before;                                                                             \
    }

DEFINE_GROUP_SCAN(sum_before, uint, ADD)
DEFINE_GROUP_SCAN(long_sum_before, ulong, ADD)
DEFINE_GROUP_SCAN(xor_before, uint, XOR)

/* Lists the positions of the bits of `word`, counted from `position`. Gives the next free place. */
static uint list_bits(local ushort *list, uint place, uint word, uint position) {
    for (; word; word &= word - 1)
        list[place++] = position + ctz(word);
    return place;
}
