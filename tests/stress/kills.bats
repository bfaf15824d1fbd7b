#!/usr/bin/env bats
load ../support/common
load ../support/outputs
load ../support/load

@test "stress: kill -9 at 1,000 random moments" {
    python3 "$PROGRAMS/plain/kill_at_random.py" "$GCSTATS" 1000
}
