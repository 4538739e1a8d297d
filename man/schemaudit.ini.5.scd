schemaudit.ini(5)

# NAME

schemaudit.ini - jobs.ini, the sources, jobs, reviewed edges and waivers of schemaudit

# SYNTAX

The file is UTF-8, of at most 64 MiB. Keys, section kinds and fixed values ignore
case. A line may be indented and of any length, and never continues another. A
comment is a line that starts with ; or #, or the rest of a line after a space
and ; or after a # between spaces. Put a value in "quotes" to keep those.

*${NAME}* reads the environment, and an unset name is an error; *$${* is a plain
${. Paths start at the file that names them. An unknown or repeated section or
key is an error, except for the keys said to repeat.

A time is a number with ms, s, min, h, d, w or y; one such as 1.000 or 1,500 is
refused as ambiguous. A date is YYYY-MM-DD, or any other spelling that has one meaning.

A name that holds a dot, a comma or a wildcard goes in "quotes". In a pattern,
\* and ? are wildcards and case is folded; _a_ is a table, _a.b_ is both
schema.table and table.column, and _a.b.c_ is schema.table.column.

# [schemaudit]

*archive* = _DIR_
	Where runs are filed; _audit_ by default.

*include* = _FILE_
	Reads another file there. It repeats, and may be a glob.

*metrics* = _FILE_
	A Prometheus textfile to keep up to date.

*signing_key* = _FILE_
	A minisign secret key with no password, as *minisign -G -W* makes.

*keep* = _TIME_
	Prunes runs that are known to be older, as in 400d; see
	*schemaudit-reports*(7). By default all are kept.

# [source NAME]

*url*
	*postgresql://*... is any libpq URI, for PostgreSQL 13 and later.

	*mysql://*_user_@_host_:_port_/_database_ or *mariadb://*... is for MySQL
	8.0.17 or MariaDB 10.5 and later. Its options are socket, ssl-mode
	(disabled, preferred, required, verify_ca, verify_identity), ssl-ca,
	ssl-capath, ssl-cert, ssl-key, tls-version and defaults-file. The default
	uses TLS over TCP when the server offers it, and verify_ca if there is an
	ssl-ca.

	From an option file, the address and the account are read in the groups
	client and schemaudit. Its TLS options are also read in client-server,
	client-mariadb, mariadb-client and mysql. There, ssl means
	ssl-mode=required, and ssl-verify-server-cert means verify_identity. Any
	other safeguard, such as ssl-crl, ssl-cipher or ssl-fp, is an error, and so
	are abbreviations and !include.

	*snapshot:*_FILE_ reads a snapshot. Any other scheme loads the module of
	that name.

	Write @ / ? # % & in a password as %40 %2F %3F %23 %25 %26. In a ${NAME}
	that stands for the password, that is done for you, except for a % that
	already starts such an escape. A connection string with a password is an
	error anywhere but in a url, and text that is no URL is never shown or filed.

*password_file* = _FILE_
	Its first line is the password.

*schemas* = _LIST_
	Schemas, or MySQL databases; wildcards are allowed, and each must match. The
	default is all but the system's on PostgreSQL, and the URL's on MySQL.

*timeout* = _TIME_
	Bounds the whole read, on the client's side. A refused or dropped connection
	is tried again until then; a refused password is not. Without this key, a
	read may take 2min, and is tried again for 3s.

# [job NAME]

A job does whatever its keys ask for; see *schemaudit-rules*(7).

*source* = _NAME_
	Needed unless the job has only flows.

*target* = _NAME_
	Asks whether this can hold the source's data.

*map* = _FROM_ -> _TO_
	Pairs a schema, schema.table or schema.table.column with another. It
	repeats. The schema on the right may be a pattern, as in
	_template -> tenant\_\*_. With such a map, or when both sides are one
	catalog, only mapped schemas are compared.

*names* = exact|loose
	The exact name wins; failing that, the one that is equal with case folded.
	With loose, InvoiceLine also pairs with invoice_line. Two candidates make
	the run incomplete. If each side has one schema that holds tables, those
	pair; otherwise schemas pair by name.

*exclude* = _PATTERNS_
	Leaves out tables or columns, and their counterparts. It repeats.

*probe* = yes|no
	Counts the rows that really do not fit. It reads the tables that have
	something to count.

*probe_timeout* = _TIME_
	For each table; 10min by default.

*caveats* = fail|report
	With fail, the default, each caveat that no probe has settled is one
	warning. With report, it is only a line of the summary. See
	*schemaudit-types*(7).

*fail_on* = error|warning|notice|never
	The least severity that fails the job; warning by default.

*severity.*_RULE_ = error|warning|notice|off
	Sets the severity of all of a rule's findings.

*expect* = _FILES_ [-> _TABLE_]
	Contracts for the source; see *schemaudit-contracts*(7). It repeats.

*field_count* = _TABLE_ _N_
	The table has exactly so many columns. It repeats.

*flow* = _FILES_
	See *schemaudit-flows*(7). It repeats.

# [coercion NAME]

A reviewed edge forgives some causes between some types, in every job. It is
part of the lattice fingerprint, and is named in the counts of what it accepted.
A comparison points out each edge that accepted nothing in it.

It can accept rounding, padding or a time zone for good. For *range*, *length*,
*charset* and *labels* it only bets that no such value exists: probes still
count those rows, and one row makes the finding that the edge had silenced.

*from*, *to* = _TYPE_
	As in *schemaudit-types*(7). A parameter that is left out matches any. A
	user's enum type is matched by the neutral _enum_.

*allow* = _CAUSES_
	The causes that it forgives, and no other.

*columns* = _PATTERNS_
	Only for these columns of the source.

*only* = auto_increment, foreign_key, primary_key
	Only for columns that are one of these in the source.

*reason*, *reviewed_by*
	Both are needed.

# [waiver NAME]

A waiver accepts known findings for a time. They stay in the report.

*job* = _NAME_
	Without it, the waiver is for every job.

*finding* = _IDS_
	An id changes when the difference does, so a worse one is not covered.

*rule* = _RULE_, *match* = _PATTERNS_
	Instead of ids: the rule's findings on these objects, or on all. A tenant's
	schema and a flow's step can be matched too.

*rows* = _N_|any
	Covers a finding only while probes count at most so many rows that do not
	fit; 0 by default. It applies to each finding by itself. A finding whose rows
	were not counted is covered.

*reason*, *owner*, *expires* = _DATE_
	All are needed. It covers runs that start up to that day's end, in UTC.

# EXAMPLE

```
[source legacy]
url = ${LEGACY_URL}
timeout = 60s

[source warehouse]
url = ${WAREHOUSE_URL}
schemas = public

[job migration]
source = legacy
target = warehouse
exclude = tmp_*
severity.column-extra = error

[waiver stock]
job = migration
rule = type-mismatch
match = products.stock
rows = 32
reason = Widened in the March release
owner = data-platform
expires = 2099-03-31
```

# SEE ALSO

*schemaudit*(1)
