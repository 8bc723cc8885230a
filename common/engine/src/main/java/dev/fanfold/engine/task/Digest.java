package dev.fanfold.engine.task;

import dev.fanfold.api.Text;
import dev.fanfold.api.unstable.KeyHash;
import java.util.HexFormat;

/** 128 bits that stand for a sequence of values. It is no defence against input that is made to collide. */
public final class Digest {
    private long high = 0x243F6A8885A308D3L;
    private long low = 0x13198A2E03707344L;

    public Digest add(Text bytes) {
        high += KeyHash.of(bytes, high | 1);
        low += KeyHash.of(bytes, low | 1);
        return this;
    }

    public Digest add(String text) {
        return add(Text.of(text));
    }

    public Digest add(long number) {
        high += KeyHash.of(number, high);
        low += KeyHash.of(number, low);
        return this;
    }

    public String toHex() {
        return HexFormat.of().toHexDigits(high) + HexFormat.of().toHexDigits(low);
    }
}
