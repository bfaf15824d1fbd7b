# Makes the tables of runtimes, log formats and probe triggers from the folders in src/runtimes.

# Writes a header with `line` once for each file that matches, with @path@, @folder@ and @stem@ set.
function(write_list header line)
  file(GLOB paths CONFIGURE_DEPENDS ${ARGN})
  set(content "")
  foreach(path IN LISTS paths)
    get_filename_component(stem "${path}" NAME_WE)
    get_filename_component(folder "${path}" DIRECTORY)
    get_filename_component(folder "${folder}" NAME)
    string(CONFIGURE "${line}" row @ONLY)
    string(APPEND content "${row}\n")
  endforeach()
  file(CONFIGURE OUTPUT "${GCSTATS_GENERATED}/${header}" CONTENT "${content}")
endfunction()

write_list(runtime_list.h "RUNTIME(@folder@_runtime)" src/runtimes/*/descriptor.c)
write_list(log_format_list.h "LOG_FORMAT(@stem@)" src/runtimes/*/*_log.c src/runtimes/*/*_log.re)
write_list(trigger_list.h "#include \"runtimes/@folder@/trigger.h\"" src/runtimes/*/trigger.h)
