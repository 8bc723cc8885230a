import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.SplittableRandom;

/**
 * MakeLog SET DIR MIB: writes the access log of a package mirror, or a table to join it with, as CSV.
 * The bytes depend only on the size. It is compiled together with MakeData.
 */
public class MakeLog {
    static final int PACKAGES = 60_000;
    static final int HOSTS = 400;
    /** Gives the accounts about a quarter of the log's bytes. */
    static final int USERS_PER_MIB = 2_900;
    static final long START = Instant.parse("2027-01-02T00:00:00Z").toEpochMilli();
    static final DateTimeFormatter TIME = DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSS'Z'").withZone(ZoneOffset.UTC);

    static final String[] COUNTRIES = "US US US US IN IN CN CN DE DE BR GB FR JP MX ID NG CA ES IT KR SE PL NL AU".split(" ");
    static final String[] SECTIONS = "admin devel doc games graphics libs libdevel net python science text utils web".split(" ");
    static final String[] WORDS = ("cache client retry mirror slow stale index timeout proxy upstream café signature archive"
            + " daemon library tools server data plugin parser shared runtime").split(" ");

    public static void main(String[] args) throws IOException {
        Path folder = Path.of(args[1]);
        int mib = Integer.parseInt(args[2]), users = mib * USERS_PER_MIB;
        switch (args[0]) {
            case "log" -> log(folder, ((long) mib << 20) / MakeData.FILES, users);
            case "packages" -> packages(folder.resolve("packages.csv"));
            case "accounts" -> accounts(folder.resolve("accounts.csv"), users);
            default -> throw new IllegalArgumentException(args[0]);
        }
    }

    /** Times rise strictly through the files, so the peers can restore the order of the rows from them. */
    static void log(Path folder, long fileSize, int userCount) {
        MakeData.Zipf users = new MakeData.Zipf(userCount, 0.8);
        // The rarest packages are not in the table.
        MakeData.Zipf packages = new MakeData.Zipf(PACKAGES * 5 / 4, 0.9);
        String[] paths = {"/pool/main/", "/pool/main/", "/dists/stable/", "/search/", "/api/v1/packages/", "/api/v2/files/"};
        String[] statuses = "200 200 200 200 200 200 200 200 200 200 200 200 200 200 206 301 304 404 500 503".split(" ");
        MakeData.inParallel(MakeData.FILES, file -> {
            SplittableRandom random = MakeData.random(6, file);
            try (MakeData.Out out = new MakeData.Out(folder.resolve("log-" + file + ".csv"))) {
                out.put("ts,host,user,country,url,pkg,status,bytes,ms,note\n");
                // A row has over 64 bytes and takes at most 64 ms, so a file ends before the next one starts.
                for (long time = START + file * fileSize; out.size < fileSize; time += 1 + random.nextInt(64)) {
                    long user = userId(users.next(random));
                    int micros = 200 + random.nextInt(4000 << random.nextInt(10));
                    out.put(TIME.format(Instant.ofEpochMilli(time)) + ",edge-" + random.nextInt(HOSTS) + ",u" + user + ','
                            + COUNTRIES[(int) (user % 997 % COUNTRIES.length)] + ',' + pick(paths, random) + random.nextInt(1_000_000) + ','
                            + packageName(packages.next(random)) + ',' + pick(statuses, random) + ','
                            + random.nextInt(256 << random.nextInt(16)) + ','
                            + micros / 1000 + '.' + Integer.toString(1000 + micros % 1000).substring(1) + ','
                            + (random.nextInt(10) == 0 ? freeText(random) : "") + '\n');
                }
            }
        });
    }

    static void packages(Path file) throws IOException {
        SplittableRandom random = MakeData.random(7, 0);
        try (MakeData.Out out = new MakeData.Out(file)) {
            out.put("Package,Version,Section,Size\n");
            for (int rank = 0; rank < PACKAGES; rank++) {
                out.put(packageName(rank) + ',' + random.nextInt(12) + '.' + random.nextInt(30) + '-' + (1 + random.nextInt(5)) + ','
                        + pick(SECTIONS, random) + ',' + random.nextInt(64 << random.nextInt(12)) + '\n');
            }
        }
    }

    /** Leaves out one user in twenty. */
    static void accounts(Path file, int users) throws IOException {
        SplittableRandom random = MakeData.random(8, 0);
        String[] plans = {"free", "free", "free", "solo", "team", "enterprise", "trial"};
        try (MakeData.Out out = new MakeData.Out(file)) {
            out.put("user,plan,email,company,token\n");
            for (int row = 0; row < users; row++) {
                // A step by a prime keeps the busy users from lying together.
                int rank = (int) (row * 1_000_000_007L % users);
                if (rank % 20 == 19) continue;
                out.put("u" + userId(rank) + ',' + pick(plans, random) + ',' + pick(WORDS, random) + random.nextInt(100_000) + '@'
                        + pick(SECTIONS, random) + ".example," + pick(WORDS, random) + ' ' + pick(WORDS, random) + " Ltd,k"
                        + Long.toHexString(random.nextLong()) + Long.toHexString(random.nextLong()) + '\n');
            }
        }
    }

    /** One-to-one, and hides the rank. */
    static long userId(int rank) { return rank * 736_878_707L % 1_000_000_000; }

    static String packageName(int rank) { return (rank % 3 == 0 ? "lib" : "") + SECTIONS[rank % SECTIONS.length] + '-' + Integer.toString(rank, 36); }

    static String freeText(SplittableRandom random) {
        StringBuilder text = new StringBuilder("\"").append(pick(WORDS, random)).append(',');
        for (int words = 2 + random.nextInt(8); words > 0; words--) {
            String quote = random.nextInt(12) == 0 ? "\"\"" : "";
            text.append(' ').append(quote).append(pick(WORDS, random)).append(quote);
        }
        return text.append('"').toString();
    }

    static String pick(String[] choices, SplittableRandom random) { return choices[random.nextInt(choices.length)]; }
}
