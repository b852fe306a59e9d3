cmake_minimum_required(VERSION 3.25)
project(play LANGUAGES CXX)

find_package(pitwall 0.1 REQUIRED)
add_executable(play play.cpp)
target_link_libraries(play PRIVATE pitwall::client)
