# The code that enters other programs: the preloaded library, and a probe for each runtime.

set(private_libdir ${PROJECT_BINARY_DIR}/${GCSTATS_PRIVATE_LIBDIR})

add_library(preload MODULE src/preload/preload.c)
set_target_properties(preload PROPERTIES OUTPUT_NAME gcstats-preload
                      LIBRARY_OUTPUT_DIRECTORY "${private_libdir}")
target_compile_options(preload PRIVATE -ffreestanding -fno-stack-protector -fno-plt)
# Every segment is a system call and a page fault in each process that the command starts.
target_link_options(preload PRIVATE -nostdlib -Wl,-z,noseparate-code -Wl,-z,norelro)
install(TARGETS preload LIBRARY DESTINATION ${GCSTATS_PRIVATE_LIBDIR})
add_dependencies(gcstats preload)

# A 32-bit child complains of a 64-bit library. Where there can be such children, LD_PRELOAD names
# the library by the loader's ${PLATFORM}, and each 32-bit spelling is a library with nothing in it.
# The empty spelling is what a script makes of that name by expanding it.
if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  file(CONFIGURE OUTPUT ${GCSTATS_GENERATED}/nothing.c CONTENT "typedef int nothing;")
  foreach(platform i586 i686)
    add_library(preload_${platform} MODULE ${GCSTATS_GENERATED}/nothing.c)
    set_target_properties(preload_${platform} PROPERTIES OUTPUT_NAME gcstats-preload-${platform}
                          LIBRARY_OUTPUT_DIRECTORY "${private_libdir}")
    target_compile_options(preload_${platform} PRIVATE -m32 -ffreestanding)
    target_link_options(preload_${platform} PRIVATE -m32 -nostdlib)
    install(TARGETS preload_${platform} LIBRARY DESTINATION ${GCSTATS_PRIVATE_LIBDIR})
    add_dependencies(gcstats preload_${platform})
  endforeach()
  file(MAKE_DIRECTORY "${private_libdir}")
  foreach(platform "" x86_64 haswell xeon_phi)
    set(link "${private_libdir}/libgcstats-preload-${platform}.so")
    file(CREATE_LINK libgcstats-preload.so "${link}" SYMBOLIC)
    install(FILES "${link}" DESTINATION ${GCSTATS_PRIVATE_LIBDIR})
  endforeach()
endif()

add_library(probe_base OBJECT src/preload/probe.c src/preload/hook.c src/preload/thread_clock.c
            src/core/channel.c
            src/core/procfs.c src/core/ring.c src/core/stream.c src/core/wire.c)

file(GLOB triggers CONFIGURE_DEPENDS src/runtimes/*/trigger.h)
foreach(trigger IN LISTS triggers)
  get_filename_component(folder "${trigger}" DIRECTORY)
  get_filename_component(name "${folder}" NAME)
  file(GLOB probe_sources CONFIGURE_DEPENDS "${folder}/probe*.c")
  add_library(probe_${name} MODULE ${probe_sources})
  set_target_properties(probe_${name} PROPERTIES PREFIX "" OUTPUT_NAME ${name}
                        LIBRARY_OUTPUT_DIRECTORY "${private_libdir}/probes")
  target_link_libraries(probe_${name} PRIVATE probe_base)
  target_link_options(probe_${name} PRIVATE -Wl,-z,defs -Wl,-z,now)
  install(TARGETS probe_${name} LIBRARY DESTINATION ${GCSTATS_PRIVATE_LIBDIR}/probes)
  add_dependencies(gcstats probe_${name})
endforeach()
