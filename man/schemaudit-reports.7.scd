schemaudit-reports(7)

# NAME

schemaudit-reports - reports, snapshots, metrics and the archive

# A RUN

_ARCHIVE_/_JOB_/_RUN_/ is published whole or not at all, and never changed. _RUN_
is a UTC time, or just after the run before if the clock was set back; *started*,
in the report and in *schemaudit history*, is what the clock said.
_ARCHIVE_/_JOB_/latest links to the newest. Others may read none of it. A second
run of a job that is running says who holds the lock, and exits 3.

_report.json_
	The verdict. _PREFIX/share/schemaudit/report.schema.json_ is its schema.

_findings.csv_
	A row for each finding, with the job, run and fingerprints.

_catalogs/_, _inputs/_, _jobs.ini_, _probes.json_
	What the verdict came from: snapshots, contracts and flows, the job's part
	of the config with no password, and the probes' counts. A file that did not
	change is a hard link, so it takes no space and still copies as a file.

_clock.json_
	The time, the machine's boot id and its uptime at the start, for *keep*.

_SHA256SUMS_, _SHA256SUMS.minisig_
	For *sha256sum -c* and, with a signing key, *minisign -V*.

A run that cannot be filed or signed is not filed, exits 3, and still prints its
findings.

# REPORTS

*status* is pass, fail or incomplete, and *problems* says why it is the last.
*coverage* counts each source's tables and columns as checked, excluded or
unreadable, and lists the last two.

A finding's *state* is new or continuing against *baseline*, the last complete
run. *resolved* lists the findings that were mended since. *suppressed* lists
those that are gone only because an exclude, a map, an edge or a severity now
silences them. *drift* lists the tables, columns, types and keys that changed.
An incomplete run has none of the three.

A finding's *id* depends on the job, the rule, the object and the neutral types,
so it survives an upgrade and changes when the difference does. *catalog_sha256*
depends on the schema alone, and not on constraints' names. *module_sha256* is of
the module file that was loaded. The lattice's *sha256* covers its version and
the reviewed edges. A finding's *expected* and *actual* are cut to 1,000 bytes;
the catalogs hold a longer type whole.

In _findings.csv_, a cell that a spreadsheet would run gets a ' in front. It
loads into a table of text columns with:

```
\\copy findings FROM 'findings.csv' (FORMAT csv, HEADER)

LOAD DATA LOCAL INFILE 'findings.csv' INTO TABLE findings CHARACTER SET utf8mb4
FIELDS TERMINATED BY ',' OPTIONALLY ENCLOSED BY '"' ESCAPED BY '' IGNORE 1 LINES
```

# VERIFYING

Each report names the run before it and the hash of that run's _SHA256SUMS_.
*schemaudit verify* names any changed, added or removed file, and any missing,
swapped or reordered run. It prints the hash at the end of each chain. It needs
only read access and takes no lock, so jobs may file and prune runs meanwhile.

A chain alone does not stop someone who can write to the archive. They can
rewrite a run and all that follow it, or remove the newest runs or a whole job.
*--public-key* demands a signature on every run, which stops rewriting by anyone
without the key. Only a copy, or the last hash, kept elsewhere shows that the
newest runs were removed.

*--replay* judges each run again from its own folder, as of its own date and
with no database, and compares the findings. It needs the same providers. A run
of another lattice version is said not to be replayed, and is not called damaged.

# PRUNING

*keep* removes runs older than its time. The run that does so first records that
under *pruned*, and its summary names them. It spares the newest complete run and
all after it, and any folder that holds something which it did not write.

A clock can be wrong, so a run's age is not taken from its date. It is the sum of
the gaps between the runs since, and a gap in doubt counts for nothing:

- Within one boot, a gap is the lesser of what the clock and the uptime say. It
  counts up to 4 days, or up to 1.5 times the job's usual gap.
- Across a reboot, between machines, or after a run with no _clock.json_, a gap
  counts as at most the usual one, and not at all if it is over 1.5 times that.
  The longest such gap is left out as well.
- A gap that goes backwards, or is over 35 days, never counts.

The usual gap is the lower quartile of the 31 around it. So a clock that jumps
removes nothing early, and runs go on ageing after the jump, whether or not it is
corrected. A pause, or an irregular job on a new machine each time, makes runs
stay longer than *keep*; the summary says so once that is a tenth longer. A job
that runs less often than every 35 days is never pruned.

With no uptime to check it, a clock that gains steadily at most runs looks like a
job that runs less often, and is believed.

# SNAPSHOTS

A snapshot is a catalog as JSON, with its provider and server. *column_types*
holds each type once, and columns refer to them by position. One that is
truncated, edited or of a newer format is refused; its layout may be changed.
One of a catalog that was not whole records so, and makes a job incomplete. A
snapshot has at most 2 GiB.

Reports and snapshots have *format* 1. Later releases open them.

# METRICS

Each series has the label *audit_job*, since Prometheus keeps job for itself. A
run replaces the file atomically, through _FILE_.partial, and keeps the other
jobs' series. It locks the file's folder to do so, and exits 3 if another process
holds that lock for 10 seconds.

```
schemaudit_status{status}
schemaudit_last_run_timestamp_seconds
schemaudit_last_complete_run_timestamp_seconds
schemaudit_run_duration_seconds
schemaudit_findings{rule, severity}
schemaudit_waived_findings
schemaudit_coercions_accepted_total{from, to, edge}
```

The last counts the columns of the last run, not of all runs.

# SEE ALSO

*schemaudit*(1), *schemaudit.ini*(5), *minisign*(1)
