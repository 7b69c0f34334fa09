# The sanitisers would report on MPI itself.
if(TARGET runnel-mpi AND NOT RUNNEL_SANITIZE)
  runnel_test_run(example_mpi COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/ranks.py $<TARGET_FILE:runnel-mpi>)
endif()
