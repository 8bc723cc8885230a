# Mapper: turns a web server's access log into CLIENT<TAB>BYTES<TAB>PATH. A size of "-" counts as 0.
BEGIN { OFS = "\t" }
NF >= 10 { print $1, ($10 == "-" ? 0 : $10), $7 }
