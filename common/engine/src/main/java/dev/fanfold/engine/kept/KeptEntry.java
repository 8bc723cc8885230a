package dev.fanfold.engine.kept;

import dev.fanfold.api.Text;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.zip.CRC32C;

/**
 * What is kept of one task or unit. It is stored as a format number, the components in order, and a CRC32C.
 *
 * @param kinds the {@linkplain Dependencies#kinds kinds} of things that a task asked for
 * @param filesByInput how many files of each input it read by itself
 * @param proof must be the same again: for a task a digest of all those, and for a unit its whole key
 * @param inline for a task how its parts' names start, and for a unit what it emitted, if that is little
 * @param objects a shuffle file, or parts, or what a unit emitted
 * @param files those that join the output
 */
record KeptEntry(
        int kinds,
        Map<String, Long> filesByInput,
        Text proof,
        Text inline,
        Map<String, Long> counters,
        List<Item> objects,
        List<Item> files) {
    private static final int FORMAT = 1;

    /**
     * One kept object.
     *
     * @param path below its run's directory, or empty for a part with no bytes
     * @param name its percent-encoded path in the job's output, or empty
     */
    record Item(String path, String name, long bytes, long records, long checksum) {}

    KeptEntry with(Text newInline, List<Item> newObjects, List<Item> newFiles) {
        return new KeptEntry(kinds, filesByInput, proof, newInline, counters, newObjects, newFiles);
    }

    byte[] toBytes() throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        DataOutputStream out = new DataOutputStream(bytes);
        out.writeInt(FORMAT);
        out.writeInt(kinds);
        write(filesByInput, out);
        write(proof, out);
        write(inline, out);
        write(counters, out);
        write(objects, out);
        write(files, out);
        out.writeInt(crc(bytes.toByteArray(), bytes.size()));
        return bytes.toByteArray();
    }

    /** @throws IOException if the entry is damaged or of another format */
    static KeptEntry parse(byte[] bytes) throws IOException {
        int end = bytes.length - Integer.BYTES;
        DataInputStream in = new DataInputStream(new ByteArrayInputStream(bytes));
        if (in.readInt() != FORMAT || ByteBuffer.wrap(bytes).getInt(end) != crc(bytes, end)) {
            throw new IOException("The entry is damaged.");
        }
        return new KeptEntry(
                in.readInt(), readSums(in), readText(in), readText(in), readSums(in), readItems(in), readItems(in));
    }

    private static int crc(byte[] bytes, int end) {
        CRC32C crc = new CRC32C();
        crc.update(bytes, 0, end);
        return (int) crc.getValue();
    }

    private static void write(Text text, DataOutputStream out) throws IOException {
        out.writeInt(text.length());
        out.write(text.array(), text.offset(), text.length());
    }

    private static Text readText(DataInputStream in) throws IOException {
        return Text.of(in.readNBytes(in.readInt()));
    }

    private static void write(Map<String, Long> sums, DataOutputStream out) throws IOException {
        out.writeInt(sums.size());
        for (Map.Entry<String, Long> sum : sums.entrySet()) {
            out.writeUTF(sum.getKey());
            out.writeLong(sum.getValue());
        }
    }

    private static Map<String, Long> readSums(DataInputStream in) throws IOException {
        Map<String, Long> sums = new TreeMap<>();
        for (int left = in.readInt(); left > 0; left--) {
            sums.put(in.readUTF(), in.readLong());
        }
        return sums;
    }

    private static void write(List<Item> items, DataOutputStream out) throws IOException {
        out.writeInt(items.size());
        for (Item item : items) {
            out.writeUTF(item.path());
            out.writeUTF(item.name());
            out.writeLong(item.bytes());
            out.writeLong(item.records());
            out.writeLong(item.checksum());
        }
    }

    private static List<Item> readItems(DataInputStream in) throws IOException {
        List<Item> items = new ArrayList<>();
        for (int left = in.readInt(); left > 0; left--) {
            items.add(new Item(in.readUTF(), in.readUTF(), in.readLong(), in.readLong(), in.readLong()));
        }
        return items;
    }
}
