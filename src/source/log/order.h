// Joins the pieces of rotated logs into runs.
#ifndef SOURCE_LOG_ORDER_H
#define SOURCE_LOG_ORDER_H

#include "source/log/piece.h"

// Sorts the pieces into the order in which to read them, and trims what two of them share.
void order_pieces(struct pieces *pieces);

// The length of a file's name without what rotation adds, such as ".3", ".1.current" or "-2.gz".
size_t rotation_stem(const char *name);

bool same_rotation(const char *name, const char *other_name);

#endif
