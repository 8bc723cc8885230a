package dev.fanfold.jobs.grep;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fanfold.jobs.grep.Needle.ByteSet;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.IdentityHashMap;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Works out a few needles of which every match of a pattern holds one, the cheaper to search for the better. */
final class Needles {
    /** The cycles that the {@link Dfa} takes for a byte, which needles must beat to be of use. */
    private static final double DFA_COST = 5;

    private static final int MAX_ALTERNATIVES = 10;
    private static final int MAX_LENGTH = 32;
    private static final int MAX_SET_SIZE = 4096;
    private static final int MAX_UTF8_BYTES = 4;

    /** Every text holds the empty needle, so this says nothing. */
    private static final List<Needle> ANYTHING = List.of(new Needle(List.of()));

    private static final Facts EMPTY = Facts.exactly(ANYTHING);
    private static final Facts UNKNOWN = new Facts(false, ANYTHING, ANYTHING, ANYTHING);

    /**
     * What is known of a node's matches: each starts with one of the prefixes, ends with one of the suffixes and holds
     * one of the best.
     *
     * @param exact whether each match is one of the prefixes and no more, which are then the suffixes too
     */
    private record Facts(boolean exact, List<Needle> prefixes, List<Needle> suffixes, List<Needle> best) {
        static Facts exactly(List<Needle> needles) {
            return new Facts(true, needles, needles, needles);
        }
    }

    private final double[] byteRates;
    private final IdentityHashMap<CharacterSet, Facts> known = new IdentityHashMap<>();

    private Needles(double[] byteRates) {
        this.byteRates = byteRates;
    }

    /** Returns the needles for input with these shares of each byte value, or none if matching it all is as fast. */
    static List<Needle> requiredBy(Node pattern, double[] byteRates) {
        List<Needle> best = new Needles(byteRates).facts(pattern).best();
        return cost(best) < DFA_COST ? best : List.of();
    }

    private Facts facts(Node node) {
        if (node instanceof Node.OneOf one) {
            return known.computeIfAbsent(one.set(), this::characters);
        }
        if (node instanceof Node.Sequence sequence) {
            Facts whole = EMPTY;
            for (Node part : sequence.parts()) {
                whole = concatenate(whole, facts(part));
            }
            return whole;
        }
        if (node instanceof Node.Choice choice) {
            List<Node> alternatives = choice.alternatives();
            if (alternatives.size() > MAX_ALTERNATIVES) {
                return UNKNOWN;
            }
            Facts any = facts(alternatives.get(0));
            for (Node alternative : alternatives.subList(1, alternatives.size())) {
                any = either(any, facts(alternative));
            }
            return any;
        }
        return node instanceof Node.Repeat repeat ? repeat(repeat) : EMPTY;
    }

    /** Gives one needle for each length that the members have in UTF-8. */
    private Facts characters(CharacterSet set) {
        BitSet members = set.members();
        if (members == null || members.cardinality() > MAX_SET_SIZE) {
            return UNKNOWN;
        }
        boolean[][][] bySize = new boolean[MAX_UTF8_BYTES][][];
        for (int member = members.nextSetBit(0); member >= 0; member = members.nextSetBit(member + 1)) {
            byte[] bytes = Character.toString(member).getBytes(UTF_8);
            if (bySize[bytes.length - 1] == null) {
                bySize[bytes.length - 1] = new boolean[bytes.length][256];
            }
            for (int i = 0; i < bytes.length; i++) {
                bySize[bytes.length - 1][i][bytes[i] & 0xFF] = true;
            }
        }
        List<Needle> needles = new ArrayList<>();
        for (boolean[][] values : bySize) {
            if (values != null) {
                List<ByteSet> positions = new ArrayList<>();
                for (boolean[] position : values) {
                    positions.add(new ByteSet(position, byteRates));
                }
                needles.add(new Needle(positions));
            }
        }
        return Facts.exactly(needles);
    }

    private Facts repeat(Node.Repeat repeat) {
        if (repeat.min() == 0) {
            return repeat.max() == 1 ? either(facts(repeat.body()), EMPTY) : UNKNOWN;
        }
        Facts body = facts(repeat.body());
        Facts copies = body;
        int count = Math.min(repeat.min(), MAX_LENGTH);
        for (int i = 1; i < count; i++) {
            copies = concatenate(copies, body);
        }
        return count == repeat.max() ? copies : new Facts(false, copies.prefixes(), copies.suffixes(), copies.best());
    }

    private static Facts concatenate(Facts left, Facts right) {
        List<Needle> best = cheaper(left.best(), right.best());
        List<Needle> seams = join(left.suffixes(), right.prefixes());
        if (seams == null) {
            return new Facts(false, left.prefixes(), right.suffixes(), best);
        }
        return new Facts(
                left.exact() && right.exact(),
                left.exact() ? seams : left.prefixes(),
                right.exact() ? seams : right.suffixes(),
                cheaper(seams, best));
    }

    /** Returns each of the first followed by each of the second, or null if that is too much. */
    private static @Nullable List<Needle> join(List<Needle> firsts, List<Needle> seconds) {
        List<Needle> joined = new ArrayList<>();
        for (Needle first : firsts) {
            for (Needle second : seconds) {
                if (joined.size() == MAX_ALTERNATIVES || first.length() + second.length() > MAX_LENGTH) {
                    return null;
                }
                joined.add(first.followedBy(second));
            }
        }
        return joined;
    }

    private static Facts either(Facts one, Facts other) {
        boolean fits = one.prefixes().size() + other.prefixes().size() <= MAX_ALTERNATIVES;
        return new Facts(
                one.exact() && other.exact() && fits,
                union(one.prefixes(), other.prefixes()),
                union(one.suffixes(), other.suffixes()),
                union(one.best(), other.best()));
    }

    private static List<Needle> union(List<Needle> some, List<Needle> others) {
        List<Needle> all = new ArrayList<>(some);
        all.addAll(others);
        return all.size() <= MAX_ALTERNATIVES ? all : ANYTHING;
    }

    private static List<Needle> cheaper(List<Needle> some, List<Needle> others) {
        return cost(some) <= cost(others) ? some : others;
    }

    private static double cost(List<Needle> needles) {
        double cost = 0;
        for (Needle needle : needles) {
            cost += needle.cost();
        }
        return cost;
    }
}
