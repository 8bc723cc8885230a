package dev.fanfold.cli.run;

import dev.fanfold.cli.command.StandardOutput;
import dev.fanfold.cli.report.Outcome;
import dev.fanfold.cli.report.Reporter;
import dev.fanfold.protocol.JobSpec;
import java.io.OutputStream;

/** Standard output, cleared of the progress bar. */
final class ResultStream extends OutputStream {
    private final StandardOutput out;
    private final Reporter reporter;

    /** The exit status of a check is its verdict, which must be reached even if nobody reads the report. */
    private final boolean outlastsReader;

    ResultStream(StandardOutput out, Reporter reporter, JobSpec spec) {
        this.out = out;
        this.reporter = reporter;
        outlastsReader = Outcome.isVerdict(spec);
    }

    @Override
    public void write(int value) {
        write(new byte[] {(byte) value}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) {
        reporter.makeWay();
        try {
            out.write(bytes, offset, length);
        } catch (StandardOutput.ClosedException e) {
            if (!outlastsReader) {
                throw e;
            }
        }
    }
}
