cmake_minimum_required(VERSION 3.25)
project(pitwall VERSION 0.1.0 DESCRIPTION "Authoritative lockstep race server" LANGUAGES CXX)

option(PITWALL_BUILD_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(PITWALL_WARNINGS_AS_ERRORS "Fail the build on a compiler warning" OFF)

include(GNUInstallDirs)
include(cmake/install.cmake)
include(cmake/targets.cmake)

add_subdirectory(sim)
add_subdirectory(protocol)
add_subdirectory(client)
add_subdirectory(server/content)
add_subdirectory(server)

install(TARGETS pitwall RUNTIME COMPONENT runtime)
pitwall_install_package()

if(PITWALL_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
