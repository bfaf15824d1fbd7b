# shellcheck shell=bash source=../common.sh
source "$ROOT/bench/common.sh"

jdk=$RUNTIMES/jdk-21/lib/jvm
if have jvm "$jdk/bin/javac"; then
    sources=$CACHE/jdk-21
    if [[ ! -d $sources/java.logging ]]; then
        mkdir -p "$sources"
        (cd "$sources" && "$jdk/bin/jar" xf "$jdk/lib/src.zip" java.logging)
    fi
    find "$sources/java.logging" -name '*.java' ! -name module-info.java >files
    # The two run together, so they must not write the same class files.
    javac=("$jdk/bin/javac" -nowarn --patch-module "java.logging=$sources/java.logging" @files)
    measure 9 "${javac[@]}" -d first ::: "$GCSTATS" "${javac[@]}" -d second
    ratio_row "jvm: javac of java.logging" alone "1.01 x"
    instead_of '-Xlog:gc*' 9 "${javac[@]}" -d first '-J-Xlog:gc*:gc.log::filecount=0' ::: \
        "${javac[@]}" -d second
fi
