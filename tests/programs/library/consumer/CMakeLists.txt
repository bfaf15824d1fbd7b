cmake_minimum_required(VERSION 3.18)
project(consumer LANGUAGES C)

find_package(gcstats 0.1 REQUIRED)
foreach(library gcstats static)
  add_executable(with_${library} ${SOURCE})
  target_link_libraries(with_${library} PRIVATE gcstats::${library})
endforeach()
