package dev.fanfold.storage;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WriteBehindTest {
    @ParameterizedTest
    @CsvSource({"offered,0", "offered,1", "absent,4097", "refused,4095"})
    void everyByteArrivesHoweverDirectIoFares(String direct, int tail, @TempDir Path directory) throws IOException {
        Path file = directory.resolve("file");
        byte[] content = StorageContract.randomBytes(3 * WriteBehind.BLOCK_BYTES + tail);
        try (FileChannel plain = FileChannel.open(file, CREATE, WRITE)) {
            FileChannel second = direct.equals("absent") ? null : WriteBehind.openDirect(file);
            if (second != null && direct.equals("refused")) {
                second.close();
            }
            try (WriteBehind behind = new WriteBehind(plain, second, 0)) {
                behind.write(content, 0, 7);
                behind.write(content, 7, content.length - 7);
                behind.finish();
            }
        }

        assertThat(Arrays.mismatch(Files.readAllBytes(file), content)).isEqualTo(-1);
    }

    @Test
    void aFailureInTheBackgroundReachesTheWriter() throws IOException {
        Path alwaysFull = Path.of("/dev/full");
        assumeTrue(Files.isWritable(alwaysFull));
        try (FileChannel plain = FileChannel.open(alwaysFull, WRITE);
                WriteBehind behind = new WriteBehind(plain, null, 0)) {
            behind.write(new byte[WriteBehind.BLOCK_BYTES], 0, WriteBehind.BLOCK_BYTES);

            assertThatThrownBy(behind::finish).hasMessageContaining("No space left");
        }
    }
}
