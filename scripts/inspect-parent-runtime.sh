#!/bin/sh
# The preflight: one line of JSON, always exit 0, nothing written or installed.
case $0 in */*) here=${0%/*} ;; *) here=. ;; esac
. "$here/environment.sh"
run_uninstalled advisor.doors.preflight "$@"
echo '{"status":"unavailable","reason_type":"parent_runtime_unavailable","message":"No Python was found to run the preflight."}'
