package dev.fanfold.jobs.similarity;

import dev.fanfold.api.Text;
import java.text.Normalizer;

/** What cutting a text into words must know of a character, as the bits of an int. They are worked out at its first use. */
final class Letters {
    /** A letter or a digit, which joins those beside it. */
    static final int JOINS = 1 << 24;

    /** A letter of a script that is written without spaces, which is a word by itself. */
    static final int ALONE = 1 << 25;

    /** A combining mark, which belongs to the word before it. */
    static final int MARK = 1 << 26;

    /** Normalising neither changes it nor joins it to the character before it. */
    static final int STABLE = 1 << 27;

    /** Masks the character in lower case. */
    static final int LOWER = (1 << 21) - 1;

    private static final int KNOWN = 1 << 28;
    private static final int FIRST_UNSPACED = 0x0E00;

    /** Threads may race to fill it, since all write the same. */
    private static final int[] TRAITS = new int[0x20000];

    private Letters() {}

    static int traitsOf(int character) {
        int traits = character < TRAITS.length ? TRAITS[character] : 0;
        if (traits == 0) {
            traits = workOut(character);
            if (character < TRAITS.length) {
                TRAITS[character] = traits;
            }
        }
        return traits;
    }

    private static int workOut(int character) {
        int kind = Character.isLetterOrDigit(character) ? JOINS : Text.isWordPart(character) ? MARK : 0;
        if (Character.isLetter(character) && character >= FIRST_UNSPACED && isUnspaced(character)) {
            kind = ALONE;
        }
        // Hangul's vowels and final consonants are letters, and yet compose with what comes before them.
        boolean composes = kind == MARK || (character >= 0x1160 && character <= 0x11FF);
        boolean stable = !composes && Normalizer.isNormalized(Character.toString(character), Normalizer.Form.NFKC);
        return KNOWN | kind | (stable ? STABLE : 0) | (character == 'ς' ? 'σ' : Character.toLowerCase(character));
    }

    private static boolean isUnspaced(int character) {
        return switch (Character.UnicodeScript.of(character)) {
            case HAN,
                    HIRAGANA,
                    KATAKANA,
                    BOPOMOFO,
                    YI,
                    THAI,
                    LAO,
                    KHMER,
                    MYANMAR,
                    TIBETAN,
                    TAI_LE,
                    NEW_TAI_LUE,
                    TAI_THAM,
                    TAI_VIET,
                    JAVANESE,
                    BALINESE -> true;
            default -> false;
        };
    }
}
