/** Internal: the model of identical processors. */
@NullMarked
package org.opsched.solver.plain;

import org.jspecify.annotations.NullMarked;
