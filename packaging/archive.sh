#!/usr/bin/env bash
# Makes a release archive in FOLDER (default: dist): gepard with its Z3, shell completions and the manual.
# GEPARD names a binary to pack; by default a release build is made.
set -euo pipefail
root=$(realpath "$(dirname "${BASH_SOURCE[0]}")/..")
out=${1:-dist}

if [[ -z ${GEPARD:-} ]]; then
    cargo build --locked --release --manifest-path "$root/Cargo.toml"
    GEPARD=${CARGO_TARGET_DIR:-$root/target}/release/gepard
fi
z3_of() {
    { "$1" doctor || true; } | sed -n 's/^Z3 [^(]*(\(.*\))$/\1/p'
}

name=$("$GEPARD" --version | tr ' ' -)-$(uname -m)-linux
stage=$(realpath "$(mktemp -d)")
trap 'rm -rf "$stage"' EXIT
mkdir -p "$stage/$name/completions" "$out"
cp "$GEPARD" "$stage/$name/gepard"
cp "$(z3_of "$GEPARD")" "$stage/$name/libz3.so"
cp -r "$root"/{README.md,LICENSE,docs,examples,packaging/Z3-LICENSE.txt} "$stage/$name/"
"$GEPARD" completions bash >"$stage/$name/completions/gepard.bash"
"$GEPARD" completions fish >"$stage/$name/completions/gepard.fish"
"$GEPARD" completions zsh >"$stage/$name/completions/_gepard"

if [[ $(unset GEPARD_Z3 && z3_of "$stage/$name/gepard") != "$stage/$name/libz3.so" ]]; then
    echo "error: the packed gepard does not load the Z3 beside it" >&2
    exit 1
fi
tar -czf "$out/$name.tar.gz" -C "$stage" "$name"
echo "$out/$name.tar.gz"
