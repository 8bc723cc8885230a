package dev.fanfold.table.parquet;

import java.io.ByteArrayInputStream;
import shaded.parquet.org.apache.thrift.TBase;
import shaded.parquet.org.apache.thrift.TConfiguration;
import shaded.parquet.org.apache.thrift.TException;
import shaded.parquet.org.apache.thrift.protocol.TCompactProtocol;
import shaded.parquet.org.apache.thrift.transport.TIOStreamTransport;

/** Reads the format's structures. The library's {@code Util} would allocate whatever a damaged length asks for. */
final class Thrift {
    private Thrift() {}

    /** Returns how many bytes the structure takes, or -1 if these do not start with a whole one. */
    static int read(TBase<?, ?> structure, byte[] bytes, int from, int length) {
        ByteArrayInputStream in = new ByteArrayInputStream(bytes, from, length);
        TConfiguration limits =
                new TConfiguration(Integer.MAX_VALUE, Integer.MAX_VALUE, TConfiguration.DEFAULT_RECURSION_DEPTH);
        try {
            structure.read(new TCompactProtocol(new TIOStreamTransport(limits, in), length, length));
            return length - in.available();
        } catch (TException | RuntimeException | StackOverflowError e) {
            return -1;
        }
    }
}
