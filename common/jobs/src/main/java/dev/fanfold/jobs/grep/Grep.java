package dev.fanfold.jobs.grep;

import dev.fanfold.api.Codec;
import dev.fanfold.api.Emitter;
import dev.fanfold.api.Job;
import dev.fanfold.api.Mapper;
import dev.fanfold.api.Plan;
import dev.fanfold.api.Text;
import dev.fanfold.api.TextBuilder;
import dev.fanfold.api.UsageException;
import dev.fanfold.api.unstable.bytes.Bytes;
import dev.fanfold.jobs.grep.LineSearch.Extent;
import java.util.List;

/** Writes the lines that match a pattern, unchanged and in input order. */
public final class Grep implements Job {
    @Override
    public void define(Plan plan) {
        List<String> patterns = plan.params("regexp");
        if (patterns.isEmpty()) {
            throw new UsageException("grep needs a pattern. Add -e PATTERN.");
        }
        Extent extent = plan.flag("line-regexp") ? Extent.LINE : plan.flag("word-regexp") ? Extent.WORDS : Extent.ANY;
        LineSearch search = new LineSearch(
                patterns, plan.flag("fixed-strings"), plan.flag("ignore-case"), extent, Dfa.DEFAULT_CAPACITY);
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
            this.inverted = plan.flag("invert-match");
            this.withFileName = plan.flag("with-filename");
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
