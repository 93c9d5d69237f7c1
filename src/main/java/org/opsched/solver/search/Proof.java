package org.opsched.solver.search;

import java.util.function.BiConsumer;
import java.util.function.DoubleSupplier;
import org.opsched.solver.compact.Incumbent;
import org.opsched.work.Meter;

/**
 * A way to raise the bound. An attempt is a task with its own copy of the incumbent.
 *
 * @param share its present claim to the work for proofs, that of branch and bound being up to 1
 * @param price the work that a first attempt needs to be of use
 * @param growth by how much the price rises with each attempt, for a method that starts over
 */
public record Proof(
    DoubleSupplier share, long price, double growth, BiConsumer<Incumbent, Meter> attempt) {}
