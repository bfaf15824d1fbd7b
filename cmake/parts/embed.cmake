# Compiles each file of src/output/html into the command, as a NUL-terminated array named after it:
# compare.html is `compare_html`.

function(embed_file path symbol)
  set(source ${GCSTATS_GENERATED}/embedded/${symbol}.c)
  file(CONFIGURE OUTPUT "${source}" @ONLY CONTENT [[
__asm__(".section .rodata.@symbol@\n.global @symbol@\n.hidden @symbol@\n@symbol@:\n"
        ".incbin \"@path@\"\n.byte 0\n.previous\n");
]])
  set_source_files_properties("${source}" PROPERTIES OBJECT_DEPENDS "${path}")
  target_sources(internals PRIVATE "${source}")
endfunction()

file(GLOB page_files CONFIGURE_DEPENDS src/output/html/*.html src/output/html/*.css
     src/output/html/*.js)
foreach(path IN LISTS page_files)
  get_filename_component(name "${path}" NAME)
  string(MAKE_C_IDENTIFIER ${name} symbol)
  embed_file("${path}" ${symbol})
endforeach()
