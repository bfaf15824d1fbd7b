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

add_library(probe_base OBJECT src/preload/probe.c src/preload/hook.c src/core/channel.c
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
