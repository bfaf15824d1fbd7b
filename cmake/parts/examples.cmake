# The example collector, and for the tests and benchmarks the same with its statistics compiled out.

function(add_binary_trees name)
  add_executable(${name} examples/binary_trees.c examples/heap.c)
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY examples)
  # Otherwise where the hot functions happen to lie changes the speed more than the statistics do.
  target_compile_options(${name} PRIVATE -falign-functions=64)
  target_link_libraries(${name} PRIVATE checked Threads::Threads ${ARGN})
endfunction()

find_package(Threads REQUIRED)
add_binary_trees(binary-trees library_static)
if(GCSTATS_TESTS)
  add_binary_trees(binary-trees-disabled)
  target_compile_definitions(binary-trees-disabled PRIVATE GCSTATS_DISABLE)
endif()
