#!/usr/bin/env bash
# Fails, and names the files, if any source files of the core or of one provider call each other in a circle.
#
#   circles.sh BUILD
set -euo pipefail
objects=$(readlink -f "$1")/obj
cd "$(dirname "$0")/../.."

# Prints "caller callee" for each pair of these source files.
calls() {
    for source; do
        nm -g "$objects/${source%.c}.o" | awk -v file="$source" '{ print file, $(NF - 1), $NF }'
    done | awk '$2 == "U" { used[$1 " " $3] } $2 != "U" { defined[$3] = $1 }
                END { for (use in used) { split(use, u); if (u[2] in defined) print u[1], defined[u[2]] } }'
}

calls core/*/*.c | tsort >/dev/null
for provider in providers/*; do
    calls "$provider"/*.c | tsort >/dev/null
done
