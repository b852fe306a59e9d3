include(CMakePackageConfigHelpers)

# Installs the layer in this folder with its public headers, as part of the package.
function(pitwall_install_layer layer)
  install(TARGETS pitwall_${layer} EXPORT pitwall_targets ARCHIVE COMPONENT development)
  install(DIRECTORY include/ TYPE INCLUDE COMPONENT development)
  set_property(GLOBAL APPEND PROPERTY PITWALL_INSTALLED_LAYERS ${layer})
  # The layer names its libraries after it is added, so look when its folder is done.
  cmake_language(EVAL CODE "cmake_language(DEFER CALL pitwall_note_dependencies ${layer})")
endfunction()

# Whoever links a static library must find the libraries that it links. This derives those
# look-ups from the imported targets, so that the package cannot fall behind the build.
function(pitwall_note_dependencies layer)
  # Where a package is not named as its targets' namespace is.
  set(package_of_flatbuffers FlatBuffers)

  get_target_property(libraries pitwall_${layer} INTERFACE_LINK_LIBRARIES)
  list(FILTER libraries EXCLUDE REGEX "BUILD_INTERFACE|pitwall::")
  foreach(library IN LISTS libraries)
    if(library MATCHES "PkgConfig::([A-Za-z0-9_-]+)")
      set(prefix ${CMAKE_MATCH_1})
      set(lookup "find_dependency(PkgConfig)"
        "pkg_check_modules(${prefix} REQUIRED QUIET IMPORTED_TARGET ${${prefix}_MODULE_NAME})")
    elseif(library MATCHES "([A-Za-z0-9_-]+)::")
      set(package ${CMAKE_MATCH_1})
      if(DEFINED package_of_${package})
        set(package ${package_of_${package}})
      endif()
      set(lookup "find_dependency(${package})")
    else()
      continue()
    endif()
    set_property(GLOBAL APPEND PROPERTY PITWALL_DEPENDENCY_LOOKUPS ${lookup})
  endforeach()
endfunction()

# Installs what find_package(pitwall) reads. Call it after the last layer.
function(pitwall_install_package)
  get_property(lookups GLOBAL PROPERTY PITWALL_DEPENDENCY_LOOKUPS)
  list(REMOVE_DUPLICATES lookups)
  list(JOIN lookups "\n" dependency_lookups)

  set(config ${PROJECT_BINARY_DIR}/package/pitwall-config.cmake)
  set(version ${PROJECT_BINARY_DIR}/package/pitwall-config-version.cmake)
  configure_file(${CMAKE_CURRENT_FUNCTION_LIST_DIR}/pitwall-config.cmake.in ${config} @ONLY)
  write_basic_package_version_file(${version} COMPATIBILITY AnyNewerVersion)

  set(destination ${CMAKE_INSTALL_LIBDIR}/cmake/pitwall)
  install(FILES ${config} ${version} DESTINATION ${destination} COMPONENT development)
  install(EXPORT pitwall_targets FILE pitwall-targets.cmake NAMESPACE pitwall::
    DESTINATION ${destination} COMPONENT development)
  pitwall_install_licences(runtime ${CMAKE_INSTALL_DOCDIR})
  pitwall_install_licences(development ${CMAKE_INSTALL_DATAROOTDIR}/doc/libpitwall-dev)
endfunction()

# Ours, and where the system is Debian, those of the libraries that are compiled in.
function(pitwall_install_licences component destination)
  install(FILES ${PROJECT_SOURCE_DIR}/LICENSE DESTINATION ${destination} COMPONENT ${component})
  file(STRINGS ${PROJECT_SOURCE_DIR}/scripts/packages.txt packages REGEX "^in-program ")
  separate_arguments(packages)
  list(REMOVE_ITEM packages in-program)
  foreach(package IN LISTS packages)
    install(FILES /usr/share/doc/${package}/copyright RENAME ${package}.copyright
      DESTINATION ${destination} COMPONENT ${component} OPTIONAL)
  endforeach()
endfunction()
