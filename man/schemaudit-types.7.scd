schemaudit-types(7)

# NAME

schemaudit-types - how schemaudit decides that one type holds another's values

# DESCRIPTION

A provider turns each native type into a neutral one, which stands for the set
of values that it holds. A type fits another when its set lies inside the
other's. A _TYPE_ is _ENGINE_:_spelling_, as in DDL, or a neutral spelling. A
MySQL string with no character set is utf8mb4. *mariadb:* differs from *mysql:*
in its JSON. *postgres:enum('a','b')* stands for a user's enum type.

# VERDICTS

*equal*
	Each holds all of the other's values.

*widening*
	Every value survives. It is accepted, and counted by pair of types.

*lossy*
	Some value is changed or rejected. The *witness* is such a value; in it,
	_256 x 'a'_ stands for a long run. The *suggestion* is the smallest safe
	type of the target's engine, if it has one.

*incompatible*
	It is another kind of value. The cause is *kind*.

*unknown*
	A type is not modelled, and is not the same type on the same engine: as for
	geometry, network addresses, money, XML, ranges and composite types. A MySQL
	label with a ? is also unknown against other labels, since the catalog shows
	any character of four bytes so.

# KINDS

Numbers
	*int8 int16 int24 int32 int64*, *uint8* to *uint64*, *decimal*[(p,s)],
	*float32* and *float64*[(p,s)], each of the last three perhaps *unsigned*.
	Contracts also give *whole*[(min..max)] and *number*[(min..max)]. A float
	stands for the shortest decimal that reads back as it.

Text
	*string*[(n) or (n bytes)] [*padded*] [character set]. The sets are utf8,
	which goes without saying, bmp, ascii, latin1, utf16 and other common ones;
	raw is bytes that nothing checks.

Bytes and bits
	*binary*(n), *varbinary*(n) and *binary*; *bits*(n) and *varbits*[(n)];
	*bitfield*(n), whose leading zeros mean nothing.

Moments
	*date*, *timestamp*(p) and *timestamptz*(p) [*until* 2038]. A date is a
	timestamp at midnight.

Spans
	*time*(p), *timetz*(p), *duration*(p) of up to 838 hours, and *interval*(p)
	or *interval* with its finest unit.

Labels
	*enum*('a','b') and *set*('a','b').

Each of *boolean*, *year*, *uuid* and *json* is a kind, as is an array, _T_[].
The usual SQL names, such as integer, bigint, varchar and double, are read too.

Between kinds, only these carriers can be safe: a boolean as tinyint(1) or one
bit; a uuid as 36 characters or 16 bytes; an enum, a set or JSON as text; a year
as a number; and a bitfield as bits of its length.

# CAUSES

*range*, *scale* (decimal places), *precision* (significant digits, or an
interval's unit), *length*, *charset*, *padding*, *fraction* (of a second),
*time-of-day* and *labels* follow from the sets. Two policies override them: a
decimal is never safe as a float (*exactness*), and a time zone is never dropped
or assumed (*zone*). Only a [coercion] relaxes a cause.

# CAVEATS

A caveat qualifies a safe verdict where only an engine's special values fail to
cross. Each caveat is one *type-caveat* warning, however many columns have it.
There are two ways out:

- With *probe = yes*, a column with no such value is settled, and leaves the
  warning. A column that has one is an error of its own. The fields of a flow
  cannot be probed.
- With *caveats = report*, the caveat is only a line of the summary.

A waiver that matches a column takes it out of the warning. Values of a gigabyte
and years past 294276 are so rare that they are only a line, unless a probe finds
one. The report lists every column that has a caveat.

*nul-character*
	U+0000, in text or JSON.

*zero-date*
	0000-00-00, and dates that no calendar has.

*not-a-number*
	NaN and infinity.

*date-range*
	Dates that are BC, infinite, or past the target's last year.

*object-size*
	Values of a gigabyte or more.

*boolean-range*
	A tinyint(1) that is not 0 or 1.

*json-form*
	Repeated keys, long numbers, deep nesting, malformed text, and SQL values
	within a document.

*empty-enum*
	The empty string that MySQL stores for an invalid label.

*uuid-form*
	The UUIDs of version 8 and up that MariaDB's uuid refuses.

# COMMON TYPES

```
MySQL               PostgreSQL        forth                     back
tinyint(1)          boolean           equal boolean-range       equal
tinyint             smallint          widening                  lossy range
smallint unsigned   integer           widening                  lossy range
int                 integer           equal                     equal
int unsigned        integer           lossy range               lossy range
int unsigned        bigint            widening                  lossy range
bigint unsigned     numeric(20)       widening                  lossy range
decimal(18,2)       numeric(18,2)     equal                     equal not-a-number
decimal(18,2)       float8            lossy exactness           lossy range scale
float               real              equal                     equal not-a-number
double              float8            equal                     equal not-a-number
char(10)            char(10)          equal nul-character       equal
varchar(255)        varchar(255)      equal nul-character       equal
text                text              widening nul-character    lossy length
blob                bytea             widening                  lossy length
longblob            bytea             equal object-size         equal
binary(16)          uuid              equal                     equal
char(36)            uuid              incompatible kind         widening
bit(8)              bit(8)            equal                     equal
date                date              equal zero-date           equal date-range
datetime            timestamp         widening zero-date        lossy fraction
datetime(6)         timestamp         equal zero-date           equal date-range
datetime(6)         timestamptz       lossy zone                lossy zone
timestamp(6)        timestamptz       widening zero-date        lossy range
time(6)             time              lossy range               widening
year                smallint          widening                  incompatible kind
enum('a','b')       text              widening                  incompatible kind
```

# SEE ALSO

*schemaudit*(1), *schemaudit.ini*(5), *schemaudit-rules*(7)
