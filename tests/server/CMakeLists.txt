find_package(nlohmann_json REQUIRED)

# One program from every folder here.
file(GLOB folders CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *)
list(FILTER folders EXCLUDE REGEX "\\.")
if(folders)
  pitwall_add_tests(server_tests FOLDERS ${folders} LIBRARIES pitwall::server nlohmann_json::nlohmann_json)
endif()
