# Gives gcstats::gcstats, the shared library, and gcstats::static.
include(CMakeFindDependencyMacro)
find_dependency(Threads)
include("${CMAKE_CURRENT_LIST_DIR}/gcstats-targets.cmake")
