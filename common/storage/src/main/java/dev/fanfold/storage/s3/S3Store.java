package dev.fanfold.storage.s3;

import dev.fanfold.storage.ObjectStore;
import dev.fanfold.storage.Storage;
import java.io.IOException;

/** Offers {@link S3Storage} to the package below, which does not name it. */
public final class S3Store implements ObjectStore {
    @Override
    public Storage connect(boolean signed) throws IOException {
        return S3Storage.fromEnvironment(signed);
    }
}
