add_executable(lister lister.c)
target_link_libraries(lister PRIVATE sprof42_support)
set_target_properties(lister PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/test-bin)

sprof42_python_test(assembler test_assembler.py)
sprof42_python_test(dump test_dump.py)
sprof42_python_test(dump_layout test_layout.py)
