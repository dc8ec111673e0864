file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(sprof42_compat STATIC ${sources})
target_link_libraries(sprof42_compat PUBLIC sprof42_runner)

if(SPROF42_TESTS)
  add_subdirectory(tests)
endif()
