# unix-peer.sh WORKLOAD INPUT_DIR OUTPUT_DIR. Started by run-peer in an empty scratch folder.
set -euo pipefail
export LC_ALL=C
input=$2 cores=$(nproc)
files=("$input"/*)

# Runs a function once per core, each on its share of the files and into its own part.* file.
per_core() {
  export -f "$1"
  printf '%s\0' "${files[@]}" |
    xargs -0 -P "$cores" -n $(((${#files[@]} + cores - 1) / cores)) bash -eo pipefail -c "$1"' "$@" > part.$$' bash
}

# Cuts at ASCII non-letters, which is fast. Only the distinct tokens then need the Unicode rule.
tokens() { tr -cs 'A-Za-z\200-\377' '\n'; }
export -f tokens

count_tokens() { cat "$@" | tokens | mawk '{ n[$0]++ } END { for (t in n) print n[t], t }'; }
run_wordcount() {
  per_core count_tokens
  cat part.* | rg -o '[0-9]+|\p{L}+' | mawk '/^[0-9]/ { c = $0; next } { n[$0] += c } END { for (w in n) print w, n[w] }'
}

list_words() {
  for file; do
    tokens < "$file" | mawk '!($0 in seen) { seen[$0]; print }' | rg -o '\p{L}+' | sort -u -S 1G |
      mawk -v name="${file##*/}" '{ print $0, name }' > "words.${file##*/}"
  done
}
run_index() {
  per_core list_words
  sort -m words.* | mawk '
    $1 "" != word { if (n) print word, n, names; word = $1 ""; n = 1; names = $2; next }
    { n++; names = names "," $2 }
    END { if (n) print word, n, names }'
}

run_grep() { rg -IN -j "$cores" '[A-Z][a-z]+ing [0-9]+' "${files[@]}" || (($? == 1)); }

sort_share() { sort -S 4G --parallel=1 "$@"; }
run_sort() {
  per_core sort_share
  sort -m part.*
}

# Only the url is ever quoted, so the user is field 2 and the bytes are the last field.
sum_users() { mawk -F, 'FNR > 1 { n[$2]++; s[$2] += $NF } END { for (u in n) printf "%s %d %.0f\n", u, n[u], s[u] }' "$@"; }
run_aggregate() {
  per_core sum_users
  mawk '{ n[$1] += $2; s[$1] += $3 } END { for (u in n) printf "%s %d %.0f\n", u, n[u], s[u] }' part.*
}

# Each batch writes its own file: in a shared pipe, the lines of two md5sums could mix.
run_checksum() {
  (cd "$input" && find . -type f -printf '%P\0' |
    xargs -0 -r -P "$cores" -n 1000 sh -c 'md5sum -- "$@" >> "$TMPDIR/part.$$"' sh)
  sort -k 2 part.*
}

map_and_sort() { cat "$@" | python3 "$STREAMING/mapper.py" | sort -S 2G --parallel=1; }
run_streaming() {
  per_core map_and_sort
  sort -m part.* | python3 "$STREAMING/reducer.py" | tr '\t' ' '
}

# A shell for each file, as Fanfold starts one. The results wait in files, so that they come in input order.
run_each() {
  printf '%s\0' "${files[@]}" | xargs -0 -P "$cores" -n 1 sh -c 'md5sum < "$1" > "part.${1##*/}"' sh
  cat part.*
}

# md5sum prints the path that it is given, so these are spelled as Fanfold spells the files of the input ".".
dotted_paths() { printf '%s\0' "$input"/./*; }

# Each md5sum writes its one line at once, so they can share a pipe. The sort restores the order of the input.
run_each_tiny() { dotted_paths | xargs -0 -P "$cores" -n 1 md5sum | sort -k 2; }

run_each_tiny_by_parallel() { dotted_paths | parallel -0 -k md5sum; }

unique_share() { sort -u -S 4G --parallel=1 "$@"; }
run_dedupe_lines() {
  per_core unique_share
  sort -m -u part.*
}

run_dedupe_lines_by_awk() { mawk '!seen[$0]++' "${files[@]}"; }

run_shuffle() { cat "${files[@]}" | shuf; }

mkdir "$3"
"run_${1//-/_}" > "$3/part-0"
