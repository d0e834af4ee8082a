#!/bin/sh
# Builds the solver into lib/, from source/ and wheels/ alone. It needs a C++ compiler.
set -eu
cd "$(dirname "$0")"
export PIP_CONFIG_FILE=/dev/null PIP_NO_CACHE_DIR=1 PIP_DISABLE_PIP_VERSION_CHECK=1
export PIP_NO_INDEX=1 PIP_FIND_LINKS=wheels
pip="$(echo wheels/pip-*.whl)/pip"
rm -rf lib
{{ python | quote }} "$pip" install --target lib {{ requirements | map("quote") | join(" ") }}
{{ python | quote }} "$pip" install --target lib --no-deps ./source
