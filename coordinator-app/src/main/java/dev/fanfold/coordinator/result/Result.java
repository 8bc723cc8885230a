package dev.fanfold.coordinator.result;

import dev.fanfold.api.BadInputException;
import dev.fanfold.runtime.Units;
import dev.fanfold.runtime.coordinator.JobResults;
import dev.fanfold.scheduler.RequestException;
import dev.fanfold.scheduler.status.JobStatus;
import dev.fanfold.scheduler.status.Page;
import dev.fanfold.scheduler.status.ResultPart;
import dev.fanfold.storage.compression.DamagedDataException;
import dev.fanfold.storage.output.Visitor;
import dev.fanfold.table.write.OutputFormat;
import dev.fanfold.table.write.SpreadsheetCsv;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.jspecify.annotations.Nullable;

/** One job's result, for one request. Methods throw {@link RequestException} for a file that is gone or has changed. */
public final class Result {
    /** A ZIP ends with a list of its files, which waits in memory. */
    private static final int MAX_ZIP_FILES = 100_000;

    private static final int CHECKED_FILES = 50;
    private static final long CHECKED_BYTES = 256 << 20;

    private final JobStatus job;
    private final JobResults stored;
    private final Contents contents;
    private final PartChecks checks;
    private final Forms forms;

    /** Tells how a part is read as a table, if it is one. */
    @FunctionalInterface
    interface Forms {
        Optional<TableForm> of(JobStatus job, ResultPart part) throws IOException;
    }

    Result(JobStatus job, JobResults stored, Contents contents, PartChecks checks, Forms forms) {
        this.job = job;
        this.stored = stored;
        this.contents = contents;
        this.checks = checks;
        this.forms = forms;
    }

    public JobStatus job() {
        return job;
    }

    public Contents contents() {
        return contents;
    }

    public Page<ResultPart> parts(long offset, int limit) {
        return new Page<>(stored.parts(job.id(), (int) Math.min(offset, job.parts()), limit), job.parts());
    }

    /** Returns some of the files that tasks added. */
    public Page<ResultPart> files(long offset, int limit) {
        List<ResultPart> files = new ArrayList<>();
        try {
            if (offset < contents.files()) {
                stored.visitFiles(job.id(), offset, file -> files.add(file) && files.size() < limit);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return new Page<>(files, contents.files());
    }

    public ResultPart part(int index) {
        return only(index, "part", this::parts);
    }

    public ResultPart file(int index) {
        return only(index, "file", this::files);
    }

    private ResultPart only(int index, String kind, BiFunction<Long, Integer, Page<ResultPart>> list) {
        List<ResultPart> found =
                index < 0 ? List.of() : list.apply((long) index, 1).items();
        if (found.isEmpty()) {
            throw new RequestException(
                    RequestException.Reason.NOT_FOUND, "Job " + job.id() + " has no " + kind + " " + index + ".");
        }
        return found.get(0);
    }

    /** Looks at the first parts and files, so that a change can be explained before a download has begun. */
    public void check() throws IOException {
        List<ResultPart> first = new ArrayList<>(parts(0, CHECKED_FILES).items());
        first.addAll(files(0, CHECKED_FILES).items());
        long bytes = 0;
        for (ResultPart part : first) {
            // The first with any content is compared whatever its size.
            checks.check(part, bytes == 0 || bytes + part.bytes() <= CHECKED_BYTES);
            bytes += part.bytes();
        }
    }

    /** Returns whether all the records are rows of one table. */
    public boolean isTable() throws IOException {
        return contents.uniform() && !contents.isOnlyFiles() && form().isPresent();
    }

    /** Returns the start of the parts, as far as they are like the first. */
    public Preview preview() throws IOException {
        return preview(this::visitLeading, form(), contents.records());
    }

    public Preview previewPart(ResultPart part) throws IOException {
        return preview(visitor -> visitor.visit(part), forms.of(job, part), part.records());
    }

    public Preview previewFile(ResultPart file) throws IOException {
        Optional<TableForm> form;
        try (PartSource content = checks.open(file)) {
            form = TableForm.ofFile(file, content, ',');
        } catch (BadInputException | DamagedDataException noTable) {
            form = Optional.empty();
        }
        return preview(visitor -> visitor.visit(file), form, 0);
    }

    private Preview preview(PartSeries parts, Optional<TableForm> form, long records) throws IOException {
        try {
            return form.isPresent()
                    ? Preview.of(table(parts, form.get(), Preview.MAX_COLUMNS), records)
                    : Preview.ofText(checks, parts, records);
        } catch (BadInputException noTable) {
            return Preview.ofText(checks, parts, records);
        } catch (DamagedDataException damaged) {
            return new Preview(List.of(), List.of(), "", damaged.getMessage() + ".");
        }
    }

    private Optional<TableForm> form() throws IOException {
        ResultPart opening = opening();
        return opening == null ? Optional.empty() : forms.of(job, opening);
    }

    /** Returns the part that has the header if any has. Without an output directory, only the first may. */
    private @Nullable ResultPart opening() {
        ResultPart zero = job.output() == null ? part(0) : null;
        return zero != null && zero.bytes() > 0 ? zero : contents.first();
    }

    private ResultTable table(PartSeries parts, TableForm form, int maxColumns) {
        return new ResultTable(checks, parts, form.reader(job.output() != null, maxColumns));
    }

    /** Leaves out the parts without records, unless one may hold the only header. */
    private void visitLeading(Visitor<ResultPart> visitor) throws IOException {
        ResultPart first = contents.first();
        if (first != null) {
            ResultPart withHeader = opening();
            stored.visitParts(
                    job.id(),
                    part -> part.records() == 0
                            ? !part.equals(withHeader) || visitor.visit(part)
                            : Contents.areAlike(first, part) && visitor.visit(part));
        }
    }

    /** Sends a part or an added file as it is stored. */
    public void send(ResultPart file, HttpServletResponse response) throws IOException {
        checks.check(file, file.bytes() <= CHECKED_BYTES);
        stored.copy(file, Attachments.start(response, file.fileName(), file.bytes()));
    }

    /** Sends the parts as they are stored, one after another. */
    public void sendJoined(HttpServletResponse response) throws IOException {
        check();
        List<ResultPart> parts = stored.joinable(job.id(), 0);
        String name = parts.get(0).fileName();
        String suffix = name.contains(".") ? name.substring(name.indexOf('.')) : ".txt";
        stored.copy(
                parts,
                Attachments.start(
                        response,
                        job.id() + suffix,
                        parts.stream().mapToLong(ResultPart::bytes).sum()));
    }

    /** Sends all rows under one header, for a spreadsheet. */
    public void sendCsv(HttpServletResponse response) throws IOException {
        check();
        if (!isTable()) {
            throw conflict("is not one table, and so cannot be one CSV file.");
        }
        TableForm form = form().orElseThrow();
        ResultTable table = table(this::visitLeading, form, Integer.MAX_VALUE);
        try {
            // Any row of JSON Lines may bring a new column, and the other formats name all before their first row.
            table.read(cells -> form.format() == OutputFormat.JSONL);
            List<String> names = table.names();
            // Semicolons come with decimal commas, for a spreadsheet that expects both.
            SpreadsheetCsv csv = new SpreadsheetCsv(
                    Attachments.start(response, job.id() + ".csv"), form.delimiter() == ';' ? ';' : ',');
            if (!names.isEmpty()) {
                csv.write(names);
            }
            table(this::visitLeading, form, Integer.MAX_VALUE).read(cells -> {
                csv.write(ResultTable.padded(cells, names.size()));
                return true;
            });
            csv.flush();
        } catch (BadInputException e) {
            throw conflict("cannot be one CSV file. " + e.getMessage());
        }
    }

    /** Sends the parts and the added files as they are stored. */
    public void sendZip(HttpServletResponse response) throws IOException {
        if (contents.files() + (contents.isOnlyFiles() ? 0 : job.parts()) > MAX_ZIP_FILES) {
            throw conflict("has more than the " + Units.number(MAX_ZIP_FILES) + " files that a ZIP may hold.");
        }
        check();
        // It is not closed on a failure, which would make the archive look whole.
        ZipOutputStream zip = new ZipOutputStream(Attachments.start(response, job.id() + ".zip"));
        zip.setLevel(Deflater.NO_COMPRESSION);
        Visitor<ResultPart> add = file -> {
            zip.putNextEntry(new ZipEntry(job.id() + "/" + entryName(file)));
            stored.copy(file, zip);
            return true;
        };
        if (!contents.isOnlyFiles()) {
            stored.visitParts(job.id(), add);
        }
        stored.visitFiles(job.id(), 0, add);
        zip.close();
    }

    /** Names that are not UTF-8 may all look the same, and Windows takes a backslash for a slash, so those stay encoded. */
    private static String entryName(ResultPart file) {
        if (file.name().indexOf('\uFFFD') < 0 && file.name().indexOf('\\') < 0) {
            return file.name();
        }
        List<String> path = List.of(file.location().toString().split("/", -1));
        return String.join("/", path.subList(path.size() - file.name().split("/", -1).length, path.size()));
    }

    private RequestException conflict(String reason) {
        return new RequestException(
                RequestException.Reason.CONFLICT,
                "The result of job " + job.id() + " " + reason
                        + " Read its output directory, or download its files one by one.");
    }
}
