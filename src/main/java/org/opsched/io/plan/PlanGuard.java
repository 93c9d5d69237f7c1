package org.opsched.io.plan;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Locale;
import org.opsched.InvalidInputException;

/**
 * The checks that every reader of measured or estimated plans makes. Many engines print a plan in
 * another's format with other meanings, and these keep such a plan from being priced in silence.
 */
public final class PlanGuard {
  /** Far above any real figure, and low enough that a product of two stays finite. */
  private static final double LARGEST = 1e150;

  /** Timers' rounding and overlap stay within this share of a total, or within this many ms. */
  private static final double TOLERATED_SHARE = 0.1;

  private static final double TOLERATED_MILLIS = 1;

  private PlanGuard() {}

  /** Returns a figure that must be there, as a missing one is not a 0. */
  public static double figure(JsonNode owner, String key, String name, String remedy) {
    JsonNode value = owner.path(key);
    if (value.isMissingNode()) {
      throw new InvalidInputException(name + " has no \"" + key + "\"; " + remedy);
    }
    if (!(value.isNumber() && value.asDouble() >= 0 && value.asDouble() < LARGEST)) {
      throw new InvalidInputException(
          name + ": \"" + key + "\" must be a finite number, 0 or more, not " + value);
    }
    return value.asDouble();
  }

  /** Refuses costs that add up to more than the time that the engine reports for all of them. */
  public static void requireNoExcess(double counted, double reported, String cause) {
    refuseIfApart(counted - reported, counted, reported, "too much", cause);
  }

  /** Refuses costs that leave a part of the time that the engine reports for them unexplained. */
  public static void requireNoShortfall(double counted, double reported, String cause) {
    refuseIfApart(reported - counted, counted, reported, "unaccounted for", cause);
  }

  private static void refuseIfApart(
      double difference, double counted, double reported, String what, String cause) {
    if (difference > Math.max(TOLERATED_MILLIS, TOLERATED_SHARE * reported)) {
      throw new InvalidInputException(
          "the operators' times add up to %s where the plan reports %s, so %s are %s: %s"
              .formatted(millis(counted), millis(reported), millis(difference), what, cause));
    }
  }

  /** Formats a time for a message. */
  public static String millis(double time) {
    return String.format(Locale.ROOT, "%.3f ms", time);
  }
}
