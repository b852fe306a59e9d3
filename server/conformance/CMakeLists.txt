# A library apart, so that other targets run the goldens with no server.
add_library(pitwall_goldens STATIC golden_bake.cpp golden_play.cpp)
pitwall_configure(pitwall_goldens)
target_link_libraries(pitwall_goldens PUBLIC pitwall::client)

if(TARGET pitwall_content)
  set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS recorded.txt)
  file(STRINGS recorded.txt lines)
  list(TRANSFORM lines REPLACE "(.+)" "\"\\1\",\n")
  list(JOIN lines "" lines)
  file(CONFIGURE OUTPUT ${generated}/golden_lines.inc CONTENT "@lines@" @ONLY)

  target_sources(pitwall_goldens PRIVATE catalogue.cpp check.cpp)
  target_include_directories(pitwall_goldens PRIVATE ${generated})
  target_link_libraries(pitwall_goldens PRIVATE pitwall_content)
else()
  target_compile_options(pitwall_goldens PRIVATE -fno-exceptions)
endif()
