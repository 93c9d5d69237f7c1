/**
 * Internal: the services that Flink finds in our jar. It loads them for every job, so they are
 * built for Java 8, and touch the rest only when they are asked for by name.
 */
@NullMarked
package org.opsched.engine.flink.entry;

import org.jspecify.annotations.NullMarked;
