# shellcheck shell=bash source=../common.sh
source "$ROOT/bench/common.sh"
# shellcheck source=../../tests/support/dotnet.bash
source "$ROOT/tests/support/dotnet.bash"

# beside_trace WHAT COMMAND...: the command under gcstats, and then writing a trace of its own.
beside_trace() {
    local what=$1
    shift
    overhead "dotnet: $what" 11 "$@"
    measure 11 env "$@" ::: env DOTNET_EnableEventPipe=1 DOTNET_EventPipeOutputPath=gc.nettrace \
        DOTNET_EventPipeConfig=Microsoft-Windows-DotNETRuntime:1:4 "$@"
    ratio_row "  the same with EventPipe instead" alone ""
}

set_up_dotnet "$RUNTIMES/dotnet-10"
if have dotnet dotnet; then
    compile_csharp "$PROGRAMS/dotnet/Churn.cs" .
    csharp_compiler
    beside_trace "the C# compiler" "${compiler[@]}" -out:again.dll "$PROGRAMS/dotnet/Churn.cs"
    DOTNET_GCgen0size=0x400000 beside_trace "a loop that only allocates" dotnet Churn.dll return 200
fi
