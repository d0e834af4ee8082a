#!/bin/sh
# run.sh INSTANCE DIR: answers on standard output, with the proof of an UNSAT in DIR/proof.out.
set -eu
[ $# -eq 2 ] || { echo "usage: run.sh INSTANCE DIR" >&2; exit 1; }
unset PORTFOLIO_CONFIG PORTFOLIO_MODEL
export PYTHONPATH="$(dirname "$0")/lib"
exec {{ python | quote }} -B -P -S -m portfolio solve --proof="$2/proof.out" \
    --timeout {{ timeout }} --cpu-timeout {{ timeout }} --memory {{ memory * 9 // 10 }} -- "$1"
