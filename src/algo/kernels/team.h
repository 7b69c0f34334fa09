/* Folds and scans of an rn_state across a team and across a group of RN_GROUP items. A team is a
 * subgroup of RN_LANES items, or where RN_LANES is 1 a single item. All items call these together.
 */
#pragma once

#define RN_TEAMS (RN_GROUP / RN_LANES)
#define RN_STATE_WORDS (sizeof(rn_state) / sizeof(uint))
#define RN_GROUP_KERNEL kernel __attribute__((reqd_work_group_size(RN_GROUP, 1, 1))) void

typedef union {
    rn_state state;
    uint words[RN_STATE_WORDS];
} rn_state_words;

static uint rn_item(void) {
    return get_local_id(0);
}

static uint rn_lane(void) {
    return RN_TEAMS == 1 ? rn_item() : rn_item() % RN_LANES;
}

static uint rn_team(void) {
    return rn_item() / RN_LANES;
}

static rn_state rn_of_lane(rn_state own, uint lane) {
    rn_state_words moved;
    moved.state = own;
#if RN_LANES > 1
    RN_EACH (k, RN_STATE_WORDS)
        moved.words[k] = sub_group_shuffle(moved.words[k], lane);
#endif
    return moved.state;
}

/* Gives the same bits. A compiler that could see that would keep each bit that was packed in a
 * register of its own. */
static uint rn_hide(uint bits) {
#if RN_LANES > 1
    bits = sub_group_shuffle(bits, rn_lane());
#endif
    return bits;
}

/* Inclusive, in each part of `width` lanes. Ranges that are not in order need RN_COMMUTES. */
static rn_state rn_scan_lanes(rn_inputs c, rn_state own, uint width) {
#pragma unroll
    for (uint distance = 1; distance < width; distance *= 2) {
        const rn_state below = rn_of_lane(own, rn_lane() - distance);
        if (rn_lane() % width >= distance)
            own = rn_merge(c, below, own);
    }
    return own;
}

/* The same for a whole team whose states are single positions. One ballot tells each lane how far
 * back its run goes, so that only the values need to move. */
static rn_state rn_scan_positions(rn_inputs c, rn_state own) {
#if RN_RESTARTS && RN_LANES == 32
    const uint marks = sub_group_ballot(own.count).x << (31 - rn_lane());
    const uint reach = min(clz(marks), rn_lane());
#pragma unroll
    for (uint distance = 1; distance < RN_LANES; distance *= 2) {
        const rn_state below = rn_of_lane(own, rn_lane() - distance);
        if (reach >= distance)
            own = rn_join_values(c, below, own);
    }
    own.count = popcount(marks);
    return own;
#else
    return rn_scan_lanes(c, own, RN_LANES);
#endif
}

static rn_state rn_fold_team(rn_inputs c, rn_state own) {
    return rn_of_lane(rn_scan_lanes(c, own, RN_LANES), RN_LANES - 1);
}

/* Gives the fold of the lanes before this one. */
static rn_state rn_scan_team(rn_inputs c, rn_state own, rn_state *total) {
    const rn_state through = rn_scan_lanes(c, own, RN_LANES);
    const rn_state before = rn_of_lane(through, rn_lane() - 1);
    *total = rn_of_lane(through, RN_LANES - 1);
    return rn_lane() ? before : rn_none();
}

/* Teams are taken in rakes, so that no item folds more than a few of them. */
#define RN_RAKE (RN_TEAMS > 32 ? 16 : 1)
#define RN_RAKES (RN_TEAMS / RN_RAKE)

/* Gives the fold of the teams before this one, from the left. `slots` has RN_TEAMS, and needs a
 * barrier before it is used again. */
static rn_state rn_scan_teams(rn_inputs c, local rn_state *slots, rn_state own, rn_state *total) {
    const uint team = rn_team();
    *total = own;
    if (RN_TEAMS == 1)
        return rn_none();
    if (rn_lane() == 0)
        slots[team] = own;
    barrier(CLK_LOCAL_MEM_FENCE);
#if RN_RAKE > 1
    if (rn_item() < RN_RAKES) {
        local rn_state *rake = slots + rn_item() * RN_RAKE;
        for (uint k = 1; k < RN_RAKE; k++)
            rake[k] = rn_merge(c, rake[k - 1], rake[k]);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
#endif
    rn_state before = rn_none(), all = before;
    for (uint rake = 0; rake < RN_RAKES; rake++) {
        before = rake == team / RN_RAKE ? all : before;
        all = rn_merge(c, all, slots[rake * RN_RAKE + RN_RAKE - 1]);
    }
    *total = all;
    return team % RN_RAKE ? rn_merge(c, before, slots[team - 1]) : before;
}
