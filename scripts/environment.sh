# Sourced by the launchers of a clone: sets $python, making the clone's environment if need be.
# An installed plugin has a file of this name that just names its interpreter.
# Nothing here prints to stdout, which belongs to the envelope.

root=$(CDPATH='' cd -P -- "$here/.." && pwd)
python=$root/.venv/bin/python
isolated=-I
stamp=$root/.venv/made-for

is_ready() {
    [ -x "$python" ] && [ -f "$stamp" ] && ! [ "$root/pyproject.toml" -nt "$stamp" ] &&
        IFS= read -r made_for <"$stamp" && [ "$made_for" = "$root" ]
}

# Prints a Python that is new enough. Relative PATH entries could name the workspace.
any_python() (
    IFS=:
    set -f
    for name in python3 python3.14 python3.13 python3.12 python3.11; do
        for folder in $PATH; do
            case $folder in /*) ;; *) continue ;; esac
            [ -x "$folder/$name" ] || continue
            "$folder/$name" -I -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null &&
                printf '%s\n' "$folder/$name" && return
        done
    done
    echo "advisor: Python 3.11 or newer is needed, and none is on PATH" >&2
    return 1
)

# Takes extras of pyproject.toml to install as well.
prepare() {
    is_ready && [ $# -eq 0 ] && return
    base=$(any_python) && "$base" -I "$root/scripts/bootstrap.py" "$@" </dev/null >&2
}

# Runs a module that needs only the standard library, whether or not there is an environment.
run_uninstalled() {
    is_ready && exec "$python" -I -B -m "$@"
    base=$(any_python) || return
    exec "$base" -I -B -c 'import runpy, sys
sys.path.append(sys.argv.pop(1))
runpy.run_module(sys.argv.pop(1), run_name="__main__")' "$root" "$@"
}
