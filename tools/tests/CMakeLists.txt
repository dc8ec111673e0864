foreach(topic cases check jobs match reports shipped)
  sprof42_python_test(cli_${topic} test_${topic}.py)
endforeach()
add_subdirectory(weekly)
