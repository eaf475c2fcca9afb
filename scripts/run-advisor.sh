#!/bin/sh
# The wrapper: a packet on stdin, one envelope on stdout.
case $0 in */*) here=${0%/*} ;; *) here=. ;; esac
. "$here/environment.sh"
prepare && exec "$python" "$isolated" -m advisor.doors.wrapper "$@"
echo '{"schema_version":3,"status":"unavailable","outcome":"failed","consultation_id":null,"kind":"decision","selection":null,"attempts":[],"usage":{"total_duration_ms":0,"cost_usd":null,"totals":{"input":0,"cached_input":0,"output":0,"reasoning":0}},"runtime":null,"exhibits":[],"response":null,"advice":null,"error":{"code":"internal","detail":"no_environment","message":"The Python environment of the wrapper is missing and could not be made.","hint":"Any cause is on stderr. Run this outside the sandbox, or install the plugin again."}}'
exit 1
