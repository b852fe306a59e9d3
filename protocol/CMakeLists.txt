# native/ has all that needs libsodium or libzstd. WebAssembly can neither compress nor sign.
if(CMAKE_SYSTEM_NAME STREQUAL "WASI")
  pitwall_add_layer(protocol WITHOUT native)
elseif(PITWALL_LIBRARY_SOURCES)
  pitwall_add_layer(protocol WITHOUT sha256_portable.cpp)
  include(${PROJECT_SOURCE_DIR}/cmake/bundled.cmake)
  pitwall_bundle_libraries(pitwall_protocol)
else()
  pitwall_add_layer(protocol WITHOUT sha256_portable.cpp)
  find_package(PkgConfig REQUIRED)
  pkg_check_modules(SODIUM REQUIRED IMPORTED_TARGET GLOBAL libsodium)
  pkg_check_modules(ZSTD REQUIRED IMPORTED_TARGET GLOBAL libzstd)
  target_link_libraries(pitwall_protocol PRIVATE PkgConfig::SODIUM PkgConfig::ZSTD)
endif()
target_compile_options(pitwall_protocol PRIVATE ${PITWALL_NO_EXCEPTIONS})
target_link_libraries(pitwall_protocol PUBLIC pitwall::sim)

# FlatBuffers is used header-only, and stays out of the public headers.
find_program(FLATC flatc REQUIRED)
find_path(FLATBUFFERS_INCLUDE_DIR flatbuffers/flatbuffers.h REQUIRED)
set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)
file(GLOB schemas CONFIGURE_DEPENDS schemas/*.fbs)
list(TRANSFORM schemas REPLACE ".*/(.*)\\.fbs$" "${generated}/\\1_generated.h"
  OUTPUT_VARIABLE schema_headers)
add_custom_command(
  OUTPUT ${schema_headers}
  COMMAND ${FLATC} --cpp --cpp-std c++17 --scoped-enums -o ${generated} ${schemas}
  DEPENDS ${schemas}
  COMMENT "Generating C++ from the FlatBuffers schemas"
  VERBATIM)
add_custom_target(pitwall_schemas DEPENDS ${schema_headers})
add_dependencies(pitwall_protocol pitwall_schemas)
target_include_directories(pitwall_protocol SYSTEM PRIVATE ${generated} ${FLATBUFFERS_INCLUDE_DIR})

install(FILES ${schemas} DESTINATION ${CMAKE_INSTALL_DATADIR}/pitwall/schemas
  COMPONENT development)
