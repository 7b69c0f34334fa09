# Script: writes OUTPUT, a C file that holds FILES (separated by "|", relative to ROOT) as the
# source_file array SYMBOL.
string(REPLACE "|" ";" files "${FILES}")
set(arrays "")
set(entries "")
set(index 0)
foreach(name IN LISTS files)
  file(READ "${ROOT}/${name}" hex HEX)
  string(REGEX REPLACE "(..)" "0x\\1," bytes "${hex}")
  string(APPEND arrays "static const unsigned char file${index}[] = {${bytes}0};\n")
  string(APPEND entries "    {\"${name}\", (const char *)file${index}, sizeof file${index} - 1, 0},\n")
  math(EXPR index "${index} + 1")
endforeach()
file(WRITE "${OUTPUT}" "#include \"base/source.h\"\n${arrays}"
     "const source_file ${SYMBOL}[] = {\n${entries}    {0, 0, 0, 0},\n};\n")
