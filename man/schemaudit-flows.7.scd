schemaudit-flows(7)

# NAME

schemaudit-flows - a pipeline's steps, checked against the catalogs that they read and fill

# DESCRIPTION

A flow file has the syntax of *schemaudit.ini*(5), without ${NAME}. Each section
is a step, in any order. The record format of a step's output is the next step's
input. An *input*, or each of *inputs*, is a step's name or _SOURCE_:_table_; in
a union the table may be a pattern.

```
[union all_orders]
inputs = legacy:order?

[transform typed]
input = all_orders
field = total
field = TO_STRING(customer_id) AS customer

[join with_customer]
inputs = typed, warehouse:customers
on = customer = email

[aggregate by_region]
input = with_customer
group = region
field = SUM(total) AS revenue

[target report]
input = by_region
table = warehouse:revenue
```

# STEPS

Keys other than *table* repeat, and take lists.

*transform*
	Puts out each *field*; \* is all of its input's. A field without AS keeps
	the name of the first field that it reads.

*filter*, *router*, *sort*, *cdc*
	Pass their input on, and check the fields that they name: under *where* for
	the first two, *by* for a sort, *key* for cdc, or *field* for any.

*join*
	Has two inputs. *on* = _left_ = _right_ pairs keys, which need the same data
	type (*join-key-type*). Names and counts of fields may differ. A key of one
	name is put out once.

*union*
	Needs the same count, names and data types on every input
	(*union-field-count*, *union-field-name*, *union-field-type*). Fields pair
	by name. The inputs that differ from the most common format are named. Each
	field gets the smallest type that holds all of its inputs'.

*aggregate*
	Puts out each *group* and each *field*.

*target*
	Its *table* must have each field, of a type that holds it, and no NOT NULL
	column that nothing fills (*target-format*).

The same data type is the same neutral base type: int32 is not int64, but
string(10) is string(20).

The other findings are *unknown-input*, *unknown-field*, *duplicate-field* and
*function-argument*. A field or step that is reported causes no more findings
downstream; its type prints as ?. A syntax error, an unknown function or kind of
step, a cycle, or an expression that nests more than 64 deep refuses the file.

# EXPRESSIONS

Names may be in "quotes" or backticks. Literals are numbers, 'text', TRUE, FALSE,
NULL, and DATE, TIME or TIMESTAMP 'text'. Keywords and functions ignore case.

Casts
	*CAST*(x AS neutral type), *TO_STRING*, *TO_INTEGER*, *TO_LONG*,
	*TO_DOUBLE*, *TO_DECIMAL*(x[, precision[, scale]]) and *TO_DATE*. A negative
	scale rounds to tens, hundreds and so on.

Booleans
	Comparisons, *AND*, *OR*, *NOT*, *IN*, *LIKE*, *BETWEEN*, IS NULL,
	*IS_NULL*, *IS_NULL_OR_EMPTY*, *IS_INTEGER*, *IS_LONG*, *IS_DOUBLE*,
	*DateIsEqual*, *DateIsValidFormat*, *DateIsBetweenInclusive* and
	*DateIsBetweenExclusive*.

Choices
	*CASE* and *COALESCE* give the smallest type that holds each result. The
	_value_ in CASE _value_ WHEN may have about 500 characters; compute a longer
	one in an earlier step.

Arithmetic
	\+, - and \* keep every digit, and / gives a decimal of any scale. One float
	among the operands gives float64.

Text
	*CONCAT* or ||, *UPPER*, *LOWER*, *TRIM* and *LENGTH*.

Aggregates
	*COUNT* is int64. *SUM* has room for 19 more digits, as 2^63 rows need.
	*AVG* is as /. *MIN* and *MAX* keep their input's type.

# SEE ALSO

*schemaudit*(1), *schemaudit-types*(7)
