package dev.fanfold.coordinator.dashboard;

import dev.fanfold.coordinator.leader.ActiveCoordinator;
import dev.fanfold.runtime.coordinator.JobResults;
import dev.fanfold.scheduler.status.JobStatus;
import dev.fanfold.scheduler.status.Page;
import dev.fanfold.scheduler.status.ResultPart;
import dev.fanfold.storage.Storage;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.jspecify.annotations.Nullable;
import org.springframework.http.ContentDisposition;
import org.springframework.http.HttpHeaders;
import org.springframework.http.MediaType;
import org.springframework.stereotype.Controller;
import org.springframework.ui.Model;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;

/** Previews and downloads of what a job wrote. */
@Controller
@RequestMapping("/ui/jobs/{id}")
class ResultPages {
    private static final int PARTS_PER_PAGE = 50;

    private final ActiveCoordinator active;
    private final Storage storage;

    ResultPages(ActiveCoordinator active, Storage storage) {
        this.active = active;
        this.storage = storage;
    }

    @GetMapping("/result")
    String result(
            @PathVariable String id,
            @RequestParam(defaultValue = "1") int page,
            @RequestParam(required = false) @Nullable Integer part,
            Model model) {
        JobStatus job = active.coordinator().status(id);
        JobResults results = active.coordinator().results();
        Pager<ResultPart> pager = Pager.read(
                page,
                PARTS_PER_PAGE,
                offset -> new Page<>(
                        results.parts(id, (int) Math.min(offset, job.parts()), PARTS_PER_PAGE), job.parts()));
        model.addAttribute("job", job).addAttribute("pager", pager);
        Optional<ResultPart> previewed = part != null
                ? Optional.of(part(id, part))
                : pager.items().stream()
                        .filter(one -> one.records() > 0)
                        .findFirst()
                        .or(() -> pager.items().stream().findFirst());
        previewed.ifPresent(
                one -> model.addAttribute("previewed", one).addAttribute("preview", Excerpt.startOf(one, storage)));
        return "result";
    }

    /** Parts in a directory are files in their own right, each with its header, so they are not simply joined. */
    @GetMapping("/download")
    void download(@PathVariable String id, HttpServletResponse response) throws IOException {
        JobResults results = active.coordinator().results();
        List<ResultPart> parts = results.parts(id);
        if (active.coordinator().status(id).output() == null) {
            send(parts, id + ".txt", response);
            return;
        }
        attach(id + ".zip", response);
        // It is not closed on a failure, which would make the archive look whole.
        ZipOutputStream zip = new ZipOutputStream(response.getOutputStream());
        zip.setLevel(Deflater.NO_COMPRESSION);
        for (ResultPart part : parts) {
            zip.putNextEntry(new ZipEntry(id + "/" + part.name()));
            results.copy(part, zip);
        }
        zip.close();
    }

    @GetMapping("/download/{index}")
    void downloadPart(@PathVariable String id, @PathVariable int index, HttpServletResponse response)
            throws IOException {
        ResultPart part = part(id, index);
        send(List.of(part), part.fileName(), response);
    }

    private ResultPart part(String id, int index) {
        List<ResultPart> parts =
                index < 0 ? List.of() : active.coordinator().results().parts(id, index, 1);
        return parts.stream()
                .findFirst()
                .orElseThrow(() -> PageAdvice.notFound("Job " + id + " has no part " + index + "."));
    }

    private void send(List<ResultPart> parts, String name, HttpServletResponse response) throws IOException {
        attach(name, response);
        response.setContentLengthLong(
                parts.stream().mapToLong(ResultPart::bytes).sum());
        for (ResultPart part : parts) {
            active.coordinator().results().copy(part, response.getOutputStream());
        }
    }

    private static void attach(String name, HttpServletResponse response) {
        response.setContentType(MediaType.APPLICATION_OCTET_STREAM_VALUE);
        response.setHeader(
                HttpHeaders.CONTENT_DISPOSITION,
                ContentDisposition.attachment().filename(name).build().toString());
    }
}
