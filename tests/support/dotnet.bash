# Building C# programs offline, and checking a report against their figures.

# set_up_dotnet PREFIX: puts the .NET that conda-forge installed there on the PATH.
set_up_dotnet() {
    export DOTNET_ROOT=$1/lib/dotnet DOTNET_CLI_TELEMETRY_OPTOUT=1 DOTNET_NOLOGO=1 DOTNET_LTTNG=0 \
        DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1
    PATH=$DOTNET_ROOT:$PATH
}

# csharp_compiler: sets `compiler` to the command. It is far quicker than `dotnet build`.
csharp_compiler() {
    local references=("$DOTNET_ROOT"/packs/Microsoft.NETCore.App.Ref/*/ref/net*/*.dll)
    compiler=(dotnet "$DOTNET_ROOT"/sdk/*/Roslyn/bincore/csc.dll -nologo -optimize
        "${references[@]/#/-reference:}")
}

# compile_csharp SOURCE FOLDER [OPTION...]: leaves NAME.dll there, ready to run.
compile_csharp() {
    local name compiler frameworks=("$DOTNET_ROOT"/shared/Microsoft.NETCore.App/*)
    name=$2/$(basename "$1" .cs)
    csharp_compiler
    "${compiler[@]}" "${@:3}" -out:"$name.dll" "$1" || return
    printf '{"runtimeOptions": {"framework": {"name": "Microsoft.NETCore.App", "version": "%s"}}}' \
        "${frameworks[0]##*/}" >"$name.runtimeconfig.json"
}

# The runtime counts a collection for each generation that it takes in.
check_counts() {
    check 'p.runtime == "dotnet" and p.collections.count == truth.counts[0]'
    check 'majors == truth.counts[2] and kind("gen 1").count + majors == truth.counts[1]'
    check_consistent
}
