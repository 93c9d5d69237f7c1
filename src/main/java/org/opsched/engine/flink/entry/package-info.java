/**
 * Internal: the services that Flink finds in our jar. It loads them for every job, so they are
 * built for Java 8, and touch the rest only when they are asked for by name. Java 8 cannot read
 * {@code NullMarked}, but the null checker treats the package as marked.
 */
package org.opsched.engine.flink.entry;
