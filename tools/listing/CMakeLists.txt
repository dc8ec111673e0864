add_library(sprof42_listing STATIC dump.c listing.c symbolize.c trace.c)
target_link_libraries(sprof42_listing PUBLIC sprof42_support)
target_link_libraries(sprof42 PRIVATE sprof42_listing)

configure_file(sprof42_asm.py ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/sprof42-asm COPYONLY)
install(PROGRAMS sprof42_asm.py TYPE BIN RENAME sprof42-asm)
