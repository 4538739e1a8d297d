schemaudit-types(7)

# NAME

schemaudit-types - how schemaudit decides that one type holds another's values

# DESCRIPTION

Every column type stands for the set of values that it can store. A source type
fits a target type when the target can store each of those values unchanged.

To compare types across engines, schemaudit translates each into a _neutral
type_. PostgreSQL's integer and MySQL's int are both *int32*, for example.

Wherever a command or a config takes a _TYPE_, write either a neutral type or
_ENGINE_:_spelling_, with the spelling as in CREATE TABLE:

- *mysql:varchar(20)* is in utf8mb4, unless you add a character set.
- *mariadb:* reads the same spellings as *mysql:*, but its JSON, vectors and
  geometries hold other values.
- *postgres:enum('a','b')* stands for an enum type with those labels.

# VERDICTS

*equal*
	Each type holds all of the other's values.

*widening*
	The target holds every value of the source, and more. This passes, and the
	report counts such columns by pair of types.

*lossy*
	The target changes or rejects some value. The report shows one such value,
	the *witness*, in which _256 x 'a'_ means the letter a 256 times. It also
	shows a *suggestion*: the smallest type of the target's engine that holds
	every value, if there is one.

*incompatible*
	The target holds another kind of value, as a date column does compared with
	a number. The cause is *kind*. For some such pairs, a probe counts the rows
	that would not convert; see CONVERSIONS.

*unknown*
	schemaudit does not know one type's values, and the two are not the same
	type on the same engine. This is so for tsvector, PostgreSQL's own point
	and polygon, and the types of most extensions. It is also so for a MySQL
	enum or set with a ? in a label, because MySQL's catalog shows every
	four-byte character as a ?.

# NEUTRAL TYPES

Square brackets mark what may be left out. The usual SQL names, such as integer,
bigint, varchar and double, are accepted too.

Numbers
	*int8*, *int16*, *int24*, *int32* and *int64* are integers of that many
	bits, and *uint8* to *uint64* are unsigned ones. *decimal*[(p,s)],
	*float32*[(p,s)] and *float64*[(p,s)] may be followed by *unsigned*. A float
	is compared as the shortest decimal that reads back as the same float.
	Contracts also state *whole*[(min..max)], which is any integer, and
	*number*[(min..max)], which is any number.

Text
	*string*[(n) or (n bytes)] [*padded*] [character set]. A padded string is
	like char(n): it does not keep trailing spaces. The character set is utf8
	unless stated. Others are bmp (MySQL's utf8mb3), ascii, latin1, utf16 and
	more. raw means bytes that the server does not check, as in SQL_ASCII.

Bytes and bits
	*binary*(n) has exactly n bytes, *varbinary*(n) at most n, and *binary* any
	number. *bits*(n) and *varbits*[(n)] are the same for bit strings.
	*bitfield*(n) is MySQL's bit(n), a number whose leading zeros mean nothing.

Dates and timestamps
	*date*, *timestamp*(p) and *timestamptz*(p), where p is the digits of a
	second. *until 2038* or *until 2106* marks one that starts in 1970, as
	MySQL's timestamp does. A date counts as a timestamp at midnight.

Times and intervals
	*time*(p) and *timetz*(p) are times of day. *duration*(p) is MySQL's time,
	of up to 838 hours either way. An interval is *interval*(p), or is named by
	its finest unit, as in *interval day*.

Enums and sets
	*enum*('a','b') and *set*('a','b').

Money
	*money*(s) is a 64-bit count of units with s decimal places. PostgreSQL takes
	s from lc_monetary, as it is set for the account that reads the catalog.
	*postgres:money* has 2.

Addresses
	*ipv4* and *ipv6* are single addresses, as in MariaDB's inet4 and inet6.
	*cidr* holds both, and networks such as 192.0.2.0/24. *inet* also holds a
	host in its network, such as 192.0.2.1/24. *macaddr* has six bytes, and fits
	*macaddr8*.

Vectors
	*vector*(n) has exactly n dimensions, as in pgvector and MariaDB.
	*varvector*(n) has at most n, as in MySQL, and *vector* any number.
	*float16* after any of these marks pgvector's halfvec.

Geometries
	*geometry*[(shape[,srid])] and *geography*[(shape[,srid])]. With no SRID it
	holds any, and with no shape it holds everything. A shape is one of
	PostGIS's, such as *point*; *geometry* for any of those; *linear* for the
	seven that MySQL has; or *collection* for a geometrycollection, multipoint,
	multilinestring or multipolygon. It has X and Y, unless its name ends in
	*z*, *m* or *zm*.

	MariaDB enforces no SRID, and its geometrycollection takes any shape. A
	geometry fits a geography of any SRID only if its own is 4326. Whether the
	target knows an SRID, and the order of axes in text, are not checked.

Others
	*boolean*, *year*, *uuid*, *json*, *xml* and *hstore* are each a kind of
	their own.

A PostgreSQL column is a citext, hstore, vector, halfvec, geometry or geography
only if the extension of that type owns it. In a database whose encoding is
neither UTF8 nor SQL_ASCII, JSON, xml and hstore are unknown.

A type fits only one of its own kind, with these exceptions:

- A boolean fits any integer or a single bit. A single bit, tinyint(1), and an
  integer that a check keeps to 0 and 1 fit a boolean.
- A uuid fits 36 characters or 16 bytes, and binary(16) fits a uuid.
- An enum, a set, JSON, XML, an hstore or an address fits text that is long
  enough. That is 43 characters for inet and cidr, 39 for ipv6 and 15 for ipv4.
- A set fits an array whose element holds each of its labels.
- A year fits a number. Money is judged as a decimal, in both directions.
- A bitfield fits a bit string of its length, and the reverse.

# CONVERSIONS

These pairs are *incompatible*, since only some values convert. With
*probe = yes*, the finding says how many rows do not.

Text to a uuid or an address
	Counts text that is not in the form that servers print: lower case, a uuid
	with its hyphens, IPv6 with its zeros left out. Other forms would be refused,
	or would read back as other text. For cidr, bits past the prefix are not
	looked for.

Bytes to a uuid
	Counts values that do not have 16 bytes.

Text to JSON
	Counts text that is not JSON, and documents with a special value that the
	target lacks (see CAVEATS). A MariaDB source also counts a document of 32
	levels or more. The probe ends with an error at a document of over 100 levels
	on MySQL, and at a number too large for numeric on PostgreSQL.

Bytes to text
	Counts bytes that are not UTF-8, and text that the target would refuse or
	change.

Where no query can look for some of these, the finding says so, and a count of 0
is not reported.

# NESTED TYPES

These neutral types contain others, up to 64 levels deep. Probes look inside
them, at each element, bound and field.

_T_[]
	An array, of any number of dimensions. It fits when its element type does.

*range*(_T_) and *multirange*(_T_)
	_T_ is a number, date, timestamp, time or interval type. A range fits a
	range or a multirange when _T_ does, so range(int32) fits range(int64). A
	multirange does not fit a range.

	A range of integers or dates is discrete: [1,2] is stored as [1,3). In a
	continuous range those bounds would also contain 2.5, so the two sorts are
	incompatible, and range(date) does not fit range(timestamp).

	A range type of your own is unknown if it is over integers, dates or another
	kind than those above, or has its own canonical function or operator class.

*composite*('name' _T_, ...)
	It fits when both have the same field names in the same order, and each
	field fits. A witness shows only the field that does not: (price: 999.99).

A field or a bound whose domain has a check or NOT NULL is unknown, so it fits
only one with the same type and the same checks.

Inside a range or a composite, a type may be followed by the special values that
it holds (see CAVEATS), under the names that a snapshot's *traits* use:

```
composite('id' int32, 'stay' range(date {far-date}), 'tags' string[] {nul})
```

# CAUSES

A lossy verdict names what is lost. Only a [coercion] section of the config can
accept a cause; see *schemaudit.ini*(5).

*range*
	Values above the target's maximum or below its minimum, and addresses of a
	form that it lacks.

*scale*
	Decimal places.

*precision*
	Significant digits, or an interval's finer units.

*length*
	Values that are too long, and vectors with other dimensions.

*charset*
	Characters that the target's character set lacks.

*padding*
	Trailing spaces, or the length of a value that the target pads.

*fraction*
	Fractions of a second.

*time-of-day*
	The time of a timestamp that becomes a date.

*labels*
	Labels that the target's enum or set lacks.

*shape*
	Geometries of another shape, or with other coordinates.

*srid*
	Geometries with another SRID.

*exactness*
	A decimal becomes a float. This is never safe, however wide the float.

*zone*
	A time zone is dropped or assumed. This is never safe either.

# CAVEATS

Some engines store special values, such as NaN or 0000-00-00, that others reject.
When only such values would be lost, the verdict is safe but has a _caveat_. Each
caveat gives one *type-caveat* warning, however many columns have it, and the
report lists those columns. To clear the warning, do one of these:

- Set *probe = yes*, so that schemaudit looks for such values. A column with none
  leaves the warning, and a column with some becomes an error. The fields of a
  flow cannot be probed.
- Set *caveats = report*, which makes the caveat only a line in the summary.
- Add a waiver that matches the column.

Values of a gigabyte and years past 294276 are so rare that they get only a line
in the summary, unless a probe finds one.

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
	Repeated keys, long numbers, deep nesting, malformed text, SQL values within
	a document, and an escape for half of a surrogate pair, such as \\ud83d.

*empty-enum*
	The empty string that MySQL stores for an invalid label.

*uuid-form*
	The UUIDs of version 8 and up that MariaDB's uuid refuses.

*geometry-form*
	Empty shapes such as POINT EMPTY, curves inside a geometrycollection, and
	coordinates in SRID 4326 that are no longitude and latitude.

*zero-id*, *empty-string*, *packet-size*
	An id of 0, an empty string, and a value larger than max_allowed_packet.
	The target's settings decide these; see *schemaudit-rules*(7).

# SNAPSHOTS OF FORMAT 1

Such a snapshot stores addresses, money, XML, hstore, vectors, geometries, ranges
and composites as unknown. Against a database or a newer snapshot, each equals
the same type there, and is otherwise judged by its spelling. Money, composites
and range types of your own stay unknown against another type, since the snapshot
lacks their scale or their special values. Between two snapshots of format 1, all
of these stay unknown.

# COMMON TYPES

```
MySQL               PostgreSQL        MySQL to PostgreSQL       PostgreSQL to MySQL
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
