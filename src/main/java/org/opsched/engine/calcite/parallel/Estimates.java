package org.opsched.engine.calcite.parallel;

import java.util.List;
import org.apache.calcite.rel.RelNode;

/** What the search asks about the nodes of a plan. Costs share one unit, and sizes are in bytes. */
public interface Estimates {
  /** What handling a row costs beside its bytes. */
  double ROW_OVERHEAD = 32;

  double rows(RelNode node);

  double bytes(RelNode node);

  /** Returns the cost of one run of a node, without its inputs. */
  double cost(RelNode node);

  /** Returns what each end pays to send a node's rows to a reader. */
  double traffic(RelNode node, RelNode reader);

  /** Returns whether a node holds an input in memory. */
  boolean keeps(RelNode node, int input);

  /** Returns what it costs to start one replica. */
  double startUp();

  /** Returns the worker of each of a table's partitions; none if any worker can read any share. */
  List<Integer> partitionsOf(RelNode scan);
}
