find_package(ZLIB REQUIRED)
find_library(SPROF42_MD_LIBRARY md REQUIRED)
find_path(SPROF42_MD_INCLUDE md5.h REQUIRED)
find_library(SPROF42_DEFLATE_LIBRARY deflate REQUIRED)
find_path(SPROF42_DEFLATE_INCLUDE libdeflate.h REQUIRED)
find_path(SPROF42_XXHASH_INCLUDE xxhash.h REQUIRED)
option(SPROF42_RULE_SWITCH "Let SPROF42_RULE_OFF switch off a rule (for ci/rule-switch only)" OFF)
option(SPROF42_UNITY "Build the codec as one translation unit" ON)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS core/*.c model/*.c formats/*.c)
add_library(sprof42_objects OBJECT ${sources})
target_include_directories(sprof42_objects PRIVATE . include)
target_include_directories(sprof42_objects SYSTEM PRIVATE ${SPROF42_XXHASH_INCLUDE} ${SPROF42_MD_INCLUDE}
                           ${SPROF42_DEFLATE_INCLUDE})
target_link_libraries(sprof42_objects PRIVATE ZLIB::ZLIB)
target_compile_definitions(sprof42_objects PRIVATE $<$<BOOL:${SPROF42_UNITY}>:SPROF42_UNITY>
                           $<$<BOOL:${SPROF42_RULE_SWITCH}>:SPROF42_RULE_SWITCH>)
target_compile_options(sprof42_objects PRIVATE -fno-semantic-interposition)
set_target_properties(sprof42_objects PROPERTIES POSITION_INDEPENDENT_CODE ON
                      C_VISIBILITY_PRESET hidden UNITY_BUILD ${SPROF42_UNITY} UNITY_BUILD_BATCH_SIZE 0)

foreach(kind static shared)
  string(TOUPPER ${kind} KIND)
  add_library(sprof42_${kind} ${KIND} $<TARGET_OBJECTS:sprof42_objects>)
  add_library(sprof42::${kind} ALIAS sprof42_${kind})
  target_include_directories(sprof42_${kind} PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
                             $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
  target_link_libraries(sprof42_${kind} PRIVATE ZLIB::ZLIB $<BUILD_INTERFACE:${SPROF42_MD_LIBRARY}>
                        $<INSTALL_INTERFACE:md> $<BUILD_INTERFACE:${SPROF42_DEFLATE_LIBRARY}>
                        $<INSTALL_INTERFACE:deflate>)
  set_target_properties(sprof42_${kind} PROPERTIES OUTPUT_NAME sprof42 EXPORT_NAME ${kind})
endforeach()
set_target_properties(sprof42_shared PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})

if(SPROF42_TESTS AND EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/tests/CMakeLists.txt)
  add_subdirectory(tests)
endif()
