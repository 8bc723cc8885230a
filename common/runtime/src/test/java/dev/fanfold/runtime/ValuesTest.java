package dev.fanfold.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ValuesTest {
    @ParameterizedTest
    @CsvSource({
        "1, 1, 1 byte",
        "1023b, 1023, '1,023 bytes'",
        "64k, 65536, 64 KiB",
        "1048575, 1048575, 1 MiB",
        "128MB, 134217728, 128 MiB",
        "1.5 GiB, 1610612736, 1.5 GiB",
        "2T, 2199023255552, 2 TiB"
    })
    void readsAndShowsSizes(String typed, long bytes, String shown) {
        assertThat(Values.size(1, Long.MAX_VALUE).apply(typed)).isEqualTo(bytes);
        assertThat(Units.bytes(bytes)).isEqualTo(shown);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"", "m", "0", "0.1", "-1", "1,5m", "1.2.3", "1e3", "1ib", "1kk", "2g", "99999999999999999999t"})
    void refusesWhatIsNoSizeWithinTheLimits(String typed) {
        assertThatThrownBy(() -> Values.size(1, 1 << 30).apply(typed)).hasMessageContaining("'" + typed + "'");
    }

    @ParameterizedTest
    @CsvSource({
        "500ms, PT0.5S, 500 ms",
        "2.5, PT2.5S, 2.5 s",
        "90s, PT90S, 1 min 30 s",
        "10min, PT10M, 10 min",
        "1.5h, PT90M, 1 h 30 min",
        "2d, P2D, 2 d"
    })
    void readsAndShowsDurations(String typed, Duration duration, String shown) {
        assertThat(Values.duration(typed)).isEqualTo(duration);
        assertThat(Units.duration(duration)).isEqualTo(shown);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "s", "0", "-1s", "1h30m", "1y", "99999999999999999999d"})
    void refusesWhatIsNoDuration(String typed) {
        assertThatThrownBy(() -> Values.duration(typed)).hasMessageContaining("is not a duration");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {"0|0", "999|999", "1000|1,000", "-999|-999", "-123456|-123,456", "1234567|1,234,567"})
    void groupsThousands(long value, String shown) {
        assertThat(Units.number(value)).isEqualTo(shown);
    }
}
