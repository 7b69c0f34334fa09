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
