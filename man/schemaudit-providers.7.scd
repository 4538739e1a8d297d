schemaudit-providers(7)

# NAME

schemaudit-providers - writing a module that teaches schemaudit another engine

# DESCRIPTION

A URL's scheme _NAME_ loads _NAME.so_ from *SCHEMAUDIT_PROVIDER_PATH*, from
_providers/_ beside the program, or from _PREFIX/lib/schemaudit_. A link gives it
another name. A file that is no module, has another ABI version, lacks its client
library or is writable by other users is refused, and only its own jobs suffer.

_provider.h_ is the reference. A module exports one *SaProvider*, and calls the
header's functions, which are in the program. It needs no list of pairs: once it
says what each type holds, every rule works with every other engine.

The worked example is _contrib/sqlite_ in the source:

```
make -C contrib/sqlite install
schemaudit compare sqlite:shop.db postgresql:///shop
```

Its whole build is *cc -shared -fPIC* with *pkg-config --cflags --libs schemaudit
sqlite3*.

# TYPES

*read_type* gets a spelling that is already split into words and parameters, and
returns a neutral type from *schemaudit-types*(7). Traits name the special values
that it holds besides, from which caveats follow.

```
if (sa_spelling_is(spelling, "real"))
    return sa_type_new(SA_HOLDS_INFINITY, "float64");
```

Claim only what the engine enforces. A SQLite column outside a STRICT table takes
any value, so the example gives it no type, and comparing it is a *type-unknown*
finding. *propose_types* lists spellings that may hold a type; the core suggests
the first that does.

# CATALOGS

*read_catalog* describes the server, chooses schemas, and adds tables, columns and
constraints. Read a column's type through *sa_type_read*(), so that *explain* and
a catalog agree. The core checks the result, sorts it and takes its fingerprint.

```
sa_catalog_set_server(catalog, "sqlite", version, path, NULL);
table = sa_catalog_add_table(catalog, "main", name, 0);
type = sa_type_read(native, sa_catalog_dialect(catalog));
sa_catalog_add_column(catalog, table, column,
    sa_catalog_add_type(catalog, type, native, NULL), SA_COLUMN_NOT_NULL);
```

Record what you could not see: *sa_catalog_add_gap*() for part of the scope, or a
table's *unreadable*. Fail with *SA_ERROR_TRANSIENT* to be tried again. The core
stops waiting at the request's deadline. Write nothing to the database, ask a
server a fixed number of queries, and put no password in a message.

# PROBES

They are optional. *scan* gets all the questions for one table, each as neutral
limits that a value must satisfy, and writes its own SQL. It leaves *unfit* at -1
where no query can decide. *sa_probe_condition*() joins the conditions of a
probe's limits; if only some can be counted, it sets *partial*. No row's value may reach a message.

# CONFORMANCE

_PREFIX/share/schemaudit/conformance.sh_ holds any provider to these promises.
Load its statements into an empty database, then give it that URL, and the URL of
a database that is not there.

```
conformance.sh --sql | sed '/^CREATE TABLE/s/;$/ STRICT;/' | sqlite3 c.db
conformance.sh sqlite:$PWD/c.db sqlite:none.db
```

# SEE ALSO

*schemaudit*(1), *schemaudit-types*(7)
