import java.nio.file.Path;
import java.util.SplittableRandom;

/**
 * MakeStations SET DIR MIB: writes rows of {@code name;-12.3} for 413 weather stations, in the shape of the One Billion Row
 * Challenge. Names have 3 to 26 bytes, and about 8 on average. It is compiled together with MakeData.
 */
public class MakeStations {
    static final int STATIONS = 413;
    static final int ROW_BYTES = 14;

    public static void main(String[] args) {
        long perFile = (Long.parseLong(args[2]) << 20) / ROW_BYTES / MakeData.FILES;
        SplittableRandom naming = MakeData.random(10, 0);
        String[] names = new String[STATIONS];
        for (int station = 0; station < STATIONS; station++) {
            int length = naming.nextInt(30) == 0 ? 14 + naming.nextInt(12) : 3 + naming.nextInt(5) + naming.nextInt(6);
            StringBuilder name = new StringBuilder().append((char) ('A' + station % 26)).append((char) ('a' + station / 26));
            while (name.length() < length) name.append(naming.nextInt(100) == 0 ? '\u00e9' : (char) ('a' + naming.nextInt(26)));
            names[station] = name + ";";
        }
        MakeData.inParallel(MakeData.FILES, file -> {
            SplittableRandom random = MakeData.random(11, file);
            try (MakeData.Out out = new MakeData.Out(Path.of(args[1], "stations-" + file + ".csv"))) {
                out.put("station;degrees\n");
                for (long row = 0; row < perFile; row++) {
                    int station = random.nextInt(STATIONS);
                    long tenths = Math.round(station * 37 % 300 + 100 * random.nextGaussian());
                    out.put(names[station] + (tenths < 0 ? "-" : "") + Math.abs(tenths) / 10 + "." + Math.abs(tenths) % 10 + "\n");
                }
            }
        });
    }
}
