package org.opsched.solver.portfolio;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.opsched.run.Proofs;
import org.opsched.solver.bound.ForestBounds;
import org.opsched.solver.bound.RoutingBound;
import org.opsched.solver.bound.SplitForests;
import org.opsched.solver.bound.SpreadingBound;
import org.opsched.solver.bound.TreewidthBound;
import org.opsched.solver.compact.Enumerator;
import org.opsched.solver.compact.Forest;
import org.opsched.solver.compact.Incumbent;
import org.opsched.solver.compact.Instance;
import org.opsched.solver.compact.PlainInstance;
import org.opsched.solver.exact.ConfigurationSolver;
import org.opsched.solver.search.Model;
import org.opsched.solver.search.Proof;
import org.opsched.work.Meter;
import org.opsched.work.Rng;
import org.opsched.work.Round;

/**
 * Divides the work for proofs among the methods that suit an instance. Each method has an account:
 * it runs when it has saved enough for a useful attempt, and one that restarts saves for a longer
 * attempt each time. Each attempt is a task with its own copy of the incumbent.
 */
final class Prover {
  /** Up to this many vertices, branch and bound runs even at the default budget. */
  static final int SMALL = 128;

  /** Beyond this many, a complete search is all but hopeless and gets only a token share. */
  private static final int MEDIUM = 700;

  private static final int MAX_VERTICES_FOR_SUBGRAPHS = 200_000;
  private static final long FIRST_ATTEMPT = 1_000_000;

  // Bound / value. Routing pays only when far off, and spreading from there until the gap is small.
  private static final double FAR_OFF = 0.6;
  private static final double NEAR = 0.98;

  /** Where a flow bound applies or leads, the others seldom catch up. */
  private static final double LEADING_SHARE = 8;

  private final Model model;
  private final Incumbent shared;
  private final Instance instance;
  private final PlainInstance relaxation;
  private final Forest forest;
  private final Rng rng;
  private final ConfigurationSolver configurations;
  private final List<Account> accounts = new ArrayList<>();
  private @Nullable Enumerator closing;
  private @Nullable Enumerator climbing;
  private long climbingTarget;
  private long climbingWork;
  private double climbingStep = 0.25;
  private @Nullable SplitForests splitForests;
  private boolean piecesWeighed;

  /** A proof's account. One that needs a whole attempt loses its work if cut short. */
  private static final class Account {
    final Proof proof;
    long price;
    long savings;

    /** The work that it last left untouched, as too little for its next step. */
    long declined;

    Account(Proof proof) {
      this.proof = proof;
      price = proof.price();
    }

    double share() {
      return proof.share().getAsDouble();
    }
  }

  /** {@code generous} adds the methods that are too slow for the default budget. */
  Prover(
      Model model, List<Proof> own, Incumbent incumbent, Forest forest, boolean generous, Rng rng) {
    this.model = model;
    shared = incumbent;
    this.instance = incumbent.instance;
    relaxation = instance.relaxation();
    this.forest = forest;
    this.rng = rng;
    configurations = new ConfigurationSolver(relaxation);
    double treeShare = treeShare();
    add(new Proof(() -> treeShare, 0, 1, this::close));
    own.forEach(this::add);
    if (!generous) {
      return;
    }
    long pass = instance.graph().passWork();
    boolean cyclic = !forest.isWholeGraph && instance.size() <= MAX_VERTICES_FOR_SUBGRAPHS;
    add(
        new Proof(
            () -> piecesWeighed ? 0 : 0.2, FIRST_ATTEMPT + 1000 * pass, 3, this::weighPieces));
    add(
        new Proof(
            () -> configurations.isApplicable() ? 1.5 : 0,
            FIRST_ATTEMPT,
            3,
            configurations::advance));
    if (cyclic) {
      List<TreewidthBound> widths = TreewidthBound.ofEachWidth(relaxation);
      for (TreewidthBound width : widths) {
        add(
            new Proof(
                () ->
                    width.isPromising()
                        ? 1.5 / (double) widths.stream().filter(TreewidthBound::isPromising).count()
                        : 0,
                0,
                1,
                (copy, meter) ->
                    copy.raise(
                        width.advance(copy.bound(), copy.value(), meter),
                        Proofs.NARROW_SUBGRAPHS)));
      }
      add(
          new Proof(
              () -> splitForests == null || splitForests.isImproving() ? 0.5 : 0,
              FIRST_ATTEMPT + 100 * pass,
              1,
              this::splitCosts));
      RoutingBound routing = new RoutingBound(relaxation, rng.split());
      add(
          new Proof(
              () -> routing.isPromising() && isBoundBelow(FAR_OFF) ? LEADING_SHARE : 0,
              FIRST_ATTEMPT + 300 * pass,
              1.5,
              (copy, meter) ->
                  copy.raise(routing.advance(copy.bound(), copy.value(), meter), Proofs.ROUTING)));
      SpreadingBound spreading = new SpreadingBound(relaxation, rng.split());
      add(
          new Proof(
              () -> shareOf(spreading),
              100 * pass,
              1,
              (copy, meter) ->
                  copy.raise(
                      spreading.advance(copy.bound(), copy.value(), meter), Proofs.SPREADING)));
    }
    add(new Proof(() -> treeShare / 4, FIRST_ATTEMPT, 1, this::climb));
  }

  private void add(Proof proof) {
    accounts.add(new Account(proof));
  }

  private double shareOf(SpreadingBound spreading) {
    if (!spreading.isPromising() || isBoundBelow(FAR_OFF) || !isBoundBelow(NEAR)) {
      return 0;
    }
    return spreading.leads(shared.bound()) ? LEADING_SHARE : 2;
  }

  private boolean isBoundBelow(double shareOfValue) {
    return (double) shared.bound() < shareOfValue * (double) shared.value();
  }

  private double treeShare() {
    if (!model.canEnumerate(instance)) {
      return 0;
    }
    return instance.size() <= SMALL ? 1 : instance.size() <= MEDIUM ? 0.5 : 0.1;
  }

  /**
   * Hands out {@code work} steps, and adds to a round an attempt of each method that can afford
   * one, within what the round has beyond {@code kept}.
   */
  void enter(long work, long kept, Round round) {
    double shares = Math.max(1, accounts.stream().mapToDouble(Account::share).sum());
    for (Account account : accounts) {
      account.savings += (long) ((double) work * account.share() / shares);
      long limit = Math.min(account.savings, round.unreserved() - kept);
      if (account.share() > 0 && account.savings > account.price && limit > account.declined) {
        Incumbent own = shared.detached();
        round.add(
            limit,
            meter -> {
              account.proof.attempt().accept(own, meter);
              return meter.spent();
            },
            spent -> {
              shared.learnFrom(own);
              account.savings -= spent;
              account.declined = spent == 0 ? limit : 0;
              account.price = (long) ((double) account.price * account.proof.growth());
            });
      }
    }
  }

  /** Searches for anything better than the incumbent; finishing proves it optimal. */
  private void close(Incumbent incumbent, Meter meter) {
    closing =
        closing == null ? model.enumerator(instance, Instance.INFEASIBLE, Long.MAX_VALUE) : closing;
    closing.advance(incumbent, meter);
  }

  /** Refutes targets inside the gap, so that the bound rises before the whole gap can be closed. */
  private void climb(Incumbent incumbent, Meter meter) {
    while (incumbent.best().feasible && !incumbent.isSettled() && !meter.exhausted()) {
      if (climbing == null || climbingTarget < incumbent.bound()) {
        climbingTarget =
            incumbent.bound()
                + (long) (climbingStep * (double) (incumbent.value() - incumbent.bound()));
        climbing = model.enumerator(instance, climbingTarget, Long.MAX_VALUE);
        climbingWork = 0;
        meter.spend((long) instance.size() * instance.processors());
      }
      long before = meter.spent();
      boolean finished = climbing.advance(incumbent, meter);
      climbingWork += meter.spent() - before;
      if (finished) {
        climbing = null;
      } else if (climbingWork * climbingStep > 4 * FIRST_ATTEMPT) {
        // This step was too ambitious; a smaller one gets more patience.
        climbingStep /= 2;
        climbing = null;
      }
    }
  }

  private void weighPieces(Incumbent incumbent, Meter meter) {
    incumbent.raise(
        ForestBounds.weightedPieces(
            relaxation, forest, incumbent.bound(), incumbent.value(), meter),
        Proofs.WEIGHTED_PIECES);
    piecesWeighed = !meter.exhausted();
  }

  private void splitCosts(Incumbent incumbent, Meter meter) {
    splitForests = splitForests == null ? new SplitForests(relaxation, rng) : splitForests;
    incumbent.raise(
        splitForests.advance(incumbent.bound(), incumbent.value(), meter), Proofs.SPLIT_FORESTS);
  }
}
