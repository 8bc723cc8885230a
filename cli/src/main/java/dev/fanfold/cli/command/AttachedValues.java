package dev.fanfold.cli.command;

/**
 * Carries a short option's attached value through picocli, which drops a leading equals sign and a value that is all
 * blank, as in {@code -t=} or {@code -t} and a tab. Those characters travel as lone surrogates, which no decoded
 * argument holds.
 */
final class AttachedValues {
    private static final int SHIFT = Character.MIN_LOW_SURROGATE;

    private AttachedValues() {}

    static String protect(String argument) {
        // Whoever writes -o=out does not want a directory named =out.
        if (!argument.startsWith("-") || argument.startsWith("--") || argument.startsWith("-o=")) {
            return argument;
        }
        char[] characters = argument.toCharArray();
        for (int at = 0; at < characters.length; at++) {
            if (characters[at] == '=' || characters[at] <= ' ') {
                characters[at] = (char) (characters[at] + SHIFT);
            }
        }
        return new String(characters);
    }

    static String reveal(String text) {
        StringBuilder plain = new StringBuilder(text.length());
        for (int at = 0; at < text.length(); at = text.offsetByCodePoints(at, 1)) {
            int next = text.codePointAt(at);
            plain.appendCodePoint(next >= SHIFT && next <= SHIFT + '=' ? next - SHIFT : next);
        }
        return plain.toString();
    }
}
