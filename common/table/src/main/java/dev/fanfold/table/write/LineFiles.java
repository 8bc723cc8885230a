package dev.fanfold.table.write;

import dev.fanfold.api.Text;
import dev.fanfold.api.unstable.write.Parts;
import dev.fanfold.table.value.Column;
import java.util.List;

/** Parts of CSV, TSV or JSON Lines. */
final class LineFiles implements TableFiles {
    private final Parts.Lines lines;
    private final RowEncoder encoder;

    LineFiles(Shape shape, Parts parts, String folder) {
        lines = parts.lines(folder, shape.isLines() ? "" : shape.format().suffix(), shape.header());
        encoder = shape.encoder();
    }

    @Override
    public void write(Text row) {
        lines.buffer().append(row);
        lines.endLine();
    }

    @Override
    public void write(List<Column> columns, int rows) {
        encoder.start(columns);
        for (int row = 0; row < rows; row++) {
            encoder.append(row, lines.buffer());
            lines.endLine();
        }
    }

    @Override
    public void finish() {
        lines.finish();
    }
}
