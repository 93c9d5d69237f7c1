/**
 * Internal: a query as a tree of operators over variables, and its translation into joins that can
 * be maintained.
 */
@NullMarked
package org.opsched.view.algebra;

import org.jspecify.annotations.NullMarked;
