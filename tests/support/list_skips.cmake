# Script, run by CTest in the build folder after the tests: prints each reason for a skip once.
file(GLOB logs Testing/Temporary/LastTest.log.tmp*)
foreach(log IN LISTS logs)
  file(STRINGS ${log} reasons REGEX "^Skipped: ")
  list(REMOVE_DUPLICATES reasons)
  foreach(reason IN LISTS reasons)
    message("${reason}")
  endforeach()
endforeach()
