import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.*;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapred.FileSplit;
import org.apache.hadoop.mapred.TextInputFormat;
import org.apache.spark.SparkConf;
import org.apache.spark.api.java.JavaHadoopRDD;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.api.java.function.FlatMapFunction;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.SparkSession;
import scala.Tuple2;

/** SparkPeer WORKLOAD INPUT_DIR OUTPUT_DIR: Spark in local mode on all cores. */
public class SparkPeer {
    static final int PARTS = 2 * Runtime.getRuntime().availableProcessors();

    public static void main(String[] args) throws Exception {
        String in = args[1], out = args[2];
        FileSystem.getLocal(new Configuration()).setWriteChecksum(false);
        SparkConf conf = new SparkConf().setMaster("local[*]").setAppName("peer")
                .set("spark.driver.host", "127.0.0.1")
                .set("spark.driver.bindAddress", "127.0.0.1")
                .set("spark.ui.enabled", "false")
                .set("spark.serializer", "org.apache.spark.serializer.KryoSerializer")
                .set("spark.sql.shuffle.partitions", "" + PARTS)
                .set("spark.shuffle.compress", "false") // the shuffle crosses no network
                .set("spark.shuffle.spill.compress", "false")
                .set("spark.shuffle.file.buffer", "1m")
                .set("spark.hadoop.fs.local.block.size", "" + (256 << 20))
                .set("spark.hadoop.mapreduce.fileoutputcommitter.algorithm.version", "2");
        try (JavaSparkContext spark = new JavaSparkContext(conf)) {
            switch (args[0]) {
                case "wordcount" -> wordcount(in, out);
                case "index" -> index(spark, in, out);
                case "grep" -> grep(spark, in, out);
                case "sort" -> sql().read().text(in).sort("value").write().text(out);
                case "aggregate" -> aggregate(spark, in, out);
                case "checksum" -> checksum(spark, in, out);
                case "join" -> join(in, out);
                case "schedule" -> schedule(spark, out);
                default -> throw new IllegalArgumentException(args[0]);
            }
        }
    }

    static SparkSession sql() { return SparkSession.builder().getOrCreate(); }

    static void wordcount(String in, String out) {
        FlatMapFunction<String, String> split = line -> words(line).iterator();
        sql().read().textFile(in).flatMap(split, Encoders.STRING())
                .groupBy("value").count().selectExpr("concat_ws(' ', value, count)").write().text(out);
    }

    static void index(JavaSparkContext spark, String in, String out) {
        var lines = (JavaHadoopRDD<LongWritable, Text>) spark.hadoopFile(in, TextInputFormat.class, LongWritable.class, Text.class);
        lines.mapPartitionsWithInputSplit((split, rows) -> {
            String file = ((FileSplit) split).getPath().getName();
            Set<String> seen = new HashSet<>();
            rows.forEachRemaining(row -> seen.addAll(words(row._2().toString())));
            return seen.stream().map(word -> new Tuple2<>(word, file)).iterator();
        }, false).mapToPair(pair -> pair).groupByKey(PARTS).map(pair -> {
            Set<String> files = new TreeSet<>();
            pair._2().forEach(files::add);
            return pair._1() + " " + files.size() + " " + String.join(",", files);
        }).saveAsTextFile(out);
    }

    static void grep(JavaSparkContext spark, String in, String out) {
        Pattern pattern = Pattern.compile("[A-Z][a-z]+ing [0-9]+");
        spark.textFile(in).filter(line -> line.contains("ing ") && pattern.matcher(line).find()).saveAsTextFile(out);
    }

    /** Only the url is ever quoted, so the user is field 2 and the bytes are the last field. */
    static void aggregate(JavaSparkContext spark, String in, String out) {
        spark.textFile(in).filter(line -> !line.startsWith("time,")).mapToPair(line -> {
            int user = line.indexOf(',') + 1;
            long bytes = Long.parseLong(line, line.lastIndexOf(',') + 1, line.length(), 10);
            return new Tuple2<>(line.substring(user, line.indexOf(',', user)), new long[] {1, bytes});
        }).reduceByKey((a, b) -> {
            a[0] += b[0];
            a[1] += b[1];
            return a;
        }, PARTS).map(user -> user._1() + " " + user._2()[0] + " " + user._2()[1]).saveAsTextFile(out);
    }

    /** The users lie beside the events, and are broadcast, so that no event is shuffled. */
    static void join(String in, String out) {
        var events = sql().read().option("header", true)
                .schema("time LONG, user STRING, country STRING, url STRING, status INT, bytes LONG").csv(in);
        var users = sql().read().option("header", true)
                .schema("user STRING, plan STRING").csv(Path.of(in).resolveSibling("users").toString());
        events.join(users.hint("broadcast"), "user").groupBy("plan").sum("bytes").toDF("plan", "total")
                .selectExpr("concat_ws(' ', plan, total)").write().text(out);
    }

    /** The driver lists the files, which is much faster than Spark's binaryFile source. */
    static void checksum(JavaSparkContext spark, String in, String out) throws Exception {
        List<String> paths;
        try (var files = Files.find(Path.of(in), Integer.MAX_VALUE, (path, file) -> file.isRegularFile())) {
            paths = files.map(path -> Path.of(in).relativize(path).toString()).sorted().toList();
        }
        spark.parallelize(paths, PARTS).map(path -> {
            byte[] md5 = MessageDigest.getInstance("MD5").digest(Files.readAllBytes(Path.of(in, path)));
            return HexFormat.of().formatHex(md5) + "  " + path;
        }).saveAsTextFile(out);
    }

    /** Times warm jobs whose tasks do nothing. */
    static void schedule(JavaSparkContext spark, String out) throws Exception {
        double large = medianSeconds(spark, 10_000, 2, 3), small = medianSeconds(spark, 8, 200, 201);
        Files.writeString(Files.createDirectories(Path.of(out)).resolve("part-0"),
                String.format(Locale.ROOT, "10000-task job: %.0f tasks/s%n8-task job: %.1f ms%n", 10_000 / large, 1000 * small));
    }

    static double medianSeconds(JavaSparkContext spark, int tasks, int warmUps, int runs) {
        JavaRDD<Integer> job = spark.parallelize(Collections.nCopies(tasks, 0), tasks);
        double[] seconds = new double[runs];
        for (int i = -warmUps; i < runs; i++) {
            long start = System.nanoTime();
            job.count();
            if (i >= 0) seconds[i] = (System.nanoTime() - start) / 1e9;
        }
        Arrays.sort(seconds);
        return seconds[runs / 2];
    }

    static List<String> words(String line) {
        List<String> words = new ArrayList<>(16);
        int start = 0;
        for (int i = 0, next; i <= line.length(); i = next) {
            int c = i < line.length() ? line.codePointAt(i) : ' ';
            next = i + Character.charCount(c);
            if (Character.isLetter(c)) continue;
            if (i > start) words.add(line.substring(start, i));
            start = next;
        }
        return words;
    }
}
