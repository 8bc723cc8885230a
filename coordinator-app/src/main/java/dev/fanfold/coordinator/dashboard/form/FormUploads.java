package dev.fanfold.coordinator.dashboard.form;

import dev.fanfold.coordinator.job.JobRequest;
import dev.fanfold.coordinator.upload.TooLargeException;
import dev.fanfold.coordinator.upload.Uploads;
import dev.fanfold.protocol.RefusedException;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.Part;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.springframework.stereotype.Component;
import org.springframework.util.StringUtils;

/** Stores the files of a form as soon as it is sent, so that they outlast a refusal. */
@Component
public class FormUploads {
    private final Uploads uploads;

    FormUploads(Uploads uploads) {
        this.uploads = uploads;
    }

    /** Adds the files that were chosen to the entries. Each replaces a kept one of its name. */
    public void store(JobForm form, HttpServletRequest request, Map<String, String> entered)
            throws IOException, ServletException {
        if (!StringUtils.startsWithIgnoreCase(request.getContentType(), "multipart/")) {
            return;
        }
        for (Field field : form.fields().stream().filter(Field::isUpload).toList()) {
            for (Part part : request.getParts()) {
                if (part.getName().equals(field.name()) && StringUtils.hasLength(part.getSubmittedFileName())) {
                    FormFile chosen = store(field, part);
                    List<FormFile> files = new ArrayList<>(
                            field.control() == Field.Control.FILE ? List.of() : field.files(entered.get(field.name())));
                    files.replaceAll(kept -> kept.name().equals(chosen.name()) ? chosen : kept);
                    files.add(chosen);
                    entered.put(
                            field.name(),
                            field.entry(files.stream()
                                    .distinct()
                                    .map(FormFile::value)
                                    .toList()));
                }
            }
        }
    }

    private FormFile store(Field field, Part part) throws IOException {
        try (InputStream content = part.getInputStream()) {
            return new FormFile(uploads.put(content).sha256(), part.getSubmittedFileName());
        } catch (TooLargeException e) {
            throw new RefusedException(field.option() + ": " + e.getMessage());
        }
    }

    /** @throws RefusedException if a file that the entries name has been swept away */
    public void requireKept(JobForm form, Map<String, String> entered) throws IOException {
        for (Field field : form.fields().stream().filter(Field::isUpload).toList()) {
            for (FormFile file : field.files(entered.get(field.name()))) {
                if (uploads.find(file.sha256()).isEmpty()) {
                    throw new RefusedException(field.option() + ": '" + file.name()
                            + "' is no longer kept. Choose it again, or untick it.");
                }
            }
        }
    }

    /** @throws RefusedException if an input that was piped to an earlier job has been swept away */
    public void requireKept(List<JobRequest.Input> inputs) throws IOException {
        for (JobRequest.Input input : inputs) {
            if (input.location() != null
                    && uploads.find(Uploads.digestIn(input.location())).isEmpty()) {
                throw new RefusedException(
                        "The input '" + input.path() + "' was piped to the earlier job, and is no longer kept.");
            }
        }
    }
}
