# The probe shares these with the launcher.
target_sources(probe_ocaml PRIVATE src/runtimes/ocaml/ledger.c src/runtimes/ocaml/ring_size.c)
