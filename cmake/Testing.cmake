# What every folder's tests share.
enable_testing()
find_package(cmocka REQUIRED)
# Debian's Python first: it is the one that sees the packages of ci/packages.txt.
find_program(SPROF42_PYTHON python3 HINTS /usr/bin REQUIRED)

# sprof42_c_test(NAME SOURCES... [LIBRARIES ...]): a cmocka program, run in the source root.
function(sprof42_c_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" LIBRARIES)
  add_executable(test_${name} ${arg_UNPARSED_ARGUMENTS})
  target_link_libraries(test_${name} PRIVATE ${arg_LIBRARIES} sprof42::static ${CMOCKA_LIBRARIES})
  set_target_properties(test_${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/test-bin)
  add_test(NAME ${name} COMMAND test_${name} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set_tests_properties(${name} PROPERTIES LABELS unit TIMEOUT 600)
endfunction()

# sprof42_python_test(NAME FILE [LABELS...]): a unittest file that ends with `support.main()`.
# The label `peer` marks tests that spend their time in other programs; sanitizer runs omit them.
# The label `slow` moves a test from `ci/test` to `ci/slow`; sanitizer runs omit those too.
function(sprof42_python_test name file)
  add_test(NAME ${name} COMMAND ${SPROF42_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/${file}
           WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set_tests_properties(${name} PROPERTIES LABELS "${ARGN}" SKIP_RETURN_CODE 77 TIMEOUT 600
    ENVIRONMENT "SPROF42_BUILD=${PROJECT_BINARY_DIR};PYTHONPATH=${PROJECT_SOURCE_DIR}/tests")
endfunction()
