# Starts one task's commands, each in a process group of its own. Forking this shell costs far less than a new one.
#
#   $1  the directory of the pipes
#   $2  the prelude
#
# A request is a line with a count, and so many lines that are escaped for printf %b:
#
#   pipes NAME...                           makes pipes, and is answered with a status
#   run N VARIABLE=VALUE... KIND WORD...    runs a command on the pipes N.in, N.out and N.err. KIND is "shell" if the
#                                           words are for fanfold_prepare, and "program" if they are a command line
#
# "run" is answered with the group's id and, once its leader has ended, with the exit status. The command starts when
# a first line has come on its standard input, which says that the watchdog knows the group.

fanfold_pipes=$1

fanfold_read() {
  local count line
  read -r count || return
  fanfold_words=()
  while ((count--)); do
    IFS= read -r line || return
    printf -v line %b "$line"
    fanfold_words+=("$line")
  done
}

# Returns once a command is to run, with its pipes open.
fanfold_next() {
  while fanfold_read; do
    if [[ ${fanfold_words[0]} == run ]]; then
      local pipe=$fanfold_pipes/${fanfold_words[1]}
      exec 4< "$pipe.in" 5> "$pipe.out" 6> "$pipe.err" || exit
      return
    fi
    (cd "$fanfold_pipes" && command -p mkfifo "${fanfold_words[@]:1}")
    echo $?
  done
  return 1
}

# Turns a fork of this shell into the command's, and leaves the arguments of fanfold_prepare in fanfold_words.
fanfold_enter() {
  exec <&4 >&5 2>&6 4<&- 5>&- 6>&-
  set +m -- "${fanfold_words[@]:2}"
  read -r _ || exit
  while [[ $1 == *=* ]]; do
    export "$1"
    shift
  done
  [[ $1 == shell ]] || exec "${@:2}"
  fanfold_words=("${@:2}") SECONDS=0
}

fanfold_await() {
  exec 4<&- 5>&- 6>&-
  echo $!
  # This also returns when the watchdog has stopped the group, just before it kills it.
  wait $!
  echo $?
}

set -m
