package org.opsched.text;

import java.util.regex.Pattern;

/** Keeps users' text as text in a spreadsheet. */
public final class Cells {
  /**
   * Where a spreadsheet would start a formula: at the start of a cell, and after a semicolon, at
   * which it splits cells in many countries. Some read the full-width signs likewise.
   */
  private static final Pattern FORMULA =
      Pattern.compile("(?:^|(?<=;))(?=[\\h\"]*+[-=+@\uff0d\uff1d\uff0b\uff20])");

  private Cells() {}

  /** Escapes controls, and puts an apostrophe where a formula would start. */
  public static String inert(String text) {
    return FORMULA.matcher(Printable.of(text)).replaceAll("'");
  }
}
