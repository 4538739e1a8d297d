#include "ddl.h"

const SaDdl pg_ddl = {
    .size = sizeof(SaDdl),
    .details = SA_DETAIL_PLAN_FACTS,
    .reads_every_schema = TRUE,
    .describe_empty_server = pg_describe_empty_server,
    .propose_column_types = pg_propose_column_types,
    .propose_nearest_types = pg_propose_nearest_types,
    .propose_collations = pg_propose_collations,
    .add_collation = pg_add_collation,
    .spell_type = pg_spell_type,
    .refuses_name = pg_refuses_name,
    .refuses_column = pg_refuses_column,
    .refuses_change = pg_refuses_change,
    .refuses_constraint = pg_refuses_constraint,
    .refuses_drop = pg_refuses_drop,
    .quote_name = pg_quote_name,
    .write_literal = pg_write_literal,
    .write_call = pg_write_call,
    .write_plan = pg_write_plan,
    .write_column = pg_write_column,
};
