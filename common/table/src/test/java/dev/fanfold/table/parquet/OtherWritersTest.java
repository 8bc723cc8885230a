package dev.fanfold.table.parquet;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.apache.parquet.format.FieldRepetitionType.REPEATED;
import static org.apache.parquet.format.FieldRepetitionType.REQUIRED;
import static org.apache.parquet.format.Type.BOOLEAN;
import static org.apache.parquet.format.Type.BYTE_ARRAY;
import static org.apache.parquet.format.Type.FIXED_LEN_BYTE_ARRAY;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fanfold.api.BadInputException;
import dev.fanfold.table.value.Field;
import dev.fanfold.table.value.Type;
import dev.fanfold.table.value.Type.Kind;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import net.jpountz.lz4.LZ4Factory;
import org.apache.parquet.bytes.HeapByteBufferAllocator;
import org.apache.parquet.column.values.deltastrings.DeltaByteArrayWriter;
import org.apache.parquet.format.AesGcmV1;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.DataPageHeaderV2;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.EncryptionAlgorithm;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.KeyValue;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Util;
import org.apache.parquet.io.api.Binary;
import org.junit.jupiter.api.Test;

/** What neither DuckDB nor Fanfold writes, built by the format's specification. */
class OtherWritersTest {
    private static final Field NUMBER = new Field("n", Type.LONG, true);

    @Test
    void readsListsOfTwoLevelsAndBareRepeatedFields() throws IOException {
        Type list = Type.nested(Kind.LIST, List.of(NUMBER));
        MemoryFile twoLevels = MemoryFile.of(Field.optional("c", list), "[1,2]", null, "[]")
                .withFooter(footer -> {
                    footer.schema.remove(2);
                    footer.schema.get(2).setRepetition_type(REPEATED);
                });
        MemoryFile bare = MemoryFile.of(new Field("c", list, true), "[1,2]", "[]")
                .withFooter(footer -> {
                    footer.schema.subList(1, 3).clear();
                    footer.schema.get(1).setRepetition_type(REPEATED);
                });

        assertThat(twoLevels.texts("c")).containsExactly("[1,2]", null, "[]");
        assertThat(twoLevels
                        .withFooter(footer -> footer.schema.get(1).unsetLogicalType())
                        .texts("c"))
                .containsExactly("[1,2]", null, "[]");
        assertThat(bare.texts("element")).containsExactly("[1,2]", "[]");
    }

    @Test
    void aRepeatedGroupNamedArrayIsTheElementItself() throws IOException {
        MemoryFile file = MemoryFile.of(Field.optional("c", Type.nested(Kind.LIST, List.of(NUMBER))), "[1,2]")
                .withFooter(footer -> footer.schema.get(2).setName("array"));

        assertThat(file.texts("c")).containsExactly("[{\"element\":1},{\"element\":2}]");
    }

    @Test
    void readsSparksTimestampsOfAnyYearAndRefusesOthersPastNanoseconds() throws IOException {
        Type type = Annotations.on(Type.timestamp(6, false), Annotations.INT96);
        MemoryFile other = MemoryFile.of(Field.optional("c", type), "0001-01-01T00:00:00")
                .withFooter(FileMetaData::unsetKey_value_metadata);
        MemoryFile spark =
                other.withFooter(footer -> footer.addToKey_value_metadata(new KeyValue("org.apache.spark.version")));

        assertThat(spark.texts("c")).containsExactly("0001-01-01T00:00:00");
        assertRefused(other, "0001-01-01 lies outside the years 1677 to 2262");
    }

    @Test
    void readsDecimalsInBytes() throws IOException {
        SchemaElement decimal =
                element(FIXED_LEN_BYTE_ARRAY).setType_length(9).setConverted_type(ConvertedType.DECIMAL);
        decimal.setPrecision(10).setScale(2);

        assertThat(page(decimal, Encoding.PLAIN, 2, "", "ffffffffffffffff85" + "000000000000000100")
                        .texts("c"))
                .containsExactly("-1.23", "2.56");
        assertThat(page(decimal.deepCopy().setType(BYTE_ARRAY), Encoding.PLAIN, 1, "", "0100000085")
                        .texts("c"))
                .containsExactly("-1.23");
        assertRefused(page(decimal, Encoding.PLAIN, 1, "", "010000000000000000"), "a decimal does not fit");
    }

    @Test
    void readsRunsOfBooleansAfterTheLevelsOfASecondVersionPage() throws IOException {
        SchemaElement optional = element(BOOLEAN).setRepetition_type(FieldRepetitionType.OPTIONAL);

        assertThat(page(optional, Encoding.RLE, 4, "030d", "04000000" + "0401" + "0200")
                        .texts("c"))
                .containsExactly("true", null, "true", "false");
    }

    @Test
    void readsStringsThatSharePrefixes() throws IOException {
        List<String> words = List.of("axis", "axle", "", "babble", "babyhood", "babyhood of more than 16 bytes");
        try (DeltaByteArrayWriter writer = new DeltaByteArrayWriter(64, 1024, new HeapByteBufferAllocator())) {
            words.forEach(word -> writer.writeBytes(Binary.fromString(word)));
            ByteArrayOutputStream values = new ByteArrayOutputStream();
            writer.getBytes().writeAllTo(values);

            assertThat(page(
                                    string(),
                                    Encoding.DELTA_BYTE_ARRAY,
                                    6,
                                    "",
                                    HexFormat.of().formatHex(values.toByteArray()))
                            .texts("c"))
                    .isEqualTo(words);
        }
    }

    @Test
    void passesOverEmptyRowGroupsAndKeepsTheFootersOrder() throws IOException {
        MemoryFile file = MemoryFile.of(NUMBER, "1", "2", "3").copy("", 1, 1).withFooter(footer -> {
            Collections.reverse(footer.row_groups);
            footer.row_groups.add(1, new RowGroup(List.of(), 0, 0));
        });

        assertThat(file.texts("n")).containsExactly("3", "2", "1");
    }

    @Test
    void refusesStringsAndJsonThatAreNotValid() throws IOException {
        // The length after this first byte of a character would complete it.
        assertRefused(page(string(), Encoding.PLAIN, 2, "", "01000000c3" + "a9000000" + "61".repeat(0xa9)), "0xC3");
        assertRefused(MemoryFile.of(Field.optional("c", Type.JSON), "1,2"), "'1,2' is not valid JSON");
    }

    @Test
    void saysWhyAFileCannotBeRead() throws IOException {
        MemoryFile file = MemoryFile.of(NUMBER, "1");
        byte[] flipped = file.bytes.clone();
        flipped[3 + (int) file.footer().row_groups.get(0).total_compressed_size] ^= 1;

        assertRefused(
                new MemoryFile(flipped), "column 'n', from row 1: the Parquet file is damaged: a page does not match");
        assertRefused(new MemoryFile(Arrays.copyOf(file.bytes, file.bytes.length - 1)), "cut short");
        assertRefused(new MemoryFile("PAR1".getBytes(ISO_8859_1)), "cut short");
        assertRefused(new MemoryFile("PARE....\4\0\0\0PARE".getBytes(ISO_8859_1)), "encrypted");
        assertRefused(
                file.withFooter(
                        footer -> footer.setEncryption_algorithm(EncryptionAlgorithm.AES_GCM_V1(new AesGcmV1()))),
                "encrypted");
        assertRefused(file.withFooter(footer -> footer.row_groups.get(0).setNum_rows(2)), "is impossible");
        // A schema that claims 2,000 million fields.
        assertRefused(
                new MemoryFile(HexFormat.of().parseHex("50415231" + "150219fcffffffff07" + "0900000050415231")),
                "cannot be decoded");
        assertRefused(
                page(string(), Encoding.DELTA_LENGTH_BYTE_ARRAY, 1, "", "800104ffffffff0700"), "deltas is impossible");
    }

    private static void assertRefused(MemoryFile file, String cause) {
        assertThatThrownBy(file::columns)
                .isInstanceOf(BadInputException.class)
                .hasMessageStartingWith("t.parquet: ")
                .hasMessageContaining(cause);
    }

    private static SchemaElement element(org.apache.parquet.format.Type type) {
        return new SchemaElement("c").setType(type).setRepetition_type(REQUIRED);
    }

    private static SchemaElement string() {
        return element(BYTE_ARRAY).setConverted_type(ConvertedType.UTF8);
    }

    /** Returns a file of one page of the second version, whose values are in Hadoop's frames of LZ4. */
    private static MemoryFile page(SchemaElement leaf, Encoding encoding, int rows, String levelsHex, String valuesHex)
            throws IOException {
        byte[] levels = HexFormat.of().parseHex(levelsHex);
        byte[] values = HexFormat.of().parseHex(valuesHex);
        byte[] block = LZ4Factory.safeInstance().fastCompressor().compress(values);
        ByteBuffer body = ByteBuffer.allocate(levels.length + 8 + block.length);
        body.put(levels).putInt(values.length).putInt(block.length).put(block);
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        out.write("PAR1".getBytes(ISO_8859_1));
        PageHeader header = new PageHeader(PageType.DATA_PAGE_V2, levels.length + values.length, body.capacity());
        Util.writePageHeader(
                header.setData_page_header_v2(new DataPageHeaderV2(rows, 0, rows, encoding, levels.length, 0)), out);
        out.write(body.array());
        int size = out.size() - 4;
        ColumnMetaData chunk = new ColumnMetaData(
                leaf.type, List.of(encoding), List.of("c"), CompressionCodec.LZ4, rows, size, size, 4);
        RowGroup group = new RowGroup(List.of(new ColumnChunk(0).setMeta_data(chunk)), size, rows);
        List<SchemaElement> schema = List.of(new SchemaElement("schema").setNum_children(1), leaf);
        return MemoryFile.of(out.toByteArray(), new FileMetaData(2, schema, rows, List.of(group)));
    }
}
