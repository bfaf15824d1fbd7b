// What a command printed while its output was hidden.
#ifndef OUTPUT_CAPTURED_H
#define OUTPUT_CAPTURED_H

// Shows it on stderr, with nothing in it that a terminal would obey.
void print_captured_output(const char *output);

#endif
