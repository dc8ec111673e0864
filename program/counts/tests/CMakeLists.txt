sprof42_python_test(counts test_counts.py)
sprof42_python_test(counts_peers test_peers.py slow peer)

add_library(counts_sketch STATIC sketch.c)
target_link_libraries(counts_sketch PUBLIC sprof42_program)
foreach(name comparing contradictions counting recordings)
  sprof42_c_test(counts_${name} test_${name}.c LIBRARIES counts_sketch)
endforeach()
