# Runs a program in a process group of its own, and exits with its status.
#
#   $1         the line that ends standard error
#   $2 and on  the program and its arguments
#
# The first line of standard output is the group's id. The program starts once a first line has come on standard
# input, which says that the watchdog knows the group.

fanfold_end=$1
shift
exec 3>&2 2>/dev/null
set -m
{
  # Java closes a child's pipes when the child exits. So cat keeps this shell alive until the last writer of the
  # program's output is gone, and nothing that a background process prints is lost.
  { read -r _ && exec "$@"; } 2>&3 3>&- | command -p cat
  exit $((PIPESTATUS[1] ? PIPESTATUS[1] : PIPESTATUS[0]))
} &
trap '' HUP INT TERM PIPE
echo $!
exec <&- >&-
wait $!
fanfold_status=$?
printf '\n%s\n' "$fanfold_end" >&3
exit $fanfold_status
