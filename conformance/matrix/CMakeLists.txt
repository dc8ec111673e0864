install(FILES matrix.tsv DESTINATION ${CMAKE_INSTALL_DATADIR}/sprof42)

if(SPROF42_TESTS)
  sprof42_python_test(errata test_errata.py)
endif()
