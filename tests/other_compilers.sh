#!/bin/sh
# Compiles the kernels for aarch64, and runs the tests on a copy that clang has built.
# Needs Debian's clang and gcc-aarch64-linux-gnu. Arguments go to pytest.
set -eu
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export C45PY_DATA="${C45PY_DATA:-$PWD/../shared/data}"
git ls-files | tar -c -T - | tar -x -C "$scratch"
cd "$scratch"

CC=aarch64-linux-gnu-gcc LDSHARED="aarch64-linux-gnu-gcc -shared" \
    "$PYTHON" setup.py --quiet build_ext --build-lib build/aarch64 --build-temp build/aarch64
CC=clang LDSHARED="clang -shared" "$PYTHON" setup.py --quiet build_ext --inplace
PYTHONPATH=$scratch "$PYTHON" -m pytest "$@"
