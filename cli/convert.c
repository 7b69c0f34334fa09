/* `runnel convert`: pairs inputs with outputs, and takes each through an array in memory. */
#include "batch.h"
#include "commands.h"
#include "fail.h"
#include "files/adapt.h"
#include "files/output.h"
#include "files/progress.h"
#include "stopwatch.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum {
    MAX_GPU_WORKERS = 4 /* each opens the device for itself */
};

struct batch_plan {
    const options *given;
    size_t count;
    char **inputs, **outputs;
};

/* Converting one file. */

typedef struct short_text {
    char text[160];
} short_text;

/* "1.25 MB" */
static short_text format_size(size_t size_bytes) {
    static const char *const units[] = {"bytes", "kB", "MB", "GB", "TB"};
    double size = (double)size_bytes;
    size_t unit = 0;
    for (; size >= 999.5 && unit + 1 < sizeof units / sizeof *units; unit++)
        size /= 1000;
    short_text result;
    snprintf(result.text, sizeof result.text, "%.3g %s", size, units[unit]);
    return result;
}

static short_text describe_file(const file_job *job) {
    short_text result;
    snprintf(result.text, sizeof result.text, "%.64s%s%.32s", job->report.encoding,
             job->report.encoding[0] ? ", " : "",
             job->report.size_bytes ? format_size(job->report.size_bytes).text : "a pipe");
    return result;
}

static double psnr(double squared_error) {
    return squared_error > 0 ? 10 * log10(UINT8_MAX * UINT8_MAX / squared_error) : INFINITY;
}

static void print_report(const file_job *from, const file_job *to, const array *data,
                         double seconds) {
    bool is_image = data->is_image || file_format_for(to->path)->channel_counts;
    size_t pixels = shape_count(&data->shape) / (is_image ? image_channels(&data->shape) : 1);
    double megapixels = (double)pixels / 1e6;
    double device_seconds = from->report.device_seconds + to->report.device_seconds;
    printf("%s (%s) -> %s (%s): %s, %.1f ms, %.1f Mpixel/s", from->path, describe_file(from).text,
           to->path, describe_file(to).text, shape_format(&data->shape).text, seconds * 1e3,
           megapixels / seconds);
    if (device_seconds > 0)
        printf(" (%.0f on %s)", megapixels / device_seconds,
               rn_device_describe(files_device())->name);
    printf(", PSNR %.2f dB", psnr(to->report.squared_error));
    if (to->report.alpha_squared_error > 0)
        printf(" (alpha %.2f dB)", psnr(to->report.alpha_squared_error));
    puts(file_format_for(to->path)->is_lossy ? "" : " (lossless)");
}

static void convert_file(const batch_plan *plan, size_t index) {
    file_job from = {.path = plan->inputs[index], .options = plan->given->file};
    file_job to = {.path = plan->outputs[index], .options = plan->given->file};
    double start = now_seconds();
    progress_begin("reading", from.path);
    array data = file_read(&from);
    progress_begin("writing", to.path);
    adapt_array(&data, &to);
    file_write(&to, &data);
    struct stat status;
    bool is_piped = fstat(fileno(to.file), &status) == 0 && !S_ISREG(status.st_mode);
    output_commit();
    progress_end();
    if (plan->count > 1)
        printf("[%zu/%zu] ", batch_count_done(), plan->count);
    if (!is_piped) /* the pipe may be standard output */
        print_report(&from, &to, &data, now_seconds() - start);
    if (fflush(stdout) != 0)
        fail_file("standard output");
    free(data.bytes);
}

/* Naming the outputs. */

static char *output_in_folder(const options *given, const char *input) {
    const char *slash = strrchr(input, '/'), *name = slash ? slash + 1 : input;
    const char *dot = strrchr(name, '.'), *folder = given->output_folder;
    int stem_length = (int)(dot && dot != name ? (size_t)(dot - name) : strlen(name));
    char *path = NULL;
    if (asprintf(&path, "%s%s%.*s.%s", folder, folder[strlen(folder) - 1] == '/' ? "" : "/",
                 stem_length, name, given->target + (given->target[0] == '.')) < 0)
        fail("out of memory");
    return path;
}

static batch_plan plan_outputs(const options *given) {
    if (!given->output_folder != !given->target)
        fail_usage("--out-dir and --to go together");
    if (given->output_folder ? !given->output_folder[0] : given->operand_count != 2)
        fail_usage("'convert' takes IN and OUT, or inputs with --out-dir DIR and --to EXTENSION");
    batch_plan plan = {given, given->output_folder ? given->operand_count : 1, given->operands,
                       allocate(given->operand_count, sizeof(char *))};
    for (size_t i = 0; i < plan.count; i++)
        plan.outputs[i] = given->output_folder ? output_in_folder(given, plan.inputs[i])
                                               : strdup(given->operands[1]);
    return plan;
}

/* Clashes between the files. */

typedef struct named_file {
    const char *path, *input; /* the input that it is, or is made from */
    bool is_output;
    dev_t device;
    ino_t inode; /* zero if there is no such file yet */
} named_file;

static named_file identify(const char *path, const char *input, bool is_output) {
    struct stat status;
    if (stat(path, &status) != 0)
        return (named_file){path, input, is_output, 0, 0};
    return (named_file){path, input, is_output, status.st_dev, status.st_ino};
}

static int compare_files(const void *left, const void *right) {
    const named_file *a = left, *b = right;
    if (a->device != b->device)
        return a->device < b->device ? -1 : 1;
    if (a->inode != b->inode)
        return a->inode < b->inode ? -1 : 1;
    return a->inode ? 0 : strcmp(a->path, b->path);
}

/* Links and other spellings of a path count too. */
static void refuse_clashes(const batch_plan *plan) {
    named_file *files = allocate(2 * plan->count, sizeof *files);
    for (size_t i = 0; i < plan->count; i++) {
        files[2 * i] = identify(plan->inputs[i], plan->inputs[i], false);
        files[2 * i + 1] = identify(plan->outputs[i], plan->inputs[i], true);
    }
    qsort(files, 2 * plan->count, sizeof *files, compare_files);
    for (const named_file *a = files, *b = a + 1; b < files + 2 * plan->count; a = b++) {
        if (compare_files(a, b) != 0)
            continue;
        if (a->is_output && b->is_output)
            fail("%s and %s would both be written to %s", a->input, b->input, a->path);
        if (a->is_output != b->is_output && a->inode)
            fail("%s: the output would replace the input %s", (a->is_output ? a : b)->path,
                 (a->is_output ? b : a)->path);
    }
    free(files);
}

/* With the folders above it. */
static void make_folder(const char *path) {
    char *copy = strdup(path);
    for (char *end = copy; end && *end;) {
        end = strchrnul(end + 1, '/');
        char kept = *end;
        *end = '\0';
        if (mkdir(copy, ACCESSPERMS) != 0 && errno != EEXIST)
            fail_file(copy);
        *end = kept;
    }
    free(copy);
}

static void convert_many(const batch_plan *plan) {
    const char *device = files_device_name();
    bool is_cpu = strncmp(device, "cpu", strlen("cpu")) == 0;
    double start = now_seconds();
    size_t failed =
        batch_run(plan, convert_file, plan->count,
                  is_cpu || plan->count < MAX_GPU_WORKERS ? plan->count : MAX_GPU_WORKERS);
    if (failed)
        fail("%zu of %zu files could not be converted", failed, plan->count);
    printf("%zu files in %.2f s\n", plan->count, now_seconds() - start);
}

void command_convert(const options *given) {
    static batch_plan plan; /* still in reach when a failure exits */
    plan = plan_outputs(given);
    if (file_format_for(plan.outputs[0]) != &dds_format && given->file.texture.first_option)
        fail_usage("%s is only for a DDS output", given->file.texture.first_option);
    if (given->output_folder)
        make_folder(given->output_folder);
    refuse_clashes(&plan);
    files_name_device(given->device);
    if (plan.count == 1)
        convert_file(&plan, 0);
    else
        convert_many(&plan);
}
