package org.opsched.testkit;

import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** What the contracts share: finding a breach, and making its cause small. */
final class Shrinking {
  private static final int MAX_ATTEMPTS = 3000;

  private Shrinking() {}

  /** A rule that was broken. Breaches of one rule are the same fault, whatever their numbers. */
  static final class Broken extends RuntimeException {
    private static final long serialVersionUID = 1;

    final String rule;

    Broken(String rule, String detail, @Nullable Throwable cause) {
      super(rule + detail, cause);
      this.rule = rule;
    }
  }

  static void require(boolean holds, String rule, String detail) {
    if (!holds) {
      throw new Broken(rule, detail, null);
    }
  }

  static Optional<Broken> breachOf(Runnable check) {
    try {
      check.run();
      return Optional.empty();
    } catch (Broken e) {
      return Optional.of(e);
    } catch (RuntimeException | AssertionError e) {
      return Optional.of(
          new Broken("it threw " + e.getClass().getName(), ": " + e.getMessage(), e));
    }
  }

  /** Calls it with the thread interrupted, which it must stay. */
  static void interrupted(Runnable call) {
    boolean stillInterrupted;
    Thread.currentThread().interrupt();
    try {
      call.run();
    } finally {
      stillInterrupted = Thread.interrupted();
    }
    require(stillInterrupted, "the interrupt flag was cleared", "");
  }

  /** Takes a simpler value that still fails, for as long as there is one. */
  static <T> T smallest(T start, Function<T, List<T>> simpler, Predicate<T> fails) {
    T smallest = start;
    Iterator<T> candidates = simpler.apply(start).iterator();
    for (int attempt = 0; attempt < MAX_ATTEMPTS && candidates.hasNext(); attempt++) {
      T candidate = candidates.next();
      if (fails.test(candidate)) {
        smallest = candidate;
        candidates = simpler.apply(candidate).iterator();
      }
    }
    return smallest;
  }
}
