/* Checks each argument against its parameter, and writes it to the argument block. */
#include "builtins/texture_format.h"
#include "runtime/kernel.h"
#include "runtime/scalar.h"
#include "runtime/texture_format.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

enum {
    WIDE_ACCESS_BYTES = 16
};

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "a number's low bytes come first");

rn_arg rn_arg_buffer(rn_buffer *buffer) {
    return (rn_arg){.kind = RN_ARG_BUFFER, .as.buffer = buffer};
}

rn_arg rn_arg_substream(rn_buffer *buffer, const rn_substream *part) {
    return (rn_arg){.kind = RN_ARG_BUFFER, .as.buffer = buffer, .part = part};
}

rn_arg rn_arg_int(int64_t value) {
    return (rn_arg){.kind = RN_ARG_INT, .as.i = value};
}

rn_arg rn_arg_uint(uint64_t value) {
    return (rn_arg){.kind = RN_ARG_UINT, .as.u = value};
}

rn_arg rn_arg_float(double value) {
    return (rn_arg){.kind = RN_ARG_FLOAT, .as.f = value};
}

rn_arg rn_arg_vector(rn_scalar scalar, uint32_t components, const void *values) {
    return (rn_arg){.kind = RN_ARG_BYTES,
                    .scalar = scalar,
                    .size_bytes = components * rn_scalar_bytes(scalar),
                    .as.bytes = values};
}

rn_arg rn_arg_bytes(const void *bytes, size_t size_bytes) {
    return (rn_arg){.kind = RN_ARG_BYTES, .size_bytes = size_bytes, .as.bytes = bytes};
}

rn_arg rn_arg_local(size_t size_bytes) {
    return (rn_arg){.kind = RN_ARG_LOCAL, .size_bytes = size_bytes};
}

rn_arg rn_arg_texture(rn_texture *texture) {
    return (rn_arg){.kind = RN_ARG_TEXTURE, .as.texture = texture};
}

rn_arg rn_arg_sampler(rn_sampler sampler) {
    return (rn_arg){.kind = RN_ARG_SAMPLER, .as.sampler = sampler};
}

/* One parameter and where its argument goes. */
typedef struct slot {
    const rn_device *device;
    const rn_param_info *param;
    unsigned char *field;
    const backend_memory **memory;
    launch_state *state;
} slot;

static rn_status refuse_kind(const rn_arg *arg, const char *wanted) {
    static const char *const names[] = {
        [RN_ARG_UNSET] = "nothing",
        [RN_ARG_BUFFER] = "a buffer",
        [RN_ARG_INT] = "an integer",
        [RN_ARG_UINT] = "an integer",
        [RN_ARG_FLOAT] = "a floating-point number",
        [RN_ARG_BYTES] = "bytes or a vector",
        [RN_ARG_LOCAL] = "a local size",
        [RN_ARG_TEXTURE] = "a texture",
        [RN_ARG_SAMPLER] = "a sampler",
    };
    return ERROR_SET(RN_ERROR_ARGUMENT, "needs %s, but got %s", wanted,
                     (size_t)arg->kind < COUNT_OF(names) ? names[arg->kind] : "an unknown kind");
}

/* False unless the type holds the value exactly. */
static bool integer_bits(rn_scalar scalar, bool is_negative, uint64_t magnitude, uint64_t *bits) {
    if (scalar_is_float(scalar)) {
        *bits = scalar_float_bits(scalar, is_negative ? -(double)magnitude : (double)magnitude);
        const double held = fabs(scalar_float_value(scalar, *bits));
        return held < 0x1p64 && (uint64_t)held == magnitude;
    }
    const uint64_t all_ones = UINT64_MAX >> (64 - 8 * rn_scalar_bytes(scalar));
    *bits = is_negative ? -magnitude : magnitude;
    if (scalar_is_signed_integer(scalar))
        return magnitude <= all_ones / 2 + is_negative;
    return !is_negative && magnitude <= all_ones;
}

static rn_status pack_number(const slot *to, const rn_arg *arg) {
    const rn_scalar scalar = to->param->scalar;
    uint64_t bits = 0;
    if (arg->kind == RN_ARG_FLOAT) {
        if (!scalar_is_float(scalar))
            return refuse_kind(arg, "an integer");
        bits = scalar_float_bits(scalar, arg->as.f);
    } else {
        const bool is_negative = arg->kind == RN_ARG_INT && arg->as.i < 0;
        const uint64_t magnitude = is_negative ? -arg->as.u : arg->as.u;
        REQUIRE(integer_bits(scalar, is_negative, magnitude, &bits), "cannot hold %s%" PRIu64,
                is_negative ? "-" : "", magnitude);
    }
    memcpy(to->field, &bits, to->param->element_bytes);
    return RN_OK;
}

static rn_status pack_bytes(const slot *to, const rn_arg *arg) {
    const rn_param_info *param = to->param;
    const size_t scalar_bytes = rn_scalar_bytes(arg->scalar);
    REQUIRE(scalar_bytes, "got a vector of %d, which is no rn_scalar", (int)arg->scalar);
    REQUIRE(arg->as.bytes, "got a null pointer to its value");
    if (arg->scalar == RN_UNTYPED)
        REQUIRE(arg->size_bytes == param->element_bytes, "needs %u bytes, but got %zu",
                param->element_bytes, arg->size_bytes);
    else
        REQUIRE(arg->scalar == param->scalar && arg->size_bytes == param->components * scalar_bytes,
                "got a %s",
                scalar_type_name(arg->scalar, (uint32_t)(arg->size_bytes / scalar_bytes)).text);
    memcpy(to->field, arg->as.bytes, arg->size_bytes);
    memset(to->field + arg->size_bytes, 0, param->element_bytes - arg->size_bytes);
    return RN_OK;
}

static rn_status pack_value(const slot *to, const rn_arg *arg) {
    if (arg->kind == RN_ARG_BYTES)
        return pack_bytes(to, arg);
    if (to->param->scalar == RN_UNTYPED)
        return refuse_kind(arg, "bytes");
    if (to->param->components > 1)
        return refuse_kind(arg, "a vector");
    if (arg->kind != RN_ARG_INT && arg->kind != RN_ARG_UINT && arg->kind != RN_ARG_FLOAT)
        return refuse_kind(arg, "a number");
    return pack_number(to, arg);
}

static rn_status check_buffer(const slot *to, const rn_buffer *buffer) {
    const rn_param_info *param = to->param;
    const rn_buffer_info *info = &buffer->info;
    REQUIRE(info->device == to->device, "got a buffer of another device");
    TRY(buffer_check_reachable(buffer));
    const bool is_void = param->scalar == RN_UNTYPED && param->element_bytes <= 1;
    if (info->scalar == RN_UNTYPED)
        REQUIRE(is_void || info->element_bytes == 1 || info->element_bytes == param->element_bytes,
                "has elements of %u bytes, but got a buffer with elements of %u",
                param->element_bytes, info->element_bytes);
    else
        REQUIRE(is_void || (info->scalar == param->scalar && info->components == param->components),
                "got a buffer of %s", scalar_type_name(info->scalar, info->components).text);
    REQUIRE((buffer->address & (greatest(param->align_bytes, 1) - 1)) == 0,
            "got a buffer whose address is not a multiple of %u", param->align_bytes);
    return RN_OK;
}

static rn_status pack_buffer(const slot *to, const rn_arg *arg) {
    if (arg->kind != RN_ARG_BUFFER)
        return refuse_kind(arg, "a buffer");
    const rn_buffer *buffer = arg->as.buffer;
    REQUIRE(buffer || to->param->kind == RN_PARAM_BUFFER, "is a stream, which cannot be null");
    REQUIRE(!arg->part || to->param->kind != RN_PARAM_BUFFER,
            "is a pointer, but only a stream takes a sub-stream");
    const uint64_t address = buffer ? buffer->address : 0;
    memcpy(to->field, &address, sizeof address);
    *to->memory = buffer ? &buffer->owner->memory : NULL;
    if (!buffer)
        return RN_OK;
    to->state->facts.is_aligned &= address % WIDE_ACCESS_BYTES == 0;
    return check_buffer(to, buffer);
}

static rn_status pack_local(const slot *to, const rn_arg *arg) {
    if (arg->kind != RN_ARG_LOCAL)
        return refuse_kind(arg, "a local size");
    size_t *total_bytes = &to->state->launch.dynamic_local_bytes;
    const uint64_t offset =
        round_up(*total_bytes, greatest(to->param->align_bytes, WIDE_ACCESS_BYTES));
    memcpy(to->field, &offset, sizeof offset);
    /* Past every device's limit, which is checked on the sum, but far from overflow. */
    *total_bytes = offset + least(arg->size_bytes, UINT64_C(1) << 48);
    return RN_OK;
}

static void note_word(compiler_variant *facts, uint32_t word) {
    if (facts->known_count < COMPILER_KNOWN_WORDS)
        facts->known_words[facts->known_count++] = word;
}

static rn_status pack_texture(const slot *to, const rn_arg *arg) {
    if (arg->kind != RN_ARG_TEXTURE)
        return refuse_kind(arg, "a texture");
    const rn_texture *texture = arg->as.texture;
    REQUIRE(texture, "got a null texture");
    REQUIRE(texture->info.device == to->device, "got a texture of another device");
    REQUIRE(texture->info.shape == to->param->texture_shape, "got a %s texture",
            texture_shape_name(texture->info.shape));
    memcpy(to->field, &texture->argument, sizeof texture->argument);
    *to->memory = &texture->storage->owner->memory;
    to->state->facts.is_aligned &= texture->argument.format >> FORMAT_IS_ALIGNED & 1;
    note_word(&to->state->facts, texture->argument.format);
    return RN_OK;
}

static rn_status pack_sampler(const slot *to, const rn_arg *arg) {
    if (arg->kind != RN_ARG_SAMPLER)
        return refuse_kind(arg, "a sampler");
    const uint32_t flags = texture_sampler_flags(arg->as.sampler);
    REQUIRE(flags, "got a sampler with an unknown filter or edge");
    memcpy(to->field, &flags, sizeof flags);
    note_word(&to->state->facts, flags);
    return RN_OK;
}

static rn_status pack(const slot *to, const rn_arg *arg) {
    switch (to->param->kind) {
    case RN_PARAM_VALUE: return pack_value(to, arg);
    case RN_PARAM_LOCAL: return pack_local(to, arg);
    case RN_PARAM_TEXTURE: return pack_texture(to, arg);
    case RN_PARAM_SAMPLER: return pack_sampler(to, arg);
    default: return pack_buffer(to, arg);
    }
}

static bool is_only_read(const rn_param_info *param) {
    return param->is_const || param->is_constant_space;
}

static void note_reach(const rn_kernel *kernel, const rn_arg *args, uint32_t index,
                       compiler_variant *facts) {
    const reach own = argument_reach(&args[index]);
    facts->is_small &= own.size_bytes <= COMPILER_SMALL_BYTES;
    for (uint32_t i = 0; own.size_bytes && i < index; i++)
        if (reaches_overlap(own, argument_reach(&args[i])))
            facts->is_disjoint &=
                is_only_read(&kernel->params[i]) && is_only_read(&kernel->params[index]);
}

rn_status arguments_pack(const rn_kernel *kernel, const rn_arg *args, launch_state *state) {
    const kernel_signature *signature = kernel->signature;
    for (uint32_t i = 0; i < signature->param_count; i++) {
        const slot to = {kernel->program->device, &kernel->params[i],
                         state->arguments + signature->params[i].offset_bytes, &state->memories[i],
                         state};
        const rn_status status = pack(&to, &args[i]);
        if (status != RN_OK)
            return ERROR_SET(status, "parameter %u (%s %s) %s", i + 1, to.param->type_name,
                             to.param->name, rn_error_message());
        note_reach(kernel, args, i, &state->facts);
        state->reaches[i] = args[i].kind == RN_ARG_LOCAL ? (reach){0, args[i].size_bytes}
                                                         : argument_reach(&args[i]);
    }
    return RN_OK;
}
