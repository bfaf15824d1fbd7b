# Compiles the pages of src/output/html into the command, each as a NUL-terminated array named after
# it: compare.html is `compare_html`. In a page, {{NAME}} stands for the whole of the file NAME.

set(GCSTATS_DYGRAPHS "" CACHE PATH "A folder with dygraphs, such as npm's node_modules/dygraphs")
set(dygraphs_folders ${GCSTATS_DYGRAPHS} /usr/share/javascript/dygraphs
    /usr/share/doc/libjs-dygraphs ${PROJECT_SOURCE_DIR}/node_modules/dygraphs)
find_file(DYGRAPHS_SCRIPT dygraph.min.js PATHS ${dygraphs_folders} PATH_SUFFIXES dist
          NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH)
find_file(DYGRAPHS_LICENCE NAMES LICENSE.txt copyright PATHS ${dygraphs_folders}
          NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH)
if(NOT DYGRAPHS_SCRIPT OR NOT DYGRAPHS_LICENCE)
  message(FATAL_ERROR "The HTML report needs dygraphs 2.2. Install Debian's libjs-dygraphs, run "
          "`npm install --no-save dygraphs@2.2.1` here, or set GCSTATS_DYGRAPHS to its folder.")
endif()
install(FILES NOTICE DESTINATION share/doc/gcstats)
install(FILES "${DYGRAPHS_LICENCE}" DESTINATION share/doc/gcstats RENAME copyright.dygraphs)

function(read_page_file variable name)
  set(path "${PROJECT_SOURCE_DIR}/src/output/html/${name}")
  if(name MATCHES "^DYGRAPHS_")
    set(path "${${name}}")
  endif()
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${path}")
  file(READ "${path}" text)
  # A browser's debugger would ask for the map.
  string(REGEX REPLACE "//# sourceMappingURL=[^\n]*" "" text "${text}")
  set(${variable} "${text}" PARENT_SCOPE)
endfunction()

function(embed_page name)
  read_page_file(page ${name})
  string(REGEX MATCHALL "{{[A-Za-z_.]+}}" inclusions "${page}")
  foreach(inclusion IN LISTS inclusions)
    string(REGEX REPLACE "[{}]" "" included ${inclusion})
    read_page_file(text ${included})
    string(REPLACE ${inclusion} "${text}" page "${page}")
  endforeach()
  set(path ${GCSTATS_GENERATED}/embedded/${name})
  file(WRITE "${path}.new" "${page}")
  configure_file("${path}.new" "${path}" COPYONLY) # only a change causes a rebuild

  string(MAKE_C_IDENTIFIER ${name} symbol)
  set(source ${GCSTATS_GENERATED}/embedded/${symbol}.c)
  file(CONFIGURE OUTPUT "${source}" @ONLY CONTENT [[
__asm__(".section .rodata.@symbol@\n.global @symbol@\n.hidden @symbol@\n@symbol@:\n"
        ".incbin \"@path@\"\n.byte 0\n.previous\n");
]])
  set_source_files_properties("${source}" PROPERTIES OBJECT_DEPENDS "${path}")
  target_sources(internals PRIVATE "${source}")
endfunction()

embed_page(compare.html)
embed_page(report.html)
