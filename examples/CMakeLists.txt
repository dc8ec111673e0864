# A project of its own that uses sprof42: an installed copy, or with -DSPROF42_GIT=URL its sources.
cmake_minimum_required(VERSION 3.21)
project(write_profile C)

set(SPROF42_TAG main CACHE STRING "The commit, tag or branch to fetch")
if(SPROF42_GIT)
  include(FetchContent)
  FetchContent_Declare(sprof42 GIT_REPOSITORY ${SPROF42_GIT} GIT_TAG ${SPROF42_TAG})
  FetchContent_MakeAvailable(sprof42)
else()
  find_package(sprof42 1 REQUIRED)
endif()

add_executable(write_profile write_profile.c)
target_link_libraries(write_profile PRIVATE sprof42::static)
