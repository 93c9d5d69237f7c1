package org.opsched.engine.calcite;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.calcite.plan.RelOptTable;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.metadata.JaninoRelMetadataProvider;
import org.apache.calcite.rel.metadata.RelMetadataProvider;
import org.apache.calcite.rel.metadata.RelMetadataQuery;
import org.apache.calcite.rel.type.RelDataTypeField;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.jspecify.annotations.Nullable;

/**
 * Calcite's row counts and widths, made finite and non-negative. Where Calcite has no usable
 * estimate, or one that a unique key rules out, another stands in, and {@link
 * CalcitePlan#fallbacks()} says so.
 *
 * <p>Like Calcite's metadata, an instance belongs to one thread.
 */
public final class RowEstimates {
  /** Calcite's own guess for a table without statistics. */
  private static final double DEFAULT_ROWS = 100;

  /** Calcite gives {@code Double.MAX_VALUE} for "unknown", and selectivities then scale it. */
  private static final double MAX_ROWS = 1e100;

  /** More rows than {@code COUNT(*)} can count. */
  private static final double INCREDIBLE_ROWS = 0x1p63;

  private static final int STRING_BYTES = 100;
  private static final int OTHER_BYTES = 8;

  private final RelMetadataQuery metadata;
  private final Map<RelNode, Double> rows = new HashMap<>();
  private final Map<RelNode, Double> widths = new HashMap<>();
  private final Set<String> fallbacks = new LinkedHashSet<>();

  /** The nodes whose count a key or a run has corrected, and all above them. */
  private final Set<RelNode> corrected = new HashSet<>();

  /** The nodes with a table below them that declares a key. */
  private final Set<RelNode> keyed = new HashSet<>();

  RowEstimates(RelMetadataQuery metadata, Map<RelNode, Double> trueRows) {
    rows.putAll(trueRows);
    corrected.addAll(trueRows.keySet());
    this.metadata = metadata;
  }

  /** Returns the rows of one run of a node; failing an estimate, its largest input's, or 100. */
  public double rows(RelNode node) {
    Double known = rows.get(node);
    if (known != null) {
      return known;
    }
    List<RelNode> inputs = CalcitePlan.inputs(node);
    double largestInput = inputs.stream().mapToDouble(this::rows).max().orElse(DEFAULT_ROWS);
    if (inputs.stream().anyMatch(corrected::contains)) {
      corrected.add(node);
    }
    RelOptTable table = node.getTable();
    if (inputs.stream().anyMatch(keyed::contains)
        || (table != null && table.getKeys() != null && !table.getKeys().isEmpty())) {
      keyed.add(node);
    }
    Double estimate =
        corrected.contains(node) ? fromCorrectedInputs(node) : metadata.getRowCount(node);
    if (estimate == null || !(estimate >= 0 && estimate <= MAX_ROWS)) {
      estimate = largestInput;
      report(node, "has no row count; took " + estimate);
    }
    KeyLimits keys = new KeyLimits(metadata, this);
    double most = keys.mostRows(node);
    double likely =
        Double.isFinite(most) ? Math.max(Math.min(1, most), most * keys.matchedShare(node)) : most;
    if (keyed.contains(node) && keys.isBlindGuess(node, Math.min(estimate, most))) {
      report(node, "has " + estimate + " rows, a fixed share of all pairs; took " + largestInput);
      corrected.add(node);
      estimate = largestInput;
    } else if (estimate > most || (estimate > likely && keys.isStockShare(node, estimate))) {
      report(
          node,
          (estimate > most ? "cannot" : "will hardly")
              + " have "
              + estimate
              + " rows, given its keys; took "
              + likely);
      corrected.add(node);
      estimate = likely;
    } else if (estimate > INCREDIBLE_ROWS && largestInput <= INCREDIBLE_ROWS) {
      report(
          node,
          "has "
              + estimate
              + " rows, which cannot be true; kept, but check the statistics and declare keys");
    } else if (keys.isBlindGuess(node, estimate)) {
      report(
          node,
          "has "
              + estimate
              + " rows, a fixed share of all pairs; kept, but declare a key if it joins on one");
    }
    rows.put(node, estimate);
    return estimate;
  }

  /** Applies the cluster's own formula for a node to our counts of the nodes below it. */
  private @Nullable Double fromCorrectedInputs(RelNode top) {
    RelMetadataProvider provider = Objects.requireNonNull(top.getCluster().getMetadataProvider());
    return new RelMetadataQuery(JaninoRelMetadataProvider.of(provider)) {
      @Override
      public Double getRowCount(RelNode node) {
        Double known = rows.get(node.stripped());
        return known != null ? known : super.getRowCount(node);
      }
    }.getRowCount(top);
  }

  /** Returns a row's bytes. A column without an estimate has 100 if it is a string, else 8. */
  public double width(RelNode node) {
    return widths.computeIfAbsent(node, this::sumColumns);
  }

  private double sumColumns(RelNode node) {
    List<@Nullable Double> sizes = metadata.getAverageColumnSizes(node);
    List<String> guessed = new ArrayList<>();
    double width = 0;
    for (RelDataTypeField column : node.getRowType().getFieldList()) {
      Double size =
          sizes == null || column.getIndex() >= sizes.size() ? null : sizes.get(column.getIndex());
      // A VARCHAR without a length has a negative size.
      if (size != null && size >= 0 && size <= Integer.MAX_VALUE) {
        width += size;
      } else {
        int bytes = SqlTypeUtil.isString(column.getType()) ? STRING_BYTES : OTHER_BYTES;
        guessed.add(bytes + " bytes for " + column.getName());
        width += bytes;
      }
    }
    if (!guessed.isEmpty()) {
      report(node, "lacks column sizes; took " + String.join(", ", guessed));
    }
    return width;
  }

  void report(RelNode node, String finding) {
    fallbacks.add(CalcitePlan.name(node) + " " + finding);
  }

  List<String> fallbacks() {
    return List.copyOf(fallbacks);
  }
}
