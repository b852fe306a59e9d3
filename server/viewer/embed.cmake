# Puts each file of the built viewer inside the program. Where there are none, the program says how
# to get them.
set(PITWALL_WEB_DIR ${PROJECT_SOURCE_DIR}/build/web CACHE PATH "What scripts/build-web.sh made")
file(GLOB viewer_files CONFIGURE_DEPENDS ${PITWALL_WEB_DIR}/viewer/*)
if(NOT viewer_files)
  message(STATUS "Building without the viewer. To get it, run ./dev web and build again.")
endif()

set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${viewer_files})
set(viewer_data "")
set(viewer_rows "")
foreach(path ${viewer_files})
  cmake_path(GET path FILENAME name)
  string(MAKE_C_IDENTIFIER "pitwall_viewer_${name}" symbol)
  file(SHA256 ${path} hash)
  string(APPEND viewer_data "EMBED(${symbol}, \"${path}\", \"${hash}\")\n")
  string(APPEND viewer_rows "      {\"${name}\", {${symbol}, ${symbol}_end}},\n")
endforeach()

set(embedded ${CMAKE_CURRENT_BINARY_DIR}/generated/viewer_files.cpp)
configure_file(${CMAKE_CURRENT_LIST_DIR}/embedded.cpp.in ${embedded} @ONLY)
target_sources(pitwall_server PRIVATE ${embedded})
set_source_files_properties(${embedded} PROPERTIES
  SKIP_UNITY_BUILD_INCLUSION ON SKIP_PRECOMPILE_HEADERS ON)
