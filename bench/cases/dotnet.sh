# shellcheck shell=bash source=../common.sh
source "$ROOT/bench/common.sh"
# shellcheck source=../../tests/support/dotnet.bash
source "$ROOT/tests/support/dotnet.bash"

set_up_dotnet "$RUNTIMES/dotnet-10"
if have dotnet dotnet; then
    compile_csharp "$PROGRAMS/dotnet/Churn.cs" .
    csharp_compiler
    work=("${compiler[@]}" -out:again.dll "$PROGRAMS/dotnet/Churn.cs")
    overhead "dotnet: the C# compiler" 11 "${work[@]}"
    instead_of EventPipe 7 DOTNET_EnableEventPipe=1 DOTNET_EventPipeOutputPath=gc.nettrace \
        DOTNET_EventPipeConfig=Microsoft-Windows-DotNETRuntime:1:4 "${work[@]}" ::: "${work[@]}"
    DOTNET_GCgen0size=0x400000 worst_case "dotnet: a loop that only allocates" 7 \
        dotnet Churn.dll return 200
fi
