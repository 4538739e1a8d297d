/* How much an InnoDB row holds, and how much of that each type takes. Other limits, such as that of an index entry,
 * the server checks against the columns' types when the table is made. */
#pragma once

#include "reader.h"

void my_add_row_formats(SaCatalog *catalog, guint page_bytes);
gboolean my_read_size_limits(const MyReader *reader, GError **error);
void my_measure_type(const SaType *type, SaTypeStorage *storage);
gboolean my_is_blob_or_text(const char *spelling);
/* Whether a COLUMN_TYPE is a COMPRESSED blob or text of MariaDB. A compressed varchar has a byte to spare. */
gboolean my_compression_takes_a_byte(const char *column_type);
