package org.opsched.view.schema;

import org.opsched.view.syntax.Token;

/** The name of a table, view or type, as PostgreSQL stores it and as it was spelt. */
record ObjectName(String schema, Token token) {
  static final String PUBLIC = "public";

  String name() {
    return token.name();
  }

  boolean sameAs(ObjectName other) {
    return schema.equals(other.schema) && name().equals(other.name());
  }

  /** Returns a spelling with its schema, unless that is the usual one. */
  String qualify(String spelling) {
    return schema.equals(PUBLIC) && !spelling.contains(".") ? spelling : schema + "." + spelling;
  }

  @Override
  public String toString() {
    return qualify(token.text());
  }
}
