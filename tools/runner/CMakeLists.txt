# What `conform` and `compat` share. Each folder uses only those that are listed before it.
file(GLOB sources CONFIGURE_DEPENDS process/*.c stored/*.c profiles/*.c run/*.c compiler/*.c report/*.c)
add_library(sprof42_runner STATIC ${sources})
find_library(SPROF42_LIBJSON_C json-c REQUIRED)
target_link_libraries(sprof42_runner PUBLIC sprof42_support PRIVATE ${SPROF42_LIBJSON_C})

# Gives the target the header NAME.h, which holds the text of a file as the string NAME.
function(sprof42_embed target name file)
  file(READ ${file} hex HEX)
  string(REGEX REPLACE ".." "'\\\\x\\0'," bytes ${hex})
  file(CONFIGURE OUTPUT ${name}.h CONTENT "static const char ${name}[] = {${bytes} 0};\n")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
  target_include_directories(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
endfunction()
sprof42_embed(sprof42_runner page_css report/page.css)

install(FILES compiler/cases.tsv compiler/programs.py compiler/try_case.py
        DESTINATION ${CMAKE_INSTALL_DATADIR}/sprof42/compiler-cases)

# The command finds the suite relative to itself, so an installed copy can be moved. Links make
# the same relative path work in the build tree.
file(RELATIVE_PATH data ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_DATADIR}/sprof42)
target_compile_definitions(sprof42_runner PRIVATE DATA_FROM_PROGRAM="${data}")
cmake_path(SET folder NORMALIZE ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/${data})
cmake_path(IS_PREFIX PROJECT_BINARY_DIR ${folder} within_build)
if(within_build)
  file(MAKE_DIRECTORY ${folder})
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/conformance/vectors ${folder}/vectors SYMBOLIC)
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/conformance/producers/cases ${folder}/producers SYMBOLIC)
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/conformance/compilers ${folder}/compilers SYMBOLIC)
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/compiler ${folder}/compiler-cases SYMBOLIC)
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/conformance/matrix/matrix.notes.json
       ${folder}/matrix.notes.json SYMBOLIC)
endif()

if(SPROF42_TESTS)
  foreach(name details documents patience stored words)
    sprof42_c_test(runner-${name} tests/test_${name}.c LIBRARIES sprof42_runner)
  endforeach()
  sprof42_python_test(runner-course tests/test_course.py)
  sprof42_python_test(runner-endings tests/test_endings.py)
  sprof42_python_test(runner-compiler-cases tests/test_compiler_cases.py)
  sprof42_python_test(runner-limits tests/test_limits.py)
  sprof42_python_test(generate ../generate/tests/test_generate.py)
  sprof42_c_test(runner-seeds tests/test_seeds.c LIBRARIES sprof42_runner)
  sprof42_c_test(runner-meaning tests/test_meaning.c LIBRARIES sprof42_runner)
  sprof42_python_test(runner-compilers tests/test_compilers.py)
  sprof42_python_test(runner-compilers-real tests/test_compilers_real.py peer slow)
endif()
