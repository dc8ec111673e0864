install(FILES sprof42.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES completion.bash RENAME sprof42 DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
install(FILES check-report.schema.json DESTINATION ${CMAKE_INSTALL_DATADIR}/sprof42)
