#!/bin/sh
# numba reads its cache only from a folder that it can write, so the image's kernels are copied.
set -eu
export NUMBA_CACHE_DIR="${TMPDIR:-/tmp}/margin-lab-kernels"
mkdir -p "$NUMBA_CACHE_DIR"
cp -R /opt/kernels/. "$NUMBA_CACHE_DIR"
exec margin-lab "$@"
