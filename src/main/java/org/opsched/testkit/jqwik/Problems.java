package org.opsched.testkit.jqwik;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.RandomDistribution;
import org.opsched.filter.model.FilterApplication;
import org.opsched.graph.Cluster;
import org.opsched.graph.Constraints;
import org.opsched.graph.OperatorGraph;
import org.opsched.graph.PlacementProblem;
import org.opsched.graph.Processor;

/**
 * Random problems for jqwik's properties. A failure shrinks to fewer operators, fewer edges and
 * lower costs, and prints as the Java that builds it. Operators and services are 0, 1, 2, ….
 *
 * <pre>
 * &#64;Provide
 * Arbitrary&lt;PlacementProblem&lt;Integer&gt;&gt; trees() {
 *   return Problems.on(Problems.trees(12), 4);
 * }
 * </pre>
 */
public final class Problems {
  private static final long MAX_COST = 1000;
  private static final int MAX_PICK = 1 << 16;
  private static final int MAX_MEMORY = 8;

  private Problems() {}

  /** An edge to an earlier operator, which is the pick modulo their number. */
  private record Link(int pick, long cost) {}

  /** A graph is a list of these, and so stays valid when jqwik drops one. */
  private record Node(long cost, List<Link> links) {}

  private static Arbitrary<Integer> upTo(int most) {
    return Arbitraries.integers().between(0, most).withDistribution(RandomDistribution.uniform());
  }

  private static Arbitrary<List<Node>> nodes(
      int operators, Arbitrary<Long> costs, int leastLinks, int mostLinks) {
    Arbitrary<Link> links =
        Combinators.combine(upTo(Math.min(MAX_PICK, 4 * operators)), costs).as(Link::new);
    return Combinators.combine(costs, links.list().ofMinSize(leastLinks).ofMaxSize(mostLinks))
        .as(Node::new)
        .list()
        .ofMinSize(1)
        .ofMaxSize(operators);
  }

  private static Arbitrary<Long> costs() {
    return Arbitraries.longs().between(0, MAX_COST);
  }

  /**
   * {@code candidates} lists the earlier operators to which one may be linked, and is called in
   * order.
   */
  private static OperatorGraph<Integer> toGraph(
      List<Node> nodes, IntFunction<List<Integer>> candidates) {
    OperatorGraph.Builder<Integer> graph = OperatorGraph.builder();
    for (int v = 0; v < nodes.size(); v++) {
      graph.operator(v, nodes.get(v).cost);
      List<Integer> earlier = candidates.apply(v);
      Set<Integer> linked = new HashSet<>();
      for (Link link : earlier.isEmpty() ? List.<Link>of() : nodes.get(v).links) {
        int other = earlier.get(link.pick % earlier.size());
        if (linked.add(other)) {
          graph.edge(v, other, link.cost);
        }
      }
    }
    return graph.build();
  }

  private static OperatorGraph<Integer> toGraph(List<Node> nodes) {
    return toGraph(nodes, v -> IntStream.range(0, v).boxed().toList());
  }

  /**
   * Acyclic graphs of up to so many operators, each with up to three edges to earlier ones. Costs
   * are 0 to 1,000.
   */
  public static Arbitrary<OperatorGraph<Integer>> graphs(int operators) {
    return nodes(operators, costs(), 0, 3).map(Problems::toGraph);
  }

  /**
   * The same, with all costs from 1 to {@code maxCost}, where ties and tight packings are common.
   */
  public static Arbitrary<OperatorGraph<Integer>> smallIntegerGraphs(int operators, int maxCost) {
    return nodes(operators, Arbitraries.longs().between(1, maxCost), 0, 3).map(Problems::toGraph);
  }

  /** Connected trees of up to so many operators. */
  public static Arbitrary<OperatorGraph<Integer>> trees(int operators) {
    return nodes(operators, costs(), 1, 1).map(Problems::toGraph);
  }

  /**
   * Graphs of treewidth at most {@code width}: each operator is linked within the bag of an earlier
   * one, less a member.
   */
  public static Arbitrary<OperatorGraph<Integer>> boundedTreewidth(int operators, int width) {
    return nodes(operators, costs(), 0, 2 * width)
        .map(
            nodes -> {
              List<List<Integer>> bags = new ArrayList<>();
              return toGraph(
                  nodes,
                  v -> {
                    int pick = nodes.get(v).links.stream().mapToInt(Link::pick).sum();
                    List<Integer> clique =
                        new ArrayList<>(v == 0 ? List.of() : bags.get(v - 1 - pick % v));
                    if (clique.size() > width) {
                      clique.remove(pick / v % clique.size());
                    }
                    bags.add(Stream.concat(clique.stream(), Stream.of(v)).toList());
                    return clique;
                  });
            });
  }

  /**
   * Up to so many processors, with speeds, transfer factors and two racks. They shrink to equal
   * ones.
   */
  public static Arbitrary<Cluster> clusters(int processors) {
    Arbitrary<Processor> machines =
        Combinators.combine(
                Arbitraries.of(1.0, 2.0, 0.5, 3.0),
                Arbitraries.of(1.0, 0.0, 2.0),
                Arbitraries.of("a", "b"))
            .as(
                (speed, factor, rack) ->
                    Processor.standard()
                        .withSpeed(speed)
                        .withTransferFactor(factor)
                        .withLocation(rack));
    return Combinators.combine(
            machines.list().ofMinSize(1).ofMaxSize(processors),
            Arbitraries.integers().between(1, 4))
        .as(
            (all, far) -> {
              Cluster.Builder cluster = Cluster.builder();
              all.forEach(cluster::add);
              return (far == 1 ? cluster : cluster.distances(far, 1)).build();
            });
  }

  private enum Kind {
    PIN,
    TOGETHER,
    APART,
    MEMORY,
    PREVIOUS,
    ORDERED
  }

  private record Rule(Kind kind, int operator, int other) {}

  private static Arbitrary<List<Rule>> rules() {
    return Combinators.combine(Arbitraries.of(Kind.class), upTo(MAX_PICK), upTo(MAX_PICK))
        .as(Rule::new)
        .list()
        .ofMaxSize(6);
  }

  private static <V> Constraints<V> toConstraints(
      List<Rule> rules, List<V> operators, int processors) {
    Constraints.Builder<V> builder = Constraints.builder();
    Map<V, Integer> previous = new LinkedHashMap<>();
    Set<List<Object>> given = new HashSet<>();
    for (Rule rule : operators.isEmpty() ? List.<Rule>of() : rules) {
      V operator = operators.get(rule.operator % operators.size());
      V other = operators.get(rule.other % operators.size());
      boolean isGroup = rule.kind == Kind.TOGETHER || rule.kind == Kind.APART;
      if (given.add(List.of(rule.kind, operator)) && !(isGroup && operator.equals(other))) {
        switch (rule.kind) {
          case PIN -> builder.pin(operator, rule.other % processors);
          case TOGETHER -> builder.together(List.of(operator, other));
          case APART -> builder.apart(List.of(operator, other));
          case MEMORY ->
              builder.memory(operator, 1 + rule.other % MAX_MEMORY).memoryPerProcessor(MAX_MEMORY);
          case PREVIOUS -> previous.put(operator, rule.other % processors);
          case ORDERED -> builder.ordered(true);
        }
      }
    }
    return (previous.isEmpty() ? builder : builder.previous(previous).maxMoves(previous.size() / 2))
        .build();
  }

  /** Pins, groups, memory, moves and order for a problem. They may be impossible to meet. */
  public static <V> Arbitrary<Constraints<V>> constraints(PlacementProblem<V> problem) {
    return rules()
        .map(rules -> toConstraints(rules, problem.graph().operators(), problem.processors()));
  }

  /** Graphs on up to so many identical processors. */
  public static <V> Arbitrary<PlacementProblem<V>> on(
      Arbitrary<OperatorGraph<V>> graphs, int processors) {
    return Combinators.combine(graphs, Arbitraries.integers().between(1, processors))
        .as(PlacementProblem::of);
  }

  /** Graphs on clusters. */
  public static <V> Arbitrary<PlacementProblem<V>> on(
      Arbitrary<OperatorGraph<V>> graphs, Arbitrary<Cluster> clusters) {
    return Combinators.combine(graphs, clusters).as(PlacementProblem::of);
  }

  /** Problems with {@link #constraints}, which shrink together with them. */
  public static <V> Arbitrary<PlacementProblem<V>> constrained(
      Arbitrary<PlacementProblem<V>> problems) {
    return Combinators.combine(problems, rules())
        .as(
            (problem, rules) ->
                problem.withConstraints(
                    toConstraints(rules, problem.graph().operators(), problem.processors())));
  }

  /**
   * Up to so many services, with costs up to 20, selectivities in tenths up to 2, and some
   * precedences.
   */
  public static Arbitrary<FilterApplication<Integer>> filterApplications(int services) {
    record Service(int cost, int tenths, int after) {}
    return Combinators.combine(
            upTo(20), Arbitraries.integers().between(0, 20).shrinkTowards(10), upTo(3 * services))
        .as(Service::new)
        .list()
        .ofMinSize(1)
        .ofMaxSize(services)
        .map(
            all -> {
              FilterApplication.Builder<Integer> application = FilterApplication.builder();
              for (int at = 0; at < all.size(); at++) {
                Service service = all.get(at);
                application.service(at, service.cost, service.tenths / 10.0);
                if (service.after > 0 && service.after <= at) {
                  application.precedence(at - service.after, at);
                }
              }
              return application.build();
            });
  }
}
