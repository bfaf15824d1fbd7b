#!/usr/bin/env bats
load ../support/common
load ../support/outputs
load ../support/load

@test "stress: 10,000 short processes under make -j" {
    check_many_processes 10000
}

@test "stress: ten million collections take no more memory than one million" {
    peak_memory_for 1000000 >small
    peak_memory_for 10000000 >large
    # The ring's pages in use vary, by up to all of its 16 MB.
    (($(<large) < $(<small) + 16384 && $(<large) < 40000))
}
