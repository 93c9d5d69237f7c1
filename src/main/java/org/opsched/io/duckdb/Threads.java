package org.opsched.io.duckdb;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.DoubleStream;
import org.opsched.io.plan.PlanGuard;
import org.opsched.solver.replication.Exchange;

/**
 * How DuckDB's threads share each operator's work, and the exchanges that give the same rows.
 *
 * <p>A pipeline runs from a source to a sink. Its threads take portions from the source, unless any
 * of its operators allows only one thread ({@code Pipeline::ScheduleParallel}). A <em>grain</em> is
 * the share of the largest portion, so 1 means one thread.
 */
final class Threads {
  private static final double ROW_GROUP = 122_880;
  private static final double VECTOR = 2048;

  /** With several threads, a limit up to this is planned as a parallel sink. */
  private static final double BATCH_LIMIT = 10_000;

  /** Any other table function, such as {@code range}, has one thread. */
  private static final Pattern READS_IN_PARALLEL = Pattern.compile("|READ_.*|.*_SCAN.*");

  private static final Pattern QUOTES_AND_COMMENTS =
      Pattern.compile("(?s)'[^']*+'|\"[^\"]*+\"|(\\$\\w*+\\$).*?\\1|--[^\\n]*+|/\\*.*?\\*/");

  /** A plan does not show these, but a profile quotes its statement. */
  private static final Pattern GROUPING_SETS =
      Pattern.compile("(?i)\\b(?:ROLLUP|CUBE|GROUPING\\s++SETS)\\s*+\\(");

  private static final Pattern WRITES_IN_ORDER =
      Pattern.compile("(?i)\\b(?:RETURNING|ON\\s++CONFLICT|INSERT\\s++OR)\\b");

  /** Aggregates whose state grows with their input. */
  private static final Pattern NEEDS_ALL_ROWS =
      Pattern.compile(
          "DISTINCT |ORDER BY |\\b(?:list|array_agg|string_agg|listagg|group_concat|median"
              + "|quantile(?:_cont|_disc)?|mode|mad|histogram|entropy)\"?\\(");

  private final Dialect dialect;
  private final boolean hasGroupingSets;
  private final boolean writesInOrder;
  private final Set<DuckNode> inOneThreadPipeline = new HashSet<>();
  private final Map<DuckNode, Double> workGrains = new HashMap<>();
  private final Map<DuckNode, Double> outputGrains = new HashMap<>();

  /** Each node must come after its inputs, and have its rows. */
  Threads(List<DuckNode> nodes, Dialect dialect, String statement) {
    this.dialect = dialect;
    String keywords = QUOTES_AND_COMMENTS.matcher(statement).replaceAll(" ");
    hasGroupingSets = GROUPING_SETS.matcher(keywords).find();
    writesInOrder = WRITES_IN_ORDER.matcher(keywords).find();
    for (int at = nodes.size() - 1; at >= 0; at--) {
      DuckNode node = nodes.get(at);
      if (allowsOneThread(node) || inOneThreadPipeline.contains(node)) {
        inOneThreadPipeline.add(node);
        node.inputs.stream()
            .filter(input -> !node.waitsFor(input))
            .forEach(inOneThreadPipeline::add);
      }
    }
    for (DuckNode node : nodes) {
      workGrains.put(node, workGrain(node));
      outputGrains.put(node, outputGrain(node));
    }
  }

  /** Returns the least share of an operator's work that its busiest thread does. */
  double grain(DuckNode node) {
    return workGrains.getOrDefault(node, 1.0);
  }

  boolean isSerial(DuckNode node) {
    return grain(node) >= 1;
  }

  /** Returns whether the threads of its input can each reduce their rows for it. */
  boolean combines(DuckNode node) {
    return Set.of(Kind.REDUCING, Kind.HASH_GROUPING, Kind.SMALL_GROUPING).contains(node.kind)
        && !NEEDS_ALL_ROWS.matcher(node.info("Aggregates")).find();
  }

  Exchange exchange(DuckNode input, DuckNode reader) {
    if (isSerial(reader)) {
      return isSerial(input) && !reader.waitsFor(input) ? Exchange.FORWARD : Exchange.GATHER;
    }
    if (isKeylessJoin(reader, "FULL")) {
      return Exchange.BROADCAST; // each thread sees all rows, and answers for a part of each side
    }
    if (isKeylessJoin(reader, "RIGHT.*")) {
      // Unmatched rows of the build side count, so it is the other side that is copied.
      return reader.isBuildSide(input) ? Exchange.HASH : Exchange.BROADCAST;
    }
    if (reader.isBuildSide(input)) {
      return reader.kind != Kind.HASH_JOIN || needsWholeBuildSide(reader)
          ? Exchange.BROADCAST
          : reader.info("Join Type").matches("RIGHT.*|FULL")
              ? Exchange.HASH
              : Exchange.HASH_OR_BROADCAST;
    }
    boolean partitioned =
        switch (reader.kind) {
          case HASH_GROUPING, SMALL_GROUPING, SORTING_JOIN, WINDOW -> true;
          case HASH_JOIN -> !needsWholeBuildSide(reader);
          default -> false;
        };
    if (reader.kind == Kind.WINDOW
        && !reader.lines("Projections").stream().allMatch(call -> call.contains("PARTITION BY"))) {
      return Exchange.BROADCAST; // each thread sees all rows, and works out a part of the results
    }
    return partitioned || isSerial(input) ? Exchange.HASH : Exchange.FORWARD;
  }

  private static boolean isKeylessJoin(DuckNode node, String types) {
    return node.kind != Kind.HASH_JOIN
        && node.inputs.size() == 2
        && node.info("Join Type").matches(types);
  }

  /** One NULL anywhere on the build side changes the mark of every row without a match. */
  private static boolean needsWholeBuildSide(DuckNode join) {
    return join.info("Join Type").equals("MARK");
  }

  private boolean allowsOneThread(DuckNode node) {
    return node.repeats
        || switch (node.kind) {
          case IN_ORDER, PERCENT_LIMIT, RECURSION, UNKNOWN -> true;
          case STREAMING_LIMIT -> node.rows > BATCH_LIMIT && keepsOrder(node);
          case WRITE -> writesInOrder && node.type.equals("INSERT");
          default -> false;
        };
  }

  /** DuckDB promises no order after a grouping or a hash join. */
  private static boolean keepsOrder(DuckNode limit) {
    DuckNode source = limit;
    while (!source.inputs.isEmpty() && !source.holdsBack() && source.kind != Kind.HASH_JOIN) {
      source = source.inputs.get(0);
    }
    return source.kind != Kind.HASH_JOIN && source.kind != Kind.HASH_GROUPING;
  }

  private double workGrain(DuckNode node) {
    if (node.kind == Kind.HASH_JOIN && !node.repeats && node.inputs.size() == 2) {
      // Building and probing are two pipelines, and the one with more rows decides.
      if (node.inputs.get(1).rows > node.inputs.get(0).rows) {
        return arriving(node.inputs.get(1));
      }
    }
    if (inOneThreadPipeline.contains(node)) {
      return 1;
    }
    return switch (node.kind) {
      case SCAN -> scanGrain(node);
      case STORED_SCAN ->
          node.info("CTE Mode").equals("DIRECT") && !node.inputs.isEmpty()
              ? grain(node.inputs.get(0))
              : portion(VECTOR, node.rows);
      case WINDOW, SORTING_JOIN ->
          portion(VECTOR, node.inputs.stream().mapToDouble(input -> input.rows).sum());
      case STREAMING_LIMIT, COLLECTING, REDUCING, SORT -> 1;
      case HASH_GROUPING, SMALL_GROUPING ->
          // A row belongs to one group of each set, so no one key divides the rows.
          hasGroupingSets && node.kind == Kind.HASH_GROUPING && dialect != Dialect.PROFILE_2_0
              ? 1
              : Math.max(streamGrain(node), combines(node) ? 0 : portion(1, node.rows));
      default -> streamGrain(node);
    };
  }

  private double outputGrain(DuckNode node) {
    if (node.holdsBack() && (node.kind == Kind.HASH_GROUPING || node.kind == Kind.HASH_JOIN)) {
      return portion(node.kind == Kind.HASH_JOIN ? ROW_GROUP : VECTOR, node.rows);
    }
    return switch (node.kind) {
      case SMALL_GROUPING, WRITE -> 1;
      case HASH_JOIN -> inOneThreadPipeline.contains(node) ? 1 : streamGrain(node);
      default -> grain(node);
    };
  }

  /** Each input of a union is a pipeline of its own. They take turns if their order matters. */
  private double streamGrain(DuckNode node) {
    List<DuckNode> streamed =
        node.inputs.stream().filter(input -> !node.isBuildSide(input)).toList();
    if (streamed.size() == 1) {
      return arriving(streamed.get(0));
    }
    DoubleStream portions = streamed.stream().mapToDouble(input -> arriving(input) * input.rows);
    return portion(
        endsInOrder(node) ? portions.sum() : portions.max().orElse(1),
        streamed.stream().mapToDouble(input -> input.rows).sum());
  }

  /** Returns whether a node's pipeline ends in the result, a write, a limit or an ordered CTE. */
  private static boolean endsInOrder(DuckNode node) {
    DuckNode last = node;
    while (last.readers.size() == 1
        && !last.readers.get(0).waitsFor(last)
        && last.kind != Kind.STREAMING_LIMIT) {
      last = last.readers.get(0);
    }
    return last.kind == Kind.WRITE
        || last.info("Order Mode").equals("SEQUENTIAL")
        || last.kind == Kind.STREAMING_LIMIT
        || (last.readers.isEmpty() && !last.holdsBack());
  }

  private double arriving(DuckNode input) {
    return outputGrains.getOrDefault(input, 1.0);
  }

  /** A file is taken to have row groups of DuckDB's own size. */
  private double scanGrain(DuckNode scan) {
    if (!READS_IN_PARALLEL.matcher(scan.info("Function")).matches()) {
      return 1;
    }
    // Up to 1.4 each thread adds the whole table to this. Without a filter, the estimate is exact.
    boolean exact = scan.estimate() > 0 && scan.info("Filters").isEmpty();
    double scanned = scan.json.path(dialect.scanned).asDouble(exact ? scan.estimate() : 0);
    if (exact) {
      scanned = Math.min(scanned, scan.estimate());
    } else if (dialect != Dialect.PLAN && !scan.info("Filters").isEmpty()) {
      scanned =
          PlanGuard.figure(
              scan.json,
              dialect.scanned,
              "node '" + scan.id + "'",
              dialect.remedy(
                  dialect == Dialect.PROFILE_1_1
                      ? "OPERATOR_ROWS_SCANNED"
                      : "operator.rows_scanned"));
    }
    double files = scan.json.path("extra_info").path("Total Files Read").asDouble();
    double groups = scan.json.path("row_groups_scanned").asDouble();
    return Math.min(
        portion(ROW_GROUP, Math.max(scanned, scan.rows)), portion(1, Math.max(files, groups)));
  }

  private static double portion(double size, double whole) {
    return size >= whole ? 1 : size / whole;
  }
}
