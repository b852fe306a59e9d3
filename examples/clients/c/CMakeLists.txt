cmake_minimum_required(VERSION 3.25)
project(play LANGUAGES C)

find_package(pitwall 0.1 REQUIRED)
add_executable(play play.c)
target_link_libraries(play PRIVATE pitwall::c)
if(WIN32)
  target_link_libraries(play PRIVATE ws2_32)
endif()
