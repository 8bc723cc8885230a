package dev.fanfold.jobs.checksum;

import dev.fanfold.api.InputFile;
import dev.fanfold.api.Mapper;
import dev.fanfold.api.PairEmitter;
import dev.fanfold.api.Plan;
import dev.fanfold.api.Text;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Emits each file's name and digest. With MD5, small files are read at once and digested later, in a batch. */
final class FileSums implements Mapper<InputFile, PairEmitter<Text, Text>> {
    private final Plan plan;
    private final Algorithm algorithm;
    private final @Nullable Root root;
    private final Digester digester = new Digester();
    private final List<Text> batchNames = new ArrayList<>();
    private @Nullable Md5Batch batch;

    FileSums(Plan plan, Algorithm algorithm, @Nullable Root root) {
        this.plan = plan;
        this.algorithm = algorithm;
        this.root = root;
    }

    @Override
    public void map(InputFile file, PairEmitter<Text, Text> out) {
        Text name = root == null ? file.name() : root.nameOfInput(file);
        try (InputStream in = file.open()) {
            if (algorithm == Algorithm.MD5) {
                sumMd5(name, in, out);
            } else {
                out.emit(name, Text.of(digester.digest(in, algorithm)));
            }
        } catch (IOException e) {
            plan.task().reject("cannot be read: " + Digester.reason(e));
            return;
        }
        // Only now, since what is emitted while a file is rejected is dropped.
        if (batch != null && batch.isFull()) {
            finish(out);
        }
    }

    private void sumMd5(Text name, InputStream in, PairEmitter<Text, Text> out) throws IOException {
        if (batch == null) {
            batch = new Md5Batch();
        }
        int length = in.readNBytes(batch.buffer(), 0, Md5Batch.MAX_MESSAGE_BYTES);
        if (length < Md5Batch.MAX_MESSAGE_BYTES) {
            batch.add(length);
            batchNames.add(name.copy());
        } else {
            InputStream start = new ByteArrayInputStream(batch.buffer(), 0, length);
            out.emit(name, Text.of(digester.digest(new SequenceInputStream(start, in), algorithm)));
        }
    }

    @Override
    public void finish(PairEmitter<Text, Text> out) {
        if (batch != null) {
            byte[] digests = batch.digestAll();
            Text digest = new Text();
            for (int i = 0; i < batchNames.size(); i++) {
                out.emit(batchNames.get(i), digest.set(digests, i * Md5Batch.DIGEST_BYTES, Md5Batch.DIGEST_BYTES));
            }
            batchNames.clear();
        }
    }
}
