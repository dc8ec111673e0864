# Without SPROF42_TESTS or SPROF42_FUZZ_ENGINE only the mutator is built, which needs just zlib.
set(SPROF42_FUZZ_ENGINE "" CACHE STRING
    "What to link the harnesses with, such as -fsanitize=fuzzer; if empty, the plain driver")
set(SPROF42_LLVM_CONFIG "" CACHE STRING "The llvm-config of the LLVM that fuzz_llvm is to compare with")
find_package(ZLIB REQUIRED)

add_library(sprof42_mutator_core OBJECT mutator/grammar.c mutator/mutate.c mutator/repair.c
            mutator/text.c mutator/tree.c mutator/write.c)
add_library(sprof42_mutator_libfuzzer STATIC mutator/libfuzzer.c runtime/restart.c)
add_library(sprof42_mutator_preload MODULE mutator/libfuzzer.c runtime/restart.c runtime/preload.c)
add_library(sprof42_mutator_afl MODULE mutator/afl.c)
target_include_directories(sprof42_mutator_core PUBLIC .)
target_link_libraries(sprof42_mutator_core PUBLIC ZLIB::ZLIB)
set_target_properties(sprof42_mutator_core sprof42_mutator_libfuzzer PROPERTIES
                      POSITION_INDEPENDENT_CODE ON)
target_compile_definitions(sprof42_mutator_core PUBLIC _GNU_SOURCE)
target_link_options(sprof42_mutator_preload PRIVATE LINKER:-Bsymbolic) # a harness may use the same names
foreach(engine libfuzzer preload afl)
  target_link_libraries(sprof42_mutator_${engine} PRIVATE sprof42_mutator_core)
  set_target_properties(sprof42_mutator_${engine} PROPERTIES OUTPUT_NAME sprof42-mutator-${engine})
  install(TARGETS sprof42_mutator_${engine} DESTINATION ${CMAKE_INSTALL_LIBDIR}/sprof42)
endforeach()

# The installed campaign finds the command and the mutator by relative paths, wherever it is unpacked.
set(kit ${CMAKE_INSTALL_DATADIR}/sprof42/fuzz)
file(RELATIVE_PATH kit_to_bin ${CMAKE_INSTALL_FULL_DATADIR}/sprof42/fuzz ${CMAKE_INSTALL_FULL_BINDIR})
file(RELATIVE_PATH kit_to_lib ${CMAKE_INSTALL_FULL_DATADIR}/sprof42/fuzz ${CMAKE_INSTALL_FULL_LIBDIR})
file(RELATIVE_PATH bin_to_kit ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_DATADIR}/sprof42/fuzz)
file(WRITE ${CMAKE_CURRENT_BINARY_DIR}/installed.txt "${kit_to_bin}\n${kit_to_lib}/sprof42\n")
file(CREATE_LINK ${bin_to_kit}/campaign ${CMAKE_CURRENT_BINARY_DIR}/sprof42-campaign SYMBOLIC)
install(DIRECTORY corpus dictionaries example fuzzlib regressions DESTINATION ${kit} PATTERN __pycache__ EXCLUDE)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/installed.txt DESTINATION ${kit})
install(FILES runtime/first_call.c runtime/msan_zlib.c DESTINATION ${kit}/runtime)
install(PROGRAMS campaign differential DESTINATION ${kit})
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/sprof42-campaign TYPE BIN)

add_library(sprof42_oracle STATIC EXCLUDE_FROM_ALL oracle/file.c oracle/formats.c oracle/meaning.c
            oracle/reading.c oracle/spelling.c oracle/watch.c oracle/writing.c)
target_include_directories(sprof42_oracle PUBLIC .)
target_compile_definitions(sprof42_oracle PUBLIC _XOPEN_SOURCE=700)
target_link_libraries(sprof42_oracle PUBLIC sprof42::static ZLIB::ZLIB)

if(SPROF42_FUZZ_ENGINE)
  enable_language(CXX) # engines are C++ libraries
  separate_arguments(engine_flags NATIVE_COMMAND ${SPROF42_FUZZ_ENGINE})
  # Only the code under test and the harnesses guide the engine, and the mutator is not under test.
  if(CMAKE_C_COMPILER_ID STREQUAL Clang)
    target_compile_options(sprof42_oracle PRIVATE -fno-sanitize=fuzzer-no-link)
    target_compile_options(sprof42_mutator_core PRIVATE -O2 -fno-sanitize=all)
    target_compile_options(sprof42_mutator_libfuzzer PRIVATE -O2 -fno-sanitize=all)
  endif()
else()
  add_library(sprof42_replay OBJECT EXCLUDE_FROM_ALL replay.c)
  target_link_libraries(sprof42_replay PRIVATE sprof42_oracle)
endif()

if(CMAKE_C_FLAGS MATCHES "-fsanitize=[a-z,-]*memory")
  target_sources(sprof42_oracle PRIVATE runtime/msan_codec.c runtime/msan_zlib.c)
  set_source_files_properties(runtime/msan_zlib.c PROPERTIES COMPILE_OPTIONS -fno-sanitize=all)
  target_compile_definitions(sprof42_oracle INTERFACE SPROF42_MEMORY_SANITIZER)
  target_link_options(sprof42_oracle INTERFACE LINKER:-u,__wrap_inflate,-u,__wrap_MD5Final
                      LINKER:--wrap=inflate,--wrap=deflate,--wrap=uncompress,--wrap=uncompress2
                      LINKER:--wrap=MD5Update,--wrap=MD5Final,--wrap=libdeflate_zlib_compress)
endif()

if(SPROF42_TESTS)
  add_custom_target(fuzzers ALL)
else()
  add_custom_target(fuzzers)
endif()

# add_harness(NAME SOURCES...): the program fuzz_NAME, for the engine or with the plain driver.
function(add_harness name)
  add_executable(fuzz_${name} EXCLUDE_FROM_ALL ${ARGN})
  add_dependencies(fuzzers fuzz_${name})
  set_target_properties(fuzz_${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  target_link_libraries(fuzz_${name} PRIVATE sprof42_oracle)
  if(NOT SPROF42_FUZZ_ENGINE)
    target_link_libraries(fuzz_${name} PRIVATE sprof42_replay)
    return()
  endif()
  set_target_properties(fuzz_${name} PROPERTIES LINKER_LANGUAGE CXX)
  target_link_libraries(fuzz_${name} PRIVATE ${engine_flags})
  # The mutator knows only profiles.
  if(name MATCHES "^(lean_.*|compact|ext|gcov|raw|text|detect|inflated|merge|reference|llvm)$"
     AND NOT CMAKE_C_COMPILER MATCHES "afl")
    target_link_libraries(fuzz_${name} PRIVATE sprof42_mutator_libfuzzer)
    target_link_options(fuzz_${name} PRIVATE LINKER:-u,LLVMFuzzerCustomMutator)
  endif()
endfunction()

file(GLOB harnesses CONFIGURE_DEPENDS harness/*.c)
foreach(source ${harnesses})
  cmake_path(GET source STEM name)
  add_harness(${name} ${source})
  include(harness/${name}.cmake OPTIONAL) # what else it links
  if(SPROF42_TESTS AND NOT SPROF42_FUZZ_ENGINE)
    file(GLOB inputs CONFIGURE_DEPENDS corpus/${name} regressions/${name})
    add_test(NAME replay_${name} COMMAND fuzz_${name} ${inputs} ${PROJECT_SOURCE_DIR}/conformance/vectors)
    set_tests_properties(replay_${name} PROPERTIES LABELS replay TIMEOUT 600)
  endif()
endforeach()

set(readers compact ext gcov raw text)
set(families SPROF42_COMPACT SPROF42_EXT103 SPROF42_GCOV2 SPROF42_RAW103 SPROF42_TEXT)
foreach(reader family IN ZIP_LISTS readers families)
  add_harness(lean_${reader} lean.c)
  target_compile_definitions(fuzz_lean_${reader} PRIVATE LEAN_FAMILY=${family})
endforeach()

if(SPROF42_LLVM_CONFIG)
  include(llvm/target.cmake)
endif()

target_sources(fuzz_parsers PRIVATE harness/parts/escape.c harness/parts/lists.c
               harness/parts/runner.c)
target_link_libraries(fuzz_parsers PRIVATE sprof42_compat sprof42_conform)
target_link_libraries(fuzz_reference PRIVATE sprof42_reference)
target_link_libraries(fuzz_program PRIVATE sprof42_program)
target_sources(fuzz_detect PRIVATE harness/parts/dump.c)
target_link_libraries(fuzz_detect PRIVATE sprof42_support)

if(SPROF42_TESTS)
  sprof42_python_test(fuzz-harnesses tests/test_harnesses.py)
  sprof42_python_test(fuzz-mutator tests/test_mutator.py peer)
  sprof42_python_test(fuzz-planter tests/test_planter.py peer)
  sprof42_python_test(fuzz-records tests/test_records.py peer)
  sprof42_python_test(fuzz-campaign tests/test_campaign.py peer slow)
  sprof42_python_test(fuzz-large-seeds tests/test_large_seeds.py peer slow)
  sprof42_python_test(fuzz-findings tests/test_findings.py peer slow)
  sprof42_python_test(fuzz-installed tests/test_installed.py peer slow)
endif()
