/**
 * Internal: splits a script into statements, and parses queries by PostgreSQL's grammar. Whatever
 * is not understood is refused, never skipped.
 */
@NullMarked
package org.opsched.view.syntax;

import org.jspecify.annotations.NullMarked;
