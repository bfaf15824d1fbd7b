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
    compile=(-nowarn --patch-module "java.logging=$sources/java.logging" -d classes @files)
    overhead "jvm: javac of java.logging" 11 "$jdk/bin/javac" "${compile[@]}"
    measure 11 "$jdk/bin/javac" '-J-Xlog:gc*:gc.log::filecount=0' "${compile[@]}" ::: \
        "$GCSTATS" "$jdk/bin/javac" "${compile[@]}"
    ratio_row "jvm: javac of java.logging" '-Xlog:gc*' "1.00 x"
fi
