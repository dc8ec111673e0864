install(DIRECTORY vectors DESTINATION ${CMAKE_INSTALL_DATADIR}/sprof42)
install(DIRECTORY producers/cases/ DESTINATION ${CMAKE_INSTALL_DATADIR}/sprof42/producers)
install(FILES expectation.schema.json DESTINATION ${CMAKE_INSTALL_DATADIR}/sprof42)

if(SPROF42_TESTS)
  sprof42_c_test(vectors tests/test_vectors.c)
  sprof42_python_test(recipes tests/test_recipes.py)
  sprof42_python_test(discriminator-table tests/test_discriminators.py)
  sprof42_python_test(suite-version-gate tests/test_suite_version.py)
  add_test(NAME suite-version COMMAND ${PROJECT_SOURCE_DIR}/ci/suite-version)
endif()

add_subdirectory(matrix)
add_subdirectory(compilers)
