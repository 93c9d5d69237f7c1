package org.opsched.io;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/** The formats of operator graph files. */
public enum GraphFormat {
  /**
   * Our JSON, PostgreSQL's or DuckDB's EXPLAIN, or one of Flink's plans, bare or as a client prints
   * it. Their shapes tell them apart.
   */
  JSON("json"),
  /** Graphviz's language. */
  DOT("dot", "gv"),
  /** GraphML. */
  GRAPHML("graphml"),
  /** The adjacency lists of METIS and KaHIP. */
  METIS("graph", "mgraph", "metis"),
  /** The edge lists of the PACE treewidth challenges. Read only. */
  PACE("gr"),
  /** The hypergraphs of hMETIS, whose first pin is taken as the producer. Read only. */
  HMETIS("hgr"),
  /** The problem as a mixed integer programme, in CPLEX's LP format. Written only. */
  LP("lp"),
  /** The same in free MPS. Written only. */
  MPS("mps");

  @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable
  private final List<String> extensions;

  GraphFormat(String... extensions) {
    this.extensions = List.of(extensions);
  }

  /** Returns the format that a file's extension implies, in any letter case; by default JSON. */
  public static GraphFormat of(Path file) {
    String name = file.toString().toLowerCase(Locale.ROOT);
    return Arrays.stream(values())
        .filter(format -> format.extensions.stream().anyMatch(end -> name.endsWith("." + end)))
        .findFirst()
        .orElse(JSON);
  }
}
