#!/usr/bin/env bash
# What `runnel compile` writes, and what it refuses. Usage: command.sh RUNNEL INCLUDE_FOLDER
set -eu
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder"
strict=(-I"$2" -I. -Wall -Wextra -Wpedantic -Wconversion -Werror -fsyntax-only)

printf '\xef\xbb\xbf#include "k.h"\r\nkernel void k(global int *a, pair this) { *a = this.x; }\r\n' >K.CL
echo 'typedef struct { int x; long y; } pair;' >k.h
if "$1" compile K.CL -o k.c; then exit 1; fi
grep -q pair k.h
[ ! -e k.c ]

"$1" compile K.CL -o 2-kernels.c --depfile rule
"$1" compile K.CL -o 2-kernels.c
grep -q 'k\.h' rule
cc -std=c11 "${strict[@]}" 2-kernels.c

call() {
    echo '#include "2-kernels.h"'
    echo "rn_status f(_2_kernels_program p, rn_buffer *b, _2_kernels_pair *v, rn_texture *t) {"
    echo "    (void)b, (void)v, (void)t; return _2_kernels_run_k(p, NULL, $1); }"
}
call 'b, v' | c++ -xc++ -std=c++11 "${strict[@]}" -
for wrong in 'b' 't, v' 'b, 1.5' 'v, b'; do
    if call "$wrong" | cc -xc "${strict[@]}" - 2>/dev/null; then exit 1; fi
done

echo 'kernel void k(global int *a) { *a = b; }' >bad.cl
if "$1" compile bad.cl -o bad.c 2>message; then exit 1; fi
grep -q '^bad.cl:1:' message
[ ! -e bad.c ] && [ ! -e bad.h ]

echo "== A module of calls"
module() {
    printf '#include <runnel/runnel.h>\nrn_status runnel_calls(rn_device *device) { %s }\n' "$2" |
        cc -xc -shared -fPIC "${strict[0]}" -o "$1" -
}
refuses() {
    if "${@:2}" 2>message; then exit 1; fi
    grep -qF "$1" message
}
module sum.SO 'return RN_REDUCE(RN_MAP(rn_input_indices(device, 1), "x * x"), &(uint64_t){0});'
"$1" compile sum.SO -o sum.c
cc -std=c11 "${strict[@]}" sum.c
c++ -xc++ -std=c++11 "${strict[@]}" sum.h
mkdir older
RUNNEL_CPU_ISA=generic "$1" compile sum.SO -o older/sum.c
cmp sum.c older/sum.c

module wrong.so 'return RN_REDUCE(RN_MAP(rn_input_indices(device, 1), "y"), &(uint64_t){0});'
refuses "'y' is not declared" "$1" compile wrong.so -o bad.c
module idle.so 'return RN_OK;'
refuses "ran no kernel" "$1" compile idle.so -o bad.c
cc -xc -shared -o empty.so - <<<'int nothing;'
refuses "defines runnel_calls()" "$1" compile empty.so -o bad.c
refuses "absent.so" "$1" compile absent.so -o bad.c
refuses "for kernel files" "$1" compile sum.SO -DX -o bad.c
refuses "C compiler" env RUNNEL_CC=/nonexistent "$1" compile sum.SO -o bad.c
[ ! -e bad.c ]
