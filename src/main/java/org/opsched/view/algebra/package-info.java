/**
 * A query as a tree of operators over variables, and its translation into joins that can be
 * maintained. Internal.
 */
@NullMarked
package org.opsched.view.algebra;

import org.jspecify.annotations.NullMarked;
