package dev.fanfold.coordinator.rest;

import dev.fanfold.coordinator.job.JobLogs;
import dev.fanfold.coordinator.leader.ActiveCoordinator;
import dev.fanfold.coordinator.result.Attachments;
import dev.fanfold.coordinator.result.Result;
import dev.fanfold.coordinator.result.Results;
import dev.fanfold.protocol.RefusedException;
import dev.fanfold.runtime.coordinator.JobResults;
import dev.fanfold.scheduler.RequestException;
import dev.fanfold.scheduler.status.Page;
import dev.fanfold.scheduler.status.ResultPart;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;

/** Downloads. One that fails breaks its connection, so that no client takes it for whole. */
@RestController
@RequestMapping("/api/jobs/{id}")
@Tag(name = "results")
class ResultsController {
    private final ActiveCoordinator active;
    private final JobLogs logs;
    private final Results whole;

    ResultsController(ActiveCoordinator active, JobLogs logs, Results whole) {
        this.whole = whole;
        this.active = active;
        this.logs = logs;
    }

    @GetMapping("/result")
    @Operation(summary = "Download the parts of the result, in order, as one stream")
    void result(@PathVariable String id, @RequestParam(defaultValue = "0") int first, HttpServletResponse response)
            throws IOException {
        JobResults results = active.coordinator().results();
        List<ResultPart> parts = results.joinable(id, place(first));
        results.copy(
                parts,
                Attachments.start(
                        response,
                        id,
                        parts.stream().mapToLong(ResultPart::bytes).sum()));
    }

    @GetMapping("/finished-parts")
    @Operation(summary = "List the next parts that a map-only job has finished, while it runs")
    List<ResultPart> finishedParts(@PathVariable String id, @RequestParam(defaultValue = "0") int first) {
        return active.coordinator().results().finishedParts(id, place(first));
    }

    @GetMapping("/finished-parts/{index}")
    @Operation(summary = "Download one finished part of a map-only job, by its place, from 0")
    void finishedPart(@PathVariable String id, @PathVariable int index, HttpServletResponse response)
            throws IOException {
        JobResults results = active.coordinator().results();
        ResultPart part = results.finishedParts(id, place(index)).stream()
                .findFirst()
                .orElseThrow(() -> new RequestException(
                        RequestException.Reason.NOT_FOUND, "Job " + id + " has no finished part " + index + "."));
        results.copy(part, Attachments.start(response, part.fileName(), part.bytes()));
    }

    @DeleteMapping("/result")
    @ResponseStatus(HttpStatus.NO_CONTENT)
    @Operation(summary = "Free the stored result of a job that has no output directory")
    void release(@PathVariable String id) {
        active.coordinator().releaseResult(id);
    }

    @GetMapping("/parts")
    @Operation(summary = "List the parts of the result")
    List<ResultPart> parts(@PathVariable String id) throws IOException {
        return active.coordinator().results().parts(id);
    }

    @GetMapping("/parts/{name}")
    @Operation(summary = "Download one part, by its name or by its place in the list, from 0")
    void part(@PathVariable String id, @PathVariable String name, HttpServletResponse response) throws IOException {
        JobResults results = active.coordinator().results();
        // A folder's name may hold what no path of a request may, such as a percent sign.
        Stream<ResultPart> found = name.matches("\\d{1,9}")
                ? results.parts(id, Integer.parseInt(name), 1).stream()
                : results.parts(id).stream()
                        .filter(candidate -> candidate.name().equals(name));
        ResultPart part = found.findFirst()
                .orElseThrow(() -> new RequestException(
                        RequestException.Reason.NOT_FOUND, "Job " + id + " has no part " + name + "."));
        results.copy(part, Attachments.start(response, part.fileName(), part.bytes()));
    }

    /**
     * A file that a task added beside the parts.
     *
     * @param index its place in the list, from 0
     * @param checksum its CRC32C
     */
    record AddedFile(long index, String name, URI location, long bytes, long checksum) {}

    @GetMapping("/files")
    @Operation(summary = "List the files that tasks added beside the parts, as each does with {out}")
    Paged<AddedFile> files(
            @PathVariable String id,
            @RequestParam(defaultValue = "0") int page,
            @RequestParam(defaultValue = "50") int size)
            throws IOException {
        Result result = whole.of(id);
        return Paged.fetch(page, size, offset -> {
            List<AddedFile> files = new ArrayList<>();
            for (ResultPart file : result.files(offset, size).items()) {
                files.add(new AddedFile(
                        offset + files.size(), file.name(), file.location(), file.bytes(), file.checksum()));
            }
            return new Page<>(files, result.contents().files());
        });
    }

    @GetMapping("/files/{index}")
    @Operation(summary = "Download one added file, by its place in the list, from 0")
    void file(@PathVariable String id, @PathVariable int index, HttpServletResponse response) throws IOException {
        Result result = whole.of(id);
        result.send(result.file(index), response);
    }

    @GetMapping("/result.zip")
    @Operation(summary = "Download the parts and the added files as a ZIP")
    void zip(@PathVariable String id, HttpServletResponse response) throws IOException {
        whole.of(id).sendZip(response);
    }

    @GetMapping("/result.csv")
    @Operation(summary = "Download a table as one CSV file for a spreadsheet")
    void csv(@PathVariable String id, HttpServletResponse response) throws IOException {
        whole.of(id).sendCsv(response);
    }

    @GetMapping("/logs")
    @Operation(summary = "Read what the job's attempts logged, as text")
    void logs(
            @PathVariable String id,
            @RequestParam(required = false) @Nullable Integer stage,
            HttpServletResponse response)
            throws IOException {
        response.setContentType("text/plain;charset=UTF-8");
        logs.copy(id, stage, response.getOutputStream());
    }

    private static int place(int index) {
        if (index < 0) {
            throw new RefusedException("A part's place is counted from 0, and cannot be " + index + ".");
        }
        return index;
    }
}
