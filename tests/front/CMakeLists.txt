runnel_test(front
  SOURCES main.c harness.c errors.c includes.c limits.c lowering.c preprocessor.c printf.c programs.c
  LIBRARIES runnel_compiler
  EMBED constants.cl layouts.cl)
