/* The runnel command: finds the command that the first word names, and runs it. */
#include "commands.h"
#include "fail.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char usage[] =
    "Usage: runnel devices [--json]\n"
    "       runnel run FILE KERNEL [NAME=VALUE]... [--out NAME=FILE[:SHAPE]]...\n"
    "                  [--global X[,Y[,Z]]] [--local X[,Y[,Z]]] [--shared BYTES]\n"
    "                  [--part NAME=RANGES]... [--device NAME] [--mode auto|fragment|compute]\n"
    "                  [--time] [--tune] [--check]\n"
    "       runnel translate FILE [KERNEL] --to " TRANSLATE_TARGETS "\n"
    "                  [-o FILE]\n"
    "       runnel explain FILE [KERNEL] [--local X[,Y[,Z]]] [--device NAME]\n"
    "       runnel compile FILE -o NAME.c [--depfile FILE]\n"
    "       runnel compile MODULE.so -o NAME.c\n"
    "       runnel convert IN OUT [--format bc1|bc2|bc3|bc4|bc5|bc4s|bc5s]\n"
    "                  [--quality fast|default|best] [--mips] [--linear] [--opaque] [--srgb]\n"
    "                  [--dx10] [--index N] [--level N] [--device NAME]\n"
    "       runnel convert IN... --out-dir DIR --to EXTENSION [OPTION]...\n"
    "       runnel --version\n"
    "\n"
    "  NAME=VALUE         a number, a vector (1,2,3,4), the bytes for a local pointer,\n"
    "                     a sampler (linear,repeat,normalized), or a .npy, PNG or JPEG file\n"
    "  --out NAME=FILE    saves a parameter afterwards. One with no input starts as zeros of\n"
    "                     SHAPE (480x640, rows first), by default the first input's,\n"
    "                     or one element for a reduction\n"
    "  --part NAME=RANGES gives the kernel part of a stream: 10:20,0:640, rows first\n"
    "  --global X,Y,Z     work-items; by default the first output's shape, reversed\n"
    "  --local X,Y,Z      work-items in a group; by default Runnel chooses\n"
    "  --shared BYTES     room for a CUDA kernel's extern __shared__ arrays\n"
    "  --device NAME      cpu, cuda, vulkan, gl or opencl, each with an optional :N; by default\n"
    "                     $RUNNEL_DEVICE, else the best GPU, else cpu\n"
    "  --mode NAME        how gl runs a stream kernel; auto measures which is faster\n"
    "  --time             prints compile_ms= and kernel_ms=\n"
    "  --tune             also finds the fastest way to give items to threads, and remembers it\n"
    "  --check            runs on the CPU, and stops at an access out of bounds, a race, a read "
    "of\n"
    "                     unset local memory or a divergent barrier\n"
    "  -D NAME[=VALUE]    defines a macro\n"
    "  -I FOLDER          adds a folder to search for includes\n"
    "\n"
    "convert writes the format that OUT's extension names, by default on the device cpu.\n"
    "  --format NAME      of a DDS; by default bc1, or bc3 with transparency. bc4s is signed\n"
    "  --mips             adds a mipmap, averaged as light and weighted by alpha\n"
    "  --linear           the channels are data, such as normals: mipmaps average them plainly\n"
    "  --opaque           ignores the input's alpha\n"
    "  --dx10, --srgb     write the DX10 header; --srgb also marks the texture as sRGB\n"
    "  --index N          reads one mask or image of several, counting from 0\n"
    "  --level N          reads that level of a DDS file's mipmap\n"
    "\n"
    "Exit status: 0 done; 1 bad source, argument or file, or a --check finding; 2 bad usage;\n"
    "3 the device is absent or lacks a feature.\n";

typedef struct command {
    const char *name;
    void (*run)(const options *given);
    unsigned allowed_options;
    size_t min_operands, max_operands;
    const char *operands; /* for the message when there are too few */
} command;

static const command commands[] = {
    {"compile", command_compile, OPTION_SOURCE | OPTION_AHEAD, 1, 1, "a file"},
    {"convert", command_convert, OPTION_DEVICE | OPTION_FILES, 1, SIZE_MAX,
     "an input and an output"},
    {"devices", command_devices, OPTION_JSON, 0, 0, ""},
    {"explain", command_explain, OPTION_DEVICE | OPTION_SOURCE | OPTION_GROUP, 1, 2, "a file"},
    {"run", command_run, OPTION_GROUP | OPTION_DEVICE | OPTION_SOURCE | OPTION_LAUNCH, 2, SIZE_MAX,
     "a file and a kernel's name"},
    {"translate", command_translate, OPTION_SOURCE | OPTION_TARGET, 1, 2, "a file"},
};

static const command *find_command(const char *name) {
    for (size_t i = 0; i < sizeof commands / sizeof *commands; i++)
        if (strcmp(name, commands[i].name) == 0)
            return &commands[i];
    fail_usage("there is no command '%s'", name);
}

static void run_command(const command *chosen, int argc, char **argv) {
    options given;
    options_parse(&given, chosen->allowed_options, argc, argv);
    if (given.wants_help)
        fputs(usage, stdout);
    else if (given.operand_count < chosen->min_operands)
        fail_usage("'%s' needs %s", chosen->name, chosen->operands);
    else if (given.operand_count > chosen->max_operands)
        fail_usage("'%s' does not expect '%s'", chosen->name, given.operands[chosen->max_operands]);
    else
        chosen->run(&given);
    options_free(&given);
}

int main(int argc, char **argv) {
    if (argc < 2) {
        fputs(usage, stderr);
        return EXIT_BAD_USAGE;
    }
    if (strcmp(argv[1], "--help") == 0 || strcmp(argv[1], "-h") == 0)
        fputs(usage, stdout);
    else if (strcmp(argv[1], "--version") == 0)
        printf("runnel %s\n", rn_version());
    else
        run_command(find_command(argv[1]), argc - 1, argv + 1);
    if (fflush(stdout) != 0 || ferror(stdout))
        fail_file("standard output");
    return EXIT_SUCCESS;
}
