/* Programs and their kernels. Creating a program parses and checks it; a kernel is compiled at its
 * first launch, or on request. runnel.h has the rules for every call. */
#ifndef RUNNEL_PROGRAM_H
#define RUNNEL_PROGRAM_H

#include <runnel/texture.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct rn_program rn_program;
typedef struct rn_kernel rn_kernel;

/* A file that #include finds by name before any folder is searched. */
typedef struct rn_header {
    const char *name;
    const char *text;
    size_t text_bytes; /* zero: `text` is terminated */
} rn_header;

/* One translation unit. */
typedef struct rn_source {
    /* Shown in messages; its extension picks the language, and quoted includes start from its
     * folder. By default "source.cl". */
    const char *name;
    const char *text;           /* null: read the file `name` */
    size_t text_bytes;          /* zero: `text` is terminated */
    const char *const *defines; /* "NAME", "NAME=VALUE" or "NAME(ARGS)=VALUE" */
    size_t define_count;
    const char *const *include_dirs;
    size_t include_dir_count;
    const rn_header *headers;
    size_t header_count;
    bool fast_math;
    bool single_precision_constants;
    bool warnings_are_errors;
    bool is_partial;           /* only checked: what it declares may stay undefined */
    uint32_t language_version; /* __OPENCL_C_VERSION__; by default 120 */
    bool is_sealed;            /* includes come from `headers` alone, never from the disk */
    /* If every source says so, kernels may take subnormal operands and results as zero. */
    bool flush_subnormals;
    uint64_t reserved[8];
} rn_source;

typedef enum rn_param_kind {
    RN_PARAM_VALUE = 0,
    RN_PARAM_BUFFER = 1,     /* a `global` or `constant` pointer */
    RN_PARAM_LOCAL = 2,      /* a `local` pointer */
    RN_PARAM_STREAM_IN = 3,  /* T a<> */
    RN_PARAM_STREAM_OUT = 4, /* out T r<> */
    RN_PARAM_TEXTURE = 5,
    RN_PARAM_SAMPLER = 6,
    RN_PARAM_GATHER = 7,  /* T a[], T a[][] */
    RN_PARAM_SCATTER = 8, /* out T r[] */
    RN_PARAM_REDUCE = 9,  /* reduce T r<> */
} rn_param_kind;

typedef struct rn_param_info {
    const char *name;
    const char *type_name; /* as written, without qualifiers: "float4*", "struct body" */
    rn_param_kind kind;
    /* The value, or what is pointed at. Structs, unions and void are RN_UNTYPED. */
    rn_scalar scalar;
    uint32_t components, element_bytes, align_bytes;
    rn_texture_shape texture_shape;
    uint32_t gather_rank;   /* how many indices a gather or scatter takes */
    bool is_constant_space; /* a `constant` pointer */
    bool is_const;          /* points at const, or is a read_only texture */
    bool is_write_only;     /* a write_only texture */
    bool is_restrict, is_volatile;
} rn_param_info;

typedef struct rn_kernel_info {
    const char *name;
    const char *attributes; /* as clGetKernelInfo gives them */
    uint32_t param_count;
    uint32_t required_local_size[3]; /* zeros if the kernel does not say */
    bool is_stream;
} rn_kernel_info;

/* What a kernel and all that it calls make use of. */
typedef struct rn_kernel_needs {
    uint64_t local_bytes; /* declared in the source, without `local` pointer arguments */
    /* It has barriers, local memory or subgroups, or asks about its group. Otherwise the local size
     * has no effect on results, and need not divide the global size. */
    bool uses_groups;
    bool uses_printf;
    uint32_t rank; /* the axes on which it asks for an item's position, and at least one */
    uint64_t reserved[8];
} rn_kernel_needs;

/* Parses the sources and links them as C links translation units. With a null device the program
 * can be inspected and translated but not run. The caller releases it. Blocks to read files. */
RN_API rn_status rn_program_create(rn_device *device, const rn_source *sources, size_t source_count,
                                   rn_program **program);

/* rn_program_create() for one terminated text, or one file, with default options. */
RN_API rn_status rn_program_from_text(rn_device *device, const char *source, rn_program **program);
RN_API rn_status rn_program_from_file(rn_device *device, const char *path, rn_program **program);

/* What `runnel compile` does: gives a C file, and its header, whose names start with `name`. The
 * source must have its `text`. The caller frees both with rn_text_free(). Blocks to run the C
 * compiler. */
RN_API rn_status rn_source_compile(const rn_source *source, const char *name, char **c_file,
                                   char **header);

/* Makes calls of algorithms and codecs on `device`, and releases all that it creates. */
typedef rn_status rn_calls(rn_device *device);

/* Not in the library: the one that `runnel compile` looks for in a module of yours. */
RN_API rn_calls runnel_calls;

/* rn_source_compile() for the kernels that `calls` needs on `cpu`. It runs `calls` several times on
 * the calling thread, and fails if that does. */
RN_API rn_status rn_calls_compile(rn_calls *calls, const char *name, char **c_file, char **header);

/* For its files: gives a device that code, which must outlive it. Any device may be given it, any
 * number of times. Does not block. */
RN_API rn_status rn_device_load_calls(rn_device *device, const void *code, size_t code_bytes);

/* For rn_source_compile()'s files: rn_program_create(), with code for `cpu` that must outlive the
 * program. */
RN_API rn_status rn_program_load(rn_device *device, const rn_source *source, const void *code,
                                 size_t code_bytes, rn_program **program);

/* Ends the program's kernels too. May block until their launches are done. */
RN_API void rn_program_release(rn_program *program);

/* The files that #include read from the disk, each named by its path. With them among its headers,
 * a sealed source gives the same program again. The program owns them. Does not block. */
RN_API const rn_header *rn_program_included_files(const rn_program *program, size_t *count);

/* Kernels in source order; null past the last. The program owns them. None of these blocks. */
RN_API size_t rn_program_kernel_count(const rn_program *program);
RN_API rn_kernel *rn_program_kernel(rn_program *program, size_t index);
RN_API rn_status rn_program_find_kernel(rn_program *program, const char *name, rn_kernel **kernel);

/* The buffer that holds a CUDA `__device__` or `__constant__` variable, to read and write between
 * launches. The program owns it. Does not block. */
RN_API rn_status rn_program_find_variable(rn_program *program, const char *name,
                                          rn_buffer **buffer);

/* Translates one kernel, or with a null name all, to `language`: "cuda", "opencl", "glsl",
 * "glsl-es", "fragment" or "c". "c" is for any CPU; "c-avx2" and "c-avx512" use those instruction
 * sets. The caller frees the terminated text with rn_text_free(). Needs no device. Blocks while it
 * works. */
RN_API rn_status rn_program_translate(rn_program *program, const char *kernel_name,
                                      const char *language, char **translation);

/* The same as "glsl", compiled for Vulkan 1.2; that text's opening comment describes the bindings.
 * The name may be null if the program has one kernel. The caller frees the bytes with
 * rn_text_free(). */
RN_API rn_status rn_program_translate_spirv(rn_program *program, const char *kernel_name,
                                            char **module, size_t *size_bytes);

/* Does not block. */
RN_API void rn_text_free(char *translation);

/* Null for null, or past the last parameter. Neither blocks. */
RN_API const rn_kernel_info *rn_kernel_describe(const rn_kernel *kernel);
RN_API const rn_param_info *rn_kernel_param(const rn_kernel *kernel, size_t index);

/* The CUDA variables that a kernel uses, each described as a pointer to it; null past the last.
 * Does not block. */
RN_API const rn_param_info *rn_kernel_variable(const rn_kernel *kernel, size_t index);

/* Analyses the kernel, which can find errors such as recursion. Needs no device. The first call
 * blocks while it works. */
RN_API rn_status rn_kernel_analyze(rn_kernel *kernel, rn_kernel_needs *needs);

/* Says how a large launch over aligned buffers would run on the program's device: its mode, the
 * items that a thread takes, the accesses that stay gathers, and its local memory. Each line starts
 * with FILE:LINE; the wording may change. With a null `local_size` a usual one is supposed. The
 * caller frees the text with rn_text_free(). Blocks while it works. */
RN_API rn_status rn_kernel_explain(rn_kernel *kernel, const size_t local_size[3], char **report);

/* Compiles the variant that is right for every launch, or loads it from the cache. A launch still
 * compiles one that is specialised for it; see rn_kernel_prepare(). Blocks. */
RN_API rn_status rn_kernel_compile(rn_kernel *kernel);

#ifdef __cplusplus
}
#endif
#endif
