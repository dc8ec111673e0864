find_package(Threads REQUIRED)

add_library(sprof42_fixture STATIC fixture.c inputs.c model.c)
target_link_libraries(sprof42_fixture PUBLIC sprof42::static ${CMOCKA_LIBRARIES})

foreach(name binary builder consumers lookups copy damage diff discriminators encode escape faults findings gcc limits
             merge properties sections tasks text threads)
  sprof42_c_test(codec_${name} test_${name}.c LIBRARIES sprof42_fixture Threads::Threads)
endforeach()

add_library(sprof42_format_fixture STATIC ext_file.c transcript.c)
target_link_libraries(sprof42_format_fixture PUBLIC sprof42_fixture ZLIB::ZLIB)
foreach(name detect edges ext_findings gcc_findings progress raw_findings stream text_findings traits writers)
  sprof42_c_test(codec_${name} test_${name}.c LIBRARIES sprof42_format_fixture)
endforeach()
target_compile_definitions(test_codec_edges PRIVATE _DEFAULT_SOURCE)

sprof42_c_test(codec_short_cut test_short_cut.c ../formats/text/text_fast.c)
target_include_directories(test_codec_short_cut PRIVATE ..)

foreach(name compaction meaning names numbers sources summary)
  sprof42_c_test(codec_${name} test_${name}.c LIBRARIES sprof42_fixture)
endforeach()

set_tests_properties(codec_damage PROPERTIES ENVIRONMENT SPROF42_DAMAGE=light)
add_test(NAME codec_damage_more COMMAND test_codec_damage WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
set_tests_properties(codec_damage_more PROPERTIES LABELS slow TIMEOUT 600)


# A sanitizer reserves far more address space than this test allows.
if(NOT SPROF42_SANITIZE)
  sprof42_python_test(codec_claims test_claims.py)
endif()

add_executable(all_discriminators EXCLUDE_FROM_ALL all_discriminators.c)
target_link_libraries(all_discriminators PRIVATE sprof42::static)
