package dev.fanfold.table.key;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fanfold.api.Row;
import dev.fanfold.api.Text;
import dev.fanfold.api.TextBuilder;
import dev.fanfold.table.value.Decimals;
import java.math.BigDecimal;
import java.util.Random;
import org.junit.jupiter.api.Test;

class OrderedNumbersTest {
    @Test
    void bytesSortAsTheNumbersDoAndGiveThemBack() {
        Random random = new Random(1);
        OrderedNumbers numbers = new OrderedNumbers();
        BigDecimal last = BigDecimal.ZERO;
        Text lastBytes = bytes(numbers, last);
        for (int round = 0; round < 20_000; round++) {
            long digits = random.nextLong() % Decimals.powerOfTen(random.nextInt(19));
            int scale = random.nextInt(random.nextBoolean() ? 4 : Row.MAX_SCALE);
            TextBuilder compact = new TextBuilder();
            numbers.append(digits, scale, compact);
            BigDecimal next = BigDecimal.valueOf(digits, scale);
            assertThat(compact.text()).isEqualTo(bytes(numbers, next));

            next = random.nextInt(4) > 0
                    ? next
                    : random.nextBoolean() ? next.movePointRight(random.nextInt(300) - 150) : next.add(last);
            Text nextBytes = bytes(numbers, next);
            assertThat(Integer.signum(nextBytes.compareTo(lastBytes))).isEqualTo(next.compareTo(last));
            assertThat(OrderedNumbers.read(nextBytes)).isEqualByComparingTo(next);
            last = next;
            lastBytes = nextBytes;
        }
    }

    private static Text bytes(OrderedNumbers numbers, BigDecimal number) {
        TextBuilder out = new TextBuilder();
        numbers.append(number, out);
        return out.text();
    }
}
