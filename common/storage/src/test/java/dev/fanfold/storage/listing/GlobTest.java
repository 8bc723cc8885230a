package dev.fanfold.storage.listing;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.FileSystems;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** Random globs against the JDK's matcher, which is given one name at a time since its {@code **} differs. */
class GlobTest {
    private static final List<String> PIECES = List.of(
            "a", "b", "-", "*", "*", "*", "?", "[ab]", "[!a]", "[a-c]", "[a-]", "[*?]", "\\*", "\\[", "{a,bb}",
            "{a*,?}", "+", "$", "a.");
    private static final String LETTERS = "aaabbbc-*[+$.";

    private final Random random = new Random(1);

    @Test
    void agreesWithTheJdk() {
        int matched = 0;
        for (int round = 0; round < 1_000; round++) {
            List<String> segments = new ArrayList<>();
            for (int count = 1 + random.nextInt(3); segments.size() < count; ) {
                segments.add(segments.size() < count - 1 && random.nextInt(3) == 0 ? "**" : segment());
            }
            String pattern = String.join("/", segments);
            Glob glob = Glob.parse(pattern, 0);
            for (int tries = 0; tries < 20; tries++) {
                List<String> names = names();
                Glob rest = glob;
                for (String name : names) {
                    rest = rest.after(name, false, true);
                }
                boolean expected = matches(segments, names);
                assertThat(rest.matches(false)).as("%s on %s", pattern, names).isEqualTo(expected);
                matched += expected ? 1 : 0;
            }
        }
        assertThat(matched).isGreaterThan(200);
    }

    private static boolean matches(List<String> segments, List<String> names) {
        if (segments.isEmpty() || names.isEmpty()) {
            return segments.isEmpty() && names.isEmpty();
        }
        List<String> laterSegments = segments.subList(1, segments.size());
        List<String> laterNames = names.subList(1, names.size());
        if (segments.get(0).equals("**")) {
            return matches(laterSegments, names) || matches(segments, laterNames);
        }
        PathMatcher first = FileSystems.getDefault().getPathMatcher("glob:" + segments.get(0));
        return first.matches(Path.of(names.get(0))) && matches(laterSegments, laterNames);
    }

    private String segment() {
        StringBuilder segment = new StringBuilder();
        for (int left = random.nextInt(4); left >= 0; left--) {
            segment.append(PIECES.get(random.nextInt(PIECES.size())));
        }
        return segment.toString().equals("**") ? "*" : segment.toString();
    }

    private List<String> names() {
        List<String> names = new ArrayList<>();
        for (int count = 1 + random.nextInt(3); names.size() < count; ) {
            StringBuilder name = new StringBuilder();
            for (int left = random.nextInt(4); left >= 0; left--) {
                name.append(LETTERS.charAt(random.nextInt(LETTERS.length())));
            }
            names.add(name.toString());
        }
        return names;
    }
}
