# Starts commands one after another, each in a process group of its own. Forking this shell costs far less than a new one.
#
#   $1  its directory
#   $2  the mark that starts a report
#
# Each empty line on standard input asks to run the line of code in the file "request", since bash would read a pipe
# byte by byte. Any other line is code for this shell itself. Commands take turns on the pipes 0.in and 0.out, and 1.in
# and 1.out, so that the next one's are open before this one's have ended. Their standard error is this shell's, where
# it also reports:
#
#   MARK STATUS          the pipes are made, or a command has ended
#   MARK STATUS left     a command has ended, and its group has processes yet
#
# The file "group" names the group for the watchdog, until that is empty.

fanfold_home=$1 fanfold_mark=$2 fanfold_turn=0
exec 6>&2 2> /dev/null

# Each builtin and inherited function, between a space and a line's end.
fanfold_own=$(enable; declare -F)$'\n'

# A pipe that is first opened both ways does not wait for its other end.
fanfold_open() {
  local pipe=$fanfold_home/$fanfold_turn
  exec 7<> "$pipe.in" 4< "$pipe.in" 7<> "$pipe.out" 5> "$pipe.out" 7<&- || exit
  fanfold_turn=$((1 - fanfold_turn))
}

fanfold_next() {
  while read -r fanfold_request || return; [[ $fanfold_request ]]; do
    eval "$fanfold_request" || exit
  done
  IFS= read -r fanfold_request < "$fanfold_home/request"
}

fanfold_await() {
  echo $! 1<> "$fanfold_home/group"
  fanfold_open
  wait $!
  local report=$?
  if kill -0 -- -$!; then report+=' left'; else echo 1<> "$fanfold_home/group"; fi
  echo "$fanfold_mark $report" >&6
}

command -p mkfifo "$fanfold_home"/{0,1}.{in,out} && fanfold_open
echo "$fanfold_mark $?" >&6
set -m --
