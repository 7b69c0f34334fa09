runnel_test(compiler
  SOURCES main.c folding.c shapes.c validator.c
  LIBRARIES runnel_compiler
  EMBED shapes.cl)
