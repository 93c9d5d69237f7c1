package org.opsched.benchmarks.flink;

import com.sun.jna.Function;

/** Keeps a child process stopped for as long as anyone presses. Linux only. */
final class Brake {
  private static final Function KILL = Function.getFunction("c", "kill");
  private static final int SIGCONT = 18;
  private static final int SIGSTOP = 19;

  private final Process child;
  private int presses;

  Brake(Process child) {
    this.child = child;
  }

  synchronized void press() {
    if (presses++ == 0) {
      signal(SIGSTOP);
    }
  }

  synchronized void release() {
    if (--presses == 0) {
      signal(SIGCONT);
    }
  }

  private void signal(int number) {
    if (child.isAlive()) {
      KILL.invokeInt(new Object[] {(int) child.pid(), number});
    }
  }
}
