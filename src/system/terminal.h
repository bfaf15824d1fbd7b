#ifndef SYSTEM_TERMINAL_H
#define SYSTEM_TERMINAL_H

#include <stdbool.h>
#include <stdio.h>

// Whether the stream is a terminal that understands codes for colour and for moving the cursor.
bool takes_terminal_codes(FILE *stream);

#endif
