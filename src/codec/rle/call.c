/* The steps that every call of the run-length codec shares. */
#include "codec/rle/call.h"

#include "algo/cache.h"
#include "runtime/attachment.h"

#include <assert.h>
#include <inttypes.h>
#include <runnel/algo.h>
#include <stdio.h>

enum {
    RESERVED_WORDS = 8,
};

rn_status rle_refuse_null(const char *name, size_t *size) {
    if (size)
        *size = 0;
    return ERROR_SET(RN_ERROR_ARGUMENT, "%s: the descriptor is null", name);
}

uint64_t rle_size_bytes(const rn_buffer *buffer) {
    return buffer ? rn_buffer_describe(buffer)->size_bytes : 0;
}

uint64_t rle_length(const rn_buffer *buffer) {
    return buffer ? rn_buffer_describe(buffer)->element_count : 0;
}

bool rle_begin(rle_call *call, rle_common common) {
    *call = (rle_call){.common = common, .outcome.prefix = common.name};
    const rn_buffer *any = common.decoded ? common.decoded : common.encoded;
    call->device = common.texture ? rn_texture_describe(common.texture)->device
                   : any          ? rn_buffer_describe(any)->device
                                  : NULL;
    for (size_t i = 0; i < RESERVED_WORDS; i++)
        outcome_require(&call->outcome, common.reserved[i] == 0, "`reserved` must be zero");
    outcome_require(&call->outcome, !common.decoded || !common.texture,
                    "the decoded data is given both as a buffer and as a texture");
    if (!outcome_require(&call->outcome, call->device, "there is no input"))
        return false;
    call->info = rn_device_describe(call->device);
    call->is_general = device_is_general(call->device);
    call->is_serial =
        algo_schedule_of(call->device) == ALGO_CHUNKS && call->info->subgroup_items == 32;
    outcome_require(&call->outcome,
                    !common.report || rle_size_bytes(common.report) >= RN_RLE_REPORT_BYTES,
                    "`report` needs %d bytes", RN_RLE_REPORT_BYTES);
    call->report = common.report ? rle_bytes(call, "report", common.report, RLE_WRITE)
                                 : rle_scratch(call, sizeof(rle_report));
    return call->outcome.status == RN_OK;
}

rn_status rle_end(rle_call *call, size_t *size) {
    const rle_common *common = &call->common;
    if (size)
        *size = 0;
    if (call->outcome.status == RN_OK && call->staged)
        outcome_try(&call->outcome, rn_texture_copy_from_buffer(common->queue, common->texture,
                                                                NULL, call->staged, NULL));
    rle_report report;
    if (call->outcome.status == RN_OK && !common->report &&
        outcome_try(&call->outcome,
                    rn_buffer_read(common->queue, call->report, 0, sizeof report, &report)))
        outcome_try(&call->outcome, rle_judge(&report, size));
    for (uint32_t i = 0; i < call->held_count; i++) {
        if (call->held[i].is_scratch)
            algo_scratch_give(common->queue, call->held[i].buffer);
        else
            rn_buffer_release(call->held[i].buffer);
    }
    return call->outcome.status;
}

static rn_buffer *hold(rle_call *call, rle_held held) {
    assert(call->held_count < RLE_MAX_HELD);
    call->held[call->held_count++] = held;
    return held.buffer;
}

rn_buffer *rle_view(rle_call *call, rn_buffer *memory, rn_buffer_desc shape) {
    rn_buffer *view = NULL;
    if (call->outcome.status != RN_OK ||
        !outcome_try(&call->outcome, rn_buffer_view(memory, 0, &shape, &view)))
        return NULL;
    return hold(call, (rle_held){.buffer = view});
}

static reach reach_of(const rn_buffer *buffer) {
    return (reach){rn_buffer_describe(buffer)->place, rle_size_bytes(buffer)};
}

rn_buffer *rle_bytes(rle_call *call, const char *name, rn_buffer *buffer, rle_access access) {
    if (!buffer ||
        !outcome_require(&call->outcome, rn_buffer_describe(buffer)->device == call->device,
                         "`%s` is on another device", name))
        return NULL;
    for (uint32_t i = 0; i < call->held_count; i++) {
        const rle_held *other = &call->held[i];
        if (other->name && (access != RLE_READ || other->access != RLE_READ))
            outcome_require(&call->outcome,
                            !reaches_overlap(reach_of(buffer), reach_of(other->buffer)),
                            "`%s` overlaps `%s`", name, other->name);
    }
    rn_buffer *view = rle_view(call, buffer, (rn_buffer_desc){.extent = {rle_size_bytes(buffer)}});
    if (view)
        call->held[call->held_count - 1] = (rle_held){view, name, .access = access};
    return view;
}

rn_buffer *rle_table(rle_call *call, const char *name, rn_buffer *buffer, rle_access access,
                     uint64_t count, uint32_t entry_bytes) {
    const rn_buffer_info *info = rn_buffer_describe(buffer);
    if (!info)
        return NULL;
    outcome_require(&call->outcome,
                    info->scalar == RN_UNTYPED ||
                        (info->scalar < RN_F16 && rn_scalar_bytes(info->scalar) == entry_bytes),
                    "`%s` must hold %" PRIu32 "-bit integers, not %s", name, 8 * entry_bytes,
                    rn_scalar_name(info->scalar));
    outcome_require(&call->outcome, info->size_bytes / entry_bytes >= count,
                    "`%s` needs %" PRIu64 " entries, and has %zu", name, count,
                    info->size_bytes / entry_bytes);
    return rle_bytes(call, name, buffer, access);
}

uint64_t rle_decoded_bytes(const rle_call *call) {
    const rn_texture_info *info = rn_texture_describe(call->common.texture);
    return info ? info->extent[0] * info->extent[1] * info->extent[2] * info->texel_bytes
                : rle_size_bytes(call->common.decoded);
}

rn_buffer *rle_decoded(rle_call *call, const char *name, rle_access access) {
    const rle_common *common = &call->common;
    if (!common->texture)
        return rle_bytes(call, name, common->decoded, access);
    rn_buffer *stand_in = rle_scratch(call, rle_decoded_bytes(call));
    if (stand_in && access != RLE_WRITE)
        outcome_try(&call->outcome, rn_texture_copy_to_buffer(common->queue, common->texture, NULL,
                                                              stand_in, NULL));
    if (access != RLE_READ)
        call->staged = stand_in;
    return stand_in;
}

rn_buffer *rle_scratch(rle_call *call, uint64_t size_bytes) {
    rn_buffer *scratch = NULL;
    if (call->outcome.status != RN_OK ||
        !outcome_try(&call->outcome,
                     algo_scratch_take(call->device, call->common.queue, size_bytes, &scratch)))
        return NULL;
    return hold(call, (rle_held){scratch, .is_scratch = true});
}

void rle_clear(rle_call *call, rn_buffer *buffer, uint64_t size_bytes) {
    const uint32_t zero = 0;
    if (buffer && call->outcome.status == RN_OK)
        outcome_try(&call->outcome,
                    rn_buffer_fill(call->common.queue, buffer, 0, size_bytes, &zero, sizeof zero));
}

void rle_clear_report(rle_call *call) {
    rle_clear(call, call->report, sizeof(rle_report));
}

void rle_define_text(rle_call *call, const char *name, const char *text) {
    assert(call->define_count < RLE_MAX_DEFINES);
    snprintf(call->defines[call->define_count++], RLE_DEFINE_BYTES, "%s=%s", name, text);
}

void rle_define(rle_call *call, const char *name, uint64_t number) {
    assert(call->define_count < RLE_MAX_DEFINES);
    snprintf(call->defines[call->define_count++], RLE_DEFINE_BYTES, "%s=%" PRIu64, name, number);
}

void rle_start_defines(rle_call *call, uint32_t group_items) {
    /* A group's scan is a fraction of the code without subgroups. */
    const uint32_t subgroup_items = call->is_general ? 0 : call->info->subgroup_items;
    call->define_count = call->given_bytes = 0;
    rle_define(call, "GROUP_ITEMS", group_items);
    rle_define(call, "SUBGROUP_ITEMS", subgroup_items <= group_items ? subgroup_items : 0);
}

void rle_define_element(rle_call *call, uint32_t element_bytes, bool has_any_size) {
    call->given_bytes = has_any_size ? element_bytes : 0;
    if (!call->given_bytes)
        rle_define(call, "ELEMENT_BYTES", element_bytes);
}

void rle_launch(rle_call *call, const char *file, const char *kernel, rn_launch_desc grid,
                const rn_arg *args, size_t arg_count) {
    const char *defines[RLE_MAX_DEFINES];
    for (uint32_t i = 0; i < call->define_count; i++)
        defines[i] = call->defines[i];
    rn_kernel *found = NULL;
    grid.queue = call->common.queue;
    grid.mode = call->mode;
    if (call->given_bytes) {
        grid.rank = 2;
        grid.global_size[1] = 1;
        grid.global_offset[1] = call->given_bytes;
    }
    if (call->outcome.status == RN_OK &&
        outcome_try(&call->outcome,
                    algo_kernel(call->device, file, defines, call->define_count, kernel, &found)))
        outcome_try(&call->outcome, rn_kernel_launch(found, &grid, args, arg_count));
}

rn_buffer *rle_sizes(rle_call *call, uint64_t count) {
    return rle_scratch(call, (count + 1) * sizeof(uint64_t));
}

void rle_place(rle_call *call, rn_buffer *sizes, uint64_t count) {
    rn_buffer *numbers = rle_view(call, sizes, (rn_buffer_desc){RN_U64, .extent = {count + 1}});
    if (numbers)
        outcome_try(&call->outcome,
                    RN_SCAN(numbers, numbers, .is_exclusive = true, .queue = call->common.queue));
}
