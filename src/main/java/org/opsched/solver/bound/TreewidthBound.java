package org.opsched.solver.bound;

import java.util.List;
import java.util.OptionalLong;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.opsched.solver.compact.CapSearch;
import org.opsched.solver.compact.CompactGraph;
import org.opsched.solver.compact.PlainInstance;
import org.opsched.solver.compact.Thresholds;
import org.opsched.solver.pieces.BagRecurrence;
import org.opsched.solver.pieces.LeastCuts;
import org.opsched.solver.pieces.Programme;
import org.opsched.solver.treewidth.core.BagTree;
import org.opsched.solver.treewidth.core.GreedyElimination;
import org.opsched.solver.treewidth.core.HeavySubgraph;
import org.opsched.solver.treewidth.core.Neighbours;
import org.opsched.work.Meter;

/**
 * Least total load under a cap, as in {@link ForestBounds#totalLoad}, on a subgraph of one
 * treewidth from 2 to 4. Dropping edges only lowers loads, so a bound for a subgraph holds for the
 * graph.
 *
 * <p>A narrow subgraph with long lists may beat a wide one with short lists, so each width gets the
 * same work. It searches for the cap with twice the rows each time, until more rows stop paying. It
 * can pause after any pass over the subgraph, and takes at most about 128 MiB.
 */
public final class TreewidthBound {
  private static final long MAX_BYTES_EACH = 64L << 20;
  private static final long MAX_ARCS = 400_000;
  private static final int FIRST_WIDTH = 2;
  private static final int MAX_WIDTH = 4;
  private static final int FIRST_ROWS = 8;
  private static final int MAX_ROWS = 512;
  private static final int MAX_IDLE_SEARCHES = 4;

  /** A search for the least cap stops within one part in this many of it. */
  private static final long PRECISION = 10_000;

  private final PlainInstance instance;
  private final int width;
  private @Nullable Programme programme;
  private @Nullable CapSearch search;
  private int rows = FIRST_ROWS;
  private boolean thinned;
  private boolean gained;
  private int idleSearches;
  private boolean promising;

  /** What the next step is expected to take. One that is cut short is lost. */
  private long price;

  private TreewidthBound(PlainInstance instance, int width) {
    this.instance = instance;
    this.width = width;
    int arcs = instance.graph().arcCount();
    promising = arcs > 0 && arcs <= MAX_ARCS;
    price = 100L * width * instance.graph().passWork();
  }

  public static List<TreewidthBound> ofEachWidth(PlainInstance instance) {
    return IntStream.rangeClosed(FIRST_WIDTH, MAX_WIDTH)
        .mapToObj(width -> new TreewidthBound(instance, width))
        .toList();
  }

  /** Lets the widths take turns, and returns a bound as {@link #advance} does. */
  public static long totalLoad(PlainInstance instance, long known, long reached, Meter meter) {
    List<TreewidthBound> widths = ofEachWidth(instance);
    long bound = known;
    for (long turn = widths.get(0).price;
        turn / 2 < meter.remaining()
            && bound < reached
            && !meter.exhausted()
            && widths.stream().anyMatch(TreewidthBound::isPromising);
        turn += turn / 2 + 1) {
      for (TreewidthBound width : widths) {
        bound = width.advance(bound, reached, meter.slice(turn));
      }
    }
    return bound;
  }

  public boolean isPromising() {
    return promising;
  }

  /** Returns a bound from {@code known}, which is proven, up to {@code reached}. */
  public long advance(long known, long reached, Meter meter) {
    long bound = known;
    while (promising && bound < reached && meter.remaining() >= price && !meter.exhausted()) {
      long before = meter.spent();
      if (programme == null) {
        programme = prepare(meter);
        promising = programme != null || meter.exhausted();
      } else {
        bound = tryCap(programme, bound, reached, meter);
      }
      long spent = meter.spent() - before;
      price = meter.exhausted() ? 2 * spent : spent + spent / 4;
      if (search != null && search.isWithin(bound / PRECISION)) {
        doubleRows();
      }
    }
    return bound;
  }

  private long tryCap(Programme subgraph, long known, long reached, Meter meter) {
    CapSearch caps = search == null ? new CapSearch(known, reached) : search;
    search = caps;
    caps.narrow(known, reached);
    LeastCuts cuts = new LeastCuts(subgraph, rows, MAX_BYTES_EACH, meter);
    OptionalLong cut = cuts.passUp(caps.cap(), false);
    if (cut.isEmpty()) {
      promising = meter.exhausted(); // else the memory has ended
      return known;
    }
    caps.learn(Thresholds.averageLoad(subgraph.graph(), cut.getAsLong(), instance.processors()));
    thinned |= !cuts.isExact();
    gained |= caps.bound() - known > known / PRECISION;
    return caps.bound();
  }

  private void doubleRows() {
    idleSearches = gained ? 0 : idleSearches + 1;
    promising &= thinned && rows < MAX_ROWS && idleSearches < MAX_IDLE_SEARCHES;
    rows *= 2;
    price *= 2;
    search = null;
    thinned = false;
    gained = false;
  }

  /** Returns null if a lower width takes the whole graph, or the meter or the memory ends. */
  private @Nullable Programme prepare(Meter meter) {
    CompactGraph graph = instance.graph();
    long[] arcCost = graph.arcCost;
    BagTree bags = GreedyElimination.best(Neighbours.of(graph, arcCost), width, meter);
    if (bags == null) {
      HeavySubgraph subgraph = new HeavySubgraph(graph, width, meter);
      bags = subgraph.decompose();
      arcCost = subgraph.arcCost;
    } else if (width > FIRST_WIDTH && bags.width() < width) {
      return null;
    }
    return bags == null ? null : BagRecurrence.of(instance, arcCost, bags, MAX_BYTES_EACH, meter);
  }
}
