# Programs outside the checkout, built on what is installed. They are the code of docs/embedding.md.

load support/common

STRICT=(-Wall -Wextra -Wpedantic -Wconversion -Werror)

setup_file() {
    export PREFIX="$BATS_FILE_TMPDIR/moved" GUIDE=$BATS_FILE_TMPDIR/guide
    cmake --install "$BUILD" --prefix "$BATS_FILE_TMPDIR/installed" >/dev/null
    mv "$BATS_FILE_TMPDIR/installed" "$PREFIX"
    LIBRARIES=$(dirname "$(find "$PREFIX" -name libgcstats.a)")
    export LIBRARIES PKG_CONFIG_PATH=$LIBRARIES/pkgconfig
    awk '/^```/ { file = /^```c$/ ? ENVIRON["GUIDE"] (++blocks) ".c" : ""; next }
         file { print >file }' "$ROOT/docs/embedding.md"
}

# check_ten_lines PROGRAM: it is the guide's first, and reports by itself and to the installed gcstats.
check_ten_lines() {
    GCSTATS=$PREFIX/bin/gcstats observe "$1" 2>own.txt
    grep -q '3,072 bytes collected by GC' own.txt
    check 'p | .runtime == "mylang" and .bytes.collected == 3072 and .collections.count == 1'
}

@test "the guide's programs build with pkg-config" {
    read -ra flags < <(pkg-config --cflags --libs gcstats)
    for source in "$GUIDE"*.c; do
        cc -std=c11 "${STRICT[@]}" -o "$(basename "$source" .c)" "$source" "${flags[@]}"
    done
    export LD_LIBRARY_PATH=$LIBRARIES
    check_ten_lines ./guide1
    run -0 observe ./guide2
    [[ $output =~ ^2\ pauses,\ p99\ [0-9]+\ ns$ ]]
    check 'p | .collections.forced == 1 and .bytes.copied == 8000 and .concurrent.elapsed_ns > 0'
}

@test "a static executable builds with pkg-config" {
    read -ra flags < <(pkg-config --static --cflags --libs gcstats)
    cc -static -o program "$GUIDE"1.c "${flags[@]}"
    check_ten_lines ./program
}

@test "CMake finds the shared and the static library" {
    cmake -S "$PROGRAMS/library/consumer" -B . -DCMAKE_PREFIX_PATH="$PREFIX" -DSOURCE="$GUIDE"1.c
    cmake --build .
    check_ten_lines ./with_gcstats
    check_ten_lines ./with_static
    readelf -d with_gcstats | grep -q 'NEEDED.*\[libgcstats\.so\.0\]'
    run -1 grep libgcstats <(readelf -d with_static)
}

@test "the drop-in builds alone, with no flags or libraries" {
    cp "$PREFIX"/share/gcstats/drop-in/* .
    sed 's|<gcstats/gcstats.h>|"gcstats.h"|' "$GUIDE"1.c >main.c
    cc -std=c11 "${STRICT[@]}" -c gcstats.c
    cc -std=c11 -o program main.c gcstats.o
    check_ten_lines ./program

    cc -std=c11 "${STRICT[@]}" -DGCSTATS_DISABLE -o disabled main.c gcstats.c
    [[ $(./disabled 2>&1) == "1 collections (statistics are compiled out)" ]]
}

@test "the drop-in builds with clang, and works on musl" {
    need clang musl-gcc
    drop_in=$PREFIX/share/gcstats/drop-in
    clang -std=c11 "${STRICT[@]}" -fsyntax-only "$drop_in/gcstats.c"
    musl-gcc -std=c11 -static -I"$PREFIX/include" -o program "$GUIDE"1.c "$drop_in/gcstats.c"
    check_ten_lines ./program
}

@test "the header serves C++" {
    source=$PROGRAMS/library/from_cpp.cpp
    c++ -std=c++11 "${STRICT[@]}" -I"$PREFIX/include" -o program "$source" "$LIBRARIES/libgcstats.a"
    ./program | grep -x 'total bytes allocated: 300 bytes'
    c++ -std=c++20 "${STRICT[@]}" -I"$PREFIX/include" -DGCSTATS_DISABLE -o disabled "$source"
    [[ $(./disabled) == "3 collections (statistics are compiled out)" ]]
}

@test "one macro leaves only the count, and no call into the library" {
    cc -std=c11 "${STRICT[@]}" -I"$PREFIX/include" -DGCSTATS_DISABLE -o program "$GUIDE"2.c
    run -0 observe ./program
    [[ $output == "-1 pauses, p99 -1 ns" ]]
    check '.processes == []'
}

@test "the shared library exports just the header's functions, and needs only libc" {
    diff <(nm -D --defined-only "$LIBRARIES/libgcstats.so" | awk '{ print $3 }' | sort) \
        <(grep ^GCSTATS_API "$PREFIX/include/gcstats/gcstats.h" | grep -o 'gcstats_[a-z_]*(' |
            tr -d '(' | sort)
    [[ $(readelf -d "$LIBRARIES/libgcstats.so" | grep NEEDED | grep -vc '\[libc\.') == 0 ]]
}
