package org.opsched.engine.calcite.parallel;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelCollation;
import org.apache.calcite.rel.RelCollations;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.TableScan;

/**
 * Chooses exchanges from the leaves up, and keeps for each step the best option for each way in
 * which its rows may lie, as Selinger et al. (SIGMOD 1979) keep one for each interesting order. The
 * time of a plan is the sum of its stages' times. It costs O(1) for each step, at any degree.
 */
final class ExchangeSearch {
  private static final int MAX_OPTIONS = 8;

  /** What Calcite takes a group to hold if it has no statistics. */
  private static final double GUESSED_ROWS_PER_GROUP = 10;

  private record Rated(Option option, double time) {}

  private static final Comparator<Rated> BEST_FIRST =
      Comparator.<Rated>comparingInt(rated -> -rated.option.reused())
          .thenComparingDouble(Rated::time);

  private final Estimates estimates;
  private final Workers workers;
  private final Map<Step, Option> finished;
  private final Map<Step, List<Option>> known = new HashMap<>();

  /** {@code finished} has the steps whose rows are there, each as the option that gave them. */
  ExchangeSearch(Estimates estimates, Workers workers, Map<Step, Option> finished) {
    this.estimates = estimates;
    this.workers = workers;
    this.finished = finished;
  }

  /** Returns the best option that ends in one replica; nothing if none fits the memory. */
  Optional<Option> best(Step root) {
    return sorted(meeting(Need.SINGLE, root, root.node)).stream().findFirst();
  }

  /** Returns a stage's whole load, with its start and what it pays to send its rows. */
  static Load ending(Option top, double traffic, Estimates estimates) {
    return top.load().plus(new Load(traffic, 0, estimates.startUp(), 0, 0, 0));
  }

  private Workers.Fit fit(Option top, double traffic) {
    return workers.fit(ending(top, traffic, estimates), top.isParallel(), top.site());
  }

  /** Sorts stably, and leaves out what does not fit. */
  private List<Option> sorted(List<Option> options) {
    List<Rated> rated = new ArrayList<>();
    for (Option option : options) {
      double time = option.before() + fit(option, 0).time();
      if (time < Double.POSITIVE_INFINITY) {
        rated.add(new Rated(option, time));
      }
    }
    rated.sort(BEST_FIRST);
    return rated.stream().map(Rated::option).toList();
  }

  private List<Option> options(Step step) {
    List<Option> options = known.get(step);
    if (options == null) {
      options = finished.containsKey(step) ? List.of(finished.get(step)) : explore(step);
      known.put(step, options);
    }
    return options;
  }

  private List<Option> explore(Step step) {
    List<Option> found = new ArrayList<>();
    List<List<Spread>> offered =
        step.inputs.stream()
            .map(input -> options(input).stream().map(Option::spread).toList())
            .toList();
    for (Way way : step.rule.ways(offered)) {
      List<List<Option>> choices = List.of(List.of());
      for (int at = 0; at < step.inputs.size(); at++) {
        List<Option> meeting = sorted(meeting(way.needs().get(at), step.inputs.get(at), step.node));
        choices = extended(choices, meeting, step.inputs.size() > 2);
      }
      choices.forEach(inputs -> apply(step, way, inputs).ifPresent(found::add));
    }
    step.alternatives.forEach(other -> found.addAll(options(other)));
    Set<List<Object>> kinds = new HashSet<>();
    List<Option> kept = new ArrayList<>();
    for (Option option : sorted(found)) {
      if ((kept.size() < MAX_OPTIONS || !option.isParallel())
          && kinds.add(List.of(option.spread(), option.site()))) {
        kept.add(option);
      }
    }
    return kept;
  }

  /** Adds an input to each choice. Inputs of one stage cannot be tied to different workers. */
  private static List<List<Option>> extended(
      List<List<Option>> choices, List<Option> next, boolean bestOnly) {
    List<List<Option>> longer = new ArrayList<>();
    for (List<Option> choice : choices) {
      List<Integer> site = siteOf(choice);
      next.stream()
          .filter(option -> site.isEmpty() || option.site().isEmpty() || option.site().equals(site))
          .limit(bestOnly ? 1 : next.size())
          .forEach(
              option -> longer.add(Stream.concat(choice.stream(), Stream.of(option)).toList()));
    }
    return longer;
  }

  private static List<Integer> siteOf(List<Option> inputs) {
    return inputs.stream()
        .map(Option::site)
        .filter(site -> !site.isEmpty())
        .findFirst()
        .orElse(List.of());
  }

  /** Lists the options that meet a need as they are, and the best that does through an exchange. */
  private List<Option> meeting(Need need, Step input, RelNode reader) {
    List<Option> meeting = new ArrayList<>();
    Option exchanged = null;
    for (Option option : options(input)) {
      boolean meets = !option.isFinished() && need.accepts().test(option.spread());
      if (meets) {
        meeting.add(option);
      }
      Spread wanted = need.otherwise();
      if (wanted != null
          && option.spread().type() != Spread.Type.COPIED
          && (!meets || !option.site().isEmpty())) {
        Option next = exchange(option, input, wanted, need.order(), reader);
        boolean better =
            exchanged == null
                || next.reused() > exchanged.reused()
                || (next.reused() == exchanged.reused()
                    && next.before() + next.load().shared()
                        < exchanged.before() + exchanged.load().shared());
        exchanged = better ? next : exchanged;
      }
    }
    if (exchanged != null) {
      meeting.add(exchanged);
    }
    return meeting;
  }

  private Option exchange(
      Option source, Step step, Spread wanted, RelCollation order, RelNode reader) {
    double traffic = source.scale() * estimates.traffic(step.node, reader);
    Workers.Fit sender = fit(source, traffic);
    Load own =
        wanted.type() == Spread.Type.COPIED
            ? new Load(0, traffic, traffic / sender.degree(), 0, 0, 0)
            : Load.ofShared(traffic);
    return new Option(
        null,
        List.of(source),
        wanted,
        order,
        List.of(),
        own,
        own,
        source.before() + sender.time(),
        source.scale(),
        source.reused());
  }

  private Optional<Option> apply(Step step, Way way, List<Option> inputs) {
    if (risksFewGroups(step, inputs)) {
      return Optional.empty();
    }
    Spread spread = way.gives().apply(inputs.stream().map(Option::spread).toList());
    List<Integer> site = siteOf(inputs);
    if (step.node instanceof TableScan) {
      site = estimates.partitionsOf(step.node);
      boolean single = spread.equals(Spread.SINGLE);
      boolean hasShares = step.rule.ways(List.of()).get(0).gives().apply(List.of()).isSplit();
      // One replica reads a table that has several workers only if each of those has all of it.
      if (single ? hasShares && site.size() > 1 : site.size() == 1) {
        return Optional.empty();
      }
      site = single && site.size() > 1 ? site.subList(0, 1) : site;
    }
    Load own = Costs.of(step, spread, inputs, estimates);
    Load load = own;
    double before = 0;
    int reused = 0;
    for (Option input : inputs) {
      load = load.plus(input.load());
      before += input.before();
      reused += input.reused();
    }
    double scale = step.role == Step.Role.PARTIAL ? inflation(step, site) : 1;
    return Optional.of(
        new Option(
            step, inputs, spread, RelCollations.EMPTY, site, own, load, before, scale, reused));
  }

  /** Each replica may find every group, but all together have no more rows than came in. */
  private double inflation(Step partial, List<Integer> site) {
    double replicas = site.isEmpty() ? workers.mostReplicas() : site.size();
    return guessesGroups(partial) ? 1 : Math.max(1, Math.min(replicas, rowsPerResult(partial)));
  }

  private double rowsPerResult(Step step) {
    return estimates.rows(step.inputs.get(0).node) / Math.max(1, estimates.rows(step.node));
  }

  private boolean guessesGroups(Step step) {
    return step.node instanceof Aggregate aggregate
        && !step.inputs.isEmpty()
        && aggregate.getGroupCount() > 0
        && Math.abs(rowsPerResult(step) * aggregate.getGroupSets().size() - GUESSED_ROWS_PER_GROUP)
            < 1e-6;
  }

  /**
   * Guessed groups are often a handful, and to move all rows to so few replicas loses far more than
   * a needless partial aggregate would.
   */
  private boolean risksFewGroups(Step step, List<Option> inputs) {
    return !step.alternatives.isEmpty()
        && guessesGroups(step)
        && inputs.get(0).step() == null
        && inputs.get(0).inputs().get(0).isParallel()
        && !inputs.get(0).inputs().get(0).isFinished();
  }
}
