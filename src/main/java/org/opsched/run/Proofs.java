package org.opsched.run;

/** The names of the proofs behind the library's own bounds; see {@link Result#proof}. */
public final class Proofs {
  /** The bound is 0. */
  public static final String NONE = "none";

  /** A caller supplied the bound, and named no proof. */
  public static final String GIVEN = "given";

  /** Some processor gets the average, and some the heaviest operator. */
  public static final String AVERAGE = "average";

  /** An operator's processor pays for each neighbour, or for the edge to it. */
  public static final String NEIGHBOURHOOD = "neighbourhood";

  /** Some processor gets several heavy operators. */
  public static final String COUNTING = "counting";

  /** A minimum cut gives the least load of any set around an operator. */
  public static final String LIGHTEST_SET = "lightest-set";

  /** The speeds, kinds, racks or phases cannot take the work sooner. */
  public static final String CAPACITY = "capacity";

  /** Pieces within the target cut so much that their loads add up to too much. */
  public static final String TOTAL_LOAD = "total-load";

  /** There must be too many large pieces. */
  public static final String WEIGHTED_PIECES = "weighted-pieces";

  /** The total load, on subgraphs of small treewidth. */
  public static final String NARROW_SUBGRAPHS = "narrow-subgraphs";

  /** The total load, on forests that share each edge's cost. */
  public static final String SPLIT_FORESTS = "split-forests";

  /** Edges that can carry the flow out of each processor are dear. */
  public static final String ROUTING = "routing";

  /** Heavy trees, which share each edge's cost, must all be cut. */
  public static final String SPREADING = "spreading";

  /** The sets that fit the target cannot cover all operators. */
  public static final String CONFIGURATIONS = "configurations";

  /** Each cover by connected pieces weighs more than the processors hold. */
  public static final String PIECE_COVER = "piece-cover";

  /** All choices were tried or ruled out. */
  public static final String BRANCH_AND_BOUND = "branch-and-bound";

  /** No beginning of a line of stages can be completed. */
  public static final String STAGE_BEAM = "stage-beam";

  /** No chain of downward-closed sets stays within the target. */
  public static final String CLOSED_SETS = "closed-sets";

  /** The bounds of the pipelines add up, in every choice of phases. */
  public static final String PHASES = "phases";

  /** No row of an approximation scheme's last table can be packed. */
  public static final String TABLES = "tables";

  /** OR-Tools proved it. */
  public static final String CP_SAT = "cp-sat";

  /** No split makes the work less, or a partition smaller. */
  public static final String DEGREES = "degrees";

  /** The work of one server or port, or of an odd set of servers, must fit a period. */
  public static final String BUSIEST_SERVER = "busiest-server";

  /** What comes before and after some service takes this long. */
  public static final String HEAD_AND_TAIL = "head-and-tail";

  /** In no execution graph does a service get less than a certain input. */
  public static final String ANY_GRAPH = "any-graph";

  /** An out-forest is optimal, and a dynamic programme found the best. */
  public static final String BEST_FOREST = "best-forest";

  /** Transfers that need most of a port cannot overlap. */
  public static final String SHARES = "shares";

  /** Exchanging neighbours, or blocks of them, by their ranks cannot lower the cost. */
  public static final String RANKS = "ranks";

  private Proofs() {}
}
