// Turns the items of OCaml's rings into events. It is pure: a live run and a saved file share it.
#ifndef RUNTIMES_OCAML_DECODER_H
#define RUNTIMES_OCAML_DECODER_H

#include "core/stream.h"

enum ocaml_item_type { OCAML_LIFECYCLE = 1, OCAML_SPAN_BEGIN, OCAML_SPAN_END, OCAML_COUNTER };

struct ocaml_item {
    unsigned type, id;
    int64_t time, value;
};

struct ocaml_decoder *ocaml_decoder_new(struct gcs_stream *stream, bool wants_spans);

// `index`, that of a domain, is less than OCAML_DOMAINS_MAX.
void ocaml_decode_item(struct ocaml_decoder *decoder, unsigned index,
                       const struct ocaml_item *item);
void ocaml_decode_loss(struct ocaml_decoder *decoder, unsigned index, int64_t items);

// Takes one of message.h, which must come before the items that it speaks of.
void ocaml_decode_message(struct ocaml_decoder *decoder, const struct gcs_event *message);

size_t ocaml_running_domains(const struct ocaml_decoder *decoder);

// Sends the totals that have grown since it last did.
void ocaml_decoder_flush(struct ocaml_decoder *decoder);

// Sends what is left, and frees the decoder. The stream stays open.
void ocaml_decoder_finish(struct ocaml_decoder *decoder);

#endif
