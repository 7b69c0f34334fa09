/* Puts the recorded shelves in the library. The assembler finds their files in the build folder. */
#include "runtime/shelf.h"

#define INCLUDE_SHELF(name)                                                                        \
    __asm__(".pushsection .rodata\n"                                                               \
            "prebuilt_" #name ": .incbin \"" #name ".shelf\"\n"                                    \
            "prebuilt_" #name "_end:\n"                                                            \
            ".popsection");                                                                        \
    __attribute__((visibility("hidden"))) extern const unsigned char prebuilt_##name[],            \
        prebuilt_##name##_end[]

INCLUDE_SHELF(algo);
INCLUDE_SHELF(bc);
INCLUDE_SHELF(rle);

shelf *shelf_prebuilt(void) {
    static shelf shelves[] = {{prebuilt_algo, prebuilt_algo_end, &shelves[1]},
                              {prebuilt_bc, prebuilt_bc_end, &shelves[2]},
                              {prebuilt_rle, prebuilt_rle_end, NULL}};
    return shelves;
}
