# The gcstats command. All but main() is a library, which the unit tests and fuzzers link too.

pkg_check_modules(jansson REQUIRED IMPORTED_TARGET jansson)
find_program(RE2C re2c REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/core/*.c src/system/*.c src/runtimes/*.c
     src/source/*.c src/analysis/*.c src/output/*.c src/cli/*.c)
list(FILTER sources EXCLUDE REGEX "/src/runtimes/[^/]+/probe[^/]*\\.c$|/src/cli/main\\.c$")

file(GLOB_RECURSE scanners CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/src src/*.re)
file(GLOB_RECURSE scanner_rules CONFIGURE_DEPENDS src/*.rules)
foreach(scanner IN LISTS scanners)
  set(generated ${GCSTATS_GENERATED}/${scanner}.c)
  get_filename_component(folder "${generated}" DIRECTORY)
  file(MAKE_DIRECTORY "${folder}")
  add_custom_command(
    OUTPUT "${generated}"
    COMMAND ${RE2C} -W -Wno-nondeterministic-tags -Werror --tags --bit-vectors --no-generation-date
            -I ${PROJECT_SOURCE_DIR}/src -o "${generated}" ${PROJECT_SOURCE_DIR}/src/${scanner}
    DEPENDS src/${scanner} ${scanner_rules}
    VERBATIM)
  list(APPEND sources "${generated}")
endforeach()

add_library(internals STATIC ${sources})
target_compile_definitions(internals PRIVATE GCSTATS_PRIVATE_LIBDIR="${GCSTATS_PRIVATE_LIBDIR}")
target_link_libraries(internals PUBLIC checked PkgConfig::jansson m)

add_executable(gcstats src/cli/main.c)
target_link_libraries(gcstats PRIVATE internals)
install(TARGETS gcstats RUNTIME DESTINATION bin)
