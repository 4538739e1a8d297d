schemaudit-contracts(7)

# NAME

schemaudit-contracts - the files in which readers state what they expect of a catalog

# DESCRIPTION

*expect* = _FILES_ [-> _TABLE_] reads each file by its ending. In a glob, \*\* is
any depth of folders; hidden names and the archive are passed over. Each
statement has a file, a line, a table, perhaps a column, and perhaps a type.
Findings print as _file_:_line_:.

The run is incomplete if a pattern matches nothing, a file cannot be read, no
file holds a statement, or a reference leads nowhere. Nothing is fetched.
Coverage gives each file's count of statements, and of those with no type.

# RULES

*expected-table-missing* (ALL-DATA0001)
	Once for each table and file.

*expected-column-missing* (ALL-DATA0002)
	Only where the table exists.

*expected-type-differs* (ALL-DATA0003)
	Only where the column exists and a type is stated. The rule compares two
	texts with case folded and space trimmed. Before it, the provider reads the
	stated type: an alias of the column's type, its domain, that type without
	its parameters, or a safe widening of it reaches the rule spelt alike. So a
	reader of bigint can read integer, and a reader of double cannot read
	numeric(12,2). In free text a native spelling outranks a neutral one.

*field-count*
	The table has another number of columns than stated.

# FORMATS

## CSV and TSV (.csv, .tsv)

The header names *table*, *column* and *type*, in any order and case; and perhaps
*schema*, and *location*, which replaces the file and line in findings. The
separator is a comma, semicolon, tab or bar. Other columns, blank rows and title
lines are passed over. A row with too many cells or an open quote is an error.

```
table,column,type,location
orders,total,"decimal(18,2)",src/orders.py:42
public.customers,email,,
```

## dbt (.yml, .yaml)

Models, seeds, snapshots and sources, with aliases, identifiers and versions.
Disabled and ephemeral ones have no table. Jinja states nothing. A source that
gives no schema is looked for in the schema of its name, if there is one.

## Open Data Contract Standard 3 (.yml, .yaml, .json)

physicalName outranks name, and physicalType outranks logicalType.

## Avro (.avsc, .json)

A record, with logical types, named types, and Debezium's envelope and names.
The table is the record's name, or for Debezium the end of its namespace. A union
reads a column if one of its branches does. Avro's own promotions do not count:
a float cannot read an int.

## JSON Schema (.json)

The root's properties, through local $ref, allOf, anyOf and oneOf. format,
maxLength, enum and bounds refine a type; integer and number have no width
without bounds, and date-time has a zone. The table is the title, or else the
file's name up to its first dot.

## fieldCount (.json)

One payload, or an array. The table is container_id, if that is a string. The
description, tags, additional_metadata, filter and coverage go into the
finding's *details*.

```
{"rule": "fieldCount", "container_id": "orders", "properties": {"value": 6}}
```

## Source code (any other file)

It is scanned as bytes, and binary files are passed over. The type runs to the
end of the line or comment, or to a remark after --, # or //. The archive keeps
the statements, and none of the code around them.

```
total = row[3]  # @expect orders.total decimal(18,2)
```

# LIMITS

A file has at most 64 MiB, and nests at most 64 deep. Aliases, $ref and named
types may add 4,000,000 values to it; a cycle is past that. A contract must be
UTF-8.

# SEE ALSO

*schemaudit*(1), *schemaudit.ini*(5), *schemaudit-types*(7)
