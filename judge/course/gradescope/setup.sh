#!/usr/bin/env bash
# Gradescope runs this once, as root, when it builds the image.
set -euo pipefail
umask 022  # A submission may run as another user, who must be able to import numpy.

root=$(cd "$(dirname "$0")" && pwd)
[ -d "$root/source" ] || root=$(dirname "$root")

if ! command -v g++ >/dev/null || ! python3 -m pip --version >/dev/null; then
    apt-get update
    DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends g++ python3-pip
fi
python3 -m pip install --no-cache-dir --upgrade \
    --target "$root/site-packages" --requirement "$root/source/requirements.txt"

cd "$root/source"
export PYTHONPATH="$root/source:$root/site-packages" PYTHONUTF8=1 OPENBLAS_NUM_THREADS=1
export XDG_CACHE_HOME="${XDG_CACHE_HOME:-$root/cache}"
python3 -m judge.course.gradescope set-up "$root"
