# Sourced by the launchers: sets $python, and `prepare` makes its environment if need be.
# A plugin that `advisor install` has staged has a file of this name that just names its interpreter.
# Nothing here prints to stdout, which belongs to the envelope.

root=$(CDPATH='' cd -P -- "$here/.." && pwd)
isolated=-I

# A number that changes whenever a file of this copy does. A host may update a plugin in place.
checksum() (
    cd "$root" &&
        find . \( -name '.?*' -o -name __pycache__ \) -prune -o -type f -exec cksum {} + |
        LC_ALL=C sort | cksum | tr ' ' -
)

case $root in
*/plugins/cache/*/advisor/* | */marketplaces/codex-advisor)
    # A marketplace's copy. The host deletes it at each update, so the environment lies elsewhere.
    case ${XDG_DATA_HOME-} in /*) data=$XDG_DATA_HOME ;; *) data=$HOME/.local/share ;; esac
    environment=$data/codex-advisor/runtime/release-$(checksum)
    bootstrap=$root/scripts/bootstrap_plugin.py
    is_made() { [ -x "$environment/bin/advisor" ]; }
    ;;
*)
    environment=$root/.venv
    bootstrap=$root/scripts/bootstrap.py
    is_made() {
        stamp=$environment/made-for
        [ -f "$stamp" ] && ! [ "$root/pyproject.toml" -nt "$stamp" ] &&
            IFS= read -r made_for <"$stamp" && [ "$made_for" = "$root" ]
    }
    ;;
esac
python=$environment/bin/python

is_ready() {
    [ -x "$python" ] && is_made
}

# Prints a Python's path as .../python3.N. An environment that links to a bare python3 would, after
# an upgrade of the system, run a version for which it has no libraries. This link breaks instead.
by_version() {
    "$1" -I -c 'import os, sys
named = os.path.join(os.path.dirname(sys.executable), "python3.%d" % sys.version_info.minor)
os.write(1, os.fsencode(named if os.path.exists(named) else sys.executable))'
}

# Prints a Python 3 of at least this minor version. Relative PATH entries could name the workspace.
find_python() (
    IFS=:
    set -f
    for name in python3 python3.15 python3.14 python3.13 python3.12 python3.11; do
        for folder in $PATH; do
            case $folder in /*) ;; *) continue ;; esac
            [ -x "$folder/$name" ] || continue
            "$folder/$name" -I -c "import sys; sys.exit(sys.version_info < (3, $1))" 2>/dev/null &&
                by_version "$folder/$name" && return
        done
    done
    echo "advisor: Python 3.11 or newer is needed, and none is on PATH" >&2
    return 1
)

# In a clone, it takes extras of pyproject.toml to install as well.
prepare() {
    is_ready && [ $# -eq 0 ] && return
    base=$(find_python 11) && "$base" -I "$bootstrap" "$environment" "$@" </dev/null >&2
}

# Runs a module that needs only the standard library, whether or not there is an environment.
run_uninstalled() {
    is_ready && exec "$python" -I -B -m "$@"
    base=$(find_python 11) || return
    exec "$base" -I -B -c 'import runpy, sys
sys.path.append(sys.argv.pop(1))
runpy.run_module(sys.argv.pop(1), run_name="__main__")' "$root" "$@"
}
