# The C ABI: a shared library, or for WebAssembly a module with the same exports.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)

# The exports are the functions that the headers declare, and nothing else.
file(GLOB headers CONFIGURE_DEPENDS include/pitwall/c/*.h)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${headers})
set(exports "")
foreach(header ${headers})
  file(READ ${header} text)
  string(REGEX MATCHALL "pitwall_[a-z_]+\\(" functions "${text}")
  list(TRANSFORM functions REPLACE "\\(" "")
  list(APPEND exports ${functions})
endforeach()

if(CMAKE_SYSTEM_NAME STREQUAL "WASI")
  add_executable(pitwall_c ${sources})
  list(APPEND exports malloc free)
  list(TRANSFORM exports PREPEND "LINKER:--export=")
  target_link_options(pitwall_c PRIVATE -mexec-model=reactor LINKER:--strip-all ${exports})
else()
  add_library(pitwall_c SHARED ${sources})
  add_library(pitwall::c ALIAS pitwall_c)
  set_target_properties(pitwall_c PROPERTIES EXPORT_NAME c VERSION 1.${PROJECT_VERSION} SOVERSION 1)
  if(WIN32)
    set_target_properties(pitwall_c PROPERTIES PREFIX "")
  endif()
  pitwall_export_only(pitwall_c ${exports})
  install(TARGETS pitwall_c EXPORT pitwall_targets
    LIBRARY COMPONENT development RUNTIME COMPONENT development ARCHIVE COMPONENT development)
  install(DIRECTORY include/ TYPE INCLUDE COMPONENT development)
  install(DIRECTORY csharp DESTINATION ${CMAKE_INSTALL_DATADIR}/pitwall COMPONENT development)
endif()

pitwall_configure(pitwall_c)
# A project in C alone can link it.
set_target_properties(pitwall_c PROPERTIES OUTPUT_NAME pitwall INTERFACE_COMPILE_FEATURES "")
target_compile_options(pitwall_c PRIVATE ${PITWALL_NO_EXCEPTIONS})
target_link_libraries(pitwall_c PRIVATE pitwall::client)
target_include_directories(pitwall_c PUBLIC
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
  $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
