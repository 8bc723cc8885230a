# Kills what is left of a command, when asked to or when standard input ends because the worker has died.
#
#   watch GROUP SESSION   names the running command
#   sweep                 kills it, and is answered with an empty line

# Programs such as timeout and setsid leave the command's group, so they are found by parent and by session. The
# session's leader is the starter, which ends by itself.
sweep() {
  [[ $group ]] && kill -STOP -- "-$group" || return
  local processes found=yes doomed=' ' groups=" $group " pid parent own_group own_session
  processes=$(ps -A -o pid= -o ppid= -o pgid= -o sess=)
  while [[ $found ]]; do
    found=
    while read -r pid parent own_group own_session; do
      [[ $pid == "$session" || $doomed == *" $pid "* ]] && continue
      if [[ $own_session == "$session" || $groups == *" $own_group "* || $doomed == *" $parent "* ]]; then
        found=yes doomed+="$pid "
        [[ $own_group == "$pid" ]] && groups+="$pid "
      fi
    done <<< "$processes"
  done
  for pid in $groups; do kill -KILL -- "-$pid"; done
  for pid in $doomed; do kill -KILL "$pid"; done
}

serve() {
  local group= session= request
  while read -r request; do
    set -- $request
    if [[ $1 == watch ]]; then
      group=$2 session=$3
    else
      sweep
      group=
      echo
    fi
  done
  sweep
}

# In a group of its own, the server survives a signal to the worker's whole group.
trap '' HUP INT TERM PIPE
set -m
serve &
wait
