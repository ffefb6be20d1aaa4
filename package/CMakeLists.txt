# Installs the library, the manual and the credits, and describes the Debian package.
include(CMakePackageConfigHelpers)

install(TARGETS tsebe_library EXPORT tsebe-targets ARCHIVE DESTINATION lib INCLUDES DESTINATION include)
install(EXPORT tsebe-targets NAMESPACE tsebe:: DESTINATION lib/cmake/tsebe)
write_basic_package_version_file(tsebe-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES tsebe-config.cmake ${CMAKE_CURRENT_BINARY_DIR}/tsebe-config-version.cmake DESTINATION lib/cmake/tsebe)
get_target_property(headers tsebe_library PUBLISHED)
foreach(header ${headers})
  cmake_path(GET header PARENT_PATH folder)
  install(FILES ${PROJECT_BINARY_DIR}/include/tsebe/${header} DESTINATION include/tsebe/${folder})
endforeach()

set(doc share/doc/tsebe)
install(FILES ../README.md ../CHANGELOG.md ../LICENSE copyright DESTINATION ${doc})
install(FILES ../models/README.md DESTINATION ${doc}/models)
install(DIRECTORY ../docs DESTINATION ${doc})
# The notices of what is built in: CMUdict, and the libraries that are only headers. Other systems keep them elsewhere.
foreach(package pocketsphinx-en-us libboost-dev libcli11-dev libeigen3-dev nlohmann-json3-dev)
  install(FILES /usr/share/doc/${package}/copyright DESTINATION ${doc}/notices RENAME ${package} OPTIONAL)
endforeach()

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The Tsebe authors")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "speech recogniser for calls that mix Sepedi and English")
set(CPACK_PACKAGE_DESCRIPTION "Recognises telephone speech against a grammar, from files or live calls.
Holds the program, its built-in model and grammars, and a static C++ library.")
set(CPACK_STRIP_FILES ON)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
  OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION sound)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# What linking the library needs.
set(CPACK_DEBIAN_PACKAGE_SUGGESTS
  "pkgconf, libfmt-dev, libhwy-dev, libpugixml-dev, libsndfile1-dev, libsoxr-dev, libtbb-dev, libutf8proc-dev, zlib1g-dev")
include(CPack)
