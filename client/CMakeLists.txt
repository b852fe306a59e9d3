pitwall_add_layer(client WITHOUT c web)
target_compile_options(pitwall_client PRIVATE ${PITWALL_NO_EXCEPTIONS})
target_link_libraries(pitwall_client PUBLIC pitwall::protocol)
# drawing/ fills the structs of the C ABI.
target_include_directories(pitwall_client PRIVATE c/include)

add_subdirectory(c)
