/* Turns a sort's inputs into plain arrays, for one of the methods in job.h. Keys with maps are
 * stored first. Whatever is awkward to move (large keys; values with maps or of an odd size) stays
 * where it is while positions are sorted in its place, and is gathered at the end. */
#include "algo/sort/job.h"

enum {
    MOST_MOVED_KEY_BYTES = 32
};

static const char file[] = "algo/sort/kernels/stage.cl";

/* An input and its output. */
typedef struct column {
    const algo_chain *in;
    algo_target *out; /* its buffer may be null */
    bool is_gathered;
} column;

static bool is_same_type(algo_type a, algo_type b) {
    return a.size_bytes == b.size_bytes &&
           (!a.scalar || !b.scalar || (a.scalar == b.scalar && a.components == b.components));
}

/* Whether the input's memory already holds what is sorted. */
static bool is_plain(const column *self) {
    return self->in->buffer && !self->in->has_maps &&
           (!self->out->buffer || is_same_type(self->in->type, self->out->type));
}

static const char *word_name(uint32_t size_bytes) {
    return size_bytes == 8   ? "ulong"
           : size_bytes == 4 ? "uint"
           : size_bytes == 2 ? "ushort"
                             : "uchar";
}

static bool holds_words(const rn_buffer *buffer) {
    const rn_buffer_info *info = rn_buffer_describe(buffer);
    return info->element_bytes <= sizeof(uint64_t) && sizeof(uint64_t) % info->element_bytes == 0 &&
           info->place % info->element_bytes == 0;
}

static void define_numbers(sort_job *job, algo_type type) {
    static const char *const infinities[RN_F64 + 1] = {
        [RN_F16] = "0x7c00", [RN_F32] = "0x7f800000", [RN_F64] = "0x7ff0000000000000"};
    algo_call *call = job->call;
    const uint32_t all_bits = 8 * type.size_bytes, given_bits = call->desc->key_bits;
    const bool is_unsigned = sort_is_unsigned(type.scalar);
    outcome_require(&call->outcome, type.scalar && type.components == 1,
                    "keys that are not single numbers need `less`");
    outcome_require(&call->outcome, !given_bits || (is_unsigned && given_bits <= all_bits),
                    "`key_bits` is for unsigned keys that have at least that many");
    job->key_bits = given_bits ? given_bits : all_bits;
    job->has_bare_keys = !infinities[type.scalar] && job->key_bits == all_bits && !job->value_bytes;
    algo_define_text(call, "RN_KEY_WORD", word_name(type.size_bytes));
    algo_define(call, "RN_KEY_BITS", job->key_bits);
    algo_define(call, "RN_KEY_IS_SIGNED", !is_unsigned);
    algo_define_text(call, "RN_KEY_INFINITY",
                     infinities[type.scalar] ? infinities[type.scalar] : "0");
}

static uint32_t position_bytes(const algo_call *call) {
    return algo_is_long(call) ? sizeof(uint64_t) : sizeof(uint32_t);
}

static rn_buffer *new_array(const sort_job *job, uint32_t element_bytes) {
    return element_bytes ? algo_scratch(job->call, job->count * element_bytes) : NULL;
}

static rn_buffer *new_positions(const sort_job *job) {
    rn_buffer *positions = new_array(job, position_bytes(job->call));
    algo_launch(job->call, file, "rn_store_positions", (algo_grid){job->count, 0},
                ALGO_ARGS(positions));
    return positions;
}

static void stage_keys(sort_job *job, const column *keys) {
    if (keys->is_gathered) {
        job->source.keys = job->result.keys = new_positions(job);
        return;
    }
    job->result.keys = keys->out->buffer ? keys->out->buffer : new_array(job, job->key_bytes);
    job->source.keys =
        is_plain(keys) && !keys->out->is_in_place ? keys->in->buffer : job->result.keys;
    if (!is_plain(keys))
        algo_launch(job->call, file, "rn_store_keys", (algo_grid){job->count, 0},
                    ALGO_ARGS(job->result.keys));
}

static void stage_values(sort_job *job, const column *values) {
    job->result.values = values->is_gathered ? new_positions(job) : values->out->buffer;
    job->source.values =
        values->is_gathered || values->out->is_in_place ? job->result.values : values->in->buffer;
}

/* The methods get their arrays as arguments. An input that is passed besides would seem to overlap
 * them, which makes for slower code. */
static void hide_input(algo_call *call, const column *self) {
    if (self->in && !self->is_gathered && self->out->is_in_place)
        call->chains[self->in - call->chains].buffer =
            self->in->buffer ? algo_scratch(call, 1) : NULL;
}

static void gather(const sort_job *job, const column *self, const char *kernel,
                   rn_buffer *positions) {
    if (self->is_gathered && self->out->buffer)
        algo_launch(job->call, file, kernel, (algo_grid){job->count, 0},
                    ALGO_ARGS(self->out->buffer, positions));
}

/* An output that is one of the input's zips is in place too, but is not its sequence. */
static void settle_overlap(algo_call *call, const column *self) {
    if (self->out->is_in_place && (self->is_gathered || !self->in->buffer ||
                                   rn_buffer_describe(self->in->buffer)->place !=
                                       rn_buffer_describe(self->out->buffer)->place))
        algo_forbid_in_place(call, self->out);
}

/* Decides what is moved and what is gathered, and defines that for kernels/items.h. */
static sort_job plan(algo_call *call, column *keys, column *values) {
    const algo_type type =
        keys->out->type.scalar ? keys->out->type : algo_value_type(call, keys->in);
    sort_define_order(call);
    sort_job job = {.call = call, .count = keys->in->bound};
    if (call->outcome.status != RN_OK)
        return job;
    keys->is_gathered = call->desc->less && type.size_bytes > MOST_MOVED_KEY_BYTES;
    job.key_bytes = keys->is_gathered ? position_bytes(call) : type.size_bytes;
    settle_overlap(call, keys);
    if (values->in) {
        values->is_gathered = keys->is_gathered || !is_plain(values) ||
                              !holds_words(values->in->buffer) || !holds_words(values->out->buffer);
        settle_overlap(call, values);
    }
    if (values->in && !keys->is_gathered)
        job.value_bytes = values->is_gathered ? position_bytes(call) : values->out->type.size_bytes;
    algo_define(call, "RN_SORTS_POSITIONS", keys->is_gathered);
    algo_define(call, "RN_HAS_VALUES", job.value_bytes != 0);
    algo_define_text(call, "RN_VALUE_WORD", word_name(job.value_bytes));
    if (call->desc->less)
        outcome_require(&call->outcome, !call->desc->key_bits,
                        "`key_bits` does not go with `less`");
    else
        define_numbers(&job, type);
    return job;
}

static void sort(algo_call *call, column keys, column values) {
    algo_require_compute(call);
    sort_job job = plan(call, &keys, &values);
    if (call->outcome.status != RN_OK)
        return;
    job.spare = (sort_arrays){new_array(&job, job.key_bytes), new_array(&job, job.value_bytes)};
    if (job.value_bytes)
        stage_values(&job, &values);
    stage_keys(&job, &keys);
    if (call->outcome.status != RN_OK)
        return;
    hide_input(call, &keys);
    hide_input(call, &values);
    const uint32_t define_count = call->define_count;
    if (call->desc->less)
        sort_by_merging(&job);
    else if (call->schedule == ALGO_CHUNKS)
        sort_digits_in_chunks(&job);
    else
        sort_digits_in_tiles(&job);
    call->define_count = define_count; /* the gathers share the program that staged */
    gather(&job, &keys, "rn_gather_keys", job.result.keys);
    gather(&job, &values, "rn_gather_values",
           keys.is_gathered ? job.result.keys : job.result.values);
}

rn_status rn_sort(rn_input from, rn_output to, const rn_algo_desc *desc) {
    algo_call call;
    algo_begin(&call, "rn_sort", algo_device_of(&from), desc);
    const algo_chain *in = algo_read(&call, "in", &from);
    algo_refuse_filters(&call, in);
    algo_target *out =
        algo_write(&call, "sorted_keys", &to, (algo_need){.like = in, .allows_in_place = true});
    sort(&call, (column){in, out, false}, (column){0});
    return algo_end(&call);
}

rn_status rn_sort_pairs(rn_input keys, rn_input values, rn_output sorted_keys,
                        rn_output sorted_values, const rn_algo_desc *desc) {
    algo_call call;
    algo_begin(&call, "rn_sort_pairs", algo_device_of(&keys), desc);
    column by = {algo_read(&call, "in", &keys), NULL, false};
    column with = {algo_read(&call, "values", &values), NULL, false};
    algo_refuse_filters(&call, by.in);
    algo_refuse_filters(&call, with.in);
    algo_require_as_long(&call, with.in, by.in);
    by.out = algo_write(&call, "sorted_keys", &sorted_keys,
                        (algo_need){.like = by.in, .allows_in_place = true, .is_optional = true});
    with.out = algo_write(&call, "sorted_values", &sorted_values,
                          (algo_need){.like = by.in,
                                      .typed_like = with.in,
                                      .allows_in_place = true,
                                      .in_place_with = with.in});
    sort(&call, by, with);
    return algo_end(&call);
}
