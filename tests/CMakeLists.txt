foreach(topic cases check convert files inspect match probe reports shipped)
  sprof42_python_test(cli_${topic} cli/test_${topic}.py)
endforeach()

sprof42_python_test(promises promises/test_promises.py)
sprof42_python_test(promises_interface promises/test_interface.py)

add_subdirectory(fit)
add_subdirectory(listing)
add_subdirectory(spec)
add_subdirectory(peers)
add_subdirectory(weekly)
