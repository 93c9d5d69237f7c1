package org.opsched.engine.calcite;

import java.util.Set;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Calc;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinInfo;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Union;
import org.apache.calcite.rel.metadata.RelColumnOrigin;
import org.apache.calcite.rel.metadata.RelMdUtil;
import org.apache.calcite.rel.metadata.RelMetadataQuery;
import org.apache.calcite.util.ImmutableBitSet;

/** What unique keys say about row counts. Calcite's stock estimates make no use of them. */
final class KeyLimits {
  private final RelMetadataQuery metadata;
  private final RowEstimates estimates;

  KeyLimits(RelMetadataQuery metadata, RowEstimates estimates) {
    this.metadata = metadata;
    this.estimates = estimates;
  }

  /** Returns the most rows that a node can give from its inputs', or infinity if no key tells. */
  double mostRows(RelNode node) {
    double most = Double.POSITIVE_INFINITY;
    if (node instanceof Join join && isEquiJoin(join)) {
      JoinInfo keys = join.analyzeCondition();
      JoinRelType type = join.getJoinType();
      double left = estimates.rows(join.getLeft().stripped());
      double right = estimates.rows(join.getRight().stripped());
      // Against a key, a row has one partner at most. An outer join adds the rows that have none.
      if (isKey(join.getRight(), keys.rightSet())) {
        most = left + (type.generatesNullsOnLeft() ? right : 0);
      }
      if (isKey(join.getLeft(), keys.leftSet())) {
        most = Math.min(most, right + (type.generatesNullsOnRight() ? left : 0));
      }
    } else if ((node instanceof Filter || node instanceof Calc)
        && isKey(node, ImmutableBitSet.of())) {
      most = 1; // the condition fixes a whole key
    } else if (node instanceof Aggregate aggregate && Aggregate.isSimple(aggregate)) {
      most = 1;
      for (int column : aggregate.getGroupSet()) {
        most *= mostValues(aggregate.getInput().stripped(), column);
      }
    }
    return most;
  }

  /**
   * Returns the share of rows that find a partner in an inner join on a key, if they refer evenly
   * to the rows of the key's table and only some of those have come so far. Else it is 1.
   */
  double matchedShare(RelNode node) {
    double share = 1;
    if (node instanceof Join join && join.getJoinType() == JoinRelType.INNER && isEquiJoin(join)) {
      JoinInfo keys = join.analyzeCondition();
      boolean right = isKey(join.getRight(), keys.rightSet());
      if (right != isKey(join.getLeft(), keys.leftSet()) && keys.leftKeys.size() == 1) {
        RelNode side = (right ? join.getRight() : join.getLeft()).stripped();
        RelColumnOrigin origin =
            metadata.getColumnOrigin(side, (right ? keys.rightKeys : keys.leftKeys).get(0));
        if (origin != null
            && origin.getOriginTable().isKey(ImmutableBitSet.of(origin.getOriginColumnOrdinal()))) {
          share = estimates.rows(side) / Math.max(1, origin.getOriginTable().getRowCount());
        }
      }
    }
    return Math.min(1, share);
  }

  /** A table's column has no more values than the table has rows, and perhaps NULL. */
  private double mostValues(RelNode node, int column) {
    Set<RelColumnOrigin> origins = metadata.getColumnOrigins(node, column);
    RelColumnOrigin origin =
        origins == null || origins.size() != 1 ? null : origins.iterator().next();
    if (origin == null
        || origin.isDerived()
        || !(origin.getOriginTable().getRowCount() >= 1)
        || !comesFromTablesAlone(node)) {
      return Double.POSITIVE_INFINITY;
    }
    return origin.getOriginTable().getRowCount()
        + (node.getRowType().getFieldList().get(column).getType().isNullable() ? 1 : 0);
  }

  /** A union may add values that have no origin, such as literals. */
  private boolean comesFromTablesAlone(RelNode node) {
    var types = metadata.getNodeTypes(node);
    return types != null && !types.containsKey(Union.class);
  }

  /** Returns whether a join outgrows its inputs only by Calcite's fixed share of all pairs. */
  boolean isBlindGuess(RelNode node, double rows) {
    return isStockShare(node, rows)
        && rows > CalcitePlan.inputs(node).stream().mapToDouble(estimates::rows).sum();
  }

  boolean isStockShare(RelNode node, double rows) {
    return node instanceof Join join
        && isEquiJoin(join)
        && rows
            >= estimates.rows(join.getLeft().stripped())
                * estimates.rows(join.getRight().stripped())
                * RelMdUtil.guessSelectivity(join.getCondition());
  }

  private static boolean isEquiJoin(Join join) {
    return join.getJoinType().projectsRight() && !join.analyzeCondition().leftKeys.isEmpty();
  }

  private boolean isKey(RelNode node, ImmutableBitSet columns) {
    try {
      return Boolean.TRUE.equals(metadata.areColumnsUnique(node, columns));
    } catch (RuntimeException unknownToCalcite) {
      return false;
    }
  }
}
