package org.opsched.engine.flink.entry;

import org.apache.flink.runtime.util.EnvironmentInformation;

/** Tells whether the rest of our jar can run in this Flink. */
public final class Installation {
  private static final double JAVA_17_CLASSES = 61;

  private Installation() {}

  /** Returns why it cannot, or nothing. */
  public static String obstacle() {
    String flink = EnvironmentInformation.getVersion();
    boolean oldJava =
        Double.parseDouble(System.getProperty("java.class.version")) < JAVA_17_CLASSES;
    return oldJava || flink.startsWith("1.")
        ? "opsched needs Flink 2 on Java 17 or later, and this is Flink "
            + flink
            + " on Java "
            + System.getProperty("java.version")
        : "";
  }
}
