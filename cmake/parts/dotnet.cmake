# The profiler and the decoder of traces turn a pause into events with the same code.
target_sources(probe_dotnet PRIVATE src/runtimes/dotnet/pause.c)
