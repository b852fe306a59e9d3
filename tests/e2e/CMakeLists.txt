# The real program, as its users run it, on loopback ports that it picks itself.
find_package(nlohmann_json REQUIRED)
pitwall_add_tests(e2e_tests FOLDERS . LIBRARIES pitwall::server nlohmann_json::nlohmann_json)
target_compile_definitions(e2e_tests PRIVATE PITWALL_PROGRAM="$<TARGET_FILE:pitwall>")
target_precompile_headers(e2e_tests PRIVATE <nlohmann/json.hpp>)
# Not add_dependencies, which would have the linter build the program before it reads these files.
set_target_properties(e2e_tests PROPERTIES LINK_DEPENDS $<TARGET_FILE:pitwall>)
