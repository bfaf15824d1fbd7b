# libgcstats: a static and a shared library, the files that let other builds find them, and the same
# code as one .c and one .h.

include(CMakePackageConfigHelpers)
find_package(Threads REQUIRED)

file(GLOB library_sources CONFIGURE_DEPENDS src/library/*.c)
file(GLOB_RECURSE core_sources CONFIGURE_DEPENDS src/core/*.c)
file(GLOB_RECURSE library_headers CONFIGURE_DEPENDS include/*.h src/core/*.h src/library/*.h)

# The libraries enter other programs, so they are never sanitized. The unit tests get a copy that is.
target_sources(internals PRIVATE ${library_sources})
target_link_libraries(internals PUBLIC Threads::Threads)

add_library(library_objects OBJECT ${core_sources} ${library_sources})
target_compile_definitions(library_objects PRIVATE GCSTATS_EXPORT)
add_library(library_static STATIC $<TARGET_OBJECTS:library_objects>)
add_library(library_shared SHARED $<TARGET_OBJECTS:library_objects>)
set_target_properties(library_static PROPERTIES EXPORT_NAME static)
set_target_properties(library_shared PROPERTIES EXPORT_NAME gcstats VERSION ${PROJECT_VERSION}
                      SOVERSION ${PROJECT_VERSION_MAJOR})
target_link_options(library_shared PRIVATE -Wl,-z,defs)
target_link_libraries(library_static PUBLIC Threads::Threads)
target_link_libraries(library_shared PRIVATE Threads::Threads)
foreach(library library_static library_shared)
  set_target_properties(${library} PROPERTIES OUTPUT_NAME gcstats ARCHIVE_OUTPUT_DIRECTORY lib
                        LIBRARY_OUTPUT_DIRECTORY lib)
endforeach()

set(drop_in ${PROJECT_BINARY_DIR}/drop-in)
set(drop_in_files ${drop_in}/gcstats.c ${drop_in}/gcstats.h)
add_custom_command(
  OUTPUT ${drop_in_files}
  COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} -DOUTPUT=${drop_in}
          -DVERSION=${PROJECT_VERSION} "-DSOURCES=${core_sources};${library_sources}"
          -P ${PROJECT_SOURCE_DIR}/cmake/library/drop_in.cmake
  DEPENDS ${core_sources} ${library_sources} ${library_headers} cmake/library/drop_in.cmake
  VERBATIM)
add_custom_target(drop_in ALL DEPENDS ${drop_in_files})

# Both package files find the rest from where they lie, so the installed tree can be moved.
set(package ${PROJECT_BINARY_DIR}/package)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/gcstats)
file(RELATIVE_PATH include_from_pkgconfig ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig
     ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(cmake/library/gcstats.pc.in ${package}/gcstats.pc @ONLY)
write_basic_package_version_file(${package}/gcstats-config-version.cmake
                                 COMPATIBILITY SameMajorVersion)

install(TARGETS library_static library_shared EXPORT gcstats-targets
        INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/gcstats TYPE INCLUDE)
install(EXPORT gcstats-targets NAMESPACE gcstats:: DESTINATION ${package_folder})
install(FILES cmake/library/gcstats-config.cmake ${package}/gcstats-config-version.cmake
        DESTINATION ${package_folder})
install(FILES ${package}/gcstats.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
install(FILES ${drop_in_files} DESTINATION ${CMAKE_INSTALL_DATADIR}/gcstats/drop-in)
