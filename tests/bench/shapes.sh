# shellcheck shell=bash
# Each command, on odd shapes, at a usual size and at ten times that.

# shape_schema SIZE NAME_FORMAT TYPE: wide tables, a large enum, partitions, and many small tables.
shape_schema() {
    awk -v size="$1" -v name="$2" -v type="$3" 'BEGIN {
        printf "CREATE TYPE e AS ENUM ("
        for (n = type == "int"; n < size * 1000; n++) printf "\047label %d\047, ", n
        print "\047last\047); CREATE TABLE parted (a int PRIMARY KEY) PARTITION BY LIST (a);"
        for (n = 0; n < size * 1000; n++) print "CREATE TABLE part" n " PARTITION OF parted FOR VALUES IN (" n ");"
        for (t = 0; t < size * 3; t++) {
            printf "CREATE TABLE wide%d (e e", t
            for (c = 1; c < 1600; c++) printf ", " name " %s%s", c, type, c % 20 ? "" : " CHECK (true)"
            print ");"
        }
        for (t = 0; t < size * 500; t++) printf "CREATE TABLE " name " (e e, a %s, b int, c int);\n", t, type
    }'
}

# Prints the keys of a job with a map, an exclude and two waivers for each small table.
shape_keys() {
    awk -v size="$1" 'BEGIN {
        print "names = loose\nflow = shape" size ".flow"
        for (t = 0; t < size * 500; t++) print "map = public.SomeName" t ".b -> public.some_name_" t ".b\nexclude = SomeName" t ".c, old_" t "_*"
        for (t = 0; t < size * 500; t++) {
            terms = "\nreason = r\nowner = o\nexpires = 2999-01-01"
            print "[waiver m" t "]\nrule = type-mismatch\nmatch = SomeName" t ".a" terms
            printf "[waiver f%d]\nfinding = %016d%s\n", t, t, terms
        } }'
}

case_shapes() {
    local size command
    for size in 1 10; do
        shape_schema $size '"SomeName%d"' bigint | load pg "from$size"
        shape_schema $size 'some_name_%d' int | load pg "to$size"
        printf '[union u]\ninputs = a:wide*\n[transform t]\ninput = u\nfield = *\n[target w]\ninput = t\ntable = b:wide0\n' >shape$size.flow
        job "shape$size" "$(pg_url "from$size")" "$(pg_url "to$size")" "$(shape_keys $size)" >/dev/null
        for _ in 1 2; do schemaudit run -c shape$size.ini >/dev/null || true; done
        seq -f "'l%g'" -s , $((size * 1000)) >labels$size
    done
    while read -r command; do
        ROUNDS=3 measure "${command%% *} on odd shapes: ten times the size, against once" ratio "10x" "schemaudit ${command//@N/10}" "schemaudit ${command//@N/1}"
    done <<EOF
run -c shape@N.ini
compare --names loose '$(pg_url from@N)' '$(pg_url to@N)'
check -c shape@N.ini
snapshot -c shape@N.ini a
contract -c shape@N.ini a
explain "mysql:enum(\$(cat labels@N))" "postgres:enum(\$(cut -d, -f2- labels@N))"
flow -c shape@N.ini shape@N
waive -c shape@N.ini shape@N --reason r --owner o --expires 2999-01-01
verify --replay audit/shape@N/latest
history -c shape@N.ini shape@N
EOF
}
