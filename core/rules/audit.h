/* What the rules share while they judge one job. */
#pragma once

#include "base/text.h"
#include "rules/rules.h"

typedef struct {
    SaResult *result;
    const SaJob *job;
    SaArena *arena; /* The result's. */
    SaLattice *lattice;
    GHashTable *left_out;  /* Tables and columns that are not judged: to why they cannot be, or NULL if excluded. */
    GHashTable *explained; /* Columns whose type has a finding. */
    GHashTable *accepted;  /* Verdicts, to how many columns had each. */
    GHashTable *caveat_columns[SA_N_CAVEATS]; /* Columns, to their SaCaveatColumn. */
    gboolean needs_column_caveats;
    GHashTable *directories; /* By catalog. */
    GHashTable *indexes;     /* By table. */
    GHashTable *questions;
    GHashTable *once; /* Texts for what is said only once. */
} SaAudit;

/* findings.c */

/* Adds a copy, with the severity that the job gives its rule. Returns NULL if the rule is off. */
SaFinding *sa_result_find(SaResult *result, const SaFinding *finding);
/* The same, with this message. */
SaFinding *sa_audit_find(SaAudit *audit, const SaFinding *finding, const char *format, ...) G_GNUC_PRINTF(3, 4);
/* Whether this is the first time that the text, which it frees, is given. */
gboolean sa_audit_first_time(SaAudit *audit, char *text);
/* The verdict for values that stand in a column, after the reviewed edges. */
const SaVerdict *sa_audit_judge(SaAudit *audit, const SaType *from, const SaType *to, const SaTable *table,
                                const SaColumn *column);
/* Counts a safe verdict and lists its caveats, which may become findings like the one given. */
void sa_audit_accept(SaAudit *audit, const SaVerdict *verdict, const SaFinding *like, SaColumnOf at);
/* Lists the accepted coercions, by pair of types. */
void sa_audit_count_coercions(SaAudit *audit);

/* questions.c: each does nothing unless the job probes. The finding may be NULL. */

void sa_audit_ask(SaAudit *audit, SaFinding *finding, const SaSource *source, const SaTable *table,
                  const SaProbe *probe);
/* Asks for the rows that a verdict which is not safe loses, those that its edges bet against included. */
void sa_audit_ask_values(SaAudit *audit, SaFinding *finding, SaColumnOf at, const SaVerdict *verdict);
/* Asks for the rows that a safe verdict's edges bet against. */
void sa_audit_ask_bets(SaAudit *audit, SaFinding *finding, SaColumnOf at, const SaVerdict *verdict);
/* Asks for the rows that hold a caveat's values. */
void sa_audit_ask_caveat(SaAudit *audit, SaFinding *finding, SaColumnOf at, const SaVerdict *verdict, SaCaveat caveat);
/* Adds why a finding has no counts. */
void sa_finding_uncounted(SaResult *result, SaFinding *finding, const char *why);
void sa_settle_questions(SaResult *result);

/* coverage.c */

void sa_audit_exclude(SaAudit *audit);
void sa_audit_tally(SaAudit *audit);

static inline gboolean
sa_audit_skips(const SaAudit *audit, gconstpointer object)
{
    return g_hash_table_size(audit->left_out) && g_hash_table_contains(audit->left_out, object);
}

/* directory.c: finding things by name. */

typedef struct {
    const char *name;
    GPtrArray *tables;
    SaIndex *index;
} SaSchema;

typedef struct {
    const SaCatalog *catalog;
    GPtrArray *schemas; /* Of SaSchema. */
    SaIndex *schema_index;
    SaIndex *table_index; /* Over all schemas; made when it is first needed. */
} SaDirectory;

typedef enum {
    SA_FOUND,
    SA_ABSENT,
    SA_UNSURE, /* It may be hidden, or the name is ambiguous. Either has made the result incomplete. */
} SaLookup;

SaDirectory *sa_audit_directory(SaAudit *audit, const SaCatalog *catalog);
/* schema may be NULL. */
SaLookup sa_audit_find_table(SaAudit *audit, const SaCatalog *catalog, const char *schema, const char *name,
                             const SaTable **table);
SaLookup sa_audit_find_column(SaAudit *audit, const SaTable *table, const char *name, const SaColumn **column);
/* The table that a foreign key refers to, or NULL. */
const SaTable *sa_audit_parent(SaAudit *audit, const SaCatalog *catalog, const SaConstraint *key);
const SaColumn *sa_audit_parent_column(SaAudit *audit, const SaTable *parent, const SaPart *part);
void sa_audit_ambiguous(SaAudit *audit, const char *name, const char *one, const char *other);

/* The rules, by what asks for them. */

void sa_judge_target(SaAudit *audit, const SaCatalog *source, const SaCatalog *target);
void sa_judge_contracts(SaAudit *audit, const SaCatalog *catalog);
void sa_judge_flow(SaAudit *audit, const SaFlow *flow);
void sa_judge_foreign_key_types(SaAudit *audit, const SaSourceUse *use);

/* waivers.c */

typedef struct SaWaivers SaWaivers;

SaWaivers *sa_waivers_new(SaArena *arena, SaResult *result);
/* Gives the finding the first waiver that covers it, if any does. */
void sa_waivers_apply(SaWaivers *waivers, SaFinding *finding);
/* The same, but only with waivers that name its id or its object. Returns whether one covers it. */
gboolean sa_waivers_single_out(SaWaivers *waivers, SaFinding *finding);
/* Adds findings for the waivers that have expired, or that matched nothing. */
void sa_waivers_report(const SaWaivers *waivers);

/* caveats.c */

/* Whether a probe or a waiver could tell one column's caveat from another's. If not, no time is spent on that. */
gboolean sa_job_needs_column_caveats(const SaJob *job);
void sa_audit_list_caveats(SaAudit *audit, const SaVerdict *verdict, const SaFinding *template, SaColumnOf at);
/* Once probes have answered: adds one warning for each caveat that is still open. */
void sa_conclude_caveats(SaResult *result, SaWaivers *waivers);
