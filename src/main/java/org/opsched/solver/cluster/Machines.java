package org.opsched.solver.cluster;

import java.math.BigDecimal;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.opsched.graph.Cluster;
import org.opsched.graph.Processor;
import org.opsched.primitive.ExactSum;
import org.opsched.primitive.PathCodes;
import org.opsched.primitive.Sorting;

/**
 * The processors of a {@link ClusterInstance}. Tier t groups those whose locations share more than
 * t leading parts, and in the last tier each is alone. The arrays are open for hot loops, and
 * nobody writes to them.
 */
public final class Machines {
  /** Equal processors in one place, with the exact formula of their load. */
  record Type(
      int number,
      int kind,
      BigDecimal speed,
      BigDecimal transferFactor,
      long place,
      ExactSum load) {}

  public final int count;

  /** Each processor's row in {@link Costs}. */
  public final int[] kind;

  /** The time that each takes for a unit of cost. */
  public final double[] pace;

  public final double[] transferFactor;

  /** The price of a link, by the first tier that separates its ends. */
  public final List<BigDecimal> distances;

  final Type[] type;
  final long[] place;

  /** The greatest and the least price of a link between two of these processors. */
  final double farthest;

  final BigDecimal nearest;

  /** The tier of that least price. */
  public final int nearestTier;

  private final double[] distance;
  private final PathCodes codes;

  private Machines(Type[] type, List<BigDecimal> distances, PathCodes codes) {
    this.type = type;
    this.distances = distances;
    this.codes = codes;
    count = type.length;
    kind = new int[count];
    pace = new double[count];
    transferFactor = new double[count];
    place = new long[count];
    for (int k = 0; k < count; k++) {
      kind[k] = type[k].kind;
      pace[k] = 1 / type[k].speed.doubleValue();
      transferFactor[k] = type[k].transferFactor.doubleValue();
      place[k] = type[k].place;
    }
    distance = distances.stream().mapToDouble(BigDecimal::doubleValue).toArray();
    long[] sorted = Arrays.stream(place).sorted().toArray();
    farthest = priceAcross(sorted[0] ^ sorted[count - 1]);
    nearestTier =
        IntStream.range(1, count)
            .map(at -> tierAcross(sorted[at - 1] ^ sorted[at]))
            .max()
            .orElse(0);
    nearest = distances.get(nearestTier);
  }

  /** Describes some processors of a cluster. {@code kindOf} gives a processor's row of costs. */
  public static Machines of(Cluster cluster, int[] chosen, ToIntFunction<Processor> kindOf) {
    PathCodes codes =
        new PathCodes(
            cluster.groups().stream().map(group -> group.processor().location()).toList(),
            cluster.distances().size() - 1);
    Map<List<Object>, Type> known = new HashMap<>();
    Type[] types = new Type[chosen.length];
    for (int slot = 0; slot < chosen.length; slot++) {
      Processor processor = cluster.processor(chosen[slot]);
      int kind = kindOf.applyAsInt(processor);
      long place = codes.code(cluster.groupOf(chosen[slot]));
      types[slot] =
          known.computeIfAbsent(
              List.of(kind, processor.speed(), processor.transferFactor(), place),
              unused ->
                  new Type(
                      known.size(),
                      kind,
                      processor.speed(),
                      processor.transferFactor(),
                      place,
                      loadFormula(processor, cluster.distances())));
    }
    return new Machines(types, cluster.distances(), codes);
  }

  private static ExactSum loadFormula(Processor processor, List<BigDecimal> distances) {
    BigDecimal factor = processor.transferFactor().multiply(processor.speed());
    return new ExactSum(
        Stream.concat(Stream.of(BigDecimal.ONE), distances.stream().map(factor::multiply)).toList(),
        processor.speed());
  }

  Machines on(int[] chosen) {
    return new Machines(
        Arrays.stream(chosen).mapToObj(k -> type[k]).toArray(Type[]::new), distances, codes);
  }

  /**
   * Returns a processor's load as a sum: term 0 is computation, and 1 + t the traffic of tier t.
   */
  public ExactSum loadFormula(int processor) {
    return type[processor].load;
  }

  /** Returns what two processors have in common if they differ in nothing but their place. */
  public List<Object> build(int processor) {
    return List.of(kind[processor], type[processor].speed, type[processor].transferFactor);
  }

  public int tiers() {
    return distance.length;
  }

  /** Returns the first tier that separates processors whose places differ in these bits. */
  int tierAcross(long differingBits) {
    return codes.sharedParts(differingBits);
  }

  /** Returns the tier of the link between two different processors. */
  public int tierBetween(int one, int other) {
    return tierAcross(place[one] ^ place[other]);
  }

  double priceAcross(long differingBits) {
    return distance[tierAcross(differingBits)];
  }

  /** Returns the price of the link between two processors; 0 from one to itself. */
  public double distance(int one, int other) {
    return one == other ? 0 : priceAcross(place[one] ^ place[other]);
  }

  /** Returns the least price of a link. */
  public double nearest() {
    return nearest.doubleValue();
  }

  /** Returns whether every speed, transfer factor and distance is 1. */
  boolean areStandard() {
    return Arrays.stream(type).allMatch(each -> isOne(each.speed) && isOne(each.transferFactor))
        && distances.stream().allMatch(Machines::isOne);
  }

  private static boolean isOne(BigDecimal factor) {
    return factor.compareTo(BigDecimal.ONE) == 0;
  }

  public BigDecimal topSpeed() {
    return Arrays.stream(type).map(Type::speed).reduce(BigDecimal::max).orElseThrow();
  }

  public BigDecimal totalSpeed() {
    return Arrays.stream(type).map(Type::speed).reduce(BigDecimal.ZERO, BigDecimal::add);
  }

  public boolean hasOnePrice() {
    return nearest() == farthest;
  }

  /** Numbers the groups of a tier from 0, and returns each processor's. */
  public int[] groups(int tier) {
    int[] byPlace = Sorting.descending(place);
    int[] groupOf = new int[count];
    for (int at = 1; at < count; at++) {
      boolean apart = tierAcross(place[byPlace[at - 1]] ^ place[byPlace[at]]) <= tier;
      groupOf[byPlace[at]] = groupOf[byPlace[at - 1]] + (apart ? 1 : 0);
    }
    return groupOf;
  }

  /** Returns what a link across a tier costs more than one across the next. */
  BigDecimal surcharge(int tier) {
    return tier + 1 == tiers()
        ? distances.get(tier)
        : distances.get(tier).subtract(distances.get(tier + 1));
  }

  /** Returns the mean price on a spanning tree of the processors, much as a good schedule pays. */
  double typicalDistance() {
    double sum = 0;
    for (int tier = 0; tier < tiers(); tier++) {
      sum += surcharge(tier).doubleValue() * Arrays.stream(groups(tier)).max().orElse(0);
    }
    return sum / Math.max(1, count - 1);
  }
}
