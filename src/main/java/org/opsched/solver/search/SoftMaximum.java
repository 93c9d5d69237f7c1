package org.opsched.solver.search;

/**
 * A smooth stand-in for the largest load: the sum over processors of about s · exp((load − r) / s).
 * With a large softness s it rewards a low total load; as s falls, only the largest loads count.
 * The reference r keeps the mean slope near 1, so that energy is in units of cost.
 */
final class SoftMaximum extends Energy {
  private static final int POWER = 16;
  private static final double COOLING = 0.3;

  // The last eighth of the epochs cools much faster, which settles the lightest vertices too.
  private static final int QUENCHED_FRACTION = 8;
  private static final double QUENCH = 0.4;

  private final double hardening;
  private double coolingStep;
  private double hardeningStep;
  private double softness;
  private double sharpness;
  private double scale;
  private double offset;

  /** Temperature and softness each fall geometrically, the latter from soft to hard. */
  SoftMaximum(double hot, double soft, double hard) {
    temperature = hot;
    softness = soft;
    hardening = hard / soft;
  }

  @Override
  void startEpoch(int epoch, int epochs, long[] loads, long largest) {
    if (epoch == 0) {
      coolingStep = StrictMath.pow(COOLING, 1.0 / (epochs - 1));
      hardeningStep = StrictMath.pow(hardening, 1.0 / (epochs - 1));
    } else {
      temperature *= coolingStep * (epoch >= epochs - epochs / QUENCHED_FRACTION ? QUENCH : 1);
      softness *= hardeningStep;
    }
    sharpness = (double) largest / softness;
    scale = 1 / (POWER * softness);
    offset = 1 - (double) largest * scale;
    double sum = 0;
    for (long load : loads) {
      sum += of((double) load);
    }
    double meanSlope = sum / (softness * loads.length);
    offset += 1 - Math.sqrt(Math.sqrt(Math.sqrt(Math.sqrt(meanSlope))));
  }

  @Override
  public double ofRun(double time, double smoothTime, double totalLoad) {
    return smoothTime;
  }

  @Override
  public double sharpness() {
    return sharpness;
  }

  /** Returns s · (1 + (load − r) / 16s)^16. */
  @Override
  public double of(double load) {
    double base = load * scale + offset;
    base = base > 0 ? base * base : 0;
    base *= base;
    base *= base;
    return base * base * softness;
  }
}
