# shellcheck shell=bash
# Runs in a recipe's work folder. Arguments: the recipe's name, its build key, then system packages.
set -eu
name=$1 key=$2 out=$PWD/outgoing
shift 2
rm -rf "$out"
mkdir -p "$out"/apt/{lists,archives}/partial "$out/debs"

if [ $# -gt 0 ]; then
    # As if nothing were installed, so that a fresher host finds every dependency too. This needs no root.
    touch "$out/apt/status"
    apt=(apt-get --quiet -oDebug::NoLocking=1 -oDir::Cache="$out/apt" -oDir::State::Lists="$out/apt/lists"
        -oDir::State::status="$out/apt/status")
    "${apt[@]}" update || echo 'Going on with the indexes that arrived.'
    "${apt[@]}" install --download-only --yes --no-install-recommends "$@"
    for deb in "$out"/apt/archives/*.deb; do
        file=$(basename "$deb" | tr % _)
        dpkg-deb --field "$deb"
        printf 'Filename: ./%s\nSize: %s\nSHA256: %s\n\n' "$file" "$(stat -c %s "$deb")" "$(sha256sum <"$deb" | cut -c-64)"
        mv "$deb" "$out/debs/$file"
    done >"$out/debs/Packages"
    tar -cf "$out/packages.tar" -C "$out/debs" .
fi

# The last file says that the archive was unpacked to its end.
mkdir -p mirror
if compgen -G 'build/_deps/*-src' >/dev/null; then
    # What CMake's FetchContent has downloaded.
    rm -rf mirror/fetched
    mkdir mirror/fetched
    cp -a build/_deps/*-src mirror/fetched
fi
touch "mirror-$key"
cd ../..
{
    find bazel/cache/repos "work/$name/output/edgebuild-fixups.json" -maxdepth 0 2>/dev/null || true
    # Not the repositories that describe this host, or are links into its Bazel.
    find "work/$name/output/external" -mindepth 1 -maxdepth 1 ! -type l ! -name '*local_*' ! -name '*bazel_tools*' \
        2>/dev/null || true
    printf '%s\n' "work/$name/mirror" "work/$name/mirror-$key"
} | tar -czf "$out/build.tar.gz" --files-from=-
