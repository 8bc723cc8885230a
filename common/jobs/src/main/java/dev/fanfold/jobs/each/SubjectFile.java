package dev.fanfold.jobs.each;

import dev.fanfold.api.InputFile;
import dev.fanfold.api.Text;
import dev.fanfold.jobs.command.Feed;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;

/** An input file. {@code inputs} are the job's paths as they were typed. */
record SubjectFile(InputFile file, List<String> inputs) implements Subject {
    @Override
    public Text name() {
        return file.name();
    }

    @Override
    public String identity() {
        return "";
    }

    @Override
    public long number() {
        return file.ordinal() + 1L;
    }

    @Override
    public String value(int column) throws IOException {
        return Subject.bytesOf(file.localPath());
    }

    /** Several inputs keep their own names, so that files of one name in different inputs stay apart. */
    @Override
    public String relativePath() {
        String name = Subject.confined(Subject.bytesOf(file.name()));
        String input = inputs.size() > 1 ? "" : Subject.confined(Subject.bytesOf(Text.of(inputs.get(0))));
        if (name.equals(input)) {
            return name.substring(name.lastIndexOf('/') + 1);
        }
        return name.startsWith(input + '/') ? name.substring(input.length() + 1) : name;
    }

    @Override
    public Feed feed(boolean named) {
        return Feed.of(file, named ? null : this::copyTo);
    }

    private void copyTo(OutputStream stdin) throws IOException {
        try (InputStream content = file.open()) {
            content.transferTo(stdin);
        }
    }
}
