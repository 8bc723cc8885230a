package dev.fanfold.cluster.token;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fanfold.cluster.startup.StartupRefusedException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AccessTokenTest {
    @TempDir
    Path directory;

    @Test
    void aNewTokenIsForItsOwnerAloneAndLasts() throws IOException {
        Path file = directory.resolve("new/token");
        AccessToken token = AccessToken.readOrCreate(file);
        String secret = Files.readString(file).strip();

        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
                .isEqualTo("rw-------");
        assertThat(secret).matches("[0-9a-f]{64}");
        assertThat(token.matches(secret)).isTrue();
        assertThat(token.toString()).doesNotContain(secret);
        assertThat(AccessToken.readOrCreate(file).matches(secret)).isTrue();
        assertThat(AccessToken.readOrCreate(directory.resolve("other")).matches(secret))
                .isFalse();
    }

    @Test
    void onlyTheWholeTokenMatches() throws IOException {
        AccessToken token = AccessToken.read(Files.writeString(directory.resolve("token"), "sesame\r\n"));

        assertThat(Stream.of("sesame", "", "sesam", "sesame2", "Sesame").filter(token::matches))
                .containsExactly("sesame");
    }

    @Test
    void anUnusableTokenIsRefusedWithoutBeingShown() throws IOException {
        Path empty = Files.writeString(directory.resolve("empty"), "\n");

        assertThatThrownBy(() -> AccessToken.readOrCreate(empty)).hasMessageContaining(empty + " is empty");
        assertThatThrownBy(() -> AccessToken.of("open sesame"))
                .isInstanceOf(StartupRefusedException.class)
                .hasMessageNotContaining("sesame");
    }
}
