package dev.fanfold.jobs.join;

import dev.fanfold.api.Mapper;
import dev.fanfold.api.Text;
import dev.fanfold.api.TextBuilder;
import dev.fanfold.table.batch.Batch;
import dev.fanfold.table.plan.BatchEncoder;
import dev.fanfold.table.write.Routes;
import dev.fanfold.table.write.RowEncoder;
import dev.fanfold.table.write.TableWriter;
import org.jspecify.annotations.Nullable;

/** Writes each left row with its partners. */
final class Joiner implements Mapper<Batch, TableWriter> {
    private final Sides sides;
    private final Partners partners;
    private final TextBuilder joined = new TextBuilder();
    private final TextBuilder folder = new TextBuilder();
    private final Text leftFolder = new Text();
    private final Text leftRow = new Text();
    private final Text rightFolder = new Text();
    private final Text rightRow = new Text();
    private @Nullable Tools tools;

    /** What can be made only inside a task. {@code nulls} stands for a partner, if rows without one stay. */
    private record Tools(
            JoinKeys keys,
            BatchEncoder left,
            RowEncoder both,
            @Nullable Text nulls) {}

    Joiner(Sides sides, Partners partners) {
        this.sides = sides;
        this.partners = partners;
    }

    @Override
    public void map(Batch batch, TableWriter out) {
        if (tools == null) {
            Text nulls = sides.keepsUnmatched() ? sides.rightEncoder().nulls() : null;
            tools = new Tools(sides.keys(), sides.leftEncoder(), sides.shape().encoder(), nulls);
        }
        tools.keys().start(batch);
        tools.left().start(batch);
        partners.start(batch, tools.keys());
        for (int row = 0; row < batch.size(); row++) {
            partners.seek(row);
            Text partner = partners.next();
            if (sides.isAnti()) {
                if (partner == null) {
                    out.write(tools.left().row(row));
                }
            } else if (partner != null) {
                for (Text left = tools.left().row(row); partner != null; partner = partners.next()) {
                    out.write(join(left, partner, tools.both()));
                }
            } else if (tools.nulls() != null) {
                out.write(join(tools.left().row(row), tools.nulls(), tools.both()));
            }
        }
    }

    @Override
    public void finish(TableWriter out) {
        partners.finish();
    }

    private Text join(Text left, Text right, RowEncoder both) {
        joined.clear();
        if (!sides.isPartitioned()) {
            append(left, right, both);
            return joined.text();
        }
        Routes.split(left, leftFolder, leftRow);
        Routes.split(right, rightFolder, rightRow);
        Routes.append(folder.clear().append(leftFolder).append(rightFolder).text(), joined);
        append(leftRow, rightRow, both);
        return joined.text();
    }

    private void append(Text left, Text right, RowEncoder both) {
        if (sides.hasFieldsOfBoth()) {
            both.join(left, right, joined);
        } else {
            joined.append(sides.hasLeftFields() ? left : right);
        }
    }
}
