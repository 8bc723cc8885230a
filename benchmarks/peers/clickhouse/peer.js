// peer.js WORKLOAD INPUT_DIR OUTPUT_DIR: each workload is one statement on ClickHouse in this process.
const fs = require("node:fs");
const os = require("node:os");
const chdb = require("chdb");

const [workload, input, output] = process.argv.slice(2);
const quote = (text) => `'${text.replace(/['\\]/g, "\\$&")}'`;
const inStore = input.startsWith("s3://");
const names = inStore ? [] : fs.readdirSync(input).sort();

// A list of names is read in its order, and a * in the directory's.
const files = quote(names.length === 1 ? `${input}/${names[0]}` : `${input}/{${names.join(",")}}`);
const { AWS_ENDPOINT_URL, AWS_ACCESS_KEY_ID, AWS_SECRET_ACCESS_KEY } = process.env;
const objects = () => [`${AWS_ENDPOINT_URL}/${input.slice("s3://".length)}/*`, AWS_ACCESS_KEY_ID, AWS_SECRET_ACCESS_KEY];
const lines = inStore ? `s3(${objects().map(quote).join(", ")}, 'LineAsString')` : `file(${files}, LineAsString)`;
const csv = (path, columns) => `file(${path}, CSVWithNames, ${quote(columns)})`;
const into = (name, format) => `INSERT INTO FUNCTION file(${quote(`${output}/${name}`)}, ${format})`;
const intoLines = into("part-0", "LineAsString");
const intoCsv = into("part-0.csv", "CSVWithNames");

// Columns that only pass through from CSV to CSV are read as text.
function log(types = {}) {
  const columns = "ts host user country url pkg status bytes ms note".split(" ");
  return csv(files, columns.map((name) => `${name} ${types[name] ?? "String"}`).join(", "));
}

// One stream keeps the order of the rows. Parsing and encoding still use every core.
const inOrder = [
  `max_streams_to_max_threads_ratio = ${1 / os.availableParallelism()}`,
  "parallelize_output_from_storages = 0",
  "input_format_parquet_preserve_order = 1",
  "query_plan_join_swap_table = false",
  "join_algorithm = 'hash'",
];
const parquet = ["output_format_parquet_compression_method = 'snappy'", "output_format_parquet_write_bloom_filter = 0"];
// The basic parser of times is the faster, and takes no zone.
const basicTimes = "cast_string_to_date_time_mode = 'basic'";
const parsedTime = "left(ts, 23)::DateTime64(3, 'UTC') AS ts";
const tokens = (aggregate) => `SELECT arrayJoin(splitByChar(' ', line)) AS token, ${aggregate} FROM ${lines} GROUP BY token`;
const word = "arrayJoin(extractAll(token, '\\\\p{L}+')) AS word";
const fileNames = `[${names.map(quote).join(", ")}]`;

const statements = {
  // Splitting at spaces and grouping first leaves the regex only the distinct tokens.
  wordcount: [
    `${intoLines} SELECT concat(word, ' ', total)
     FROM (SELECT ${word}, sum(n) AS total FROM (${tokens("count() AS n")}) GROUP BY word)`,
  ],
  // A set of files is a bit mask, so this takes at most 64 files.
  index: [
    `${intoLines} SELECT concat(word, ' ', bitCount(mask), ' ',
       arrayStringConcat(arrayMap(bit -> ${fileNames}[bit + 1], bitPositionsToArray(mask)), ','))
     FROM (SELECT ${word}, groupBitOr(bits) AS mask
           FROM (${tokens(`groupBitOr(bitShiftLeft(1::UInt64, indexOf(${fileNames}, _file) - 1)) AS bits`)})
           GROUP BY word)`,
  ],
  sort: [`${intoLines} SELECT line FROM ${lines} ORDER BY line`],
  aggregate: [
    `${intoLines} SELECT concat(user, ' ', count(), ' ', sum(bytes)) FROM ${csv(files, "user String, bytes Int64")} GROUP BY user`,
  ],
  "aggregate-jsonl": [
    `${intoLines} SELECT concat(user, ' ', count(), ' ', sum(bytes))
     FROM file(${files}, JSONEachRow, 'user String, bytes Int64') GROUP BY user`,
  ],
  "dedupe-lines": [`${intoLines} SELECT DISTINCT line FROM ${lines}`],
  "dedupe-text": [
    `${into("part-0.jsonl", "JSONEachRow")} SELECT DISTINCT ON (text) * FROM file(${files}, JSONEachRow, 'id String, text String')`,
  ],
  shuffle: [`${intoLines} SELECT line FROM ${lines} ORDER BY rand64()`],
  "convert-to-parquet": [
    `${into("part-0.parquet", "Parquet")} SELECT * REPLACE (${parsedTime})
     FROM ${log({ status: "Int32", bytes: "Int64", ms: "Float64" })}`,
    ...inOrder, ...parquet, basicTimes,
  ],
  "convert-to-csv": [`${intoCsv} SELECT * FROM file(${files}, Parquet)`, ...inOrder],
  "convert-partitioned": [
    `${into("country={_partition_id}/part-0.parquet", "Parquet")} PARTITION BY country SELECT ${parsedTime}, url, country
     FROM file(${files}, JSONEachRow, 'ts String, url String, country String, status Int32') WHERE status >= 500`,
    ...parquet, basicTimes,
  ],
  "groupby-percentiles": [
    `${intoCsv} SELECT hour AS "hour(ts)", count, quantiles[1] AS median_ms, quantiles[2] AS p95_ms
     FROM (SELECT left(ts, 13) AS hour, count() AS count, quantilesExactInclusive(0.5, 0.95)(ms) AS quantiles
           FROM ${csv(files, "ts String, url String, ms Float64")} WHERE startsWith(url, '/api/') GROUP BY hour)`,
  ],
  "groupby-parquet": [
    `${intoCsv} SELECT user, count() AS count, sum(bytes) AS sum_bytes
     FROM file(${files}, Parquet, 'user String, bytes Int64') GROUP BY user`,
  ],
  "groupby-few-keys": [
    `${intoCsv} SELECT host, min(ms) AS min_ms, avg(ms) AS mean_ms, max(ms) AS max_ms
     FROM ${csv(files, "host String, ms Float64")} GROUP BY host`,
  ],
  // The setting for the separator holds for the output too, so its lines are put together as text.
  "groupby-stations": [
    `${into("part-0.csv", "TSVRawWithNames")}
     SELECT concatWithSeparator(',', station, min(degrees), avg(degrees), max(degrees)) AS "station,min_degrees,mean_degrees,max_degrees"
     FROM ${csv(files, "station String, degrees Float64")} GROUP BY station`,
    "format_csv_delimiter = ';'",
  ],
  "sort-by": [`${intoCsv} SELECT * FROM ${log({ bytes: "Int64" })} ORDER BY bytes DESC, user, ts`],
  "join-small": [
    `${intoCsv} SELECT log.*, Version, Section, Size FROM ${log()} AS log
     LEFT JOIN file(${quote(`${input}/../packages-parquet/packages.parquet`)}, Parquet) AS packages ON pkg = Package`,
    ...inOrder,
  ],
  "join-large": [
    `${intoCsv} SELECT log.*, plan, email, company, token FROM ${log()} AS log
     JOIN ${csv(quote(`${input}/../accounts/accounts.csv`), "user String, plan String, email String, company String, token String")}
     AS accounts ON log.user = accounts.user`,
    ...inOrder,
  ],
};

const [statement, ...settings] = statements[workload];
fs.mkdirSync(output);
chdb.query(`${statement} SETTINGS ${["format_csv_null_representation = ''", ...settings].join(", ")}`, "CSV");
