// What the probe, the launcher and the log decoder all know of Idris 1.
#ifndef RUNTIMES_IDRIS_FACTS_H
#define RUNTIMES_IDRIS_FACTS_H

// A message of the runtime, which survives stripping. GHC's programs have +RTS too, but not this.
#define IDRIS_MARK "RTS options should start with '-'."

// Every collection copies the whole heap.
#define IDRIS_KIND "copying"

#endif
