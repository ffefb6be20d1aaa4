find_package(Boost 1.74 REQUIRED COMPONENTS unit_test_framework)

file(GLOB sources CONFIGURE_DEPENDS support/*.cpp)
add_library(test_support STATIC ${sources})
target_include_directories(test_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(test_support PUBLIC tsebe_base Boost::unit_test_framework)
set_property(SOURCE support/support.cpp PROPERTY COMPILE_DEFINITIONS
  TSEBE_SOURCE_DIR="${PROJECT_SOURCE_DIR}" TSEBE_PROGRAM="$<TARGET_FILE:tsebe>")

# Tests mirror src: one program a folder, and one CTest entry a case. Those in cli run the program.
file(GLOB folders CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */*_test.cpp)
list(TRANSFORM folders REPLACE "/.*" "")
list(REMOVE_DUPLICATES folders)
foreach(folder ${folders})
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  add_executable(${folder}_test ${sources})
  target_link_libraries(${folder}_test PRIVATE test_support tsebe_training tsebe_recognizer tsebe_scoring tsebe_prompts)
endforeach()
if(TARGET cli_test)
  add_dependencies(cli_test tsebe)
endif()
add_dependencies(recognizer_test tsebe_language_data)

# The server is tested from outside, by clients in Debian's Python.
foreach(part aeap page safety vosk)
  add_test(NAME server.${part} COMMAND /usr/bin/python3 -B -m unittest -v ${part}_test
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/server)
  set_tests_properties(server.${part} PROPERTIES ENVIRONMENT TSEBE_PROGRAM=$<TARGET_FILE:tsebe> TIMEOUT 600)
endforeach()

add_test(NAME manual COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/manual/manual_test.py)
set_tests_properties(manual PROPERTIES ENVIRONMENT TSEBE_PROGRAM=$<TARGET_FILE:tsebe> TIMEOUT 600)

add_library(tidy_own_code MODULE EXCLUDE_FROM_ALL lint/own_code.cpp)
target_include_directories(tidy_own_code SYSTEM PRIVATE /usr/lib/llvm-16/include)

configure_file(list_cases.cmake.in list_cases.cmake @ONLY)
set_property(DIRECTORY PROPERTY TEST_INCLUDE_FILES ${CMAKE_CURRENT_BINARY_DIR}/list_cases.cmake)
