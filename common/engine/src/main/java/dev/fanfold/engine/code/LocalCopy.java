package dev.fanfold.engine.code;

import dev.fanfold.engine.failure.TaskFailure;
import dev.fanfold.engine.task.LocalDirectories;
import dev.fanfold.protocol.Attachment;
import dev.fanfold.protocol.RefusedException;
import dev.fanfold.storage.LocalFiles;
import dev.fanfold.storage.ObjectReader;
import dev.fanfold.storage.Storage;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.DigestInputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;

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
                DigestInputStream in = new DigestInputStream(reader.read(0, reader.size()), sha256())) {
            Files.copy(in, copy.path);
            if (!HexFormat.of().formatHex(in.getMessageDigest().digest()).equals(attachment.sha256())) {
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

    private static MessageDigest sha256() {
        try {
            return MessageDigest.getInstance("SHA-256");
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("Every Java runtime has SHA-256.", e);
        }
    }
}
