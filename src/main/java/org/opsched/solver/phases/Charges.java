package org.opsched.solver.phases;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.opsched.graph.FlowTable;
import org.opsched.graph.OperatorGraph;
import org.opsched.graph.Pipelines;
import org.opsched.primitive.Buckets;
import org.opsched.primitive.IntList;
import org.opsched.primitive.MarkedList;
import org.opsched.solver.cluster.Costs;
import org.opsched.solver.cluster.Machines;
import org.opsched.solver.cluster.Nets;

/**
 * What the vertices and flows of one run cost, and when. A <em>part</em> is what a vertex has of
 * one pipeline; rules and coarsening give some vertices several. A flow is paid in the latest phase
 * of its readers' pipelines. Nobody writes to the arrays.
 */
final class Charges {
  final Pipelines pipelines;

  /** The parts of v are those from {@code firstPart[v]} up to {@code firstPart[v + 1]}. */
  final int[] firstPart;

  // By part.
  final int[] vertexOf;
  final int[] pipelineOf;
  final Costs costs;

  /** The pipeline of each vertex's heaviest part. */
  final int[] mainPipeline;

  final Nets flows;

  /** The pipelines that read each flow. Equal lists of one are the same array. */
  final int[][] readersOf;

  // By pipeline.
  final int[][] partsIn;
  final int[][] flowsInto;
  final long[] work;
  final long[] heaviest;

  private Charges(
      Pipelines pipelines,
      int[] vertexOf,
      int[] pipelineOf,
      Costs costs,
      Nets flows,
      List<int[]> readersOf) {
    this.pipelines = pipelines;
    this.vertexOf = vertexOf;
    this.pipelineOf = pipelineOf;
    this.costs = costs;
    this.flows = flows;
    this.readersOf = readersOf.toArray(int[][]::new);
    firstPart = new int[flows.firstNet.length];
    mainPipeline = new int[firstPart.length - 1];
    work = new long[pipelines.count()];
    heaviest = new long[work.length];
    for (int part = 0, main = 0; part < vertexOf.length; part++) {
      int v = vertexOf[part];
      main = vertexOf[main] != v || costs.least[part] > costs.least[main] ? part : main;
      mainPipeline[v] = pipelineOf[main];
      firstPart[v + 1] = part + 1;
      work[pipelineOf[part]] += costs.least[part];
      heaviest[pipelineOf[part]] = Math.max(heaviest[pipelineOf[part]], costs.least[part]);
    }
    partsIn = Buckets.of(vertexOf.length, work.length, part -> pipelineOf[part]);
    Buckets reading = new Buckets(work.length);
    for (int e = 0; e < flows.size; e++) {
      for (int pipeline : this.readersOf[e]) {
        reading.add(pipeline, e);
      }
    }
    flowsInto = reading.toArrays();
  }

  /** Makes each operator a vertex of one part. */
  static Charges of(OperatorGraph<?> graph, Pipelines pipelines, Costs costs) {
    int[] operators = IntStream.range(0, graph.operatorCount()).toArray();
    int[] pipelineOf = Arrays.stream(operators).map(pipelines::pipelineAt).toArray();
    int[][] alone = Buckets.of(pipelines.count(), pipelines.count(), pipeline -> pipeline);
    FlowTable table = graph.flowTable();
    Nets.Builder flows = new Nets.Builder(operators.length);
    List<int[]> readersOf = new ArrayList<>();
    MarkedList readers = new MarkedList(pipelines.count());
    for (int flow = 0; flow < table.size(); flow++) {
      flows.addPin(table.from(flow));
      for (int position = 0; position < table.readerCount(flow); position++) {
        flows.addPin(table.reader(flow, position));
        readers.add(pipelineOf[table.reader(flow, position)]);
      }
      if (flows.close(table.cost(flow))) {
        readersOf.add(
            readers.size() == 1
                ? alone[readers.get(0)]
                : IntStream.range(0, readers.size()).map(readers::get).toArray());
      }
      readers.clear();
    }
    return new Charges(pipelines, operators, pipelineOf, costs, flows.build(), readersOf);
  }

  int phaseOfFlow(int e, int[] phaseOf) {
    int phase = 0;
    for (int pipeline : readersOf[e]) {
      phase = Math.max(phase, phaseOf[pipeline]);
    }
    return phase;
  }

  /** Returns a part's time on a processor, or 0 if it cannot run there. */
  double time(int part, Machines machines, int k) {
    return (double) Math.max(0, costs.byKind[machines.kind[k]][part]) * machines.pace[k];
  }

  /** Merges each group into one vertex. */
  Charges quotient(int[] groupOf, int groups) {
    int[][] members = Buckets.of(groupOf.length, groups, v -> groupOf[v]);
    IntList owners = new IntList();
    IntList ofPipeline = new IntList();
    int[] mergedPart = new int[vertexOf.length];
    int[] latestIn = new int[work.length];
    Arrays.fill(latestIn, -1);
    for (int group = 0; group < groups; group++) {
      int first = owners.size();
      for (int v : members[group]) {
        for (int part = firstPart[v]; part < firstPart[v + 1]; part++) {
          if (latestIn[pipelineOf[part]] < first) {
            latestIn[pipelineOf[part]] = owners.size();
            owners.add(group);
            ofPipeline.add(pipelineOf[part]);
          }
          mergedPart[part] = latestIn[pipelineOf[part]];
        }
      }
    }
    long[] cost = withTwinsAddedUp(members, groupOf);
    Nets.Builder merged = new Nets.Builder(groups);
    List<int[]> readers = new ArrayList<>();
    for (int e = 0; e < flows.size; e++) {
      for (int at = flows.firstPin[e]; at < flows.firstPin[e + 1]; at++) {
        merged.addPin(groupOf[flows.pin[at]]);
      }
      if (merged.close(cost[e])) {
        readers.add(readersOf[e]);
      }
    }
    return new Charges(
        pipelines,
        owners.toArray(),
        ofPipeline.toArray(),
        costs.quotient(mergedPart, owners.size()),
        merged.build(),
        readers);
  }

  /** Moves the cost of an edge to an earlier one between the same groups with the same reader. */
  private long[] withTwinsAddedUp(int[][] members, int[] groupOf) {
    long[] cost = flows.cost.clone();
    int[] lastEdgeTo = new int[members.length];
    int[] lastSeenFrom = new int[members.length];
    for (int group = 0; group < members.length; group++) {
      for (int v : members[group]) {
        for (int at = flows.firstNet[v]; at < flows.firstNet[v + 1]; at++) {
          int e = flows.net[at];
          int other = flows.pinCount(e) == 2 ? groupOf[flows.otherEnd(e, v)] : -1;
          if (other <= group) {
            continue;
          }
          if (lastSeenFrom[other] == group + 1 && readersOf[lastEdgeTo[other]] == readersOf[e]) {
            cost[lastEdgeTo[other]] += cost[e];
            cost[e] = 0;
          } else {
            lastSeenFrom[other] = group + 1;
            lastEdgeTo[other] = e;
          }
        }
      }
    }
    return cost;
  }
}
