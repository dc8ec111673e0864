file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(sprof42_conform STATIC ${sources})
target_link_libraries(sprof42_conform PUBLIC sprof42_runner)
sprof42_embed(sprof42_conform lit_local_py lit_local.py)
sprof42_embed(sprof42_conform lit_standalone_py lit_standalone.py)

if(SPROF42_TESTS)
  add_subdirectory(tests)
endif()
