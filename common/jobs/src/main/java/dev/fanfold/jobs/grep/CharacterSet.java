package dev.fanfold.jobs.grep;

import java.util.BitSet;
import java.util.List;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** The characters that one place of a pattern accepts: some that are listed, and those of named classes. */
final class CharacterSet {
    /** Stands for a byte that is not UTF-8. Only sets that are defined by what they exclude hold it. */
    static final int INVALID = Character.MAX_CODE_POINT + 1;

    static final CharacterSet ANY = new CharacterSet(new BitSet(), List.of(), true);

    private static final int CAPITAL_SIGMA = 0x3A3;
    private static final int FINAL_SIGMA = 0x3C2;

    private final BitSet listed;
    private final List<IntPredicate> classes;
    private final boolean negated;

    CharacterSet(BitSet listed, List<IntPredicate> classes, boolean negated) {
        this.listed = listed;
        this.classes = classes;
        this.negated = negated;
    }

    boolean contains(int character) {
        boolean found = listed.get(character);
        for (int i = 0; !found && i < classes.size(); i++) {
            found = classes.get(i).test(character);
        }
        return found != negated;
    }

    /** Returns all members, or null if the set is not a plain list. */
    @Nullable
    BitSet members() {
        return negated || !classes.isEmpty() ? null : listed;
    }

    /** Returns the characters in each of their cases. No ASCII letter counts as a case of one that is not ASCII. */
    static BitSet inEveryCase(BitSet characters) {
        BitSet all = (BitSet) characters.clone();
        for (int character = characters.nextSetBit(0);
                character >= 0;
                character = characters.nextSetBit(character + 1)) {
            int upper = Character.toUpperCase(character);
            int[] cases = {
                upper,
                Character.toLowerCase(character),
                Character.toLowerCase(upper),
                Character.toTitleCase(character),
                upper == CAPITAL_SIGMA ? FINAL_SIGMA : upper
            };
            for (int other : cases) {
                if ((other < 0x80) == (character < 0x80)) {
                    all.set(other);
                }
            }
        }
        return all;
    }

    static boolean isWord(int character) {
        return character == '_' || isAlphanumeric(character);
    }

    /** Returns the test for a POSIX class beyond ASCII, or null if there is none of that name. */
    static @Nullable IntPredicate namedClass(String name, boolean ignoreCase) {
        return switch (name) {
            case "alpha" -> Character::isAlphabetic;
            case "upper" -> ignoreCase ? Character::isAlphabetic : Character::isUpperCase;
            case "lower" -> ignoreCase ? Character::isAlphabetic : Character::isLowerCase;
            case "alnum" -> CharacterSet::isAlphanumeric;
            case "space" -> CharacterSet::isSpace;
            case "blank" -> character -> character == '\t' || (isSpace(character) && Character.isSpaceChar(character));
            case "cntrl" -> Character::isISOControl;
            case "print" -> CharacterSet::isPrintable;
            case "graph" -> character -> isPrintable(character) && !isSpace(character);
            case "punct" -> character -> isPrintable(character) && !isSpace(character) && !isAlphanumeric(character);
            default -> null;
        };
    }

    static boolean isSpace(int character) {
        // Java counts the four information separators as white space, and POSIX does not.
        return Character.isWhitespace(character) && (character < 0x1C || character > 0x1F);
    }

    private static boolean isAlphanumeric(int character) {
        return Character.isAlphabetic(character) || Character.isDigit(character);
    }

    private static boolean isPrintable(int character) {
        return Character.isDefined(character) && !Character.isISOControl(character);
    }
}
