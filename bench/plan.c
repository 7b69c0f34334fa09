/* Turns a case and a size into numbers: the launch, the values, and where each buffer's data lies.
 */
#include "cases.h"

enum {
    PAGE_BYTES = 4096
};

static const size_t type_bytes[] = {
    [TYPE_UCHAR] = 1, [TYPE_UCHAR4] = 4, [TYPE_CHAR] = 1,  [TYPE_SHORT] = 2,   [TYPE_HALF] = 2,
    [TYPE_INT] = 4,   [TYPE_UINT] = 4,   [TYPE_FLOAT] = 4, [TYPE_FLOAT4] = 16, [TYPE_DOUBLE] = 8,
};

static size_t round_up(size_t value, size_t step) {
    return (value + step - 1) / step * step;
}

static planned_arg plan_arg(const bench_arg *spec, double columns, double rows) {
    planned_arg arg = {.spec = spec, .element_bytes = type_bytes[spec->type]};
    const bench_amount *terms = &spec->amount;
    double amount = terms->plus + terms->per_item * columns * rows + terms->per_column * columns +
                    terms->per_row * rows;
    if (spec->texture_scale > 0) {
        arg.texels[0] = (size_t)(columns * spec->texture_scale);
        arg.texels[1] = (size_t)(rows * spec->texture_scale);
        arg.size_bytes = arg.texels[0] * arg.texels[1] * arg.element_bytes;
    } else if (spec->role != ROLE_VALUE) {
        arg.size_bytes = (size_t)amount * arg.element_bytes;
    } else if (spec->type == TYPE_UCHAR) {
        arg.value.u8 = (uint8_t)amount;
    } else if (spec->type == TYPE_FLOAT) {
        arg.value.f32 = (float)amount;
    } else if (spec->type == TYPE_DOUBLE) {
        arg.value.f64 = amount;
    } else {
        arg.value.i32 = (int32_t)amount;
    }
    return arg;
}

bench_plan bench_plan_make(const bench_case *spec, bench_size size) {
    size_t columns = spec->extent[size][0], rows = spec->extent[size][1];
    bench_plan plan = {
        .spec = spec,
        .kernel = spec->kernel ? spec->kernel : spec->name,
        .rank = rows ? 2 : 1,
        .global_size = {spec->values_per_item ? columns / spec->values_per_item : columns,
                        rows ? rows : 1},
    };
    size_t view_start = spec->view_start;
    for (size_t i = 0; i < MAX_ARGS && spec->args[i].role != ROLE_NONE; i++) {
        planned_arg arg = plan_arg(&spec->args[i], (double)columns, (double)plan.global_size[1]);
        if (arg.size_bytes) {
            arg.offset_bytes = plan.data_bytes;
            arg.view_start = view_start;
            plan.data_bytes += round_up(arg.size_bytes, PAGE_BYTES);
            view_start += spec->view_step;
        }
        plan.args[plan.arg_count++] = arg;
    }
    return plan;
}

bool bench_plan_peer_size(const bench_plan *plan, const size_t local_size[2],
                          size_t global_size[2]) {
    /* The peers of stream kernels test their index, so they may run past the end. */
    bool may_pad = plan->spec->family == FAMILY_STREAM;
    for (size_t axis = 0; axis < 2; axis++) {
        size_t step = local_size[axis] ? local_size[axis] : 1;
        if (may_pad && !local_size[0] && axis == 0)
            step = PAGE_BYTES; /* leaves the driver divisors to choose from */
        global_size[axis] = round_up(plan->global_size[axis], step);
        if (global_size[axis] != plan->global_size[axis] && !may_pad)
            return false;
    }
    return true;
}
