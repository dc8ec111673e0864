add_library(sprof42_runner STATIC
            baseline.c generate.c lines.c manifest.c outcome.c random.c table.c words.c)
target_include_directories(sprof42_runner PUBLIC ${PROJECT_SOURCE_DIR}/conformance)
target_link_libraries(sprof42_runner PUBLIC sprof42_support)
