package dev.fanfold.coordinator.dashboard.form;

import dev.fanfold.coordinator.job.JobRequest;
import dev.fanfold.protocol.Attachment;

/** A stored upload. A browser cannot be made to choose a file again, so a form that comes back names it thus. */
public record FormFile(String sha256, String name) {
    static FormFile of(Attachment attachment) {
        return new FormFile(attachment.sha256(), attachment.name());
    }

    static FormFile parse(String value) {
        int slash = value.indexOf('/');
        return new FormFile(value.substring(0, Math.max(0, slash)), value.substring(slash + 1));
    }

    public String value() {
        return sha256 + "/" + name;
    }

    JobRequest.Attached attached() {
        return new JobRequest.Attached(name, sha256);
    }
}
