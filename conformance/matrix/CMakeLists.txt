install(FILES matrix.tsv matrix.notes.json DESTINATION ${CMAKE_INSTALL_DATADIR}/sprof42)

if(SPROF42_TESTS)
  sprof42_python_test(errata test_errata.py)
endif()
