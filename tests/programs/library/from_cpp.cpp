// Uses the header from C++, with the statistics compiled in or out.
#include <gcstats/gcstats.h>

int main() {
    gcstats *stats = gcstats_open("c++", nullptr);
    gcstats_recorder *recorder = gcstats_recorder_open(stats);
    for (int i = 0; i < 3; i++) {
        gcstats_allocated(recorder, 100);
        gcstats_begin(recorder, gcstats_kind(stats, "minor", 0), nullptr, 0, GCSTATS_UNKNOWN);
        gcstats_end(recorder, GCSTATS_UNKNOWN);
    }
    int status = gcstats_print(stats, stdout, "mlton");
    gcstats_close(stats);
    return status;
}
