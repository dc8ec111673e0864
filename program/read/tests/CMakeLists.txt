foreach(name bytes names program)
  sprof42_c_test(read_${name} test_${name}.c LIBRARIES sprof42_program)
endforeach()
target_link_options(test_read_program PRIVATE -Wl,--wrap=calloc,--wrap=realloc)

add_executable(show_program show_program.c)
target_link_libraries(show_program PRIVATE sprof42_program)
set_target_properties(show_program PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/test-bin)

foreach(name addresses entries files lines probes)
  sprof42_python_test(read_${name} test_${name}.py)
endforeach()
