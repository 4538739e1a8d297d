/* Which table and column of the target stands for which of the source. */
#pragma once

#include "rules/audit.h"

/* Why a table or column with no counterpart is left out, and not reported. */
#define SA_HIDDEN "the other side may hide it"

typedef struct {
    const SaTable *source, *target; /* Either is NULL for a table that only one side has. */
    const char *target_schema;      /* Where it is, or would be; may be NULL. */
    gboolean is_tenant;             /* A one-to-many map made it. */
    const GPtrArray *maps;          /* Of SaMap: those for the source's columns. */
    /* By position. Both are NULL where the tables have the same names in the same order. */
    const SaColumn **in_target, **in_source;
} SaPair;

typedef struct {
    SaAudit *audit;
    const SaCatalog *source, *target;
    GPtrArray *pairs;                  /* Of SaPair. */
    GHashTable *by_source, *by_target; /* Pairs that have both tables. */
} SaPairing;

SaPairing *sa_pair_catalogs(SaAudit *audit, const SaCatalog *source, const SaCatalog *target);
void sa_pair_columns(SaAudit *audit, SaPair *pair);
/* The pair that a source table has beside another pair: for a tenant, the one in that tenant. Or NULL. */
const SaPair *sa_pair_beside(const SaPairing *pairing, const SaPair *pair, const SaTable *source);

/* Each of these is NULL for a column that has no counterpart. */
static inline const SaColumn *
sa_pair_target_column(const SaPair *pair, const SaColumn *source)
{
    return pair->in_target ? pair->in_target[source->position] : pair->target->columns->pdata[source->position];
}

static inline const SaColumn *
sa_pair_source_column(const SaPair *pair, const SaColumn *target)
{
    return pair->in_source ? pair->in_source[target->position] : pair->source->columns->pdata[target->position];
}

/* A finding about the pair, or one of its columns, under the source's names where it has them. */
static inline SaFinding
sa_pair_finding(const SaPair *pair, SaRuleId rule, const SaColumn *column)
{
    const SaTable *table = pair->source ? pair->source : pair->target;

    return (SaFinding){ rule, .schema = table->schema, table->name, column ? column->name : NULL, pair->target_schema };
}

/* matching.c: pairing two lists of names. */

typedef struct {
    const char *name;
    gconstpointer thing;
    gconstpointer match; /* The other side's thing. Set it beforehand, on both, for a pair that a map makes. */
    gboolean settled;    /* It takes no part. */
} SaName;

/* Pairs exact names, then those equal with case folded, then loosely if the job says so. A name with two candidates
 * is a problem, and is left out along with them. within says where, for the message. */
void sa_match_names(SaAudit *audit, const char *within, GArray *ours, GArray *theirs);

/* The rules for one pair of tables. */
void sa_judge_columns(SaAudit *audit, const SaPair *pair);
void sa_judge_keys(SaAudit *audit, const SaPair *pair);
void sa_judge_checks(SaAudit *audit, const SaPair *pair);
void sa_judge_foreign_keys(const SaPairing *pairing, const SaPair *pair);

/* Whether the constraint is on a column that is not judged, on either side. */
gboolean sa_pair_skips(const SaAudit *audit, const SaPair *pair, const SaConstraint *constraint, gboolean of_target);
/* A finding about a constraint, which is expected if the source has it and actual if the target does. */
SaFinding sa_constraint_finding(SaAudit *audit, const SaPair *pair, SaRuleId rule, const SaConstraint *constraint,
                                gboolean of_target);
/* How a probe should compare the source's column, to do as the target's would. */
SaProbePart sa_probe_part(const SaColumn *source, const SaColumn *target, guint prefix, guint comparison);
