package org.opsched.solver.cluster;

import org.jspecify.annotations.Nullable;

/** The processors that each net touches, with how many of its pins each holds. */
public final class NetSpread {
  /** A net with more pins than this, and a fair share of the processors' number, gets an index. */
  private static final int SCANNED_PINS = 16;

  private static final int PROCESSORS_PER_PIN = 16;

  /** Net e's processors are the {@code width[e]} entries from its first pin's index on. */
  public final int[] processor;

  public final int[] width;

  private final Nets nets;
  private final Machines machines;
  private final int[] pinsOn;

  /** For a large net, each processor's entry plus 1. */
  private final int[] @Nullable [] entryOf;

  public NetSpread(Nets nets, int[] processorOf, Machines machines) {
    this.nets = nets;
    this.machines = machines;
    int processors = machines.count;
    processor = new int[nets.pin.length];
    pinsOn = new int[nets.pin.length];
    width = new int[nets.size];
    entryOf = new int[nets.size][];
    for (int e = 0; e < nets.size; e++) {
      if (nets.pinCount(e) > Math.max(SCANNED_PINS, processors / PROCESSORS_PER_PIN)) {
        entryOf[e] = new int[processors];
      }
      for (int at = nets.firstPin[e]; at < nets.firstPin[e + 1]; at++) {
        enter(e, processorOf[nets.pin[at]]);
      }
    }
  }

  /** Returns the distance at which a net is paid; 0 if it is not cut. */
  public double distance(int e) {
    int first = nets.firstPin[e];
    long differingBits = 0;
    double distance = 0;
    for (int at = 1; at < width[e] && distance < machines.farthest; at++) {
      differingBits |= machines.place[processor[first]] ^ machines.place[processor[first + at]];
      distance = machines.priceAcross(differingBits);
    }
    return distance;
  }

  /** Adds a pin; returns whether it is the processor's first. */
  public boolean enter(int e, int to) {
    int entry = find(e, to);
    if (entry >= 0) {
      pinsOn[entry]++;
    } else {
      write(e, nets.firstPin[e] + width[e]++, to, 1);
    }
    return entry < 0;
  }

  /** Removes a pin; returns whether it was the processor's last. */
  public boolean leave(int e, int from) {
    int entry = find(e, from);
    if (--pinsOn[entry] > 0) {
      return false;
    }
    int last = nets.firstPin[e] + --width[e];
    write(e, entry, processor[last], pinsOn[last]);
    int[] index = entryOf[e];
    if (index != null) {
      index[from] = 0;
    }
    return true;
  }

  private void write(int e, int entry, int holder, int pins) {
    processor[entry] = holder;
    pinsOn[entry] = pins;
    int[] index = entryOf[e];
    if (index != null) {
      index[holder] = entry + 1;
    }
  }

  private int find(int e, int holder) {
    int[] index = entryOf[e];
    if (index != null) {
      return index[holder] - 1;
    }
    for (int entry = nets.firstPin[e] + width[e] - 1; entry >= nets.firstPin[e]; entry--) {
      if (processor[entry] == holder) {
        return entry;
      }
    }
    return -1;
  }
}
