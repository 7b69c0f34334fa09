#!/usr/bin/env bash
# Each public header compiles alone and twice over, as C11 and as C++.
. "$(dirname "$0")/common.sh"

for header in "$checkout"/include/runnel/*.h; do
    name=$(basename "$header" .h)
    printf '#include <runnel/%s.h>\n' "$name" "$name" >"$name.c"
done
strict=(-I"$checkout/include" -fsyntax-only -pedantic -Wall -Wextra -Wconversion -Wshadow -Wundef -Werror)
for compiler in "gcc -std=c11" "clang -std=c11" "g++ -xc++ -std=c++11" "clang++ -xc++ -std=c++20"; do
    $compiler "${strict[@]}" ./*.c
done
