package dev.fanfold.cli.ssh;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fanfold.cli.command.CommandException;
import dev.fanfold.cli.command.Shell;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HostListTest {
    @TempDir
    Path directory;

    private List<HostList.Entry> parse(String... lists) {
        return HostList.parse(List.of(lists), new Shell(null, null, null, false, directory, Map.of(), null));
    }

    @Test
    void readsListsAndFilesAsPeopleWriteThem() throws IOException {
        Files.writeString(
                directory.resolve("hosts"), "\uFEFF# spare\r\n\r\n  me@b.example/4  # fast\r\nssh://b.example:22\r\na");

        assertThat(parse("a, :/2", "@hosts"))
                .containsExactly(
                        new HostList.Entry("a", "a", null),
                        new HostList.Entry(":", "local", 2),
                        new HostList.Entry("me@b.example", "b.example", 4),
                        new HostList.Entry("ssh://b.example:22", "b.example_22", null),
                        new HostList.Entry("a", "a.2", null));
    }

    @ParameterizedTest
    @ValueSource(strings = {"-oProxyCommand=x", "a;b", "$(a)", "a/0", "a/2000", "a/x", ",", "@missing"})
    void refusesWhatIsNoHost(String list) {
        assertThatThrownBy(() -> parse(list)).isInstanceOf(CommandException.class);
    }

    @Test
    void theSummarySaysWhenTheLinkWasTheLimit() {
        HostWork waited = HostWork.none("a").plus("1 " + (30 << 20) + " 0 20000000000 21000000000");

        assertThat(waited.describe())
                .isEqualTo("a: 1 task, 30 MiB in, 0 bytes out. The link was the limit, at 1.5 MiB a second.");
        assertThat(waited.plus("2 0 0 0 9000000000").describe()).isEqualTo("a: 3 tasks, 30 MiB in, 0 bytes out.");
    }
}
