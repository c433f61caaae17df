#!/bin/sh
# Installs c45py as users do, twice, and runs the main job away from the checkout.
set -eu
checkout=$(pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# The arguments are a name, what to install, and the PATH with which to install and run it.
try() {
    "$PYTHON" -m venv "$scratch/$1"
    PATH=$3 "$scratch/$1/bin/python" -m pip install --quiet "$2"
    test -s "$scratch/$1/share/man/man1/c45py.1"
    cp -R sample_data "$scratch/$1/data"
    (
        cd "$scratch/$1/data"
        rm -f hypothyroid.tree
        PATH=$3 ../bin/c45py -f hypothyroid -b 10 --html page.html | grep '^boost'
        test -s hypothyroid.tree
        grep -q 'class TreeView' page.html  # the templates and assets were installed
    )
}

try wheel dist/*manylinux*.whl "$scratch/wheel/bin"
try git "git+file://$checkout" "$PATH"
