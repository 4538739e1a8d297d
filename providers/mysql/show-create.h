/* What MariaDB tells only through SHOW CREATE. That costs a query for each object, so it is asked of few. */
#pragma once

#include "reader.h"

/* Completes the reader's unclear tables. */
gboolean my_read_unclear_tables(MyReader *reader, GError **error);
/* Adds the listed sequences, and gives each numbered column its own. */
gboolean my_read_sequences(MyReader *reader, GError **error);
