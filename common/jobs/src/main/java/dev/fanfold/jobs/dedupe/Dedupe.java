package dev.fanfold.jobs.dedupe;

import dev.fanfold.api.Codec;
import dev.fanfold.api.Cursor;
import dev.fanfold.api.Flow;
import dev.fanfold.api.Job;
import dev.fanfold.api.Mapper;
import dev.fanfold.api.PairEmitter;
import dev.fanfold.api.Pairs;
import dev.fanfold.api.Plan;
import dev.fanfold.api.Text;
import dev.fanfold.api.unstable.Hooks;
import dev.fanfold.api.unstable.describe.Arguments;
import dev.fanfold.jobs.rows.RowOptions;
import dev.fanfold.table.batch.Batch;
import dev.fanfold.table.plan.OutputChoice;
import dev.fanfold.table.plan.TableInput;
import dev.fanfold.table.plan.WholeRows;
import dev.fanfold.table.query.Query;
import dev.fanfold.table.read.BatchFormat;
import dev.fanfold.table.value.Messages;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Finds the records to drop from their hashes and places alone, and then reads the input again to write the others. */
public final class Dedupe implements Job {
    @Override
    public void define(Plan plan) {
        new Stages(plan).define();
    }

    private static final class Stages {
        private final Plan plan;
        private final Hooks hooks;
        private final Arguments arguments;
        private final @Nullable Double threshold;
        private final int keyColumns;
        private final boolean lists;

        /** The shuffles of the first passes, the reference's first. */
        private final List<Pairs<Long, Text>> fingerprints = new ArrayList<>();

        Stages(Plan plan) {
            this.plan = plan;
            hooks = Hooks.of(plan);
            arguments = Arguments.of(plan);
            threshold = arguments.find(DedupeOptions.NEAR);
            keyColumns = DedupeOptions.by(arguments).size();
            lists = arguments.has(DedupeOptions.LIST);
        }

        void define() {
            hooks.keepHalfOfMemory();
            hooks.nameLastStage("write");
            Query query = DedupeOptions.query(arguments);
            OutputChoice output = RowOptions.output(arguments);
            if (lists) {
                TableInput input = new TableInput(plan, Hooks.MAIN, () -> query);
                input.wantFirstForm();
                Pairs<Long, Text> links = byRange(findDuplicates(input, input.batches(), Links::toCompare));
                Listing.write(plan, compare("list", links, new Listing.Rows(plan)), output);
                return;
            }
            WholeRows rows = new WholeRows(plan, query, output, false);
            Pairs<Long, Text> drops = findDuplicates(rows.input(), rows.input().batchesAgain(), Links::toDrop);
            Supplier<Cursor<Long, Text>> sent =
                    hooks.sendToLastStage(drops.partitionBy((key, tasks) -> Places.taskOf(key)));
            rows.write(rows.input().batches(), new Keep(plan, rows, keyColumns, sent));
        }

        /** Links each record that is to be dropped to the one that stays. */
        private Pairs<Long, Text> findDuplicates(TableInput input, Flow<Batch> batches, Links.Kind kind) {
            Links.Kind counted = hooks.hasInput(DedupeOptions.REFERENCE) ? Links.countingReference(plan, kind) : kind;
            String firstPass = threshold == null ? "digest" : "sketch";
            int idColumn = arguments.has(DedupeOptions.ID) ? keyColumns : -1;
            if (hooks.hasInput(DedupeOptions.REFERENCE)) {
                fingerprints.add(byRange(hooks.named(firstPass + " reference", readReference(input))));
            }
            Names names = lists ? new Names(idColumn, idColumn < 0 ? new LineNumbers(plan, Hooks.MAIN) : null) : null;
            fingerprints.add(byRange(
                    stage(firstPass, batches, new Fingerprints(plan, false, List.of(contents(0, keyColumns)), names))));
            if (threshold == null) {
                return stage("match", hooks.merge(fingerprints), new Buckets(hooks, null, counted));
            }
            Pairs<Long, Text> candidates = byRange(stage(
                    "find candidates", hooks.merge(fingerprints), new Buckets(hooks, threshold, Links::toCompare)));
            Pairs<Long, Text> confirmed = compare("check", candidates, new Check(hooks, threshold));
            return stage("cluster", confirmed.first(Long.MAX_VALUE).partitions(), new Clusters(plan, counted));
        }

        private Pairs<Long, Text> readReference(TableInput main) {
            Query query = DedupeOptions.referenceQuery(arguments);
            int columns = query.table().columns().size()
                    + query.leeway().alternatives().size();
            List<Contents> contents = new ArrayList<>();
            query.leeway().alternatives().forEach(column -> contents.add(contents(contents.size(), 1)));
            if (contents.isEmpty()) {
                contents.add(contents(0, columns));
            }
            Names names = lists
                    ? new Names(
                            arguments.has(DedupeOptions.ID) ? columns : -1,
                            new LineNumbers(plan, DedupeOptions.REFERENCE))
                    : null;
            return hooks.read(DedupeOptions.REFERENCE, new BatchFormat(() -> query, plan::counter))
                    .filter(batch -> isComparable(batch, columns, main))
                    .map(Codec.LONG, Codec.TEXT, new Fingerprints(plan, true, contents, names));
        }

        private Contents contents(int firstColumn, int columns) {
            return new Contents(firstColumn, columns, threshold != null);
        }

        /** A whole row never equals a line or a column's value, so nothing would be dropped. */
        private boolean isComparable(Batch reference, int columns, TableInput main) {
            boolean wholeRows = columns == 0 && !reference.file().form().isLines();
            if (keyColumns == 0 && wholeRows == main.firstForm().isLines()) {
                throw Messages.failure(
                        reference.source(),
                        wholeRows
                                ? "this is a table, and the input is lines. Name the column to compare them with, in --against-by."
                                : "its lines or values cannot equal the input's whole rows. Name the input's column, in --by.");
            }
            return true;
        }

        /** Runs a step on the cards of each link's two records. */
        private Pairs<Long, Text> compare(String name, Pairs<Long, Text> links, Compare step) {
            List<Pairs<Long, Text>> inputs = new ArrayList<>(fingerprints);
            inputs.add(links);
            inputs.add(byRange(stage("fetch to " + name, hooks.merge(inputs), new Fetch(hooks))));
            return stage(name, hooks.merge(inputs), step);
        }

        private <T> Pairs<Long, Text> stage(String name, Flow<T> input, Mapper<T, PairEmitter<Long, Text>> step) {
            return hooks.named(name, input.map(Codec.LONG, Codec.TEXT, step));
        }

        private static Pairs<Long, Text> byRange(Pairs<Long, Text> pairs) {
            return pairs.partitionBy(Places::partition);
        }
    }
}
