package dev.fanfold.table.schema;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fanfold.table.value.Field;
import dev.fanfold.table.value.Type;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Carries types and names from task to task. */
final class TypeBytes {
    private TypeBytes() {}

    static void write(Type type, DataOutput out) throws IOException {
        writeName(type.kind().name(), out);
        out.writeInt(type.size());
        out.writeInt(type.scale());
        out.writeBoolean(type.utc());
        out.writeInt(type.children().size());
        for (Field child : type.children()) {
            writeName(child.name(), out);
            write(child.type(), out);
            out.writeBoolean(child.required());
        }
        writeName(type.annotation(), out);
    }

    static Type read(DataInput in) throws IOException {
        Type.Kind kind = Type.Kind.valueOf(readName(in));
        int size = in.readInt();
        int scale = in.readInt();
        boolean utc = in.readBoolean();
        List<Field> children = new ArrayList<>();
        for (int count = in.readInt(); count > 0; count--) {
            children.add(new Field(readName(in), read(in), in.readBoolean()));
        }
        return new Type(kind, size, scale, utc, children, readName(in));
    }

    /** Unlike {@link DataOutput#writeUTF}, takes any length. */
    static void writeName(String name, DataOutput out) throws IOException {
        byte[] bytes = name.getBytes(UTF_8);
        out.writeInt(bytes.length);
        out.write(bytes);
    }

    static String readName(DataInput in) throws IOException {
        byte[] bytes = new byte[in.readInt()];
        in.readFully(bytes);
        return new String(bytes, UTF_8);
    }
}
