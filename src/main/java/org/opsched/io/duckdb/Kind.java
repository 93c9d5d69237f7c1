package org.opsched.io.duckdb;

import java.util.Arrays;

/**
 * How a physical operator runs, after {@code IsSink}, {@code ParallelSink}, {@code ParallelSource}
 * and {@code ParallelOperator} in DuckDB's source. Profiles and plans spell some names differently.
 */
enum Kind {
  /** Handles each batch in the thread that brings it. */
  STREAMING(
      false,
      "PROJECTION FILTER TOP_KEY_FILTER UNNEST INOUT_FUNCTION EXPRESSION_SCAN STREAMING_SAMPLE"
          + " EXPLAIN_ANALYZE RESULT_COLLECTOR EXECUTE"),
  UNION(false, "UNION"),
  /** Reads a table, a file or a function. A plan names it after the function. */
  SCAN(false, "TABLE_SCAN"),
  /** Reads rows that are in memory, a vector at a time. */
  STORED_SCAN(
      false,
      "CTE_SCAN DELIM_SCAN COLUMN_DATA_SCAN CHUNK_SCAN DUMMY_SCAN EMPTY_RESULT RECURSIVE_CTE_SCAN"
          + " REC_CTE_SCAN RECURSIVE_RECURRING_CTE_SCAN REC_REC_CTE_SCAN"),
  /** Needs its rows in order, so one thread runs its whole pipeline. */
  IN_ORDER(false, "STREAMING_WINDOW POSITIONAL_SCAN POSITIONAL_JOIN"),
  STREAMING_LIMIT(false, "STREAMING_LIMIT"),
  /** Collects its rows in order, in one thread. */
  PERCENT_LIMIT(true, "LIMIT_PERCENT"),
  /** Takes rows from all threads, and gives its result in one. */
  COLLECTING(true, "LIMIT RESERVOIR_SAMPLE UPDATE DELETE DELETE_OPERATOR MERGE_INTO"),
  /** The same, but each thread first reduces its own rows. */
  REDUCING(true, "UNGROUPED_AGGREGATE TOP_N LIMITED_DISTINCT"),
  HASH_GROUPING(true, "HASH_GROUP_BY"),
  /** Groups in all threads, and gives the groups in one. */
  SMALL_GROUPING(true, "PERFECT_HASH_GROUP_BY PARTITIONED_AGGREGATE"),
  SORT(true, "ORDER_BY"),
  WINDOW(true, "WINDOW"),
  HASH_JOIN(false, "HASH_JOIN"),
  /** Holds each row of its first input against all of the second. */
  LOOP_JOIN(false, "NESTED_LOOP_JOIN BLOCKWISE_NL_JOIN PIECEWISE_MERGE_JOIN CROSS_PRODUCT"),
  /** Sorts both inputs, and is then the source of a new pipeline. */
  SORTING_JOIN(true, "IE_JOIN ASOF_JOIN"),
  /** Keeps its first child's rows for scans below its second, whose rows it stands for. */
  STORE(true, "CTE LEFT_DELIM_JOIN RIGHT_DELIM_JOIN"),
  RECURSION(false, "RECURSIVE_CTE REC_CTE RECURSIVE_KEY_CTE REC_KEY_CTE"),
  /** With several threads, DuckDB plans the batch form of these, which keeps the order. */
  WRITE(
      true,
      "INSERT BATCH_INSERT CREATE_TABLE_AS BATCH_CREATE_TABLE_AS COPY_TO_FILE BATCH_COPY_TO_FILE"
          + " CREATE_INDEX"),
  /** Belongs to a plan that the physical planner has not seen. */
  LOGICAL(
      false, "AGGREGATE COMPARISON_JOIN ANY_JOIN DELIM_JOIN DELIM_GET DISTINCT EXCEPT INTERSECT"),
  UNKNOWN(false, "");

  /** Whether it gives no row before it has read all. */
  final boolean holdsBack;

  private final String names;

  Kind(boolean holdsBack, String names) {
    this.holdsBack = holdsBack;
    this.names = " " + names + " ";
  }

  static Kind of(String name, boolean leaf) {
    return Arrays.stream(values())
        .filter(kind -> kind.names.contains(" " + name + " "))
        .findFirst()
        .orElse(leaf ? SCAN : UNKNOWN);
  }
}
