schemaudit-performance(7)

# NAME

schemaudit-performance - what an audit costs, and how that is measured

# METHOD

*make bench* starts throwaway servers, loads generated schemas, and runs two
commands in turn. Each figure compares their medians, over 3 to 41 rounds after
one that warms the caches and gives the peak memory. It takes about 12 minutes;
*BENCH=*_name_ chooses a case.

The figures are from two cores of a 2.6 GHz Xeon, which the program shares with
PostgreSQL 15 and MariaDB 10.11 over Unix sockets.

The *base case* is 5,000 tables of 20 columns a side, MariaDB to PostgreSQL, with
keys and foreign keys and 1% of columns differing: a whole run, with its archive.
It takes 0.46 s and 55 MB. The *usual script* dumps the columns of both
information_schemas, sorts and diffs them; it reads no keys. The *floor* is a bare
C program that sends the queries traced from a run, on as many connections at
once, and drops the rows.

# AUDITS

```
                                              measured       goal
base case, against the usual script           5.6x faster    4x
base case, against SQLAlchemy 2 reflection    9.2x faster    10x
base case, against the floor                  1.40x          1.25x
the same on MySQL 8.4                         1.11x          1.25x
10 tables, against the floor                  +5 ms          +10 ms
every column differing, against the base      1.6 to 1.8x    2x
1,000 tenants of 50 tables, against the floor
    PostgreSQL                                1.37x, 191 MB  1.25x
    MariaDB                                   1.20x, 263 MB  1.25x
a million columns a side, against 100,000     9.4x, 355 MB   11x, 600 MB
```

Three goals are missed. The servers keep both cores busy, so the program's own
0.17 s of processor time in the base case adds to theirs and does not overlap
it. Of that time, 45% takes in rows, 27% sorts, writes and hashes the snapshots,
and 23% judges and files.

# CONTRACTS AND FLOWS

Time beyond reading the catalog:

```
100,000 statements as CSV                     22 ms
    in source code                            48 ms
    as dbt or ODCS                            110 to 120 ms
    as JSON Schema or Avro, in 5,000 files    240 to 290 ms
a source tree of 10,000 files                 47 ms
a union of 5,000 tables                       31 ms
a chain of 1,000 steps; of 10,000             31 ms; 290 ms
```

# THE ARCHIVE

```
a run after 1,000 nights, against one         1.06x
verify of 1,000 runs, against sha256sum -c    0.11x
history of 1,000 runs                         19 ms
```

*verify* hashes a file once, however many runs link to it.

# PROBES

A table of 5 million rows with 10 columns to probe:

```
                                              PostgreSQL     MariaDB
against one aggregate query                   0.78x          1.14x
against a query per column                    4.3x faster    3.5x faster
memory, the same as for 50,000 rows           10 MB          13 MB
```

# ODD SHAPES

Each command is timed on 1,600-column tables, an enum of 1,000 labels, 1,000
partitions, loose names, and 500 each of tables and maps with twice as many
excludes and waivers; and then on ten times that. None takes more than 8.2 times
as long.

# SEE ALSO

*schemaudit*(1)
