package org.opsched.graph;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.opsched.InvalidInputException;
import org.opsched.primitive.PathCodes;

/**
 * Processors that may differ, and the prices of the links between them. Immutable. Processors are
 * numbered from 0 in the order in which they were added; a count of them takes no more memory than
 * one.
 *
 * <pre>{@code
 * Cluster cluster = Cluster.builder()
 *     .add(4, Processor.standard().withKind("gpu").withLocation("rack1/host1"))
 *     .add(Processor.standard().withKind("cpu").withSpeed(0.5).withLocation("rack2/host7"))
 *     .distances(8, 3, 1).build();
 * }</pre>
 */
public final class Cluster {
  /** The most parts that a location may have when there are distances. */
  public static final int MAX_DEPTH = 16;

  private static final List<BigDecimal> ONE_PRICE = List.of(BigDecimal.ONE);

  private final List<Group> groups;
  private final List<BigDecimal> distances;

  /** The number of each group's first processor, and last the size. */
  private final int[] starts;

  private final PathCodes places;

  private Cluster(List<Group> groups, List<BigDecimal> distances) {
    this.groups = List.copyOf(groups);
    this.distances = distances;
    starts = new int[groups.size() + 1];
    for (int group = 0; group < groups.size(); group++) {
      starts[group + 1] = starts[group] + groups.get(group).count;
      if (starts[group + 1] < 0) {
        throw new InvalidInputException(
            "the cluster has more than " + Integer.MAX_VALUE + " processors");
      }
      int depth = groups.get(group).processor.location().size();
      if (distances.size() > 1 && depth != distances.size() - 1) {
        throw new InvalidInputException(
            describe(starts[group], groups.get(group).processor)
                + (depth == 0
                    ? " has no location"
                    : " has the location '"
                        + String.join("/", groups.get(group).processor.location())
                        + "' of depth "
                        + depth)
                + ", but "
                + distances.size()
                + " distances need every location to have depth "
                + (distances.size() - 1));
      }
    }
    places =
        new PathCodes(
            groups.stream().map(group -> group.processor.location()).toList(),
            distances.size() - 1);
  }

  private static String describe(int number, Processor processor) {
    return "processor " + number + processor.name().map(name -> " ('" + name + "')").orElse("");
  }

  /** Returns this many standard processors. */
  public static Cluster identical(int processors) {
    return new Cluster(List.of(new Group(processors, Processor.standard())), ONE_PRICE);
  }

  /** Returns these processors, with all links at price 1. */
  public static Cluster of(Processor... processors) {
    Builder builder = builder();
    Arrays.stream(processors).forEach(builder::add);
    return builder.build();
  }

  /** Starts a cluster without processors. */
  public static Builder builder() {
    return new Builder();
  }

  /** Returns the number of processors. */
  public int size() {
    return starts[groups.size()];
  }

  /** Returns the processors as they were added. */
  public List<Group> groups() {
    return groups;
  }

  /** Returns the index among {@link #groups} of a processor's group. */
  public int groupOf(int processor) {
    int found = Arrays.binarySearch(starts, Objects.checkIndex(processor, size()));
    return found >= 0 ? found : -found - 2;
  }

  /** Returns the processor with this number. */
  public Processor processor(int number) {
    return groups.get(groupOf(number)).processor;
  }

  /** Returns a processor's name, with {@code #i} for the i-th of a count; else its number. */
  public String nameOf(int processor) {
    int group = groupOf(processor);
    String suffix = groups.get(group).count > 1 ? "#" + (processor - starts[group]) : "";
    return groups
        .get(group)
        .processor
        .name()
        .map(name -> name + suffix)
        .orElse(Integer.toString(processor));
  }

  /** Returns the price of a link, by how many leading parts its two locations share. */
  public List<BigDecimal> distances() {
    return distances;
  }

  /** Returns the price of the link between two processors; 0 from one to itself. */
  public BigDecimal distance(int one, int other) {
    return one == other
        ? BigDecimal.ZERO
        : distances.get(places.sharedParts(placeOf(one) ^ placeOf(other)));
  }

  /** Returns the cluster of the first {@code count} processors. */
  public Cluster first(int count) {
    int last = groupOf(count - 1);
    List<Group> kept = new ArrayList<>(groups.subList(0, last));
    kept.add(new Group(count - starts[last], groups.get(last).processor));
    return new Cluster(kept, distances);
  }

  /** Returns whether this is no more than a number of standard processors. */
  public boolean isStandard() {
    return groups.size() == 1
        && groups.get(0).processor.equals(Processor.standard())
        && distances.equals(ONE_PRICE);
  }

  /** Returns the sum of the speeds. */
  public BigDecimal totalSpeed() {
    return groups.stream()
        .map(group -> group.processor.speed().multiply(BigDecimal.valueOf(group.count)))
        .reduce(BigDecimal.ZERO, BigDecimal::add);
  }

  /** Returns the greatest speed. */
  public BigDecimal topSpeed() {
    return values(Processor::speed).reduce(BigDecimal.ZERO, BigDecimal::max);
  }

  <T> Stream<T> values(Function<Processor, T> property) {
    return groups.stream().map(Group::processor).map(property);
  }

  long placeOf(int processor) {
    return places.code(groupOf(processor));
  }

  PathCodes places() {
    return places;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Cluster cluster
        && groups.equals(cluster.groups)
        && distances.equals(cluster.distances);
  }

  @Override
  public int hashCode() {
    return Objects.hash(groups, distances);
  }

  /** Returns the Java that builds it, if it is small, and else a summary. */
  @Override
  public String toString() {
    return groups.size() <= JavaText.MAX_PARTS
        ? JavaText.of(this)
        : "Cluster of " + size() + " processors";
  }

  /**
   * Some equal processors with consecutive numbers.
   *
   * @param count how many there are; at least 1
   * @param processor what each is like
   */
  public record Group(int count, Processor processor) {
    /** Checks the count. */
    public Group {
      if (count < 1) {
        throw new InvalidInputException(
            "the number of processors must be at least 1, not " + count);
      }
    }
  }

  /** Collects processors. Not thread-safe. */
  public static final class Builder {
    private final List<Group> groups = new ArrayList<>();
    private List<BigDecimal> distances = ONE_PRICE;

    private Builder() {}

    /** Adds a processor. */
    public Builder add(Processor processor) {
      return add(1, processor);
    }

    /** Adds equal processors. */
    public Builder add(int count, Processor processor) {
      groups.add(new Group(count, processor));
      return this;
    }

    /**
     * Prices the links: entry i is for two processors whose locations share exactly i leading
     * parts. There is one entry more than every location has parts, and the entries never rise.
     */
    public Builder distances(List<BigDecimal> prices) {
      if (prices.isEmpty() || prices.size() > MAX_DEPTH + 1) {
        throw new InvalidInputException(
            "there must be 1 to " + (MAX_DEPTH + 1) + " distances, not " + prices.size());
      }
      List<BigDecimal> checked =
          prices.stream().map(price -> Factors.positiveOrZero(price, "a distance")).toList();
      for (int shared = 1; shared < checked.size(); shared++) {
        if (checked.get(shared).compareTo(checked.get(shared - 1)) > 0) {
          throw new InvalidInputException(
              "the distances rise from "
                  + prices.get(shared - 1)
                  + " to "
                  + prices.get(shared)
                  + " at entry "
                  + shared
                  + "; list the farthest first");
        }
      }
      distances = checked;
      return this;
    }

    /** Prices the links by the decimals as which these numbers print. */
    public Builder distances(double... prices) {
      return distances(
          Arrays.stream(prices).mapToObj(price -> Factors.decimal(price, "a distance")).toList());
    }

    /** Returns the cluster so far. */
    public Cluster build() {
      if (groups.isEmpty()) {
        throw new InvalidInputException("the cluster has no processors");
      }
      return new Cluster(groups, distances);
    }
  }
}
