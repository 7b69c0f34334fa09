/* Building, compiling and linking. Each parses and checks its units and stores them as a binary;
 * machine code is made when a kernel is first launched. */
#include "options.h"
#include "program.h"

#include <stdio.h>

typedef void CL_CALLBACK build_callback(cl_program, void *);

/* The same job for every device. */
typedef struct build_job {
    const char *options;
    bool has_options; /* the caller gave a string, if only an empty one */
    option_stage stage;
    cl_program_binary_type type; /* of the result */
    rn_header *headers;          /* clCompileProgram's */
    size_t header_count;
    cl_int option_error, source_error; /* each call has its own names for these */
} build_job;

static void set_log(program_build *build, const char *message, const char *detail) {
    free(build->log);
    if (asprintf(&build->log, "%s%s\n", message, detail) < 0)
        build->log = NULL;
}

/* Units that come from a binary are sealed: all that they include is among their headers. */
static cl_int parse_units(const build_job *job, cl_device_id device, const binary_unit *units,
                          size_t count, bool is_sealed, program_build *build) {
    build_options *options = calloc(count, sizeof *options);
    rn_source *sources = calloc(count, sizeof *sources);
    cl_int error = options && sources ? CL_SUCCESS : CL_OUT_OF_HOST_MEMORY;
    for (size_t i = 0; i < count && !error; i++) {
        error = options_parse(units[i].options, OPTIONS_COMPILE, &options[i]);
        sources[i] = options[i].source;
        sources[i].text = units[i].text;
        sources[i].headers = units[i].headers;
        sources[i].header_count = units[i].header_count;
        sources[i].is_partial = job->type != CL_PROGRAM_BINARY_TYPE_EXECUTABLE;
        sources[i].is_sealed = is_sealed;
    }
    if (error == CL_INVALID_BUILD_OPTIONS)
        error = CL_INVALID_BINARY;
    rn_status status =
        error ? RN_OK : rn_program_create(device->device, sources, count, &build->executable);
    if (status != RN_OK) {
        set_log(build, rn_error_message(), "");
        error = status == RN_ERROR_MEMORY ? CL_OUT_OF_HOST_MEMORY : job->source_error;
    }
    for (size_t i = 0; options && i < count; i++)
        options_free(&options[i]);
    free(options);
    free(sources);
    return error;
}

static cl_int build_from_source(const build_job *job, cl_device_id device, const char *source,
                                program_build *build) {
    binary_unit unit = {source, job->options, job->headers, job->header_count};
    binary_free(&build->binary);
    TRY(parse_units(job, device, &unit, 1, false, build));
    size_t file_count;
    const rn_header *files = rn_program_included_files(build->executable, &file_count);
    unit.header_count += file_count;
    unit.headers = calloc(unit.header_count + 1, sizeof *unit.headers);
    if (!unit.headers)
        return CL_OUT_OF_HOST_MEMORY;
    for (size_t i = 0; i < unit.header_count; i++)
        unit.headers[i] = i < job->header_count ? job->headers[i] : files[i - job->header_count];
    cl_int error = binary_create(job->type, &unit, 1, &build->binary);
    free(unit.headers);
    return error;
}

static cl_int build_from_binary(const build_job *job, cl_device_id device, program_build *build) {
    program_binary *binary = &build->binary, built;
    if (!binary->bytes)
        return CL_INVALID_BINARY;
    TRY(parse_units(job, device, binary->units, binary->unit_count, true, build));
    if (binary->type == job->type)
        return CL_SUCCESS;
    TRY(binary_create(job->type, binary->units, binary->unit_count, &built));
    binary_free(binary);
    *binary = built;
    return CL_SUCCESS;
}

static cl_int check_options(const build_job *job, program_build *build) {
    build_options options;
    cl_int error = options_parse(job->options, job->stage, &options);
    /* OpenCL gives argument information only on request, but programs that pass no options at all
     * get it from other drivers, and rely on that. */
    build->hides_arg_info =
        job->stage == OPTIONS_COMPILE && job->has_options && !options.asks_for_arg_info;
    if (options.refused)
        set_log(build, "error: unknown, incomplete or unsupported option: ", options.refused);
    options_free(&options);
    return error == CL_INVALID_BUILD_OPTIONS ? job->option_error : error;
}

static cl_int build_slot(const build_job *job, cl_program program, uint32_t slot) {
    cl_device_id device = program->context->devices[slot];
    program_build *build = &program->builds[slot];
    rn_program_release(build->executable);
    free(build->log);
    free(build->options);
    *build = (program_build){.options = strdup(job->options), .binary = build->binary};
    cl_int error = build->options ? check_options(job, build) : CL_OUT_OF_HOST_MEMORY;
    if (!error)
        error = program->source ? build_from_source(job, device, program->source, build)
                                : build_from_binary(job, device, build);
    if (error || job->type != CL_PROGRAM_BINARY_TYPE_EXECUTABLE) {
        rn_program_release(build->executable);
        build->executable = NULL;
    }
    build->status = error ? CL_BUILD_ERROR : CL_BUILD_SUCCESS;
    return error;
}

/* Every device gets its log, and the first error is the result. */
static cl_int build_slots(const build_job *job, cl_program program, slot_set slots) {
    cl_int error = CL_SUCCESS;
    pthread_mutex_lock(&program->lock);
    bool is_allowed = program->kernel_count == 0;
    for (uint32_t slot = 0; is_allowed && slot < program->context->device_count; slot++) {
        cl_int slot_error = slot_set_has(slots, slot) ? build_slot(job, program, slot) : CL_SUCCESS;
        error = error ? error : slot_error;
    }
    pthread_mutex_unlock(&program->lock);
    return is_allowed ? error : CL_INVALID_OPERATION;
}

static cl_int check_call(cl_program program, cl_uint device_count, const cl_device_id *devices,
                         build_callback *notify, const void *user_data, slot_set *slots) {
    if (!object_is(program, OBJECT_PROGRAM))
        return CL_INVALID_PROGRAM;
    TRY(program_check_devices(program->context, device_count, devices));
    if (!notify && user_data)
        return CL_INVALID_VALUE;
    *slots = 0;
    for (cl_uint i = 0; i < (devices ? device_count : program->slot_count); i++) {
        uint32_t slot = devices ? 0 : program->slots[i];
        if (devices && !program_find_slot(program, devices[i], &slot))
            return CL_INVALID_DEVICE;
        *slots |= (slot_set)1 << slot;
    }
    return CL_SUCCESS;
}

static cl_int run_job(const build_job *job, cl_program program, slot_set slots,
                      build_callback *notify, void *user_data) {
    cl_int error = build_slots(job, program, slots);
    if (notify && (!error || error == job->source_error))
        notify(program, user_data);
    return error;
}

cl_int clBuildProgram(cl_program program, cl_uint num_devices, const cl_device_id *device_list,
                      const char *options, build_callback *notify, void *user_data) {
    slot_set slots;
    TRY(check_call(program, num_devices, device_list, notify, user_data, &slots));
    build_job job = {.options = options ? options : "",
                     .has_options = options != NULL,
                     .stage = OPTIONS_COMPILE,
                     .type = CL_PROGRAM_BINARY_TYPE_EXECUTABLE,
                     .option_error = CL_INVALID_BUILD_OPTIONS,
                     .source_error = CL_BUILD_PROGRAM_FAILURE};
    return run_job(&job, program, slots, notify, user_data);
}

cl_int clCompileProgram(cl_program program, cl_uint num_devices, const cl_device_id *device_list,
                        const char *options, cl_uint num_input_headers,
                        const cl_program *input_headers, const char **include_names,
                        build_callback *notify, void *user_data) {
    slot_set slots;
    TRY(check_call(program, num_devices, device_list, notify, user_data, &slots));
    if (num_input_headers ? !input_headers || !include_names : input_headers || include_names)
        return CL_INVALID_VALUE;
    for (cl_uint i = 0; i < num_input_headers; i++) {
        if (!object_is(input_headers[i], OBJECT_PROGRAM) || !input_headers[i]->source)
            return CL_INVALID_PROGRAM;
        if (!include_names[i])
            return CL_INVALID_VALUE;
    }
    if (!program->source)
        return CL_INVALID_OPERATION;
    build_job job = {.options = options ? options : "",
                     .has_options = options != NULL,
                     .stage = OPTIONS_COMPILE,
                     .type = CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT,
                     .headers = calloc((size_t)num_input_headers + 1, sizeof(rn_header)),
                     .header_count = num_input_headers,
                     .option_error = CL_INVALID_COMPILER_OPTIONS,
                     .source_error = CL_COMPILE_PROGRAM_FAILURE};
    if (!job.headers)
        return CL_OUT_OF_HOST_MEMORY;
    for (cl_uint i = 0; i < num_input_headers; i++)
        job.headers[i] = (rn_header){.name = include_names[i], .text = input_headers[i]->source};
    cl_int error = run_job(&job, program, slots, notify, user_data);
    free(job.headers);
    return error;
}

/* Adds the input's units on one device to `joined`, and counts the input if it has any there. */
static cl_int join_input(program_binary *joined, cl_program input, uint32_t slot, cl_uint *count) {
    const program_binary *added = &input->builds[slot].binary;
    if (!added->bytes)
        return CL_SUCCESS;
    if (added->type == CL_PROGRAM_BINARY_TYPE_EXECUTABLE)
        return CL_INVALID_OPERATION;
    size_t unit_count = joined->unit_count + added->unit_count;
    binary_unit *units = calloc(unit_count, sizeof *units);
    if (!units)
        return CL_OUT_OF_HOST_MEMORY;
    for (size_t i = 0; i < unit_count; i++)
        units[i] = i < joined->unit_count ? joined->units[i] : added->units[i - joined->unit_count];
    program_binary both;
    cl_int error = binary_create(CL_PROGRAM_BINARY_TYPE_LIBRARY, units, unit_count, &both);
    free(units);
    binary_free(joined);
    *joined = both;
    ++*count;
    return error;
}

/* A device is linked if every input has a binary for it, and left out of `slots` if none has. */
static cl_int join_inputs(cl_program program, const cl_program *inputs, cl_uint input_count,
                          slot_set *slots) {
    for (uint32_t i = 0; i < program->slot_count; i++) {
        uint32_t slot = program->slots[i];
        cl_uint count = 0;
        for (const cl_program *input = inputs; input < inputs + input_count; input++) {
            pthread_mutex_lock(&(*input)->lock);
            cl_int error = join_input(&program->builds[slot].binary, *input, slot, &count);
            pthread_mutex_unlock(&(*input)->lock);
            TRY(error);
        }
        if (count && count < input_count)
            return CL_INVALID_OPERATION;
        *slots |= (slot_set)(count > 0) << slot;
    }
    return *slots ? CL_SUCCESS : CL_INVALID_OPERATION;
}

static cl_int check_link(cl_context context, const cl_program *inputs, cl_uint input_count,
                         build_job *job) {
    if (input_count == 0 || !inputs)
        return CL_INVALID_VALUE;
    for (cl_uint i = 0; i < input_count; i++)
        if (!object_is(inputs[i], OBJECT_PROGRAM) || inputs[i]->context != context)
            return CL_INVALID_PROGRAM;
    build_options options;
    cl_int error = options_parse(job->options, OPTIONS_LINK, &options);
    job->type = options.creates_library ? CL_PROGRAM_BINARY_TYPE_LIBRARY
                                        : CL_PROGRAM_BINARY_TYPE_EXECUTABLE;
    options_free(&options);
    return error == CL_INVALID_BUILD_OPTIONS ? job->option_error : error;
}

cl_program clLinkProgram(cl_context context, cl_uint num_devices, const cl_device_id *device_list,
                         const char *options, cl_uint num_input_programs,
                         const cl_program *input_programs, build_callback *notify, void *user_data,
                         cl_int *errcode) {
    build_job job = {.options = options ? options : "",
                     .stage = OPTIONS_LINK,
                     .option_error = CL_INVALID_LINKER_OPTIONS,
                     .source_error = CL_LINK_PROGRAM_FAILURE};
    cl_int error = program_check_devices(context, num_devices, device_list);
    if (!error)
        error = !notify && user_data
                    ? CL_INVALID_VALUE
                    : check_link(context, input_programs, num_input_programs, &job);
    if (error)
        return object_result(NULL, error, errcode);
    cl_program program = program_create(context, num_devices, device_list);
    if (!program)
        return object_result(NULL, CL_OUT_OF_HOST_MEMORY, errcode);
    slot_set slots = 0;
    error = join_inputs(program, input_programs, num_input_programs, &slots);
    if (!error)
        error = run_job(&job, program, slots, notify, user_data);
    /* After a failed link the program is kept for its log. */
    if (!error || error == job.source_error)
        return object_result(program, error, errcode);
    clReleaseProgram(program);
    return object_result(NULL, error, errcode);
}
