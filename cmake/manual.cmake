# Script: writes OUTPUT, the man page, from the Markdown PAGES. The first opens with a title and the
# synopsis, and the others become sections.
set(text "")
foreach(page IN LISTS PAGES)
  file(READ "${page}" content)
  if(text STREQUAL "")
    string(FIND "${content}" "\n" title_end)
    string(SUBSTRING "${content}" ${title_end} -1 content)
    string(REPLACE "\n##" "\n#" content "${content}")
    set(text "# NAME\n\nrunnel - run, translate and compile data-parallel kernels\n\n# SYNOPSIS")
  endif()
  string(APPEND text "${content}\n")
endforeach()
string(APPEND text "# SEE ALSO\n\nThe other pages are installed in share/doc/runnel/docs.\n")
string(REGEX REPLACE "\\[([^]\n]+)\\]\\([^)\n]+\\)" "\\1" text "${text}") # links keep their text
# lowdown would print the backslash of a table's escaped bar.
string(REPLACE "\\|" "TABLEBAR" text "${text}")

file(WRITE "${OUTPUT}.md" "${text}")
execute_process(COMMAND "${LOWDOWN}" -s -Tman --out-no-smarty -M title=RUNNEL -M section=1
                        -M "source=Runnel ${VERSION}" -M date= "${OUTPUT}.md"
                OUTPUT_VARIABLE page COMMAND_ERROR_IS_FATAL ANY)
string(REPLACE "TABLEBAR" "|\\:" page "${page}") # a line may break after it
file(WRITE "${OUTPUT}" "${page}")
