# The libraries that a running server needs.
find_package(Boost 1.81 CONFIG REQUIRED)
find_package(CURL 7.88 REQUIRED)
find_package(OpenSSL 3 REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(spdlog REQUIRED)
find_package(Threads REQUIRED)
# Its CMake package would also ask for the web server and curl that its other parts use.
pkg_check_modules(PROMETHEUS REQUIRED IMPORTED_TARGET prometheus-cpp-core)
pkg_check_modules(TOML REQUIRED IMPORTED_TARGET tomlplusplus)

target_link_libraries(pitwall_server PRIVATE
  Boost::headers CURL::libcurl OpenSSL::SSL spdlog::spdlog Threads::Threads
  PkgConfig::PROMETHEUS PkgConfig::SODIUM PkgConfig::TOML)
set_source_files_properties(base/version.cpp PROPERTIES
  COMPILE_DEFINITIONS PITWALL_VERSION="${PROJECT_VERSION}")
