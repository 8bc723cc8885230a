package dev.fanfold.jobs.checksum;

import dev.fanfold.api.InputFile;
import dev.fanfold.api.Mapper;
import dev.fanfold.api.PairEmitter;
import dev.fanfold.api.Plan;
import dev.fanfold.api.Text;
import java.io.IOException;
import java.io.InputStream;
import org.jspecify.annotations.Nullable;

/** Emits each file's name and digest. */
final class FileSums implements Mapper<InputFile, PairEmitter<Text, Text>> {
    private final Plan plan;
    private final Algorithm algorithm;
    private final @Nullable Root root;
    private final Digester digester = new Digester();

    FileSums(Plan plan, Algorithm algorithm, @Nullable Root root) {
        this.plan = plan;
        this.algorithm = algorithm;
        this.root = root;
    }

    @Override
    public void map(InputFile file, PairEmitter<Text, Text> out) {
        Text name = root == null ? file.name() : root.nameOfInput(file);
        try (InputStream in = file.open()) {
            out.emit(name, Text.of(digester.digest(in, algorithm)));
        } catch (IOException e) {
            plan.task().reject("cannot be read: " + Digester.reason(e));
        }
    }
}
