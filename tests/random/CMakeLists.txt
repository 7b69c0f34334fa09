runnel_test_program(test_random SOURCES generate.c grammar.c main.c LIBRARIES test_twin
                    EMBED frame.cl)
# A rule leaves out its kind of body where it has none.
set_source_files_properties(grammar.c PROPERTIES COMPILE_OPTIONS -Wno-missing-field-initializers)

set(seed 100)
foreach(isa avx512 avx2 generic)
  runnel_test_run(random_cpu_${isa} COMMAND test_random --seed ${seed} --count 10
                  ENVIRONMENT RUNNEL_DEVICE=cpu RUNNEL_CPU_ISA=${isa})
  math(EXPR seed "${seed} + 100")
endforeach()
foreach(device ${RUNNEL_TEST_DEVICES})
  runnel_test_run(random_${device} COMMAND test_random --count 10 ENVIRONMENT RUNNEL_DEVICE=${device})
endforeach()
