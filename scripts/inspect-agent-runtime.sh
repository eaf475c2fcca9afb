#!/bin/sh
# Proves a finished advisor thread again, from its transcript.
case $0 in */*) here=${0%/*} ;; *) here=. ;; esac
. "$here/environment.sh"
prepare && exec "$python" "$isolated" -m advisor.doors.audit "$@"
