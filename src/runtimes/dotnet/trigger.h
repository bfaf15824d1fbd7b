// The dotnet command and an application's own host export nothing, and load the runtime later.
TRIGGER_IMPORTS(dotnet, "_ZSt24__throw_invalid_argumentPKc fnmatch gmtime dladdr dlsym realpath")
// A single-file application has the runtime inside it.
TRIGGER_SYMBOL(dotnet, DotNetRuntimeInfo)
