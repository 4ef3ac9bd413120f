#!/bin/sh
# A small init. As PID 1, Node would leave a server's orphans as zombies, and would not get the
# signals that come before it has set its handlers. A waiting shell reaps every child.

cli=
forward() {
  [ -n "$cli" ] || exit "$2"
  kill -s "$1" "$cli" 2>/dev/null
}
trap 'forward HUP 129' HUP
trap 'forward INT 130' INT
trap 'forward QUIT 131' QUIT
trap 'forward TERM 143' TERM

# A background command reads /dev/null unless it is handed stdin under another number.
exec 3<&0
node /opt/mcp-assay/dist/main.js "$@" <&3 3<&- &
cli=$!

# A signal ends `wait` early, while the CLI is still ending its servers.
while :; do
  wait "$cli"
  code=$?
  kill -0 "$cli" 2>/dev/null || exit "$code"
done
