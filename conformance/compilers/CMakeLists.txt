install(FILES compilers.py DESTINATION ${CMAKE_INSTALL_DATADIR}/sprof42/compilers)

if(SPROF42_TESTS)
  sprof42_python_test(compilers tests/test_compilers.py peer)
endif()
