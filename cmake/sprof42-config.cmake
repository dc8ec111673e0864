# Gives the targets sprof42::static and sprof42::shared.
include(CMakeFindDependencyMacro)
find_dependency(ZLIB)
include(${CMAKE_CURRENT_LIST_DIR}/sprof42-targets.cmake)
