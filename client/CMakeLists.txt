pitwall_add_layer(client WITHOUT c web)
target_compile_options(pitwall_client PRIVATE ${PITWALL_NO_EXCEPTIONS})
target_link_libraries(pitwall_client PUBLIC pitwall::protocol)

add_subdirectory(c)
