# Reducer: keeps the first two lines of each key. Joining "" makes awk compare keys such as 1 and 01 as text.
BEGIN { FS = "\t" }
$1 "" != key { key = $1 ""; seen = 0 }
++seen <= 2
