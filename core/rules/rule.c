#include "rules/rule.h"

const char *const sa_severity_names[] = { "", "off", "notice", "warning", "error", "never", NULL };
const char *const sa_job_feature_names[] = { "target", "probe", "expect", "field_count", "flow", "any job", NULL };

/* Ids appear in reports and in users' scripts: add new ones, never rename. The order is the summary's. */
const SaRule sa_rules[SA_N_RULES] = {
    [SA_RULE_TABLE_MISSING] = { "table-missing", NULL, SA_SEVERITY_ERROR, SA_FEATURE_TARGET,
                                "A table that only the source has" },
    [SA_RULE_COLUMN_MISSING] = { "column-missing", NULL, SA_SEVERITY_ERROR, SA_FEATURE_TARGET,
                                 "A column that only the source has" },
    [SA_RULE_TYPE_MISMATCH] = { "type-mismatch", NULL, SA_SEVERITY_ERROR, SA_FEATURE_TARGET,
                                "A type that changes or refuses some of the source's values" },
    [SA_RULE_TYPE_CAVEAT] = { "type-caveat", NULL, SA_SEVERITY_WARNING,
                              SA_FEATURE_TARGET | SA_FEATURE_EXPECT | SA_FEATURE_FLOW,
                              "Special values that the target would refuse; an error once a probe finds one" },
    [SA_RULE_TYPE_UNKNOWN] = { "type-unknown", NULL, SA_SEVERITY_WARNING, SA_FEATURE_TARGET | SA_FEATURE_FLOW,
                               "A type that is not modelled" },
    [SA_RULE_NULL_REJECTED] = { "null-rejected", NULL, SA_SEVERITY_ERROR, SA_FEATURE_TARGET,
                                "Nullable in the source, NOT NULL in the target" },
    [SA_RULE_COLUMN_GENERATED] = { "column-generated", NULL, SA_SEVERITY_ERROR, SA_FEATURE_TARGET,
                                   "The target computes what the source stores" },
    [SA_RULE_KEY_ADDED] = { "key-added", NULL, SA_SEVERITY_ERROR, SA_FEATURE_TARGET,
                            "A unique key that the source's keys do not imply" },
    [SA_RULE_FOREIGN_KEY_ADDED] = { "foreign-key-added", NULL, SA_SEVERITY_ERROR, SA_FEATURE_TARGET,
                                    "A foreign key that the source does not enforce" },
    [SA_RULE_KEY_CASE] = { "key-case", NULL, SA_SEVERITY_WARNING, SA_FEATURE_TARGET,
                           "A key that ignores case or accents on one side; an error on the target" },
    [SA_RULE_KEY_LOST] = { "key-lost", NULL, SA_SEVERITY_WARNING, SA_FEATURE_TARGET,
                           "A unique key that the target does not enforce" },
    [SA_RULE_FOREIGN_KEY_LOST] = { "foreign-key-lost", NULL, SA_SEVERITY_WARNING, SA_FEATURE_TARGET,
                                   "A foreign key that the target does not enforce" },
    [SA_RULE_NULL_ALLOWED] = { "null-allowed", NULL, SA_SEVERITY_WARNING, SA_FEATURE_TARGET,
                               "NOT NULL in the source, nullable in the target" },
    [SA_RULE_DEFAULT_LOST] = { "default-lost", NULL, SA_SEVERITY_WARNING, SA_FEATURE_TARGET,
                               "A default, identity, expression or ON UPDATE that the target lacks" },
    [SA_RULE_CHECK_LOST] = { "check-lost", NULL, SA_SEVERITY_WARNING, SA_FEATURE_TARGET,
                             "A CHECK on columns that have none in the target" },
    [SA_RULE_CHECK_ADDED] = { "check-added", NULL, SA_SEVERITY_WARNING, SA_FEATURE_TARGET,
                              "A CHECK on columns that have none in the source" },
    [SA_RULE_TABLE_EXTRA] = { "table-extra", NULL, SA_SEVERITY_NOTICE, SA_FEATURE_TARGET,
                              "A table that only the target has" },
    [SA_RULE_COLUMN_EXTRA] = { "column-extra", NULL, SA_SEVERITY_NOTICE, SA_FEATURE_TARGET,
                               "A column that only the target has; an error if nothing can fill it" },
    [SA_RULE_SEQUENCE_BEHIND] = { "sequence-behind", NULL, SA_SEVERITY_ERROR, SA_FEATURE_PROBE,
                                  "A sequence that has yet to pass values in its column" },
    [SA_RULE_EXPECTED_TABLE_MISSING] = { "expected-table-missing", "ALL-DATA0001", SA_SEVERITY_ERROR,
                                         SA_FEATURE_EXPECT | SA_FEATURE_FIELD_COUNT,
                                         "A contract names a table that is not there" },
    [SA_RULE_EXPECTED_COLUMN_MISSING] = { "expected-column-missing", "ALL-DATA0002", SA_SEVERITY_ERROR,
                                          SA_FEATURE_EXPECT, "A contract names a column that is not there" },
    [SA_RULE_EXPECTED_TYPE_DIFFERS] = { "expected-type-differs", "ALL-DATA0003", SA_SEVERITY_ERROR, SA_FEATURE_EXPECT,
                                        "A contract states a type that cannot read the column" },
    [SA_RULE_FIELD_COUNT] = { "field-count", NULL, SA_SEVERITY_ERROR, SA_FEATURE_EXPECT | SA_FEATURE_FIELD_COUNT,
                              "A table has another number of fields than stated" },
    [SA_RULE_JOIN_KEY_TYPE] = { "join-key-type", NULL, SA_SEVERITY_ERROR, SA_FEATURE_FLOW,
                                "A join pairs keys of different data types" },
    [SA_RULE_UNION_FIELD_COUNT] = { "union-field-count", NULL, SA_SEVERITY_ERROR, SA_FEATURE_FLOW,
                                    "A union's input has another number of fields" },
    [SA_RULE_UNION_FIELD_NAME] = { "union-field-name", NULL, SA_SEVERITY_ERROR, SA_FEATURE_FLOW,
                                   "A union's input names a field differently" },
    [SA_RULE_UNION_FIELD_TYPE] = { "union-field-type", NULL, SA_SEVERITY_ERROR, SA_FEATURE_FLOW,
                                   "A union's input has a field of another data type" },
    [SA_RULE_UNKNOWN_INPUT] = { "unknown-input", NULL, SA_SEVERITY_ERROR, SA_FEATURE_FLOW,
                                "A step names a step or table that is not there" },
    [SA_RULE_UNKNOWN_FIELD] = { "unknown-field", NULL, SA_SEVERITY_ERROR, SA_FEATURE_FLOW,
                                "A step names a field that its input lacks" },
    [SA_RULE_DUPLICATE_FIELD] = { "duplicate-field", NULL, SA_SEVERITY_ERROR, SA_FEATURE_FLOW,
                                  "A step puts out two fields of one name" },
    [SA_RULE_FUNCTION_ARGUMENT] = { "function-argument", NULL, SA_SEVERITY_ERROR, SA_FEATURE_FLOW,
                                    "A function gets arguments that it cannot take" },
    [SA_RULE_TARGET_FORMAT] = { "target-format", NULL, SA_SEVERITY_ERROR, SA_FEATURE_FLOW,
                                "A target table cannot hold a step's fields" },
    [SA_RULE_FOREIGN_KEY_TYPE] = { "foreign-key-type", NULL, SA_SEVERITY_WARNING, SA_FEATURE_ANY,
                                   "A foreign key cannot hold every value of the key that it joins" },
    [SA_RULE_WAIVER_EXPIRED] = { "waiver-expired", NULL, SA_SEVERITY_WARNING, SA_FEATURE_ANY,
                                 "A waiver is past its date, and covers nothing" },
    [SA_RULE_WAIVER_UNUSED] = { "waiver-unused", NULL, SA_SEVERITY_NOTICE, SA_FEATURE_ANY,
                                "A waiver matches no finding" },
};

int
sa_rule_find(const char *name)
{
    for (int i = 0; name && i < SA_N_RULES; i++)
        if (g_ascii_strcasecmp(sa_rules[i].id, name) == 0 ||
            (sa_rules[i].code && g_ascii_strcasecmp(sa_rules[i].code, name) == 0))
            return i;
    return -1;
}
