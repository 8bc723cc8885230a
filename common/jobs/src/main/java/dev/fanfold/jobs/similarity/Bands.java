package dev.fanfold.jobs.similarity;

/**
 * How a {@linkplain Sketcher signature} is cut into bands. Two texts of similarity {@code s} share a band with the chance
 * {@code s} to the power of its width, and are candidates if they share any.
 */
public record Bands(int count, int width) {
    private static final double LEAST_CHANCE = 0.94;
    private static final double ENOUGH_CHANCE = 0.99;

    /** Returns the widest bands, which give the fewest false candidates, that find most pairs right at a threshold. */
    public static Bands forThreshold(double threshold) {
        int width = Sketcher.BINS;
        while (width > 1 && new Bands(Sketcher.BINS / width, width).chance(threshold) < LEAST_CHANCE) {
            width--;
        }
        int count = 1;
        while (count < Sketcher.BINS / width && new Bands(count, width).chance(threshold) < ENOUGH_CHANCE) {
            count++;
        }
        return new Bands(count, width);
    }

    /** Unlike {@link Math#pow}, this gives the same on every worker. */
    private double chance(double similarity) {
        return 1 - StrictMath.pow(1 - StrictMath.pow(similarity, width), count);
    }
}
