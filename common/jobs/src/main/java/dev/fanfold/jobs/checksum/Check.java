package dev.fanfold.jobs.checksum;

import dev.fanfold.api.BadInputException;
import dev.fanfold.api.Codec;
import dev.fanfold.api.Counter;
import dev.fanfold.api.Group;
import dev.fanfold.api.InputFile;
import dev.fanfold.api.PairEmitter;
import dev.fanfold.api.Plan;
import dev.fanfold.api.Text;
import dev.fanfold.api.TextBuilder;
import java.io.IOException;
import java.io.InputStream;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/**
 * Checks files against a list, in three stages: gather by file what is known of it, digest it, and put the verdicts
 * back in list order. The inputs are the list and, with a root, then the root. Only files that the walk of the root
 * finds are opened, so no name in the list can lead outside it.
 */
final class Check {
    static final String DIFFERENCES = "checksum.differences";

    /** The second stage does the digesting, and the size of the list says nothing of how much that is. */
    private static final int DIGEST_TASKS = 32;

    private static final int MAX_DAMAGED_LINES = 100;
    private static final int LINE_NUMBER_BITS = 32;
    private static final Text NO_FILE = new Text();

    /**
     * One fact about a file.
     *
     * @param position of the line that states it; or one of the two marks, which sort before all lines
     * @param name as the report shows it
     * @param hex the listed digest; empty for a mark and for a damaged line
     */
    record Fact(long position, Text name, String hex) {
        static final long FOUND = -1;
        static final long IS_THE_LIST = -2;
    }

    /** A place in the report. Files that the list lacks come last, by name. */
    record Place(long position, Text name) {}

    private final Plan plan;
    private final @Nullable Root root;
    private final Counter matched;
    private final Counter differences;
    private final Digester digester = new Digester();
    private final TextBuilder line = new TextBuilder();

    Check(Plan plan, @Nullable Root root) {
        this.plan = plan;
        this.root = root;
        this.matched = plan.counter("checksum.matched");
        this.differences = plan.counter(DIFFERENCES);
    }

    void define() {
        plan.settings().defaultReducers(DIGEST_TASKS);
        plan.storedFiles()
                .map(Codec.TEXT, Codec.of(Fact.class), this::gather)
                .sortValues()
                .groups()
                .map(Codec.of(Place.class), Codec.STRING, this::judge)
                .first(Long.MAX_VALUE)
                .entries()
                .map(Codec.TEXT, (verdict, out) -> {
                    SumLine.formatVerdict(verdict.key().name(), verdict.value(), line.clear());
                    out.emit(line.text());
                })
                .write();
    }

    private void gather(InputFile file, PairEmitter<Text, Fact> out) {
        if (root != null && file.ordinal() > 0) {
            Text name = root.nameOfInput(file);
            out.emit(name, new Fact(Fact.FOUND, name, ""));
            return;
        }
        Text ownName = root == null ? null : root.nameOf(file);
        if (ownName != null) {
            out.emit(ownName, new Fact(Fact.IS_THE_LIST, ownName, ""));
        }
        try (InputStream in = file.open()) {
            readList(file, new ListReader(in), out);
        } catch (IOException e) {
            throw new BadInputException("The list " + file.name() + " cannot be read: " + Digester.reason(e));
        }
    }

    private void readList(InputFile list, ListReader lines, PairEmitter<Text, Fact> out) throws IOException {
        long sound = 0;
        int damaged = 0;
        for (String text; (text = lines.next()) != null; ) {
            long position = (long) list.ordinal() << LINE_NUMBER_BITS | lines.lineNumber();
            SumLine sum = SumLine.parse(text);
            if (sum != null) {
                sound++;
                Text name = sum.nameBytes();
                Text file = root == null ? name : root.nameOf(root.resolve(name));
                out.emit(file == null ? NO_FILE : file, new Fact(position, name, sum.hex()));
            } else if (++damaged <= MAX_DAMAGED_LINES) {
                Text place = line.clear()
                        .append(list.name())
                        .append(", line ")
                        .append(lines.lineNumber())
                        .text();
                out.emit(NO_FILE, new Fact(position, place, ""));
            } else {
                throw notAList(list, "more than " + MAX_DAMAGED_LINES + " of its lines are damaged");
            }
        }
        if (sound == 0) {
            throw notAList(list, "no line holds a digest and a name");
        }
    }

    private static BadInputException notAList(InputFile list, String reason) {
        return new BadInputException(
                list.name() + " is not a list of md5, sha1, sha256 or sha512 sums: " + reason + ".");
    }

    private void judge(Group<Text, Fact> file, PairEmitter<Place, String> out) {
        boolean found = false;
        boolean expected = false;
        for (Fact fact : file.values()) {
            if (fact.position() == Fact.FOUND) {
                found = true;
                continue;
            }
            expected = true;
            if (fact.position() != Fact.IS_THE_LIST) {
                String verdict = verdict(file.key(), fact, found);
                (verdict.equals("OK") ? matched : differences).increment();
                out.emit(new Place(fact.position(), fact.name()), verdict);
            }
        }
        if (!expected) {
            differences.increment();
            out.emit(new Place(Long.MAX_VALUE, file.key()), "FAILED not in the list");
        }
    }

    private String verdict(Text name, Fact listed, boolean found) {
        Algorithm algorithm = Algorithm.withHexDigits(listed.hex().length());
        if (algorithm == null) {
            return "FAILED damaged line";
        }
        if (root != null && !found) {
            return "FAILED open or read";
        }
        InputFile file = root == null ? plan.task().resolve(name) : root.resolve(name);
        try (InputStream in = file.open()) {
            byte[] digest = digester.digest(in, algorithm);
            return HexFormat.of().formatHex(digest).equalsIgnoreCase(listed.hex()) ? "OK" : "FAILED";
        } catch (IOException e) {
            plan.task().log(listed.name() + ": " + Digester.reason(e));
            return "FAILED open or read";
        }
    }
}
