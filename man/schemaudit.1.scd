schemaudit(1)

# NAME

schemaudit - ask whether a schema's data can be held, read and joined where it is going

# SYNOPSIS

*schemaudit* _COMMAND_ [_OPTION_...] [_ARGUMENT_...]

# DESCRIPTION

*schemaudit* reads PostgreSQL, MySQL and MariaDB catalogs, judges their types by
the values that they hold, applies rules, and files a report that can be
verified years later. It never writes to a database, and prints no password and
no row's value.

What it does not understand is a finding. What it could not see makes a run
incomplete. One cause gives one finding.

# COMMANDS

Each takes *--help* (*-h*). *schemaudit --version* prints the version. Commands
that read a config take *-c*, *--config* _FILE_; the default is _./jobs.ini_,
then the installed one.

*run* [_JOB_...]
	Runs every job, or those named, archives the reports and prints a summary.

	*--format* text|json|csv
		With json, one report for each job, one after another.

	*--all*
		Lists every finding, waived ones too, not one screen of them.

	*--no-archive*
		Writes nothing.

	*-q*, *--quiet*
		Prints only the jobs that do not pass, so cron mails only trouble.

	*-j*, *--jobs* _N_
		Runs so many jobs at a time; 4 by default. A source is read once
		however many jobs name it, and a server is given another source to read
		only while it has fewer than two. Output keeps the jobs' order.

*compare* _URL_ _URL_
	One comparison, with no config and no archive. It takes *--format* and
	*--all*; and *--names*, *--map*, *--exclude*, *--probe*, *--caveats* and
	*--timeout*, which are the keys of *schemaudit.ini*(5). With a one-to-many
	map, the schemas that the maps name are the ones read.

*explain* _TYPE_ _TYPE_
	The verdict for two types, with no server; see *schemaudit-types*(7). It
	takes *--format* text|json. With *-c*, it applies the edges that have no
	scope.

*check*
	Validates the config and every file that it names, and points out secrets
	that others can read. *--connect* also reads each source.

*snapshot* _SOURCE_|_URL_
	Prints the whole catalog as JSON, with views, triggers, routines, policies and
	privileges. The bodies of triggers and routines, which may hold secrets, appear
	only as SHA-256 unless *--bodies* is given. With a URL, *--schemas* _LIST_
	chooses schemas.

*contract* _SOURCE_|_URL_
	Prints a CSV contract that the catalog satisfies. It also takes *--schemas*.

*flow* _JOB_
	Prints the record format after each step; *--format* text|json|dot.

*waive* _JOB_ *--reason* _TEXT_ *--owner* _NAME_ *--expires* _DATE_ [*--rule* _RULE_]
	Prints a [waiver] section for each open finding of the latest run, which
	covers as many rows as that run counted. If the run is incomplete, it prints
	none and exits 3.

*verify* _DIR_
	Checks one run, one job or a whole archive; see *schemaudit-reports*(7) for
	that, *--replay* and *--public-key* _FILE_.

*history* _JOB_
	Lists past runs, when each started, and the first few changes of each;
	*--all* lists every change. It takes *--format* text|json.

*providers*, *rules*
	List the modules with their fingerprints, and the rules.

# EXIT STATUS

*0*
	Everything was checked, and no unwaived finding reaches *fail_on*.

*1*
	Findings. For *explain*, not safe; for *verify*, the archive is damaged.

*2*
	Bad usage or a bad config; nothing ran. For *check*, any bad file.

*3*
	Something could not be checked or filed, or a signal stopped the run. It
	outranks 1. In *run*, a bad contract or flow gives this, and the other jobs
	still run.

# ACCOUNTS

On PostgreSQL, any role that can connect sees the whole catalog. On MySQL and
MariaDB, the account needs REFERENCES or SELECT on each whole database: directly,
by a wildcard, globally or through a role. REFERENCES shows no rows.

```
GRANT REFERENCES ON shop.* TO 'schemaudit'@'localhost';
```

With less, the server hides tables and columns without a sign, so the run is
incomplete and names the GRANT to run. Probes need SELECT; on PostgreSQL, also
on sequences, and BYPASSRLS where tables have row-level security.

An account that sees every table may still not see triggers, routines or
foreign-key actions. The report then lists these as not compared, with the GRANT
to run.

Sessions are read-only, carry the name schemaudit, and wait at most two seconds
for a lock. A PostgreSQL read is one connection and one transaction, so it works
through PgBouncer and on a standby. A MySQL read is one connection, and a MariaDB
read two where the account may have them. MariaDB's catalog has no snapshot: a
table that is locked or changes during the read is read again, up to three times,
and is then reported as unreadable.

# INSTALLING

*make install* and *make uninstall* honour PREFIX and DESTDIR. A provider whose
client library is absent is left out. *make deb* builds packages under
_build/deb_. Signing needs *minisign*(1).

For a nightly job, make a user, write the config with *archive =
/var/lib/schemaudit*, and install either the crontab or the systemd units from
_PREFIX/share/doc/schemaudit/examples_. The grants and Prometheus alert rules are
there too.

```
useradd --system schemaudit
install -d -o schemaudit -m 750 /var/lib/schemaudit
install -D examples/jobs.ini /etc/schemaudit/jobs.ini
install -m 644 examples/crontab /etc/cron.d/schemaudit
```

# ENVIRONMENT

*SCHEMAUDIT_PROVIDER_PATH*
	Folders to search for modules first, with colons between them.

*NO_COLOR*
	Turns off colour, which only a terminal gets anyway.

libpq's variables and files work as for any client, and so does *MYSQL_PWD*.

# FILES

_/etc/schemaudit/jobs.ini_
	The installed config; under PREFIX when that is not _/usr_.

_PREFIX/lib/schemaudit_
	The modules.

# EXAMPLES

With the shop of *make demo* and its _jobs.ini_:

```
$ schemaudit explain 'mysql:int unsigned' postgres:integer
$ schemaudit compare "$LEGACY_URL" "$WAREHOUSE_URL" --map 'shop -> public' --probe
$ schemaudit check --connect
$ schemaudit run migration
$ schemaudit waive migration --reason 'Mended in March' --owner data --expires 2099-03-31 >>jobs.ini
$ schemaudit run -q migration
$ schemaudit history migration
$ schemaudit snapshot legacy >legacy.json
$ schemaudit compare snapshot:legacy.json "$LEGACY_URL"
$ schemaudit contract warehouse >warehouse.csv
$ schemaudit flow pipeline --format dot >pipeline.dot
$ schemaudit verify --replay build/audit
```

# SEE ALSO

*schemaudit.ini*(5), *schemaudit-rules*(7), *schemaudit-types*(7),
*schemaudit-contracts*(7), *schemaudit-flows*(7), *schemaudit-reports*(7),
*schemaudit-providers*(7), *schemaudit-performance*(7)
