# Gives the target tsebe::tsebe. It is a static library, so a program links what it needs too.
include(CMakeFindDependencyMacro)
find_dependency(fmt)
find_dependency(pugixml)
find_dependency(TBB)
find_dependency(ZLIB)
find_dependency(PkgConfig)
pkg_check_modules(tsebe_needs REQUIRED QUIET IMPORTED_TARGET libhwy libutf8proc sndfile soxr)
include(${CMAKE_CURRENT_LIST_DIR}/tsebe-targets.cmake)
