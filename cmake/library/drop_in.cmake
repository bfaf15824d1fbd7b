# Usage: cmake -DROOT=FOLDER -DOUTPUT=FOLDER -DVERSION=V -DSOURCES=LIST -P drop_in.cmake
# Writes libgcstats as one gcstats.c and one gcstats.h.
cmake_minimum_required(VERSION 3.18)

# Appends `path` to `output`, with each of our headers in place of the first line that includes it.
function(append_expanded output path)
  get_property(is_there GLOBAL PROPERTY "appended ${path}")
  if(is_there)
    return()
  endif()
  set_property(GLOBAL PROPERTY "appended ${path}" TRUE)
  file(READ "${path}" rest)
  get_filename_component(folder "${path}" DIRECTORY)
  while(rest MATCHES "#include \"([^\"]+)\"\n")
    set(name "${CMAKE_MATCH_1}")
    string(FIND "${rest}" "${CMAKE_MATCH_0}" start)
    string(LENGTH "${CMAKE_MATCH_0}" length)
    math(EXPR end "${start} + ${length}")
    string(SUBSTRING "${rest}" 0 ${start} before)
    string(SUBSTRING "${rest}" ${end} -1 rest)
    file(APPEND "${output}" "${before}")
    foreach(base "${ROOT}/src" "${ROOT}/include" "${folder}")
      if(EXISTS "${base}/${name}")
        append_expanded("${output}" "${base}/${name}")
        break()
      endif()
    endforeach()
  endwhile()
  file(APPEND "${output}" "${rest}\n")
endfunction()

set(banner "// libgcstats ${VERSION}, generated from the gcstats sources. Edit those instead.\n")
file(WRITE "${OUTPUT}/gcstats.h" "${banner}")
append_expanded("${OUTPUT}/gcstats.h" "${ROOT}/include/gcstats/gcstats.h")

# With the statistics compiled out, the file can stay in a build, and is empty.
file(WRITE "${OUTPUT}/gcstats.c" "${banner}"
     "#ifndef _GNU_SOURCE\n#define _GNU_SOURCE\n#endif\n"
     "#include \"gcstats.h\"\n#ifndef GCSTATS_DISABLE\n"
     "#pragma GCC diagnostic ignored \"-Wunused-function\" // inline ones, from headers\n\n")
foreach(source IN LISTS SOURCES)
  append_expanded("${OUTPUT}/gcstats.c" "${source}")
endforeach()
file(APPEND "${OUTPUT}/gcstats.c" "#endif\n")
