#!/usr/bin/env bash
# The usual script: dump both information_schemas, sort, diff.
set -euo pipefail
database=$1

columns="SELECT table_name, column_name, data_type, character_maximum_length, numeric_precision, numeric_scale,
    datetime_precision, is_nullable, column_default FROM information_schema.columns WHERE table_schema ="
mariadb --no-defaults -S "$MYSQL_SOCKET" -u root -N -e "$columns '$database'" | sort >mysql.txt
psql -X -h "$POSTGRES_SOCKET_DIR" -U postgres "$database" -At -F $'\t' -P null=NULL -c "$columns 'public'" | sort >postgres.txt
diff mysql.txt postgres.txt
