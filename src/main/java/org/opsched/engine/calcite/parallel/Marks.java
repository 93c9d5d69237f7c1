package org.opsched.engine.calcite.parallel;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.ToDoubleFunction;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Join;
import org.opsched.solver.replication.Exchange;

/**
 * Degrees and exchanges on the caller's own nodes. A node without a step, such as a sort whose
 * order nothing sees, runs beside its reader.
 */
public final class Marks {
  private static final int ANY_DEGREE = Integer.MAX_VALUE;

  private final Map<RelNode, Integer> degrees = new HashMap<>();
  private final Map<List<RelNode>, Exchange> exchanges = new HashMap<>();
  private final Map<Step, Spread> visited = new HashMap<>();

  private Marks() {}

  /** Marks a plan so that any degrees give its rows. */
  public static Marks ofRules(RelNode plan, ToDoubleFunction<RelNode> bytes) {
    Marks marks = new Marks();
    marks.byRules(Steps.of(plan, () -> true), bytes);
    return marks;
  }

  static Marks of(Step root, Option top, ToIntFunction<Option> senders) {
    Marks marks = new Marks();
    boolean gathers = top.step() == null;
    marks.asChosen(
        root, gathers ? top.inputs().get(0) : top, gathers ? senders.applyAsInt(top) : 1, senders);
    return marks;
  }

  /** Returns the degree that was chosen for a node, or the most that the rules allow. */
  public int degreeOf(RelNode node) {
    return degrees.getOrDefault(node, 1);
  }

  public Exchange exchange(RelNode producer, RelNode reader) {
    Exchange exchange = exchanges.getOrDefault(List.of(producer, reader), Exchange.FORWARD);
    if (exchange == Exchange.FORWARD && degreeOf(producer) == degreeOf(reader)) {
      return exchange;
    }
    return degreeOf(reader) == 1
        ? Exchange.GATHER
        : exchange == Exchange.FORWARD ? Exchange.HASH : exchange;
  }

  /** One edge cannot both split and copy a node's rows. */
  private static List<Way> parallelWays(Step step) {
    boolean crossesItself = step.node instanceof Join join && new JoinRule(join).crossesItself();
    return step.rule.ways(Collections.nCopies(step.inputs.size(), List.of())).stream()
        .filter(way -> !crossesItself && !way.needs().contains(Need.SINGLE))
        .filter(way -> !way.needs().isEmpty() || way.gives().apply(List.of()).isSplit())
        .toList();
  }

  private void byRules(Step step, ToDoubleFunction<RelNode> bytes) {
    if (visited.put(step, Spread.SPLIT) != null) {
      return;
    }
    List<Way> ways = parallelWays(step);
    List<Exchange> inputs = new ArrayList<>();
    if (ways.isEmpty()) {
      inputs.addAll(Collections.nCopies(step.inputs.size(), Exchange.GATHER));
    } else {
      for (Need need : ways.get(0).needs()) {
        inputs.add(
            need.equals(Need.SPLIT)
                ? Exchange.FORWARD
                : need.equals(Need.COPIED) ? Exchange.BROADCAST : Exchange.HASH);
      }
      IntStream.range(0, inputs.size())
          .filter(at -> inputs.get(at) == Exchange.HASH)
          .filter(at -> ways.stream().anyMatch(way -> way.needs().get(at).equals(Need.COPIED)))
          .boxed()
          .min(
              Comparator.<Integer>comparingDouble(
                      at -> bytes.applyAsDouble(step.inputs.get(at).node))
                  .thenComparing(at -> -at))
          .ifPresent(at -> inputs.set(at, Exchange.HASH_OR_BROADCAST));
    }
    mark(step, ways.isEmpty() ? 1 : ANY_DEGREE, inputs);
    step.inputs.forEach(input -> byRules(input, bytes));
  }

  private void asChosen(Step step, Option option, int degree, ToIntFunction<Option> senders) {
    if (visited.putIfAbsent(step, option.spread()) != null) {
      return;
    }
    List<Exchange> inputs = new ArrayList<>();
    for (int at = 0; at < step.inputs.size(); at++) {
      Step input = step.inputs.get(at);
      Exchange exchange = Exchange.FORWARD;
      int below = degree;
      // An alternative has several steps, and its last exchange stands for all of them.
      Option source = option;
      for (boolean arrived = false; !arrived || source.step() == null; ) {
        Step own = source.step();
        if (own == null) {
          exchange =
              exchange != Exchange.FORWARD
                  ? exchange
                  : source.spread().equals(Spread.COPIED) ? Exchange.BROADCAST : Exchange.HASH;
          below = senders.applyAsInt(source);
        }
        int next = step.equals(own) ? at : 0;
        arrived |= own != null && own.inputs.get(next).equals(input);
        source = source.inputs().get(next);
      }
      if (source.spread().equals(Spread.COPIED)) {
        exchange = Exchange.BROADCAST;
        below = 1;
      }
      asChosen(input, source, below, senders);
      boolean liesOtherwise = !source.spread().equals(visited.get(input));
      inputs.add(exchange == Exchange.FORWARD && liesOtherwise ? Exchange.HASH : exchange);
    }
    mark(step, parallelWays(step).isEmpty() ? 1 : degree, inputs);
  }

  /** Marks the caller's nodes from a step's own down to those of its inputs. */
  private void mark(Step step, int degree, List<Exchange> inputs) {
    List<RelNode> borders = step.inputs.stream().map(input -> input.origin).toList();
    if (borders.contains(step.origin)) {
      return;
    }
    degrees.putIfAbsent(step.origin, degree);
    for (int at = 0; at < step.origin.getInputs().size(); at++) {
      RelNode top = step.origin.getInput(at).stripped();
      // All that lies below the right of a correlate is exchanged alike.
      Exchange exchange = at < inputs.size() ? inputs.get(at) : Exchange.FORWARD;
      Deque<List<RelNode>> waiting = new ArrayDeque<>(List.of(List.of(top, step.origin)));
      Set<RelNode> seen = new HashSet<>();
      while (!waiting.isEmpty()) {
        List<RelNode> edge = waiting.pop();
        RelNode node = edge.get(0);
        if (borders.contains(node)) {
          exchanges.merge(edge, exchange, (one, other) -> one == other ? one : Exchange.HASH);
        } else if (seen.add(node)) {
          degrees.putIfAbsent(node, degree);
          node.getInputs().forEach(input -> waiting.push(List.of(input.stripped(), node)));
        }
      }
    }
  }
}
