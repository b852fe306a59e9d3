# `cpack` in the build folder makes pitwall, the program, and libpitwall-dev, the libraries.
set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The Pitwall project")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
  OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)

set(CPACK_DEBIAN_RUNTIME_PACKAGE_NAME pitwall)
set(CPACK_DEBIAN_RUNTIME_PACKAGE_SECTION games)
# The program uses options of libcurl that are newer than any of the symbols that it links.
set(CPACK_DEBIAN_RUNTIME_PACKAGE_DEPENDS "libcurl4 (>= 7.88)")
set(CPACK_DEBIAN_RUNTIME_PACKAGE_RECOMMENDS ca-certificates)
set(CPACK_DEBIAN_RUNTIME_DESCRIPTION "The server, its bots and the replay tools.")

set(CPACK_DEBIAN_DEVELOPMENT_PACKAGE_NAME libpitwall-dev)
set(CPACK_DEBIAN_DEVELOPMENT_PACKAGE_SECTION libdevel)
set(CPACK_DEBIAN_DEVELOPMENT_PACKAGE_DEPENDS
  "libflatbuffers-dev, libsodium-dev, libxxhash-dev, libzstd-dev, pkg-config")
set(CPACK_DEBIAN_DEVELOPMENT_DESCRIPTION "The simulation and client libraries, for CMake.")

include(CPack)
