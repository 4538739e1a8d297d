#!/usr/bin/env bash
# Prints the folder of a conda-forge environment with these packages, which it first creates if need be.
#
#   conda.sh PACKAGE...
set -euo pipefail

# Not under build/: root's servers run as nobody, who may not be let into a home folder.
root=/var/tmp/schemaudit-conda-$(id -u)
folder=$root/$(tr -c 'a-z0-9.\n' - <<<"$*")
command -v micromamba >/dev/null || { echo "micromamba is needed, for $*" >&2 && exit 1; }
umask 022
mkdir -p "$root"
[ -O "$root" ] || { echo "$root is another user's" >&2 && exit 1; }
[ -s "$folder/conda-meta/history" ] || micromamba create -q -y -p "$folder" --override-channels -c conda-forge "$@" >&2
echo "$folder"
