# Installs the library and the manual, and describes the packages. Each folder installs its own tools.
include(CMakePackageConfigHelpers)
set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/sprof42)

install(TARGETS sprof42_static sprof42_shared EXPORT sprof42-targets)
install(FILES codec/include/sprof42.h TYPE INCLUDE)
install(EXPORT sprof42-targets NAMESPACE sprof42:: DESTINATION ${package_dir})
write_basic_package_version_file(sprof42-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES cmake/sprof42-config.cmake ${PROJECT_BINARY_DIR}/sprof42-config-version.cmake
        DESTINATION ${package_dir})

# Relative, so that a tarball works wherever it is unpacked.
file(RELATIVE_PATH pc_to_include ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(cmake/sprof42.pc.in sprof42.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/sprof42.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

set(doc_dir ${CMAKE_INSTALL_DATADIR}/doc/sprof42)
install(FILES README.md CHANGELOG.md SPEC.md SECURITY.md LICENSE DESTINATION ${doc_dir})
install(DIRECTORY docs examples DESTINATION ${doc_dir})
file(GLOB reference codec/reference/*.[ch])
install(FILES ${reference} DESTINATION ${doc_dir}/codec/reference)

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR DEB TGZ)
  set(CPACK_PACKAGE_CONTACT "The sprof42 maintainers")
  set(CPACK_PACKAGE_DESCRIPTION "Checks, converts and merges AutoFDO profiles, and tests other implementations.")
  set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
  set(CPACK_STRIP_FILES ON)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SECTION devel)
  set(CPACK_PRE_BUILD_SCRIPTS ${PROJECT_SOURCE_DIR}/cmake/DebianDepends.cmake)
  set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "python3, zlib1g-dev, libdeflate-dev, libmd-dev")
  include(CPack)
endif()
