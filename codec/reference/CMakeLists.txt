# The reference needs no build system. These targets exist for its tests and its fuzz harness.
add_library(sprof42_reference STATIC EXCLUDE_FROM_ALL probe.c read.c sort.c write.c)
target_include_directories(sprof42_reference PUBLIC .)

if(SPROF42_TESTS)
  add_executable(raw102 main.c)
  target_link_libraries(raw102 PRIVATE sprof42_reference)

  sprof42_c_test(reference tests/test_reference.c LIBRARIES sprof42_reference)
  target_compile_definitions(test_reference PRIVATE _POSIX_C_SOURCE=200809L)
  target_link_options(test_reference PRIVATE LINKER:--wrap=malloc,--wrap=realloc,--wrap=free)
  sprof42_python_test(reference-command tests/test_command.py reference)
  sprof42_python_test(reference-llvm-3.8 tests/test_llvm_3_8.py peer)
endif()
