/* The list of tables, and their columns. */
#pragma once

#include "reader.h"

/* Each adds its statement's warnings to the reader's. */
gboolean my_list_tables(MyReader *reader, GError **error);
gboolean my_read_columns(MyReader *reader, GError **error);

/* defaults.c */

/* What information_schema.COLUMNS says of how a column is filled. Any but the type may be NULL. */
typedef struct {
    const char *type;
    const char *default_value;
    const char *extra;
    const char *generation;
} MyFilling;

void my_set_filling(MyReader *reader, SaTable *table, SaColumn *column, const MyFilling *filling);
/* Whether a native type is BINARY or VARBINARY. */
gboolean my_is_binary_string(const char *type);
