# Is given the statuses of a pipeline that failed. A SIGPIPE does no harm if a later part stopped reading.
fanfold_check() {
  (($# > 1)) || return 0
  local piped=
  while (($#)); do
    if (($1 == 141 && $# > 1)); then
      piped=yes
    elif [[ $fanfold_ok != *" $1 "* ]]; then
      exit "$1"
    fi
    shift
  done
  if [[ $piped && -z $(trap -p EXIT) ]]; then
    trap 'exit $(($? == 141 ? 0 : $?))' EXIT
  fi
}

# Prepares the shell that runs a user's command.
#
#   $1      the exit statuses that count as success, each between spaces
#   $2      the command
#   $3 ...  what its placeholders stand for
fanfold_prepare() {
  fanfold_ok=$1 fanfold_command=$2 fanfold_values=("${@:3}") SECONDS=0
  set +m -E -o pipefail
  trap 'fanfold_check "${PIPESTATUS[@]}"' ERR
}
