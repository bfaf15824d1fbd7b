# A JVM log of `runs` runs, each of `pauses` pauses. The worst pause, and the only full collection,
# is five sevenths of the way through each run, and is longer in each later one.
BEGIN {
    srand(1)
    for (run = 0; run < runs; run++) {
        print "[0.004s][info][gc] Using G1"
        time = 0.1
        for (i = 0; i < pauses; i++) {
            is_worst = i == int(pauses * 5 / 7)
            milliseconds = is_worst ? 250 + 10 * run : 0.4 + rand() * rand() * 4
            after = 100 + int(i % 150000 / 500) + int(rand() * 10)
            time += 0.02 + rand() * 0.02 + milliseconds / 1000
            printf "[%.3fs][info][gc] GC(%d) Pause %s %dM->%dM(1024M) %.3fms\n", time, i,
                is_worst ? "Full (System.gc())" : "Young (Normal) (G1 Evacuation Pause)",
                after + 200 + int(rand() * 30), after, milliseconds
        }
    }
}
