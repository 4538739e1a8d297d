/* Reading one table or view. */
#pragma once

#include <provider.h>

#include <sqlite3.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(sqlite3_stmt, sqlite3_finalize)

static inline const char *
text_of(sqlite3_stmt *row, int column)
{
    return (const char *)sqlite3_column_text(row, column);
}

/* Adds all that the table has, or marks it unreadable. sql is its CREATE statement. */
void read_table(sqlite3 *db, SaCatalog *catalog, SaTable *table, const char *sql, gboolean is_strict);
