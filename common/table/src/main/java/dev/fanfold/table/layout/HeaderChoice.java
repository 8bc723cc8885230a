package dev.fanfold.table.layout;

import java.util.ArrayList;
import java.util.List;

/**
 * Which of a file's first rows is its header. That is the first, unless a later one shows two more signs of it than
 * against it, and then the one that shows most.
 *
 * @param inDoubt whether a careful reader might choose another row, or none
 */
record HeaderChoice(int row, boolean inDoubt) {
    static final HeaderChoice FIRST_ROW = new HeaderChoice(0, false);

    private static final int ENOUGH_SIGNS = 2;
    private static final int WORDS_OF_A_SENTENCE = 3;
    private static final int ROWS_TO_FIT = 3;

    static HeaderChoice among(List<HeadRow> rows) {
        HeaderChoice best = new HeaderChoice(0, !rows.isEmpty() && rows.get(0).hasAmount());
        int most = ENOUGH_SIGNS - 1;
        List<HeadRow> plain = new ArrayList<>();
        for (int row = 1; row < rows.size(); row++) {
            HeadRow above = rows.get(row - 1);
            List<HeadRow> below = rows.subList(row + 1, Math.min(rows.size(), row + 1 + ROWS_TO_FIT));
            Candidate candidate = new Candidate(plain, above, rows.get(row), below);
            int signs = candidate.signs();
            if (signs > most && !candidate.cutsATable()) {
                most = signs;
                best = new HeaderChoice(row, !candidate.isPlain());
            } else if (best.row == 0 && (signs >= ENOUGH_SIGNS || (signs > 0 && row == 1 && candidate.lone))) {
                best = new HeaderChoice(0, true);
            }
            if (!above.comment()) {
                plain.add(above);
            }
        }
        return best;
    }

    /** A row, and the signs that it is the header and those above it are titles. */
    private static final class Candidate {
        private final List<HeadRow> titles;
        private final HeadRow row;
        private final List<HeadRow> below;

        /** Each title has fewer cells filled than the row. */
        private boolean narrow = true;

        /** Each title has only its first cell filled. */
        private boolean lone;

        /** Each title is written as prose is. */
        private boolean prose = true;

        /** A blank line sets the row apart from the titles, and none from the table. */
        private final boolean apart;

        Candidate(List<HeadRow> earlier, HeadRow above, HeadRow row, List<HeadRow> below) {
            this.row = row;
            this.below = below;
            titles = new ArrayList<>(earlier);
            if (!above.comment() || couldBeHeader(above)) {
                titles.add(above);
            }
            boolean tight = !row.spaced() && (below.isEmpty() || !below.get(0).spaced());
            lone = row.filled() > 1;
            for (int i = 0; i < titles.size() && (narrow || lone || prose); i++) {
                HeadRow title = titles.get(i);
                // A header often leaves its first column unnamed.
                narrow &= title.filled() + (title.cells().get(0).isBlank() ? 1 : 0) < row.filled();
                lone &= title.width() == 1;
                prose &= title.comment() || isSentence(title) || (title.spaced() && tight);
            }
            apart = row.afterBlank() && (below.isEmpty() || !below.get(0).afterBlank());
        }

        int signs() {
            if (!(narrow || prose || apart) || !headsTheRowsBelow()) {
                return 0;
            }
            boolean namesNumbers = namesNumbers();
            return count(narrow, lone, prose, apart, namesNumbers)
                    - count(row.comment(), row.hasAmount(), row.spaced() && !namesNumbers);
        }

        /** Returns whether no one would hesitate. */
        boolean isPlain() {
            boolean confirmed = prose || apart || namesNumbers() || (titles.size() == 1 && row.filled() > 2);
            return narrow && confirmed && !titlesHoldData();
        }

        /** Returns whether the rows above are as wide as this one and have data under a header of their own. */
        boolean cutsATable() {
            return !narrow && titlesHoldData();
        }

        private boolean titlesHoldData() {
            for (int i = 1; i < titles.size(); i++) {
                if (titles.get(i).filled() > 1 && titles.get(i).hasAmount()) {
                    return true;
                }
            }
            return false;
        }

        private boolean headsTheRowsBelow() {
            for (HeadRow title : titles) {
                if (title.cells().equals(row.cells())) {
                    return false;
                }
            }
            for (HeadRow data : below) {
                if (data.cells().size() >= row.width() && data.filled() >= Math.min(2, row.filled())) {
                    return true;
                }
            }
            return below.isEmpty();
        }

        /** Returns whether the next row has numbers, each under a word. */
        private boolean namesNumbers() {
            boolean found = false;
            for (int field = 0; !below.isEmpty() && field < below.get(0).width(); field++) {
                if (below.get(0).isNumber(field)) {
                    if (field > 0
                            && (field >= row.width() || row.cells().get(field).isBlank())) {
                        return false;
                    }
                    found |= !row.isNumber(field);
                }
            }
            return found && !row.hasAmount();
        }

        /** Returns whether a comment has the shape of the row below it, as {@code # user,bytes} has. */
        private boolean couldBeHeader(HeadRow comment) {
            return comment.cells().size() == row.cells().size()
                    && !isSentence(comment)
                    && (comment.spaced() == row.spaced() || row.hasAmount());
        }

        private static boolean isSentence(HeadRow title) {
            if (title.width() != 1) {
                return false;
            }
            String text = title.cells().get(0).replace('#', ' ').strip();
            return text.split(" ", WORDS_OF_A_SENTENCE).length == WORDS_OF_A_SENTENCE;
        }

        private static int count(boolean... signs) {
            int count = 0;
            for (boolean sign : signs) {
                count += sign ? 1 : 0;
            }
            return count;
        }
    }
}
