package dev.fanfold.table.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fanfold.api.TextBuilder;
import dev.fanfold.api.unstable.bytes.Bytes;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.Month;
import java.time.Year;
import java.time.ZoneOffset;
import org.jspecify.annotations.Nullable;

/** Reads and writes the dates and times of ISO 8601. An instance holds the last one that it read. */
public final class IsoTime {
    public static final int SECONDS_PER_DAY = 86_400;
    public static final int NANO_DIGITS = 9;

    private static final int DATE_BYTES = 10;

    /** {@code 00:00:00} as the bytes of a long. */
    private static final long MIDNIGHT = 0x30303A30303A3030L;

    private static final long COLONS = 0x0000FF0000FF0000L;
    private static final long HOURS_AND_MINUTES = 0xFF_FFFF_FFFFL;

    /** How much a text says. */
    public enum Form {
        DATE,
        LOCAL,
        /** It ends in {@code Z} or an offset of zero. */
        UTC,
        OFFSET
    }

    private Form form = Form.DATE;
    private long second;
    private int nano;
    private long lastMonthText;
    private long lastDayText = -1;
    private long lastDay;
    private @Nullable TextBuilder dateText;
    private long dateTextDay;
    private byte @Nullable [] clock;

    public IsoTime() {}

    public Form form() {
        return form;
    }

    /** Returns the seconds from 1970, in UTC if there was an offset. */
    public long second() {
        return second;
    }

    public int nano() {
        return nano;
    }

    /** Returns the time in units of a second's {@code scale}th decimal, without any finer digits. */
    public long units(int scale) {
        return second * Decimals.powerOfTen(scale) + (scale == 3 ? nano / 1_000_000 : scale == 6 ? nano / 1000 : nano);
    }

    /** Takes the value of a column, of a type that is a date or a timestamp or else of text. Returns whether it is a time. */
    public boolean read(Column column, int index) {
        Type type = column.type();
        if (!type.isInstantOrDate()) {
            return !type.isFixed() && read(column.bytes(), column.starts()[index], column.ends()[index]);
        }
        long value = column.longs()[index];
        boolean date = type.kind() == Type.Kind.DATE;
        long seconds = wholeSeconds(value, type);
        form = date ? Form.DATE : type.utc() ? Form.UTC : Form.LOCAL;
        second = date ? value * SECONDS_PER_DAY : seconds;
        nano = (int) ((value - seconds * Decimals.powerOfTen(type.scale()))
                * Decimals.powerOfTen(NANO_DIGITS - type.scale()));
        return true;
    }

    /** Reads a date, which {@code T} or a space and then a time may follow. Returns whether that is all there is. */
    public boolean read(byte[] bytes, int from, int to) {
        if (to - from < DATE_BYTES || !(isLastDate(bytes, from) || readDate(bytes, from))) {
            return false;
        }
        form = Form.DATE;
        second = lastDay * SECONDS_PER_DAY;
        nano = 0;
        int at = from + DATE_BYTES;
        return at == to || ((bytes[at] == 'T' || bytes[at] == ' ') && readTime(bytes, at + 1, to));
    }

    private boolean isLastDate(byte[] bytes, int at) {
        return Bytes.getLong(bytes, at) == lastMonthText && Bytes.getLong(bytes, at + 2) >>> 48 == lastDayText;
    }

    private boolean readDate(byte[] bytes, int at) {
        int century = pair(bytes, at);
        int year = pair(bytes, at + 2);
        int month = pair(bytes, at + 5);
        int day = pair(bytes, at + 8);
        if ((century | year | month | day) < 0 || bytes[at + 4] != '-' || bytes[at + 7] != '-') {
            return false;
        }
        year += 100 * century;
        if (month < 1 || month > 12 || day < 1 || day > Month.of(month).length(Year.isLeap(year))) {
            return false;
        }
        lastDay = LocalDate.of(year, month, day).toEpochDay();
        lastMonthText = Bytes.getLong(bytes, at);
        lastDayText = Bytes.getLong(bytes, at + 2) >>> 48;
        return true;
    }

    private boolean readTime(byte[] bytes, int from, int to) {
        long digits = Bytes.getLong(bytes, from, to - from) ^ MIDNIGHT;
        boolean hasSeconds = (byte) (digits >>> 40) == 0;
        digits &= hasSeconds ? -1 : HOURS_AND_MINUTES;
        long pairs = 10 * digits + (digits >>> Byte.SIZE);
        long hours = pairs & 0xFF;
        long minutes = pairs >>> 24 & 0xFF;
        long seconds = pairs >>> 48 & 0xFF;
        if ((digits & COLONS) != 0
                || Digits.count(digits ^ '0' * Bytes.LOW_BITS) < Long.BYTES
                || hours > 23
                || minutes > 59
                || seconds > 59) {
            return false;
        }
        int at = from + (hasSeconds ? 8 : 5);
        if (hasSeconds && to - at >= 2 && (bytes[at] == '.' || bytes[at] == ',')) {
            at = readFraction(bytes, at + 1, to);
        }
        second += (hours * 60 + minutes) * 60 + seconds;
        form = Form.LOCAL;
        return at == to || (at >= 0 && readOffset(bytes, at, to));
    }

    /** Returns the place after the digits, or -1 if there are none. */
    private int readFraction(byte[] bytes, int from, int to) {
        long word = Bytes.getLong(bytes, from, to - from);
        int count = Digits.count(word);
        int at = from + count;
        nano = (int) (Digits.value(word, count) * Decimals.powerOfTen(NANO_DIGITS - count));
        if (count == Long.BYTES && at < to && bytes[at] >= '0' && bytes[at] <= '9') {
            nano += bytes[at++] - '0';
        }
        return count == 0 ? -1 : at;
    }

    private boolean readOffset(byte[] bytes, int at, int to) {
        int length = to - at;
        form = Form.UTC;
        if (length == 1) {
            return bytes[at] == 'Z';
        }
        boolean signed = bytes[at] == '+' || bytes[at] == '-';
        if (!signed || !(length == 3 || length == 5 || (length == 6 && bytes[at + 3] == ':'))) {
            return false;
        }
        int hours = pair(bytes, at + 1);
        int minutes = length == 3 ? 0 : pair(bytes, to - 2);
        second -= (bytes[at] == '-' ? -60L : 60L) * (hours * 60L + minutes);
        form = (hours | minutes) == 0 ? Form.UTC : Form.OFFSET;
        return (hours | minutes) >= 0 && hours <= 18 && minutes <= 59;
    }

    /** Returns the number that two digits spell, or -1. */
    private static int pair(byte[] bytes, int at) {
        int tens = bytes[at] - '0';
        int ones = bytes[at + 1] - '0';
        return (tens | ones | (9 - tens) | (9 - ones)) < 0 ? -1 : 10 * tens + ones;
    }

    public static void appendDate(long day, TextBuilder out) {
        LocalDate date = LocalDate.ofEpochDay(day);
        if (date.getYear() < 1000 || date.getYear() > 9999) {
            out.append(date.toString());
            return;
        }
        appendPair(date.getMonthValue(), out.append((long) date.getYear()).appendByte('-'));
        appendPair(date.getDayOfMonth(), out.appendByte('-'));
    }

    /** Keeps the last date's text, since neighbouring times mostly share it. */
    void appendTimestamp(long value, Type type, TextBuilder out) {
        long seconds = wholeSeconds(value, type);
        long day = Math.floorDiv(seconds, SECONDS_PER_DAY);
        if (dateText == null || day != dateTextDay) {
            dateText = dateText == null ? new TextBuilder() : dateText.clear();
            dateTextDay = day;
            appendDate(day, dateText);
            dateText.appendByte('T');
        }
        appendClock(
                (int) (seconds - day * SECONDS_PER_DAY),
                value - seconds * Decimals.powerOfTen(type.scale()),
                type,
                out.append(dateText.text()));
    }

    static void appendTime(long value, Type type, TextBuilder out) {
        long seconds = wholeSeconds(value, type);
        new IsoTime().appendClock((int) seconds, value - seconds * Decimals.powerOfTen(type.scale()), type, out);
    }

    /** Dividing by constants is several times quicker. */
    private static long wholeSeconds(long value, Type type) {
        return switch (type.scale()) {
            case 0 -> value;
            case 3 -> Math.floorDiv(value, 1_000L);
            case 6 -> Math.floorDiv(value, 1_000_000L);
            default -> Math.floorDiv(value, 1_000_000_000L);
        };
    }

    /** Writes as many groups of three decimals as the value needs. */
    private void appendClock(int seconds, long fraction, Type type, TextBuilder out) {
        byte[] text = clock != null ? clock : new byte[4 * Long.BYTES];
        clock = text;
        long pairs = seconds / 3600 | (long) (seconds / 60 % 60) << 24 | (long) (seconds % 60) << 48;
        // Multiplying divides all three by ten at once.
        long tens = (pairs * 103) >>> 10 & 0x000F00000F00000FL;
        Bytes.setLong(text, 0, MIDNIGHT | tens | (pairs - 10 * tens) << Byte.SIZE);
        int length = Long.BYTES;
        int rest = (int) (fraction * Decimals.powerOfTen(NANO_DIGITS - type.scale()));
        if (rest != 0) {
            text[length++] = '.';
        }
        for (; rest != 0; rest = rest % 1_000_000 * 1000) {
            int triple = rest / 1_000_000;
            text[length++] = (byte) ('0' + triple / 100);
            text[length++] = (byte) ('0' + triple / 10 % 10);
            text[length++] = (byte) ('0' + triple % 10);
        }
        text[length] = 'Z';
        out.append(text, 0, length + (type.utc() ? 1 : 0));
    }

    public static void appendPair(int number, TextBuilder out) {
        out.appendByte('0' + number / 10).appendByte('0' + number % 10);
    }

    /** Reads a value of a type of time, in any year. */
    static long parse(Type type, String text) {
        long perSecond = Decimals.powerOfTen(type.scale());
        long nanosPerUnit = Decimals.powerOfTen(NANO_DIGITS - type.scale());
        String local = text.endsWith("Z") ? text.substring(0, text.length() - 1) : text;
        if (type.kind() == Type.Kind.DATE) {
            return LocalDate.parse(text).toEpochDay();
        }
        if (type.kind() == Type.Kind.TIME) {
            return local.equals("24:00:00")
                    ? SECONDS_PER_DAY * perSecond
                    : LocalTime.parse(local).toNanoOfDay() / nanosPerUnit;
        }
        IsoTime usual = new IsoTime();
        byte[] bytes = text.getBytes(UTF_8);
        if (usual.read(bytes, 0, bytes.length)) {
            return usual.units(type.scale());
        }
        Instant time = LocalDateTime.parse(local).toInstant(ZoneOffset.UTC);
        return time.getEpochSecond() * perSecond + time.getNano() / nanosPerUnit;
    }
}
