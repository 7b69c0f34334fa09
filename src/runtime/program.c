/* Programs: parsing, the descriptions of their kernels, and translation to text. */
#include "backends/float_mode.h"
#include "backends/vulkan/spirv.h"
#include "runtime/modes.h"
#include "runtime/texture_format.h"

#include <stdlib.h>
#include <string.h>

enum {
    MAX_LIST_ITEMS = 65536
};

_Static_assert((int)RN_F64 == (int)KERNEL_F64 && (int)RN_U8 == (int)KERNEL_U8, "same scalars");
_Static_assert((int)RN_PARAM_REDUCE == (int)KERNEL_REDUCE, "same kinds of parameter");

static rn_status check_list(const void *items, size_t count, const char *name) {
    REQUIRE(items || !count, "`%s` is null, but its count is %zu", name, count);
    REQUIRE(count <= MAX_LIST_ITEMS, "`%s` has %zu items; the limit is %d", name, count,
            MAX_LIST_ITEMS);
    return RN_OK;
}

static rn_status check_strings(const char *const *strings, size_t count, const char *name) {
    TRY(check_list(strings, count, name));
    for (size_t i = 0; i < count; i++)
        REQUIRE(strings[i], "`%s[%zu]` is null", name, i);
    return RN_OK;
}

static rn_status convert_file(const char *name, const char *bytes, size_t text_bytes,
                              source_file *file) {
    const size_t length = bytes && !text_bytes ? strlen(bytes) : text_bytes;
    if (length > INT32_MAX)
        return ERROR_SET(RN_ERROR_SOURCE, "%s: error: the source is larger than 2 GiB", name);
    *file = (source_file){.name = name, .bytes = bytes, .length = bytes ? (uint32_t)length : 0};
    return RN_OK;
}

static rn_status check_source(const rn_source *source) {
    REQUIRE_UNRESERVED(source);
    REQUIRE(source->name || source->text, "a source needs a text or a file's name");
    TRY(check_strings(source->defines, source->define_count, "defines"));
    TRY(check_strings(source->include_dirs, source->include_dir_count, "include_dirs"));
    return check_list(source->headers, source->header_count, "headers");
}

static rn_status convert_source(const rn_source *source, uint32_t features, source_file *headers,
                                front_source *to) {
    *to = (front_source){
        .headers = headers,
        .header_count = (uint32_t)source->header_count,
        .defines = source->defines,
        .define_count = (uint32_t)source->define_count,
        .include_dirs = source->include_dirs,
        .include_dir_count = (uint32_t)source->include_dir_count,
        .lacks_double = !(features & RN_FEATURE_DOUBLE),
        .lacks_atomics_64 = !(features & RN_FEATURE_ATOMICS_64),
        .lacks_subgroups = !(features & RN_FEATURE_SUBGROUPS),
        .fast_math = source->fast_math,
        .single_precision_constants = source->single_precision_constants,
        .warnings_are_errors = source->warnings_are_errors,
        .is_partial = source->is_partial,
        .language_version = source->language_version,
        .is_sealed = source->is_sealed,
    };
    for (size_t i = 0; i < source->header_count; i++) {
        const rn_header *header = &source->headers[i];
        REQUIRE(header->name && header->text, "`headers[%zu]` needs a name and a text", i);
        TRY(convert_file(header->name, header->text, header->text_bytes, &headers[i]));
    }
    return convert_file(source->name ? source->name : "source.cl", source->text, source->text_bytes,
                        &to->file);
}

static rn_status convert_and_parse(const rn_source *sources, size_t count, uint32_t features,
                                   front_source *converted, source_file *headers,
                                   compiler_unit **unit) {
    for (size_t i = 0; i < count; headers += sources[i++].header_count)
        TRY(convert_source(&sources[i], features, headers, &converted[i]));
    const float_mode mode = float_mode_reset();
    const rn_status status = compiler_parse(converted, (uint32_t)count, unit);
    float_mode_restore(mode);
    return status;
}

static rn_status parse(const rn_source *sources, size_t count, uint32_t features,
                       compiler_unit **unit) {
    REQUIRE(count, "a program needs at least one source");
    TRY(check_list(sources, count, "sources"));
    size_t header_count = 0;
    for (size_t i = 0; i < count; header_count += sources[i++].header_count)
        TRY(check_source(&sources[i]));
    front_source *converted = calloc(count, sizeof *converted);
    source_file *headers = calloc(header_count + 1, sizeof *headers);
    const rn_status status =
        converted && headers ? convert_and_parse(sources, count, features, converted, headers, unit)
                             : OUT_OF_HOST_MEMORY();
    free(converted);
    free(headers);
    return status;
}

static rn_param_info describe_param(const kernel_param *param) {
    return (rn_param_info){
        .name = param->name,
        .type_name = param->type_name,
        .kind = (rn_param_kind)param->role,
        .scalar = (rn_scalar)param->element.scalar,
        .components = param->element.components,
        .element_bytes = param->element.size_bytes,
        .align_bytes = param->element.align_bytes,
        .texture_shape =
            param->role == KERNEL_TEXTURE ? texture_shape_of(param->texture_shape) : RN_TEXTURE_2D,
        .gather_rank = param->gather_rank,
        .is_constant_space = kernel_is_constant_buffer(param),
        .is_const = param->is_const,
        .is_write_only = param->is_write_only,
        .is_restrict = param->is_restrict,
        .is_volatile = param->is_volatile,
    };
}

static rn_status add_kernel(rn_program *self) {
    const kernel_signature *signature =
        front_kernel_signature(compiler_front(self->unit), self->kernel_count);
    rn_kernel *kernel = &self->kernels[self->kernel_count];
    kernel->params = calloc(signature->param_count + 1, sizeof *kernel->params);
    if (!kernel->params)
        return OUT_OF_HOST_MEMORY();
    for (uint32_t i = 0; i < signature->param_count; i++)
        kernel->params[i] = describe_param(&signature->params[i]);
    kernel->program = self;
    kernel->origin = kernel;
    kernel->index = self->kernel_count++;
    kernel->signature = signature;
    kernel->info =
        (rn_kernel_info){.name = signature->name,
                         .attributes = signature->attributes ? signature->attributes : "",
                         .param_count = signature->param_count - signature->hidden_count,
                         .is_stream = signature->is_stream};
    memcpy(kernel->info.required_local_size, signature->required_local_size,
           sizeof signature->required_local_size);
    pthread_mutex_init(&kernel->lock, NULL);
    return RN_OK;
}

static rn_status list_included_files(rn_program *self) {
    const source_file *files =
        front_included_files(compiler_front(self->unit), &self->included_count);
    self->included = calloc(self->included_count + 1, sizeof *self->included);
    if (!self->included)
        return OUT_OF_HOST_MEMORY();
    for (uint32_t i = 0; i < self->included_count; i++)
        self->included[i] = (rn_header){files[i].name, files[i].bytes, files[i].length};
    return RN_OK;
}

static rn_status set_up(rn_program *self, const rn_source *sources, size_t source_count) {
    compiler_unit *unit = NULL;
    TRY(parse(sources, source_count,
              self->device ? self->device->native->info.features : UINT32_MAX, &unit));
    self->unit = unit;
    self->flushes_subnormals = true;
    for (size_t i = 0; i < source_count; i++)
        self->flushes_subnormals &= sources[i].flush_subnormals;
    const uint32_t count = front_kernel_count(compiler_front(unit));
    self->kernels = calloc(count + 1, sizeof *self->kernels);
    if (!self->kernels)
        return OUT_OF_HOST_MEMORY();
    while (self->kernel_count < count)
        TRY(add_kernel(self));
    TRY(variables_create(self));
    return list_included_files(self);
}

static void destroy(rn_program *program) {
    for (uint32_t i = 0; i < program->kernel_count; i++) {
        stream_entries_drop(&program->kernels[i]);
        mode_records_drop(&program->kernels[i]);
        kernel_drop_variants(&program->kernels[i]);
        pthread_mutex_destroy(&program->kernels[i].lock);
        free(program->kernels[i].params);
    }
    variables_release(program);
    scratch_drop(&program->scratch);
    free(program->kernels);
    free(program->included);
    if (program->unit)
        compiler_free(program->unit);
    rn_device_release(program->device);
    free(program);
}

rn_status rn_program_create(rn_device *device, const rn_source *sources, size_t source_count,
                            rn_program **program) {
    REQUIRE_AND_CLEAR(program);
    rn_program *self = calloc(1, sizeof *self);
    if (!self)
        return OUT_OF_HOST_MEMORY();
    self->references = 1;
    self->device = device_retain(device);
    self->scratch = (scratch_store)SCRATCH_STORE_EMPTY;
    const rn_status status = set_up(self, sources, source_count);
    if (status == RN_OK)
        *program = self;
    else
        destroy(self);
    return status;
}

rn_status rn_program_from_text(rn_device *device, const char *source, rn_program **program) {
    return rn_program_create(device, &(rn_source){.text = source}, 1, program);
}

rn_status rn_program_from_file(rn_device *device, const char *path, rn_program **program) {
    return rn_program_create(device, &(rn_source){.name = path}, 1, program);
}

rn_program *program_retain(rn_program *program) {
    program->references++;
    return program;
}

void rn_program_release(rn_program *program) {
    if (program && !--program->references)
        destroy(program);
}

const rn_header *rn_program_included_files(const rn_program *program, size_t *count) {
    if (count)
        *count = program ? program->included_count : 0;
    return program ? program->included : NULL;
}

bool program_is_starved(const rn_program *program) {
    return compiler_is_starved(program->unit);
}

size_t rn_program_kernel_count(const rn_program *program) {
    return program ? program->kernel_count : 0;
}

rn_kernel *rn_program_kernel(rn_program *program, size_t index) {
    return index < rn_program_kernel_count(program) ? &program->kernels[index] : NULL;
}

static rn_status report_no_kernel(const rn_program *program, const char *name) {
    error_format("there is no kernel named \"%.200s\"; the program has%s", name,
                 program->kernel_count ? ":" : " none");
    for (uint32_t i = 0; i < least(program->kernel_count, 100); i++)
        error_format("%s%s %s", rn_error_message(), i ? "," : "", program->kernels[i].info.name);
    return RN_ERROR_ARGUMENT;
}

rn_status rn_program_find_kernel(rn_program *program, const char *name, rn_kernel **kernel) {
    REQUIRE_AND_CLEAR(kernel);
    REQUIRE_GIVEN(program);
    REQUIRE_GIVEN(name);
    for (uint32_t i = 0; i < program->kernel_count; i++) {
        if (strcmp(program->kernels[i].info.name, name) == 0) {
            const char *error = program->kernels[i].signature->error;
            if (error)
                return ERROR_SET(RN_ERROR_SOURCE, "%s", error);
            *kernel = &program->kernels[i];
            return RN_OK;
        }
    }
    return report_no_kernel(program, name);
}

static rn_status find_language(const char *name, compiler_target *target) {
    static const char *const names[] = {
        [COMPILER_C_GENERIC] = "c",       [COMPILER_C_AVX2] = "c-avx2",
        [COMPILER_C_AVX512] = "c-avx512", [COMPILER_CUDA] = "cuda",
        [COMPILER_OPENCL] = "opencl",     [COMPILER_GLSL] = "glsl",
        [COMPILER_GLSL_ES] = "glsl-es",   [COMPILER_FRAGMENT] = "fragment",
    };
    for (uint32_t i = 0; i < COUNT_OF(names); i++) {
        *target = (compiler_target)i;
        if (names[i] && strcmp(names[i], name) == 0)
            return RN_OK;
    }
    return ERROR_SET(RN_ERROR_UNSUPPORTED,
                     "cannot translate to \"%s\"; the languages are cuda, opencl, glsl, glsl-es, "
                     "fragment, c, c-avx2 and c-avx512",
                     name);
}

/* It assumes no more of a device than the target's specification does. */
static compiler_variant variant_to_translate(compiler_target target) {
    const uint32_t es_lacks = COMPILER_ES_LACKS | COMPILER_LACKS_FMA | COMPILER_LACKS_IEEE_FLOATS;
    if (target == COMPILER_FRAGMENT)
        return (compiler_variant){.is_aligned = true,
                                  .has_no_offset = true,
                                  .device.lacks = es_lacks | COMPILER_LACKS_PRECISE};
    return (compiler_variant){.device.lacks = target == COMPILER_GLSL_ES ? es_lacks
                                              : target == COMPILER_GLSL  ? COMPILER_LACKS_DOTS
                                                                         : 0};
}

rn_status rn_program_translate(rn_program *program, const char *kernel_name, const char *language,
                               char **translation) {
    REQUIRE_AND_CLEAR(translation);
    REQUIRE_GIVEN(program);
    REQUIRE_GIVEN(language);
    compiler_target target = COMPILER_C_GENERIC;
    TRY(find_language(language, &target));
    rn_kernel *only = NULL;
    if (kernel_name)
        TRY(rn_program_find_kernel(program, kernel_name, &only));
    const uint32_t count = only ? 1 : program->kernel_count;
    REQUIRE(count, "the program has no kernel to translate");
    uint32_t *indices = calloc(count, sizeof *indices);
    if (!indices)
        return OUT_OF_HOST_MEMORY();
    for (uint32_t i = 0; i < count; i++)
        indices[i] = only ? only->index : i;
    const compiler_variant variant = variant_to_translate(target);
    compiler_output output = {0};
    const float_mode mode = float_mode_reset();
    const rn_status status =
        compiler_generate(program->unit, indices, count, target, &variant, &output);
    float_mode_restore(mode);
    free(indices);
    *translation = status == RN_OK ? output.text : NULL;
    return status;
}

rn_status rn_program_translate_spirv(rn_program *program, const char *kernel_name, char **module,
                                     size_t *size_bytes) {
    REQUIRE_AND_CLEAR(module);
    REQUIRE_GIVEN(program);
    REQUIRE_GIVEN(size_bytes);
    REQUIRE(kernel_name || program->kernel_count < 2,
            "a SPIR-V module holds one kernel, so name one of the program's %u",
            program->kernel_count);
    char *glsl = NULL;
    TRY(rn_program_translate(program, kernel_name, "glsl", &glsl));
    backend_binary spirv = {0};
    const float_mode mode = float_mode_reset();
    const rn_status status = spirv_compile(glsl, (spirv_float_modes){0}, &spirv);
    float_mode_restore(mode);
    free(glsl);
    *module = (char *)spirv.bytes;
    *size_bytes = spirv.size_bytes;
    return status;
}

void rn_text_free(char *translation) {
    free(translation);
}

const rn_kernel_info *rn_kernel_describe(const rn_kernel *kernel) {
    return kernel ? &kernel->info : NULL;
}

const rn_param_info *rn_kernel_param(const rn_kernel *kernel, size_t index) {
    return kernel && index < kernel->info.param_count ? &kernel->params[index] : NULL;
}
