package dev.fanfold.coordinator.dashboard;

import dev.fanfold.coordinator.result.Result;
import dev.fanfold.coordinator.result.Results;
import dev.fanfold.protocol.Counters;
import dev.fanfold.scheduler.RequestException;
import dev.fanfold.scheduler.status.Page;
import dev.fanfold.scheduler.status.ResultPart;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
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
    private static final int FILES_PER_PAGE = 50;

    private final Results results;

    ResultPages(Results results) {
        this.results = results;
    }

    /** One list holds the added files and then the parts, so that one pager serves both. */
    public record Row(ResultPart item, String kind, long index) {}

    @GetMapping("/result")
    String result(
            @PathVariable String id,
            @RequestParam(defaultValue = "1") int page,
            @RequestParam(required = false) @Nullable Integer part,
            @RequestParam(required = false) @Nullable Integer file,
            Model model)
            throws IOException {
        Result result = results.of(id);
        ResultPart chosen = part != null ? result.part(part) : file != null ? result.file(file) : null;
        model.addAttribute("job", result.job())
                .addAttribute("contents", result.contents())
                .addAttribute(
                        "unlisted",
                        result.contents().files() == 0
                                && result.job().counters().getOrDefault(Counters.ADDED_FILES, 0L) > 0)
                .addAttribute("pager", Pager.read(page, FILES_PER_PAGE, offset -> rows(result, offset)));
        if (chosen == null && result.contents().isOnlyFiles()) {
            chosen = result.file(0);
        }
        try {
            // A file that is intact can still be looked at when others are not.
            if (chosen != null) {
                model.addAttribute("previewed", chosen)
                        .addAttribute(
                                "preview", part != null ? result.previewPart(chosen) : result.previewFile(chosen));
            }
            result.check();
            model.addAttribute("isTable", result.isTable());
            if (chosen == null) {
                model.addAttribute("preview", result.preview());
            }
        } catch (RequestException changed) {
            model.addAttribute("changed", changed.getMessage());
        }
        return "result";
    }

    private static Page<Row> rows(Result result, long offset) {
        List<Row> rows = new ArrayList<>();
        long files = result.contents().files();
        result.files(offset, FILES_PER_PAGE)
                .items()
                .forEach(file -> rows.add(new Row(file, "file", offset + rows.size())));
        if (result.contents().isOnlyFiles()) {
            return new Page<>(rows, files);
        }
        result.parts(Math.max(0, offset - files), FILES_PER_PAGE - rows.size())
                .items()
                .forEach(part -> rows.add(new Row(part, "part", offset + rows.size() - files)));
        return new Page<>(rows, files + result.job().parts());
    }

    /** Parts in a directory are files in their own right, each with its header, so they are not simply joined. */
    @GetMapping("/download")
    void download(@PathVariable String id, HttpServletResponse response) throws IOException {
        Result result = results.of(id);
        if (result.job().output() == null && result.contents().files() == 0) {
            result.sendJoined(response);
        } else {
            result.sendZip(response);
        }
    }

    @GetMapping("/download/csv")
    void downloadCsv(@PathVariable String id, HttpServletResponse response) throws IOException {
        results.of(id).sendCsv(response);
    }

    @GetMapping("/download/{index}")
    void downloadPart(@PathVariable String id, @PathVariable int index, HttpServletResponse response)
            throws IOException {
        Result result = results.of(id);
        result.send(result.part(index), response);
    }

    @GetMapping("/download/file/{index}")
    void downloadFile(@PathVariable String id, @PathVariable int index, HttpServletResponse response)
            throws IOException {
        Result result = results.of(id);
        result.send(result.file(index), response);
    }
}
