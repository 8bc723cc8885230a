package dev.fanfold.storage.listing;

import dev.fanfold.protocol.RefusedException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import org.jspecify.annotations.Nullable;

/**
 * What is left of a glob at one directory of a walk. It knows {@code *}, {@code ?}, {@code [a-z]}, {@code [!a-z]},
 * {@code {a,b}}, a backslash that quotes, and {@code **} for any number of directories.
 */
public final class Glob {
    private static final String SPECIAL = "*?[{\\";
    private static final int MAX_ALTERNATIVES = 10_000;

    /** The segments that the next name may match. */
    private final Set<Segment> next = new LinkedHashSet<>();

    private boolean matchesAnything;
    private boolean matchesDirectory;

    private Glob() {}

    /** Returns how long the directories at a path's start are that hold no pattern, or -1 if it is no glob. */
    public static int literalPrefixLength(String path) {
        for (int i = 0; i < path.length(); i++) {
            if (SPECIAL.indexOf(path.charAt(i)) >= 0) {
                return path.lastIndexOf('/', i) + 1;
            }
        }
        return -1;
    }

    /** Parses what follows a path's {@linkplain #literalPrefixLength literal prefix}. */
    public static Glob parse(String path, int prefixLength) {
        List<String> alternatives = new ArrayList<>();
        expandBraces(path.substring(prefixLength), alternatives);
        Glob glob = new Glob();
        for (String alternative : alternatives) {
            String[] names = alternative.split("/+", -1);
            boolean directory = alternative.endsWith("/") || alternative.endsWith("/.");
            Segment segment = null;
            for (int i = names.length - 1; i >= 0; i--) {
                if (!names[i].isEmpty() && !names[i].equals(".")) {
                    segment = new Segment(names[i], segment, directory);
                }
            }
            boolean absolute = prefixLength == 0 && alternative.startsWith("/");
            if (segment == null || absolute || Arrays.asList(names).contains("..")) {
                // No walk down from the prefix would meet it, and the other alternatives would hide the loss.
                throw new RefusedException("The glob " + path + " matches only below the directory where its pattern"
                        + " starts. Give '" + path.substring(0, prefixLength) + alternative + "' as an input of its own"
                        + (alternative.contains("..") ? ", with no '..' after a pattern." : "."));
            }
            glob.expect(segment);
        }
        return glob;
    }

    /** Returns whether the names so far match the whole glob. */
    public boolean matches(boolean directory) {
        return matchesAnything || (directory && matchesDirectory);
    }

    /** Returns whether longer paths can match. */
    public boolean goesOn() {
        return !next.isEmpty();
    }

    /**
     * Returns what is left after one more name.
     *
     * @param hidden whether only a segment that spells out the name's first character may match it
     * @param descend whether {@code **} may pass through it
     */
    public Glob after(String name, boolean hidden, boolean descend) {
        Glob rest = new Glob();
        for (Segment segment : next) {
            if (segment.anyDepth && descend && !hidden) {
                rest.expect(segment);
            }
            boolean allowed = !hidden || segment.text.charAt(0) == name.charAt(0);
            if (allowed && segment.matches(name)) {
                if (segment.following != null) {
                    rest.expect(segment.following);
                } else if (segment.directoryOnly) {
                    rest.matchesDirectory = true;
                } else {
                    rest.matchesAnything = true;
                }
            }
        }
        return rest;
    }

    private void expect(Segment segment) {
        next.add(segment);
        if (segment.anyDepth && segment.following != null) {
            expect(segment.following);
        }
    }

    private static void expandBraces(String pattern, List<String> into) {
        List<Integer> cuts = new ArrayList<>();
        int depth = 0;
        for (int at = 0; at < pattern.length(); at++) {
            char character = pattern.charAt(at);
            if (character == '\\') {
                at++;
            } else if ((character == '{' && depth++ == 0) || (character == ',' && depth == 1)) {
                cuts.add(at);
            } else if (character == '}' && depth > 0 && --depth == 0) {
                cuts.add(at);
                for (int i = 1; i < cuts.size(); i++) {
                    String choice = pattern.substring(cuts.get(i - 1) + 1, cuts.get(i));
                    expandBraces(pattern.substring(0, cuts.get(0)) + choice + pattern.substring(at + 1), into);
                }
                return;
            }
        }
        if (into.size() == MAX_ALTERNATIVES) {
            throw new RefusedException("A glob's braces give more than " + MAX_ALTERNATIVES + " alternatives.");
        }
        into.add(pattern);
    }

    /** The pattern for one name. */
    private static final class Segment {
        final String text;
        final @Nullable Segment following;
        final boolean directoryOnly;
        final boolean anyDepth;
        private final Pattern pattern;

        Segment(String text, @Nullable Segment following, boolean directoryOnly) {
            this.text = text;
            this.following = following;
            this.directoryOnly = directoryOnly;
            this.anyDepth = text.equals("**");
            try {
                this.pattern = Pattern.compile(toRegex(text), Pattern.DOTALL);
            } catch (PatternSyntaxException e) {
                throw new RefusedException("'" + text + "' is not a valid glob: " + e.getDescription() + ".");
            }
        }

        /** A {@code **} that more follows matches by staying in place, not as a name. */
        boolean matches(String name) {
            return !(anyDepth && following != null) && pattern.matcher(name).matches();
        }

        /** Each star but the last commits to its shortest match, which is enough and rules out backtracking. */
        private static String toRegex(String glob) {
            StringBuilder regex = new StringBuilder("(?>");
            for (int at = 0; at < glob.length(); ) {
                int character = glob.codePointAt(at);
                at += Character.charCount(character);
                int classEnd = character == '[' ? classEnd(glob, at) : -1;
                if (character == '*') {
                    regex.append(")(?>.*?");
                } else if (character == '?') {
                    regex.append('.');
                } else if (classEnd >= 0) {
                    appendClass(glob.substring(at, classEnd), regex);
                    at = classEnd + 1;
                } else {
                    if (character == '\\' && at < glob.length()) {
                        character = glob.codePointAt(at);
                        at += Character.charCount(character);
                    }
                    appendLiteral(character, regex);
                }
            }
            return regex.append("\\z)").toString();
        }

        private static int classEnd(String glob, int start) {
            boolean negated = glob.startsWith("!", start) || glob.startsWith("^", start);
            return glob.indexOf(']', start + (negated ? 2 : 1));
        }

        private static void appendClass(String members, StringBuilder regex) {
            boolean negated = members.startsWith("!") || members.startsWith("^");
            int[] characters = members.substring(negated ? 1 : 0).codePoints().toArray();
            regex.append(negated ? "[^" : "[");
            for (int i = 0; i < characters.length; i++) {
                if (characters[i] == '-' && i > 0 && i < characters.length - 1) {
                    regex.append('-');
                } else {
                    appendLiteral(characters[i], regex);
                }
            }
            regex.append(']');
        }

        private static void appendLiteral(int character, StringBuilder regex) {
            regex.append("\\x{").append(Integer.toHexString(character)).append('}');
        }
    }
}
