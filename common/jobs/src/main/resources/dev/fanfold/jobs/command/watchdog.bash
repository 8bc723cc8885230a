# Kills a starter and all that it has started, once standard input ends: because the worker closes it, or has died.
# A line there says that the starter is idle, which spares the search.
#
#   $1  the starter, which leads a session where there is setsid
#   $2  the file in which it names its command's group

# Programs such as timeout and setsid leave the command's group, so they are found by parent and by session.
sweep() {
  local starter=$1 group processes found=yes pid parent own_group own_session
  kill -STOP "$starter"
  read -r group < "$2"
  [[ $group ]] && kill -STOP -- "-$group"
  local doomed=" $starter " groups=" $group "
  processes=$(ps -A -o pid= -o ppid= -o pgid= -o sess=)
  while [[ $found ]]; do
    found=
    while read -r pid parent own_group own_session; do
      [[ $doomed == *" $pid "* ]] && continue
      if [[ $own_session == "$starter" || $groups == *" $own_group "* || $doomed == *" $parent "* ]]; then
        found=yes doomed+="$pid "
        [[ $own_group == "$pid" ]] && groups+="$pid "
      fi
    done <<< "$processes"
  done
  for pid in $groups; do kill -KILL -- "-$pid"; done
  for pid in $doomed; do kill -KILL "$pid"; done
}

# In a group of its own, this survives a signal to the worker's whole group.
trap '' HUP INT TERM PIPE
set -m
{ read -r || sweep "$@"; } &
wait
