package org.opsched.solver.cover;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;
import org.opsched.primitive.IntList;
import org.opsched.work.Meter;

/** Packs a cover by first-fit decreasing, and exchanges the covers of components until it fits. */
final class Packing {
  private final Pieces pieces;
  private final int capacity;
  private final int processors;
  private final List<List<Integer>> chosen;
  private final Meter meter;

  /** Takes the pieces of each component. */
  Packing(Pieces pieces, List<List<Integer>> cover, int capacity, int processors, Meter meter) {
    this.pieces = pieces;
    this.capacity = capacity;
    this.processors = processors;
    this.meter = meter;
    chosen = new ArrayList<>(cover);
  }

  /** Returns the number of pieces of each size. */
  int[] counts() {
    int[] counts = new int[pieces.sizes.length];
    chosen.forEach(component -> count(component, 1, counts));
    return counts;
  }

  private void count(List<Integer> component, int change, int[] counts) {
    component.forEach(piece -> counts[pieces.sizeOf[piece]] += change);
  }

  /** Takes each component from another cover where no weighing is the worse for it. */
  boolean fitsWithPartsOf(List<Packing> others, List<SizeWeights> weighings) {
    int[] counts = counts();
    ToDoubleFunction<int[]> bins =
        each -> weighings.stream().mapToDouble(weights -> weights.binsFor(each)).max().orElse(0);
    double least = bins.applyAsDouble(counts);
    boolean fits = fits(counts);
    for (Packing other : others) {
      for (int at = 0; at < chosen.size() && !fits && meter.spend(5); at++) {
        int[] changed = counts.clone();
        count(chosen.get(at), -1, changed);
        count(other.chosen.get(at), 1, changed);
        if (!Arrays.equals(changed, counts)
            && meter.spend(10L * counts.length * weighings.size())
            && bins.applyAsDouble(changed) <= least) {
          chosen.set(at, other.chosen.get(at));
          counts = changed;
          least = bins.applyAsDouble(counts);
          fits = least <= processors && fits(counts);
        }
      }
    }
    return fits;
  }

  private boolean fits(int[] counts) {
    return bins(counts).size() <= processors;
  }

  /** Lists what each bin takes of each size. */
  private List<int[]> bins(int[] counts) {
    int[] left = counts.clone();
    List<int[]> bins = new ArrayList<>();
    while (Arrays.stream(left).anyMatch(count -> count > 0)) {
      int[] bin = new int[left.length];
      long room = capacity;
      int repeats = Integer.MAX_VALUE;
      for (int size = 0; size < left.length; size++) {
        bin[size] = (int) Math.min(left[size], room / pieces.sizes[size]);
        room -= bin[size] * pieces.sizes[size];
        repeats = bin[size] == 0 ? repeats : Math.min(repeats, left[size] / bin[size]);
      }
      for (int size = 0; size < left.length; size++) {
        left[size] -= repeats * bin[size];
      }
      bins.addAll(Collections.nCopies(repeats, bin));
      meter.spend(4L * left.length + repeats / 4);
    }
    return bins;
  }

  /** Returns each vertex's processor. The cover must fit. */
  int[] assignment() {
    IntList[] waiting =
        Stream.generate(IntList::new).limit(pieces.sizes.length).toArray(IntList[]::new);
    chosen.forEach(
        component -> component.forEach(piece -> waiting[pieces.sizeOf[piece]].add(piece)));
    int[] processorOf = new int[pieces.holding.length];
    int processor = 0;
    for (int[] bin : bins(counts())) {
      for (int size = 0; size < bin.length; size++) {
        for (int copy = 0; copy < bin[size]; copy++) {
          for (int v : pieces.members[waiting[size].removeLast()]) {
            processorOf[v] = processor;
          }
        }
      }
      processor++;
    }
    return processorOf;
  }
}
