package dev.fanfold.coordinator.result;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.io.OutputStream;
import org.springframework.http.ContentDisposition;
import org.springframework.http.HttpHeaders;
import org.springframework.http.MediaType;

/** Starts answers that a browser saves and never shows. */
public final class Attachments {
    private Attachments() {}

    /** Starts one of a known length, by which a client can tell that it broke off. */
    public static OutputStream start(HttpServletResponse response, String name, long bytes) throws IOException {
        response.setContentLengthLong(bytes);
        return start(response, name);
    }

    static OutputStream start(HttpServletResponse response, String name) throws IOException {
        String printable = name.replaceAll("\\p{Cntrl}", "_");
        boolean ascii = US_ASCII.newEncoder().canEncode(printable);
        response.setContentType(MediaType.APPLICATION_OCTET_STREAM_VALUE);
        response.setHeader(
                HttpHeaders.CONTENT_DISPOSITION,
                ContentDisposition.attachment()
                        .filename(printable, ascii ? null : UTF_8)
                        .build()
                        .toString());
        return response.getOutputStream();
    }
}
