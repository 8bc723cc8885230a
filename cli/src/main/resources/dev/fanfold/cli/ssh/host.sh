# Runs one worker on a host, for as long as standard input lasts. The client has put these before it:
#
#   home            Fanfold's directory, on the client's own machine; otherwise empty
#   digest          of the package. When it is asked for, its size comes on standard input, and then its tar
#   "$@"            the worker's arguments. Its secrets are exported variables
#
# Lines that start with "fanfold-host" are for the client, and all others for the log.

refuse() {
  echo "fanfold-host refused $1"
  exit 1
}

sums() {
  (cd "$1" && find bin libexec -type f | LC_ALL=C sort | xargs cksum) 2> /dev/null
}

is_intact() {
  [ -s "$home/sums" ] && [ "$(sums "$home")" = "$(cat "$home/sums")" ]
}

# The package takes its name in one rename, so no other client sees a part of it.
install() {
  mkdir -p "$packages" && copy=$(mktemp -d "$packages/copy-XXXXXX") || refuse "it cannot write in $packages."
  [ -d "$home" ] && ! is_intact && mv "$home" "$copy/broken"
  echo "fanfold-host send"
  read -r bytes && head -c "$bytes" | tar -xmf - -C "$copy" && [ -f "$copy/$digest/whole" ] || exit 1
  sums "$copy/$digest" > "$copy/$digest/sums"
  mv "$copy/$digest" "$packages/" 2> /dev/null || is_intact || exit 1
  rm -rf "$copy"
  # The launcher keeps each package's class archives in the second place.
  find "$packages" "${packages%/packages}$packages" -mindepth 1 -maxdepth 1 -mtime +30 -exec rm -rf {} + 2> /dev/null
}

copy= work=
trap 'rm -rf ${copy:+"$copy"} ${work:+"$work"}' EXIT
trap 'exit 1' HUP PIPE TERM

java=${JAVA_HOME:+$JAVA_HOME/bin/}java
version=$("$java" -version 2>&1 < /dev/null) ||
  refuse "it has no Java. Install Java 17 or later there, on the PATH that 'ssh HOST COMMAND' gets."
case $version in
  *'version "1.'* | *'version "9'* | *'version "1'[0-6]*)
    version=${version#*version \"}
    refuse "it has Java ${version%%\"*}, and Fanfold needs 17 or later."
    ;;
esac

if [ -z "$home" ]; then
  packages=${XDG_CACHE_HOME:-$HOME/.cache}/fanfold/packages
  home=$packages/$digest
  is_intact || install
  touch "$home"
fi

# A host that lost power, or on which this shell was killed, still has the directory of that time.
prefix=${TMPDIR:-/tmp}/fanfold-host-$(uname -n)-
for old in "$prefix"*; do
  owner=${old#"$prefix"}
  [ -O "$old" ] && ! kill -0 "${owner%-*}" 2> /dev/null && rm -rf "$old"
done
work=$(mktemp -d "$prefix$$-XXXXXX") || refuse "it cannot write in ${TMPDIR:-/tmp}."

# Native libraries are unpacked there, and a worker that halts does not delete them.
export FANFOLD_JAVA_OPTS="-Djava.io.tmpdir=$work ${FANFOLD_JAVA_OPTS-}"
echo "fanfold-host started"
"$home/bin/fanfold" worker --dir "$work" "$@"
