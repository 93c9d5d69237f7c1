package org.opsched.view.value;

import java.util.List;

/** An operator or a cast that a script declares, with the types that it takes. */
public record Signature(String name, List<Type> types) {
  /** The name of a cast, whose types are its source and its target. */
  public static final String CAST = "CAST";
}
