/* What the readers of each contract format share. */
#pragma once

#include "base/tree.h"
#include "base/yaml.h"
#include "contracts/statements.h"

typedef struct {
    SaArena *arena; /* Outlives the reader. */
    SaArena *scratch;
    SaInput *input;
    const char *schema, *table; /* Of the statements to come. */
    gboolean soft_schema;
    gsize expansion;
} SaContractReader;

/* Copies the texts. Where there is no table, the statement counts as one that cannot be judged. */
SaExpectation *sa_contract_state(SaContractReader *reader, guint line, const char *column, const char *type,
                                 gboolean neutral);
/* Sets the table from FILE -> TABLE. FALSE if there is none. */
gboolean sa_contract_use_given_table(SaContractReader *reader);
/* Sets the table from table or schema.table, with or without quotes. */
gboolean sa_contract_use_table(SaContractReader *reader, const char *text, GError **error);
/* A column's name without the quotes around it. */
const char *sa_contract_column_name(const SaContractReader *reader, const char *text);
void sa_contract_unresolved(SaContractReader *reader, guint line, const char *reference);
SaPlace sa_contract_place(const SaContractReader *reader, guint line);
/* The neutral spelling of an enum of the scalars in a list. */
const char *sa_contract_enum(const SaContractReader *reader, const SaNode *labels);
/* Arrays of each alternative of an element, or any array if that is NULL or nested. */
const char *sa_contract_array(const SaContractReader *reader, const char *element);

gboolean sa_read_csv_contract(SaContractReader *reader, const char *text, GError **error);
/* Returns what the archive keeps: the statements alone, each on its line, as the code around them may hold secrets. */
GBytes *sa_read_comments(SaContractReader *reader, const char *data, gsize length);
gboolean sa_read_dbt(SaContractReader *reader, const SaNode *root, GError **error);
gboolean sa_read_odcs(SaContractReader *reader, const SaNode *root, GError **error);
gboolean sa_read_avro(SaContractReader *reader, const SaNode *root, GError **error);
gboolean sa_read_json_schema(SaContractReader *reader, const SaNode *root, GError **error);
gboolean sa_read_field_count(SaContractReader *reader, const SaNode *payload, GError **error);
