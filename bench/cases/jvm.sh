# shellcheck shell=bash source=../common.sh
source "$ROOT/bench/common.sh"

jdk=$RUNTIMES/jdk-21/lib/jvm
if have jvm "$jdk/bin/javac"; then
    sources=$CACHE/jdk-21
    if [[ ! -d $sources ]]; then
        mkdir -p "$sources"
        (cd "$sources" && "$jdk/bin/jar" xf "$jdk/lib/src.zip" java.logging)
    fi
    find "$sources" -name '*.java' ! -name module-info.java >files
    javac=("$jdk/bin/javac" -nowarn --patch-module "java.logging=$sources/java.logging" -d classes @files)
    overhead "jvm: javac of java.logging" 9 "${javac[@]}"
    instead_of '-Xlog:gc*' 9 "${javac[@]}" '-J-Xlog:gc*:gc.log::filecount=0' ::: "${javac[@]}"
fi
