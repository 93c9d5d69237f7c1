package org.opsched.io;

import java.math.BigDecimal;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.opsched.InvalidInputException;
import org.opsched.io.content.ReadSettings;

/** How to read a graph file. Immutable. */
public final class ReadOptions {
  private static final ReadOptions STANDARD =
      new ReadOptions(null, StandardCharsets.UTF_8, null, null, null, null, null, false);
  private static final BigDecimal MAX_ROW_COST = BigDecimal.TEN.pow(18);

  private final @Nullable GraphFormat format;
  private final Charset charset;
  private final @Nullable BigDecimal rowCost;
  private final @Nullable String costAttribute;
  private final @Nullable String edgeCostAttribute;
  private final @Nullable Path cluster;
  private final @Nullable Path pins;
  private final boolean sharedOutputs;

  private ReadOptions(
      @Nullable GraphFormat format,
      Charset charset,
      @Nullable BigDecimal rowCost,
      @Nullable String costAttribute,
      @Nullable String edgeCostAttribute,
      @Nullable Path cluster,
      @Nullable Path pins,
      boolean sharedOutputs) {
    this.pins = pins;
    this.cluster = cluster;
    this.sharedOutputs = sharedOutputs;
    this.format = format;
    this.charset = charset;
    this.rowCost = rowCost;
    this.costAttribute = costAttribute;
    this.edgeCostAttribute = edgeCostAttribute;
  }

  /** Returns UTF-8, the format that the file's extension implies, and default prices. */
  public static ReadOptions standard() {
    return STANDARD;
  }

  /** Names the format, whatever the extension says. */
  public ReadOptions withFormat(GraphFormat format) {
    return new ReadOptions(
        format, charset, rowCost, costAttribute, edgeCostAttribute, cluster, pins, sharedOutputs);
  }

  /** Names the charset of a file. */
  public ReadOptions withCharset(Charset charset) {
    return new ReadOptions(
        format, charset, rowCost, costAttribute, edgeCostAttribute, cluster, pins, sharedOutputs);
  }

  /** Sets what each end of an edge pays for one row of a query plan, in the plan's own unit. */
  public ReadOptions withRowCost(BigDecimal rowCost) {
    if (rowCost.signum() < 0 || rowCost.compareTo(MAX_ROW_COST) > 0) {
      throw new InvalidInputException("the cost of a row must be from 0 to 10^18, not " + rowCost);
    }
    return new ReadOptions(
        format, charset, rowCost, costAttribute, edgeCostAttribute, cluster, pins, sharedOutputs);
  }

  /**
   * Takes costs from this attribute of DOT, GraphML or our JSON, in any letter case, in place of
   * {@code cost} and {@code weight}.
   */
  public ReadOptions withCostAttribute(String name) {
    return new ReadOptions(
        format, charset, rowCost, name, edgeCostAttribute, cluster, pins, sharedOutputs);
  }

  /** Takes the costs of edges from this attribute, whatever those of operators come from. */
  public ReadOptions withEdgeCostAttribute(String name) {
    return new ReadOptions(
        format, charset, rowCost, costAttribute, name, cluster, pins, sharedOutputs);
  }

  /**
   * Takes the processors from a JSON file with {@code processors} and {@code distances}, in place
   * of the graph's own.
   */
  public ReadOptions withCluster(Path file) {
    return new ReadOptions(
        format, charset, rowCost, costAttribute, edgeCostAttribute, file, pins, sharedOutputs);
  }

  /**
   * Pins operators as an hMETIS fix file says: one line for each operator, in the graph's order,
   * with its processor or -1.
   */
  public ReadOptions withPins(Path file) {
    return new ReadOptions(
        format, charset, rowCost, costAttribute, edgeCostAttribute, cluster, file, sharedOutputs);
  }

  /**
   * Says whether a plan's result with several readers, such as a CTE, is one shared output. By
   * default it is an edge to each.
   */
  public ReadOptions withSharedOutputs(boolean shared) {
    return new ReadOptions(
        format, charset, rowCost, costAttribute, edgeCostAttribute, cluster, pins, shared);
  }

  /** Returns the file that holds the processors, if one was named. */
  public Optional<Path> cluster() {
    return Optional.ofNullable(cluster);
  }

  /** Returns whether a plan's result with several readers is a shared output. */
  public boolean sharedOutputs() {
    return sharedOutputs;
  }

  /** Returns the attribute that holds costs, if one was named. */
  public Optional<String> costAttribute() {
    return Optional.ofNullable(costAttribute);
  }

  /** Returns the attribute that holds the costs of edges, if one was named for them alone. */
  public Optional<String> edgeCostAttribute() {
    return Optional.ofNullable(edgeCostAttribute);
  }

  /** Returns the format, if one was named. */
  public Optional<GraphFormat> format() {
    return Optional.ofNullable(format);
  }

  /** Returns the charset. */
  public Charset charset() {
    return charset;
  }

  /** Returns the cost of a row, if one was set. */
  public Optional<BigDecimal> rowCost() {
    return Optional.ofNullable(rowCost);
  }

  ReadSettings settings() {
    return new ReadSettings(
        charset,
        rowCost(),
        costAttribute(),
        edgeCostAttribute(),
        cluster(),
        Optional.ofNullable(pins),
        sharedOutputs);
  }
}
