/* Feeds arbitrary bytes to the preprocessor, the parser and lowering. Any input may be refused, but
 * none may crash, hang, leak or give invalid IR. */
#include "front/lower.h"
#include "front/printf.h"

#include <stdio.h>
#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void lower_everything(arena *memory, front_unit *unit) {
    for (uint32_t i = 0; i < front_kernel_count(unit); i++)
        if (!front_kernel_signature(unit, i)->error)
            ir_validate(memory, front_lower_kernel(unit, i), "the front end");
    for (uint32_t i = 0; i < unit->functions.count; i++) {
        function *f = unit->functions.items[i];
        if (!f->is_defined)
            continue;
        link_check(unit, f);
        ir_validate(memory, lower_function(unit, f), "the front end");
    }
}

/* Each format is rendered with the input's own bytes as its arguments. */
static void render_formats(const front_unit *unit, const uint8_t *data, size_t size) {
    struct {
        printf_header header;
        uint64_t format;
        uint8_t arguments[256];
    } buffer = {{UINT32_MAX, UINT32_MAX}, 0, {0}};
    memcpy(buffer.arguments, data, size < sizeof buffer.arguments ? size : sizeof buffer.arguments);
    while (buffer.format++ < unit->printf_strings.entries.count) {
        char *output = NULL;
        size_t length = 0;
        if (printf_render(unit, &buffer, sizeof buffer, &output, &length) != RN_OK)
            abort();
        free(output);
    }
}

static void compile(arena *memory, const uint8_t *data, size_t size) {
    if (setjmp(*memory->trap))
        return;
    /* The input can include itself, and nothing else. */
    source_file file = {.name = "self.h", .bytes = (const char *)data, .length = (uint32_t)size};
    front_source source = {.file = file, .headers = &file, .header_count = 1, .is_sealed = true};
    /* CUDA's prelude takes far longer than the input, so it comes only when asked for. */
    if (memmem(data, size, "__global__", strlen("__global__"))) {
        source.file.name = "self.cu";
        source.is_library = !memmem(data, size, "cuda_runtime", strlen("cuda_runtime"));
    }
    if (memmem(data, size, "streamRead", strlen("streamRead")))
        source.file.name = "self.br";
    source.fast_math = source.single_precision_constants = size % 2;
    front_unit *unit = front_parse(memory, &source, 1);
    render_formats(unit, data, size);
    lower_everything(memory, unit);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    jmp_buf trap;
    arena memory = {.trap = &trap};
    if (size)
        compile(&memory, data, size);
    if (memory.status == RN_ERROR_INTERNAL) {
        fprintf(stderr, "%s\n", rn_error_message());
        abort();
    }
    arena_free(&memory);
    return 0;
}
