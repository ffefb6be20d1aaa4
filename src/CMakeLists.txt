# Each folder is one library, which uses only folders listed above it.
function(tsebe_folder name)
  cmake_parse_arguments(arg "" "" "USES;LINKS" ${ARGN})
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${name}/*.cpp)
  list(TRANSFORM arg_USES PREPEND tsebe_)
  add_library(tsebe_${name} STATIC ${sources})
  target_include_directories(tsebe_${name} PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
  target_link_libraries(tsebe_${name} PUBLIC ${arg_USES} fmt::fmt PRIVATE ${arg_LINKS})
endfunction()

tsebe_folder(base LINKS PkgConfig::libutf8proc)

tsebe_folder(audio USES base LINKS PkgConfig::sndfile PkgConfig::soxr)
tsebe_folder(corpus USES base LINKS nlohmann_json::nlohmann_json pugixml::pugixml)
tsebe_folder(grammar USES base LINKS Boost::headers pugixml::pugixml)

tsebe_folder(features USES audio corpus LINKS PkgConfig::libhwy)
tsebe_folder(lexicon USES base LINKS PkgConfig::libutf8proc TBB::tbb)

tsebe_folder(acoustic USES features LINKS PkgConfig::libhwy)

# The kernels keep vectors in std::array. So those of unknown size are out, and on Arm the standard library must be
# compiled for the same target as Highway's NEON, or GCC will not inline one into the other.
set(kernels features/mfcc_kernel.cpp acoustic/kernels.cpp acoustic/rounded.cpp)
set_property(SOURCE ${kernels}
  PROPERTY COMPILE_DEFINITIONS "HWY_DISABLED_TARGETS=(HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128|HWY_RVV)")
if(CMAKE_SYSTEM_PROCESSOR STREQUAL aarch64)
  set_property(SOURCE ${kernels} PROPERTY COMPILE_OPTIONS -march=armv8-a+crypto)
endif()

tsebe_folder(search USES acoustic grammar)

tsebe_folder(model USES search lexicon corpus LINKS nlohmann_json::nlohmann_json ZLIB::ZLIB PkgConfig::libutf8proc)

tsebe_folder(recognizer USES model corpus)

include(../package/library.cmake)
if(NOT PROJECT_IS_TOP_LEVEL)
  return()
endif()

tsebe_folder(scoring USES corpus LINKS Boost::headers nlohmann_json::nlohmann_json PkgConfig::libutf8proc)
tsebe_folder(prompts USES grammar lexicon corpus)
tsebe_folder(training USES model corpus LINKS Eigen3::Eigen TBB::tbb)

tsebe_folder(server USES recognizer prompts LINKS Boost::headers nlohmann_json::nlohmann_json)
# The page's files go into the program as string literals.
file(GLOB page_files CONFIGURE_DEPENDS server/page/[a-z]*)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${page_files})
foreach(file ${page_files})
  cmake_path(GET file FILENAME name)
  file(READ ${file} text)
  string(APPEND page_table "{\"/${name}\", R\"page(${text})page\"},\n")
endforeach()
file(CONFIGURE OUTPUT page/page_files.inc CONTENT "@page_table@" @ONLY)
target_include_directories(tsebe_server PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/page)

add_executable(calibrate tools/calibrate.cpp tools/trials.cpp)
set_target_properties(calibrate PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_link_libraries(calibrate PRIVATE tsebe_recognizer tsebe_scoring Eigen3::Eigen)

add_executable(make_calls EXCLUDE_FROM_ALL ../tests/bench/support/make_calls.cpp)
target_link_libraries(make_calls PRIVATE tsebe_recognizer)

add_library(without_avx512 MODULE EXCLUDE_FROM_ALL ../tests/bench/support/without_avx512.cpp)
target_link_libraries(without_avx512 PRIVATE PkgConfig::libhwy)

add_executable(fuzz EXCLUDE_FROM_ALL ../tests/fuzz/fuzz.cpp)  # only Clang can link it: see tests/bench/fuzz.sh
target_link_libraries(fuzz PRIVATE tsebe_server ZLIB::ZLIB -fsanitize=fuzzer)
set_target_properties(fuzz PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

file(GLOB_RECURSE sources CONFIGURE_DEPENDS cli/*.cpp)
add_executable(tsebe ${sources})
target_link_libraries(tsebe PRIVATE tsebe_training tsebe_server tsebe_scoring CLI11::CLI11 PkgConfig::libhwy TBB::tbb)
set_property(SOURCE cli/command.cpp cli/htk/tools.cpp PROPERTY COMPILE_DEFINITIONS TSEBE_VERSION="${PROJECT_VERSION}")
set_target_properties(tsebe PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
install(TARGETS tsebe)
add_dependencies(tsebe tsebe_library)  # so that what builds the program can be installed

# Links named after HTK's tools, in a folder that users put on their PATH only if they wish.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/htk ${CMAKE_CURRENT_BINARY_DIR}/installed_links)
foreach(tool HCopy HParse HResults HSGen HVite)
  file(CREATE_LINK ../tsebe ${PROJECT_BINARY_DIR}/htk/${tool} SYMBOLIC)
  file(CREATE_LINK ../../../bin/tsebe ${CMAKE_CURRENT_BINARY_DIR}/installed_links/${tool} SYMBOLIC)
endforeach()
install(DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/installed_links/ DESTINATION libexec/tsebe/htk)
