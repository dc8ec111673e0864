find_package(Threads REQUIRED)
add_library(sprof42_support STATIC
            escape.c exit.c findings.c input.c json.c junit.c lines.c lists.c load.c memory.c
            options.c output.c parallel.c progress.c temporary.c text.c)
target_include_directories(sprof42_support PUBLIC ${PROJECT_SOURCE_DIR}/tools)
target_compile_definitions(sprof42_support PUBLIC _GNU_SOURCE _FILE_OFFSET_BITS=64)
target_link_libraries(sprof42_support PUBLIC sprof42::static Threads::Threads)
