package dev.fanfold.coordinator.rest;

import dev.fanfold.coordinator.upload.Upload;
import dev.fanfold.coordinator.upload.Uploads;
import dev.fanfold.protocol.RefusedException;
import dev.fanfold.scheduler.RequestException;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.media.Content;
import io.swagger.v3.oas.annotations.parameters.RequestBody;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import java.io.InputStream;
import org.springframework.util.StringUtils;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping("/api/uploads")
@Tag(name = "uploads")
class UploadsController {
    private final Uploads uploads;

    UploadsController(Uploads uploads) {
        this.uploads = uploads;
    }

    @PostMapping
    @Operation(
            summary = "Store the request's body",
            requestBody = @RequestBody(content = @Content(mediaType = "application/octet-stream")))
    Upload upload(HttpServletRequest request) throws IOException {
        return uploads.put(content(request));
    }

    @PutMapping("/{sha256}")
    @Operation(
            summary = "Store the request's body, if it has this digest",
            requestBody = @RequestBody(content = @Content(mediaType = "application/octet-stream")))
    Upload uploadAs(@PathVariable String sha256, HttpServletRequest request) throws IOException {
        return uploads.put(sha256, content(request));
    }

    @GetMapping("/{sha256}")
    @Operation(summary = "Ask whether content is stored already and, with bytes, whether that much would be taken")
    Upload find(@PathVariable String sha256, @RequestParam(defaultValue = "0") long bytes) throws IOException {
        uploads.checkSize(bytes);
        return uploads.find(sha256)
                .orElseThrow(() ->
                        new RequestException(RequestException.Reason.NOT_FOUND, "There is no upload " + sha256 + "."));
    }

    private InputStream content(HttpServletRequest request) throws IOException {
        if (StringUtils.startsWithIgnoreCase(request.getContentType(), "multipart/")) {
            throw new RefusedException("Send the file itself as the body and not a form: curl --data-binary @FILE.");
        }
        uploads.checkSize(request.getContentLengthLong());
        return request.getInputStream();
    }
}
