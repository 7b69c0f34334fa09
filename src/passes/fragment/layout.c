/* Decides how many items a fragment takes for each output. As many as fill whole texels are best,
 * because a plane is then the output, and needs no further pass to put its bytes in place. */
#include "passes/fragment/fragment.h"
#include "passes/gpu/gpu.h"

enum {
    MAX_FRAGMENT_COST = 4000, /* each lane is a copy of the body, for the driver to compile */
    MAX_RECORD_BYTES = 64     /* of several items */
};

/* Items with loops keep a fragment each: they would share llvmpipe's allowance of trips. */
static uint32_t affordable_lanes(const ir_function *function) {
    if (ir_block_contains(&function->body, IR_LOOP) || ir_block_contains(&function->body, IR_SLOT))
        return 1;
    return MAX_FRAGMENT_COST / (ir_block_cost(&function->body) + 1);
}

static uint32_t lanes_for(uint32_t element_bytes, uint32_t affordable) {
    uint32_t lanes = FRAGMENT_TEXEL_BYTES / gpu_widest_piece(element_bytes);
    while (lanes > 1 && (lanes > affordable || lanes * element_bytes > MAX_RECORD_BYTES))
        lanes /= 2;
    return lanes;
}

static void add_output(arena *memory, const kernel_signature *signature, uint32_t index,
                       uint32_t lanes, fragment_layout *layout) {
    const kernel_param *param = &signature->params[index];
    const uint32_t record_bytes = lanes * param->element.size_bytes;
    if (record_bytes > (FRAGMENT_MAX_PLANES - layout->plane_count) * FRAGMENT_TEXEL_BYTES)
        source_fail(memory, param->place, RN_ERROR_UNSUPPORTED,
                    "with '%s' the outputs' elements pass fragment mode's limit of %d bytes",
                    param->name, FRAGMENT_MAX_PLANES * FRAGMENT_TEXEL_BYTES);
    fragment_output *output = &layout->outputs[layout->output_count++];
    *output = (fragment_output){(uint16_t)index, (uint16_t)lanes, (uint16_t)record_bytes,
                                (uint16_t)layout->plane_count};
    layout->plane_count += fragment_plane_count(output);
}

static void check_inputs(arena *memory, const fragment_rules *rules) {
    for (uint32_t i = 0, inputs = 0; i < rules->signature->param_count; i++) {
        const kernel_param *param = &rules->signature->params[i];
        inputs += kernel_has_memory(param) && param->role != KERNEL_STREAM_OUT;
        if (inputs > rules->texture_count)
            source_fail(memory, param->place, RN_ERROR_UNSUPPORTED,
                        "with '%s' the kernel reads %u streams and textures, but the device allows "
                        "a fragment shader %u",
                        param->name, inputs, rules->texture_count);
    }
}

bool fragment_has_status(const ir_function *function) {
    IR_EACH (node, &function->body)
        if (node->op == IR_QUERY && node->query.what == IR_STATUS_WORD)
            return true;
    return false;
}

void fragment_lay_out(arena *memory, const ir_function *function, const fragment_rules *rules,
                      fragment_layout *layout) {
    check_inputs(memory, rules);
    const kernel_signature *signature = rules->signature;
    const uint32_t affordable = affordable_lanes(function);
    if (fragment_has_status(function))
        layout->report =
            rules->has_storage ? FRAGMENT_REPORTS_TO_BUFFER : FRAGMENT_REPORTS_TO_TARGET;
    for (uint32_t lanes = 1; lanes <= FRAGMENT_MAX_LANES; lanes *= 2)
        for (uint32_t i = 0; i < signature->param_count; i++)
            if (signature->params[i].role == KERNEL_STREAM_OUT &&
                lanes_for(signature->params[i].element.size_bytes, affordable) == lanes)
                add_output(memory, signature, i, lanes, layout);
    layout->target_count = rules->target_count - (layout->report == FRAGMENT_REPORTS_TO_TARGET);
    uint32_t most = 0;
    for (fragment_pass pass = {0}; fragment_next_pass(layout, &pass); layout->pass_count++)
        most = pass.plane_count > most ? pass.plane_count : most;
    layout->target_count = most;
}
