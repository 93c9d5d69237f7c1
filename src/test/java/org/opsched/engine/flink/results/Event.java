package org.opsched.engine.flink.results;

/**
 * One record of a topic. A key occurs in one partition only, so its order is defined. Public, so
 * that Flink serialises it as a POJO and SQL sees its columns.
 *
 * @param round see {@link Run}
 */
public record Event(int round, int key, int position, long millis) {}
