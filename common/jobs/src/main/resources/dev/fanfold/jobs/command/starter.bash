# Starts commands one after another, each in a process group of its own. Forking this shell costs far less than a new one.
#
#   $1  its directory
#   $2  the mark that starts a report
#
# For each empty line on standard input, it runs the line of code in the file "request", since bash would read a pipe
# byte by byte. That code starts a command in the background, and calls fanfold_await.
#
# Descriptors 4 and 5 are the pipes of the next command. There are two of each kind, so that they can be open before the
# last command's have ended. Descriptor 6 is this shell's standard error and that of its commands. It reports there:
#
#   MARK STATUS          the pipes are made, or a command has ended
#   MARK STATUS left     a command has ended, and its group has processes yet
#
# The file "group" names the group for the watchdog, until that is empty.

fanfold_home=$1 fanfold_mark=$2
exec 6>&2 2> /dev/null

# A pipe that is first opened both ways does not wait for its other end.
fanfold_open_input() {
  exec 7<> "$fanfold_home/$1.in" 4< "$fanfold_home/$1.in" 7<&- || exit
}

# Takes the numbers of the next command's output and, if this one has had an input, of the next input.
fanfold_await() {
  echo $! 1<> "$fanfold_home/group"
  exec 5> "$fanfold_home/$1.out" || exit
  [[ $2 ]] && fanfold_open_input "$2"
  wait $!
  fanfold_report=$?
  if kill -0 -- -$!; then fanfold_report+=' left'; else echo 1<> "$fanfold_home/group"; fi
  echo "$fanfold_mark $fanfold_report" >&6
}

command -p mkfifo "$fanfold_home"/{0,1}.{in,out} && fanfold_open_input 0 && exec 5<> "$fanfold_home/0.out"
echo "$fanfold_mark $?" >&6
set -m --
