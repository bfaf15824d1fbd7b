# Manual pages, completions, documents, and the .deb and tarball.

install(FILES README.md CHANGELOG.md DESTINATION share/doc/gcstats)
install(FILES LICENSE DESTINATION share/doc/gcstats RENAME copyright)
install(DIRECTORY docs DESTINATION share/doc/gcstats)

# Adds `path` under share/, from what the command after it prints.
function(add_shared_file path)
  set(file "${PROJECT_BINARY_DIR}/share/${path}")
  get_filename_component(folder share/${path} DIRECTORY)
  file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/${folder}")
  add_custom_command(OUTPUT "${file}" COMMAND ${ARGN} > "${file}" DEPENDS describe VERBATIM)
  install(FILES "${file}" DESTINATION ${folder})
  set(shared_files ${shared_files} "${file}" PARENT_SCOPE)
endfunction()

# The program that writes them has to run here.
if(NOT CMAKE_CROSSCOMPILING)
  find_program(SCDOC scdoc REQUIRED)
  add_executable(describe packaging/describe.c packaging/completions.c packaging/manual.c)
  target_link_libraries(describe PRIVATE internals)
  add_shared_file(bash-completion/completions/gcstats describe bash)
  add_shared_file(zsh/vendor-completions/_gcstats describe zsh)
  add_shared_file(fish/vendor_completions.d/gcstats.fish describe fish)
  add_shared_file(man/man1/gcstats.1 describe manual run | ${SCDOC})
  foreach(command read attach compare tune runtimes)
    add_shared_file(man/man1/gcstats-${command}.1 describe manual ${command} | ${SCDOC})
  endforeach()
  add_custom_target(shared_files ALL DEPENDS ${shared_files})
endif()

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The gcstats authors")
set(CPACK_PACKAGE_FILE_NAME gcstats-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
    "Runs any program and reports what its garbage collector did, and reads saved GC logs.")
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# These are loaded on first need, so the search for dependencies does not find them.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libarchive13, zlib1g")
include(CPack)
