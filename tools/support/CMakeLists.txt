find_package(Threads REQUIRED)
file(GLOB sources CONFIGURE_DEPENDS *.c listing/*.c samples/*.c trim/*.c)
add_library(sprof42_support STATIC ${sources})
target_include_directories(sprof42_support PUBLIC ${PROJECT_SOURCE_DIR}/tools ${PROJECT_SOURCE_DIR})
target_include_directories(sprof42_support SYSTEM PUBLIC ${SPROF42_XXHASH_INCLUDE})
target_compile_definitions(sprof42_support PUBLIC _GNU_SOURCE _FILE_OFFSET_BITS=64)
target_link_libraries(sprof42_support PUBLIC sprof42_program Threads::Threads)

configure_file(listing/sprof42_asm.py ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/sprof42-asm COPYONLY)
install(PROGRAMS listing/sprof42_asm.py TYPE BIN RENAME sprof42-asm)

if(SPROF42_TESTS)
  add_subdirectory(tests)
endif()
