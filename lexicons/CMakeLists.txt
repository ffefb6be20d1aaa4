# Lays out share/tsebe in the build folder, and installs it.
find_file(TSEBE_CMUDICT cmudict-en-us.dict PATHS /usr/share /usr/local/share
  PATH_SUFFIXES pocketsphinx/model/en-us DOC "CMUdict, from the package pocketsphinx-en-us" REQUIRED)

set(data ${PROJECT_BINARY_DIR}/share/tsebe)
file(MAKE_DIRECTORY ${data}/lexicons)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/phonesets ${data}/phonesets SYMBOLIC)
file(GLOB lexicons CONFIGURE_DEPENDS *.dict *.words *.common *.rules *.accents untagged.txt)
foreach(file ${lexicons})
  cmake_path(GET file FILENAME name)
  file(CREATE_LINK ${file} ${data}/lexicons/${name} SYMBOLIC)
endforeach()

add_executable(tsebe_prepare_dictionary ${PROJECT_SOURCE_DIR}/src/tools/prepare_dictionary.cpp)
set_target_properties(tsebe_prepare_dictionary PROPERTIES OUTPUT_NAME prepare_dictionary)
target_link_libraries(tsebe_prepare_dictionary PRIVATE tsebe_lexicon)
set(english ${PROJECT_SOURCE_DIR}/phonesets/eng.phones)
set(prepared ${data}/lexicons/eng.sorted ${data}/lexicons/eng.learned)
add_custom_command(OUTPUT ${prepared}
  COMMAND tsebe_prepare_dictionary ${TSEBE_CMUDICT} ${english} ${data}/lexicons/eng
  DEPENDS tsebe_prepare_dictionary ${TSEBE_CMUDICT} ${english}
  COMMENT "Preparing CMUdict" VERBATIM)
add_custom_target(tsebe_language_data ALL DEPENDS ${prepared})
add_dependencies(tsebe_library tsebe_language_data)

install(DIRECTORY ${PROJECT_SOURCE_DIR}/phonesets DESTINATION share/tsebe)
install(FILES ${lexicons} ${prepared} DESTINATION share/tsebe/lexicons)
