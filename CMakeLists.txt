cmake_minimum_required(VERSION 3.18)
project(gcstats VERSION 0.1.0 DESCRIPTION "time for garbage collectors" LANGUAGES C)

option(GCSTATS_WERROR "Treat warnings as errors" OFF)
option(GCSTATS_TESTS "Build the unit tests and benchmarks" OFF)
option(GCSTATS_FUZZ "Build the libFuzzer targets (needs clang)" OFF)
set(GCSTATS_SANITIZE "" CACHE STRING "Sanitizers for all but the code that enters other programs")

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE RelWithDebInfo CACHE STRING "" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

include(GNUInstallDirs)
find_package(PkgConfig REQUIRED)

set(GCSTATS_GENERATED ${PROJECT_BINARY_DIR}/generated)
set(GCSTATS_PRIVATE_LIBDIR lib/gcstats)

include_directories(src include ${GCSTATS_GENERATED})
add_compile_definitions(_GNU_SOURCE GCSTATS_VERSION="${PROJECT_VERSION}")
add_compile_options(-Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wformat=2
                    -Wconversion -Wundef -ffunction-sections -fdata-sections)
add_link_options(-Wl,--gc-sections -Wl,--as-needed)
if(GCSTATS_WERROR)
  add_compile_options(-Werror)
endif()

# Everything that runs in a process of our own links this.
add_library(checked INTERFACE)
if(GCSTATS_SANITIZE)
  target_compile_options(checked INTERFACE -fsanitize=${GCSTATS_SANITIZE}
                         -fno-sanitize-recover=all -fno-omit-frame-pointer)
  target_link_options(checked INTERFACE -fsanitize=${GCSTATS_SANITIZE})
endif()
if(GCSTATS_FUZZ)
  target_compile_options(checked INTERFACE -fsanitize=fuzzer-no-link)
endif()

include(cmake/runtimes.cmake)
include(cmake/command.cmake)
include(cmake/preload.cmake)
# Each of these adds one self-contained part.
file(GLOB parts CONFIGURE_DEPENDS cmake/parts/*.cmake)
foreach(part IN LISTS parts)
  include(${part})
endforeach()
include(cmake/tests.cmake)
