foreach(topic cases check convert files inspect match probe reports shipped)
  sprof42_python_test(cli_${topic} cli/test_${topic}.py)
endforeach()

foreach(part spec peers)
  if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/${part}/CMakeLists.txt)
    add_subdirectory(${part})
  endif()
endforeach()
