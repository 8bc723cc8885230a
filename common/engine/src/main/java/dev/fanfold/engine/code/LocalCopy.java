package dev.fanfold.engine.code;

import dev.fanfold.engine.failure.TaskFailure;
import dev.fanfold.engine.task.LocalDirectories;
import dev.fanfold.protocol.Attachment;
import dev.fanfold.protocol.RefusedException;
import dev.fanfold.storage.LocalFiles;
import dev.fanfold.storage.ObjectReader;
import dev.fanfold.storage.Sha256;
import dev.fanfold.storage.Storage;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;

/** An attachment on the local disk, under its own name in a directory of its own. */
record LocalCopy(Path path) implements Closeable {
    static LocalCopy download(Storage storage, Attachment attachment, Path scratch) throws IOException {
        String name = attachment.name();
        if (name.isEmpty() || name.equals(".") || name.equals("..") || name.contains("/") || name.contains("\0")) {
            throw new RefusedException("'" + name + "' cannot be the name of an attached file.");
        }
        LocalCopy copy = new LocalCopy(
                LocalDirectories.createPrivate(scratch, "attachment-").resolve(name));
        try (ObjectReader reader = storage.open(attachment.location());
                InputStream in = reader.read(0, reader.size());
                OutputStream out = Files.newOutputStream(copy.path)) {
            if (!Sha256.ofCopy(in, out).equals(attachment.sha256())) {
                throw TaskFailure.badInput(name + " changed after the job was submitted. Submit the job again.");
            }
            return copy;
        } catch (IOException | RuntimeException e) {
            copy.close();
            throw e;
        }
    }

    @Override
    public void close() throws IOException {
        LocalFiles.deleteTree(LocalFiles.parent(path));
    }
}
