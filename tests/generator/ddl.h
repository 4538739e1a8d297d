/* The model as SQL. What an engine cannot say is left out or replaced, as a migration would do. */
#pragma once

#include "generator/model.h"

/* The collations, enums and parent tables that generated tables refer to. Run it once in each database. */
const char *shared_ddl(Engine engine);
/* The caller frees it. Whatever it creates beside the table has a name that starts with the table's and _. */
char *table_ddl(const Table *table);
const char *literal_for(Engine engine, const char *value);
