# For a toolchain file: the host's header-only libraries, apart from its C library, which lies in
# the same folder.
set(borrowed ${CMAKE_BINARY_DIR}/borrowed)
file(MAKE_DIRECTORY ${borrowed})
foreach(library xxhash.h flatbuffers)
  file(CREATE_LINK /usr/include/${library} ${borrowed}/${library} SYMBOLIC)
endforeach()
set(CMAKE_INCLUDE_PATH ${borrowed})
