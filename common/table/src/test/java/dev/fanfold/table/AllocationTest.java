package dev.fanfold.table;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import dev.fanfold.api.Row;
import dev.fanfold.api.Table;
import dev.fanfold.api.unstable.read.Records;
import java.lang.management.ManagementFactory;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AllocationTest {
    private static final int ROWS = 200_000;

    @ParameterizedTest
    @ValueSource(
            strings = {"k,n\n|ann,12\n", "k;n\n|\"é \"\"a\"\"\";-1.234,5\r\n", "|{\"k\":\"\\u00e9\",\"n\":1.5e3}\n"})
    void moreRowsAllocateNoMore(String headAndRow) throws Exception {
        String[] parts = headAndRow.split("\\|", -1);
        long few = allocated(parts[0], parts[1], ROWS / 10);
        long many = allocated(parts[0], parts[1], ROWS);

        assertThat(many - few).as("bytes more, which must be under one a row").isLessThan(ROWS);
    }

    private static long allocated(String head, String row, int rows) throws Exception {
        TableFile file = new TableFile(head + row.repeat(rows));
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        int[] read = {0};
        long before = threads.getCurrentThreadAllocatedBytes();
        TableFormats.rows(Table.of(List.of("k")).withNumbers(List.of("n"))).read(file, 0, file.end(), new Records<>() {
            @Override
            public void accept(Row record, long offset) {
                read[0]++;
            }

            @Override
            public void reject(long offset, String cause) {
                throw new AssertionError(cause);
            }
        });
        long bytes = threads.getCurrentThreadAllocatedBytes() - before;
        assertThat(read[0]).isEqualTo(rows);
        return bytes;
    }
}
