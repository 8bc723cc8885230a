package dev.fanfold.jobs.grep;

import dev.fanfold.api.Codec;
import dev.fanfold.api.Emitter;
import dev.fanfold.api.Job;
import dev.fanfold.api.Mapper;
import dev.fanfold.api.Plan;
import dev.fanfold.api.Text;
import dev.fanfold.api.TextBuilder;
import dev.fanfold.api.unstable.bytes.Bytes;
import dev.fanfold.api.unstable.describe.Arguments;
import dev.fanfold.api.unstable.describe.JobDescription;
import dev.fanfold.api.unstable.describe.Option;
import dev.fanfold.jobs.grep.LineSearch.Extent;

/** Writes the lines that match a pattern, unchanged and in input order. */
public final class Grep implements Job {
    private static final Option<String> PATTERN = Option.text(
                    "-e --regexp PATTERN",
                    "An extended regular expression. Repeat it to match any of several. Without it, the first argument is the pattern.")
            .repeated()
            .required()
            .with(Option.Trait.FIRST_OPERAND);
    private static final Option<Boolean> FIXED = Option.flag("-F --fixed-strings", "Take the patterns as plain text.");
    private static final Option<Boolean> EXTENDED =
            Option.flag("-E --extended-regexp", "Accepted, and the default.").rare();
    private static final Option<Boolean> IGNORE_CASE = Option.flag("-i --ignore-case", "Match either letter case.");
    private static final Option<Boolean> WORDS = Option.flag("-w --word-regexp", "Match only whole words.");
    private static final Option<Boolean> LINES = Option.flag("-x --line-regexp", "Match only whole lines.");
    private static final Option<Boolean> INVERT =
            Option.flag("-v --invert-match", "Print the lines that do not match.");
    private static final Option<Boolean> WITH_FILE_NAME =
            Option.flag("-H --with-filename", "Start each line with its file's name.");

    public static JobDescription describe() {
        return JobDescription.of("grep", "Print the lines that match a pattern, in input order.", Grep::new)
                .options(PATTERN, FIXED, EXTENDED, IGNORE_CASE, WORDS, LINES, INVERT, WITH_FILE_NAME)
                .examples("-e 'time(d )?out' -i -H logs")
                .build();
    }

    @Override
    public void define(Plan plan) {
        Arguments arguments = Arguments.of(plan);
        Extent extent = arguments.get(LINES) ? Extent.LINE : arguments.get(WORDS) ? Extent.WORDS : Extent.ANY;
        LineSearch search = new LineSearch(
                arguments.all(PATTERN), arguments.get(FIXED), arguments.get(IGNORE_CASE), extent, Dfa.DEFAULT_CAPACITY);
        search.hintIfNothingMatches(plan);
        plan.rawBlocks().map(Codec.TEXT, new Selector(plan, search)).writeRaw();
    }

    /** Emits each run of selected lines in one piece. */
    private static final class Selector implements Mapper<Text, Emitter<Text>> {
        private static final byte LF = '\n';

        private final Plan plan;
        private final LineSearch search;
        private final boolean inverted;
        private final boolean withFileName;
        private final Text run = new Text();
        private final TextBuilder line = new TextBuilder();

        Selector(Plan plan, LineSearch search) {
            this.plan = plan;
            this.search = search;
            this.inverted = Arguments.of(plan).get(INVERT);
            this.withFileName = Arguments.of(plan).get(WITH_FILE_NAME);
        }

        @Override
        public void map(Text block, Emitter<Text> out) {
            byte[] bytes = block.array();
            int blockEnd = block.offset() + block.length();
            int matchesStart = block.offset();
            int matchesEnd = matchesStart;
            search.begin(bytes, matchesStart, blockEnd);
            while (search.next()) {
                if (search.lineStart() > matchesEnd) {
                    emit(bytes, inverted ? matchesEnd : matchesStart, inverted ? search.lineStart() : matchesEnd, out);
                    matchesStart = search.lineStart();
                }
                matchesEnd = search.lineEnd();
            }
            emit(bytes, inverted ? matchesEnd : matchesStart, inverted ? blockEnd : matchesEnd, out);
        }

        private void emit(byte[] bytes, int from, int to, Emitter<Text> out) {
            if (from < to && !withFileName && bytes[to - 1] == LF) {
                out.emit(run.set(bytes, from, to - from));
                return;
            }
            for (int start = from; start < to; ) {
                int lineFeed = Bytes.indexOf(bytes, start, to, LF);
                int end = lineFeed < 0 ? to : lineFeed;
                line.clear();
                if (withFileName) {
                    line.append(plan.task().file().name()).append(':');
                }
                out.emit(line.append(bytes, start, end - start).appendByte(LF).text());
                start = end + 1;
            }
        }
    }
}
