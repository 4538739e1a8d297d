schemaudit-rules(7)

# NAME

schemaudit-rules - what schemaudit finds, and how probes count it

# DESCRIPTION

An *error* means that data is lost, rejected or misread; a *warning*, that a
guarantee is lost; a *notice* is worth knowing. *schemaudit rules* prints the
table.

# RULES OF A TARGET

Partitions fold into their topmost ancestor in scope, whose constraints are the
ones judged; one with no ancestor in *schemas* is checked as a table. Views
pair like tables, but only their columns and types are judged.

*table-missing*, *column-missing* (error)
	Only the source has it. Its keys and checks are not reported too.

*table-extra*, *column-extra* (notice)
	Only the target has it. A NOT NULL column that nothing fills is an error.

*type-mismatch* (error), *type-caveat*, *type-unknown* (warning)
	See *schemaudit-types*(7). A caveat is an error once a probe finds its value.

*null-rejected* (error), *null-allowed* (warning)
	The target is NOT NULL and the source is not; or the reverse.

*default-lost* (warning)
	The target lacks a default, an identity or auto-increment, a generating
	expression, or an ON UPDATE, for which a BEFORE UPDATE trigger may stand.
	Presence is judged, not text.

*column-generated* (error)
	The target computes what the source stores.

*check-lost*, *check-added* (warning)
	A CHECK on columns of which none has one on the other side; once for each
	constraint or domain. Presence is judged, not text.

*key-lost*, *foreign-key-lost* (warning)
	The target does not enforce it.

*key-added*, *foreign-key-added* (error)
	The target enforces what the source's keys do not imply.

*key-case* (warning)
	A key ignores case or accents on one side only. It is an error when that is
	the target. Trailing spaces alone, which most MySQL collations ignore, are
	not reported.

A key is what it enforces. Keys pair by their columns, never by name, and a
unique index is a key. A partial, invalid or NOT VALID one does not stand for a
whole one. A key on a prefix is stricter than one on the whole column. A key on
lower(name), on citext or under such a collation ignores case. A key on another
expression, or an exclusion constraint, pairs only with one of the same text.

# OTHER RULES

*expected-table-missing*, *expected-column-missing*, *expected-type-differs*, *field-count* (error)
	See *schemaudit-contracts*(7).

*join-key-type*, *union-field-count*, *union-field-name*, *union-field-type* (error)
	See *schemaudit-flows*(7).

*unknown-input*, *unknown-field*, *duplicate-field*, *function-argument*, *target-format* (error)
	See *schemaudit-flows*(7).

*sequence-behind* (error)
	With probes: the target's sequence has yet to pass values that its column
	holds. The message gives the statement that mends it. It is asked of
	PostgreSQL; AUTO_INCREMENT follows inserted values by itself, and MariaDB's
	SEQUENCE objects are not probed.

*foreign-key-type* (warning)
	In any job: a foreign key cannot hold every value of the key that it joins.

*waiver-expired* (warning), *waiver-unused* (notice)
	An expired waiver covers nothing.

# PROBES

With *probe = yes*, the source's engine counts the rows behind each lossy type,
caveat, *null-rejected*, *key-added*, *foreign-key-added* and *key-case* error.
The finding gets *rows_checked* and *rows_unfit*. A caveat, or a loss that a
reviewed edge bets against, becomes an error if it has a row. A lossy type with
none stays one, after those with rows at stake.

A row is unfit if it would be refused or changed when copied alone; a NULL is
not. Of rows that share a key, all but one are unfit. A decimal is unfit for a
float unless the float holds it exactly: 0.5 fits, and 0.1 does not.

Each source gets one read-only connection, and each table one scan for all of
its columns, and one more query for each key. Only counts leave the server. A
table that times out or may not be read in full, a snapshot, and a provider with
no probes make the run incomplete. So does a MySQL or MariaDB warning that puts a
count in doubt. A query is cancelled on the server when its
time passes or the run is stopped.

The counts stay null, and the message says why, where no query can decide: a
zone, another kind, a partial or computed key, characters in a PostgreSQL
database that is not UTF-8, bytes in a Japanese or GB18030 target from
PostgreSQL, long JSON numbers from MariaDB to MySQL, and repeated JSON keys on
MariaDB 10.5.

Where only some causes can be counted, as with a range beside a zone, the count
is a lower bound, and the message says so. Such a count of 0 settles nothing, and
is reported as null.

Between servers of one kind of MySQL, keys are counted under the target's own
collation. Otherwise the source folds case and accents by Unicode's rules, so a
count can miss what only a collation equates, such as ß and ss.

# SEE ALSO

*schemaudit*(1), *schemaudit.ini*(5)
