package org.opsched.engine.flink.advice;

/**
 * Where subtasks run. A bin is a machine where that is known, and else a slot.
 *
 * @param bins for each operator, the bin of each subtask
 * @param chained for each edge
 * @param coreSpeeds for each bin
 * @param nearness for each edge, the chance that two different bins at its ends share a machine
 */
@SuppressWarnings("ArrayRecordComponent") // never compared
record Arrangement(int[][] bins, boolean[] chained, double[] coreSpeeds, double[] nearness) {}
