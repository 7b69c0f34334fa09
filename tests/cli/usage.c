/* The command line's form, exit statuses, `devices` and `translate`. */
#include "harness.h"

#include <cJSON.h>
#include <string.h>
#include <sys/stat.h>

static void write_text(const char *path, const char *text) {
    write_file(path, text, strlen(text));
}

static void bad_usage_gives_2(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"", "Usage:"},
        {"frobnicate", "no command 'frobnicate'"},
        {"devices extra", "does not expect 'extra'"},
        {"devices --time", "no option --time"},
        {"run kernels.cl", "needs a file and a kernel"},
        {"run kernels.cl accumulate --bogus", "no option --bogus"},
        {"run kernels.cl accumulate --out", "--out needs a value"},
        {"run kernels.cl accumulate --out y.npy", "--out takes NAME=FILE"},
        {"run kernels.cl accumulate x", "NAME=VALUE"},
        {"run kernels.cl accumulate --out y=y.npy:4x", "a shape such as"},
        {"run kernels.cl accumulate --global -1", "whole numbers"},
        {"run kernels.cl accumulate --global 1,2,3,4", "whole numbers"},
        {"run kernels.cl accumulate --local 99999999999999999999", "whole numbers"},
        {"run kernels.cl accumulate --shared 1,2", "one number of bytes"},
        {"run kernels.cl accumulate --mode pixel", "not 'pixel'"},
        {"translate kernels.cl --to gl", "not 'gl'"},
        {"translate kernels.cl", "needs --to"},
        {"translate kernels.cl --to cobol", "not 'cobol'"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        expect_failure(cases[i][0], 2, cases[i][1]);
}

static void help_and_version_succeed(void **state) {
    (void)state;
    expect_text(expect_success("--help")->out.bytes, "runnel translate");
    expect_text(expect_success("run --help")->out.bytes, "--global");
    expect_text(expect_success("--version")->out.bytes, "runnel 0.");
}

static void an_absent_device_gives_3(void **state) {
    (void)state;
    expect_failure("run kernels.cl number_items --out places=p.npy:4 --device cuda:99", 3, "cuda");
    assert_int_equal(count_files("p.npy"), 0);
}

static void devices_lists_the_cpu(void **state) {
    (void)state;
    expect_text(expect_success("devices")->out.bytes, "cpu ");
    cJSON *list = cJSON_Parse(expect_success("devices --json")->out.bytes);
    const cJSON *last = cJSON_GetArrayItem(list, cJSON_GetArraySize(list) - 1);
    assert_string_equal(cJSON_GetStringValue(cJSON_GetObjectItem(last, "name")), "cpu");
    assert_true(cJSON_GetNumberValue(cJSON_GetObjectItem(last, "compute_units")) >= 1);
    cJSON_Delete(list);
}

static void a_source_error_starts_with_its_place(void **state) {
    (void)state;
    write_text("bad.cl", "kernel void k(global int *a) {\n    a[0] = missing;\n}\n");
    const char place[] = "bad.cl:2:12: ";
    assert_memory_equal(expect_failure("run bad.cl k --out a=a.npy:1", 1, "missing")->errors.bytes,
                        place, strlen(place));
    assert_memory_equal(expect_failure("translate bad.cl --to c -o bad.c", 1, "^")->errors.bytes,
                        place, strlen(place));
    assert_int_equal(count_files("bad.c"), 0);
    expect_failure("run absent.cl k", 1, "absent.cl");
    expect_failure("run kernels.cl absent", 1, "absent");
}

static void translate_gives_one_kernel_or_all(void **state) {
    (void)state;
    const char *text = expect_success("translate kernels.cl accumulate --to cuda")->out.bytes;
    expect_text(text, "__global__");
    expect_text(text, "accumulate");
    assert_null(strstr(text, "number_items"));
    assert_int_equal(expect_success("translate examples/cartoon.cl --to c -o all.c")->out.length,
                     0);
    expect_text(read_file("all.c")->bytes, "flatten");
    expect_text(read_file("all.c")->bytes, "outline");
}

static void translate_reaches_every_api(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"translate kernels.cl accumulate --to opencl", "get_global_id"},
        {"translate kernels.cl accumulate --to glsl", "push_constant"},
        {"translate kernels.cl accumulate --to glsl-es", "#version 310 es"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        expect_text(expect_success(cases[i][0])->out.bytes, cases[i][1]);
    expect_success("translate kernels.cl accumulate --to spirv -o k.spv");
    const contents *module = read_file("k.spv");
    assert_memory_equal(module->bytes, "\x03\x02\x23\x07", 4);
    assert_memory_equal(module->bytes + module->length - 4, "\x38\0\1\0", 4); /* OpFunctionEnd */
    expect_failure("translate kernels.cl --to spirv -o all.spv", 1, "one kernel");
}

static void modes_that_cannot_run_give_3(void **state) {
    (void)state;
    write_text("s.cl", "kernel void seven(out int r<>) {\n    r = 7;\n}\n"
                       "kernel void mark(out int r[]) {\n    r[0] = 7;\n}\n");
    expect_success("run s.cl seven --out r=r.npy:2 --device cpu --mode compute");
    expect_npy("r.npy", "'<i4'", "(2,)", VALUES(int32_t, 7, 7));
    expect_failure("run s.cl seven --out r=r.npy:2 --device cpu --mode fragment", 3, "no fragment");
    expect_text(expect_success("translate s.cl seven --to fragment")->out.bytes, "#version 300 es");
    expect_failure("translate s.cl mark --to fragment", 3, "s.cl:5:");
}

static void cuda_files_run_with_shared_memory(void **state) {
    (void)state;
    write_text("flip.cu", "#include <cstdio>\n"
                          "__global__ void flip(int *out, bool negate) {\n"
                          "    extern __shared__ int held[];\n"
                          "    int i = blockIdx.x * blockDim.x + threadIdx.x;\n"
                          "    held[threadIdx.x] = negate ? -i : i;\n"
                          "    __syncthreads();\n"
                          "    out[i] = held[blockDim.x - 1 - threadIdx.x];\n"
                          "}\n"
                          "int main() { flip<<<2, 3, 12>>>(nullptr, true); }\n");
    expect_success("run flip.cu flip negate=1 --out out=o.npy:6 --local 3 --shared 12");
    expect_npy("o.npy", "'<i4'", "(6,)", VALUES(int32_t, -2, -1, 0, -5, -4, -3));
}

static void cuda_variables_and_vectors_of_three_have_their_types(void **state) {
    (void)state;
    write_text("scale.cu", "__constant__ float gains[3] = {1, 1, 5};\n"
                           "__device__ int calls = 10;\n"
                           "__global__ void scale(float3 *out, float3 v) {\n"
                           "    float gain = gains[threadIdx.x];\n"
                           "    out[threadIdx.x] = make_float3(gain * v.x, v.y, v.z);\n"
                           "    atomicAdd(&calls, 1);\n"
                           "}\n");
    expect_success("run scale.cu scale v=1,2,3 gains=7,8 --local 3 --out calls=c.npy "
                   "--out out=o.npy:3 --time");
    expect_npy("o.npy", "'<f4'", "(3, 3)", VALUES(float, 7, 2, 3, 8, 2, 3, 5, 2, 3));
    expect_npy("c.npy", "'<i4'", "(1,)", VALUES(int32_t, 13));
    expect_success("run scale.cu scale v=0,0,0 calls=c.npy out=o.npy --global 1 --local 1 "
                   "--out calls=c.npy");
    expect_npy("c.npy", "'<i4'", "(1,)", VALUES(int32_t, 14));
    expect_failure("run scale.cu scale v=0,0,0 gains=1,2,3,4 out=o.npy", 1,
                   "variable has 12 bytes");
}

static void defines_and_includes_reach_the_source(void **state) {
    (void)state;
    assert_int_equal(mkdir("headers", S_IRWXU), 0);
    write_text("headers/base.h", "#define BASE 100\n");
    write_text("SUM.CL", "\xef\xbb\xbf#include \"base.h\"\r\n"
                         "kernel void k(global int *a) { a[0] = BASE + TENS + ONE; }\r\n");
    expect_success("run -I headers SUM.CL k -DTENS=20 --out a=a.npy:1 -D ONE");
    expect_npy("a.npy", "'<i4'", "(1,)", VALUES(int32_t, 121));
}

static void explain_names_lines(void **state) {
    (void)state;
    write_text("e.cl", "kernel void pick(global float *to, global const int *at, int pitch) {\n"
                       "    local float tile[64];\n"
                       "    int i = get_global_id(0), k = at[i];\n"
                       "    tile[get_local_id(0)] = to[k];\n"
                       "    barrier(CLK_LOCAL_MEM_FENCE);\n"
                       "    to[i * pitch] = tile[0];\n"
                       "}\n"
                       "kernel void plain(float a<>, out float b<>) { b = a; }\n");
    const char *report = expect_success("explain e.cl pick --device cpu --local 64")->out.bytes;
    expect_text(report, "e.cl:1: pick on cpu");
    expect_text(report, "in groups of 64,1,1");
    expect_text(report, "e.cl:1: mode: compute");
    expect_text(report, "e.cl:1: lanes: ");
    expect_text(report, "e.cl:2: local memory: 'tile' takes 256 bytes");
    expect_text(report,
                "e.cl:4: gather: the index into 'to' depends on a value from memory (line 3)");
    expect_text(report, "e.cl:6: scatter: the index into 'to' is the id times a number");
    assert_null(strstr(report, "'at'"));
    assert_null(strstr(report, "plain"));
    expect_text(expect_success("explain e.cl --device cpu")->out.bytes, "e.cl:8: plain on cpu");
    expect_failure("explain e.cl --device cpu --local 4096", 1, "at most 1024");
    expect_failure("explain e.cl absent --device cpu", 1, "absent");
}

int test_usage(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bad_usage_gives_2),
        cmocka_unit_test(help_and_version_succeed),
        cmocka_unit_test(an_absent_device_gives_3),
        cmocka_unit_test(devices_lists_the_cpu),
        cmocka_unit_test(a_source_error_starts_with_its_place),
        cmocka_unit_test(translate_gives_one_kernel_or_all),
        cmocka_unit_test(translate_reaches_every_api),
        cmocka_unit_test(explain_names_lines),
        cmocka_unit_test(modes_that_cannot_run_give_3),
        cmocka_unit_test(cuda_files_run_with_shared_memory),
        cmocka_unit_test(cuda_variables_and_vectors_of_three_have_their_types),
        cmocka_unit_test(defines_and_includes_reach_the_source),
    };
    return RUN_IN_SCRATCH_FOLDER(tests);
}
