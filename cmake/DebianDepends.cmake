# Run by CPack on the staged files: gives the .deb the libraries that its binaries need.
# CPACK_DEBIAN_PACKAGE_SHLIBDEPS would start `file` on every vector and corpus input, for minutes.
if(CPACK_GENERATOR STREQUAL "DEB")
  file(GLOB_RECURSE binaries ${CPACK_TEMPORARY_DIRECTORY}/*)
  list(FILTER binaries INCLUDE REGEX "/(bin/sprof42|libsprof42[^/]*\\.so[.0-9]*)$")
  file(WRITE ${CPACK_TOPLEVEL_DIRECTORY}/debian/control "")
  file(MAKE_DIRECTORY ${CPACK_TEMPORARY_DIRECTORY}/DEBIAN) # marks the root of a package
  execute_process(COMMAND dpkg-shlibdeps -O ${binaries} WORKING_DIRECTORY ${CPACK_TOPLEVEL_DIRECTORY}
                  OUTPUT_VARIABLE found OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
  file(REMOVE_RECURSE ${CPACK_TEMPORARY_DIRECTORY}/DEBIAN)
  string(REPLACE "shlibs:Depends=" "" CPACK_DEBIAN_PACKAGE_DEPENDS "${found}")
endif()
