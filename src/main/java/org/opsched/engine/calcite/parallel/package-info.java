/** Internal: chooses the exchanges and degrees of a Calcite plan. */
@NullMarked
package org.opsched.engine.calcite.parallel;

import org.jspecify.annotations.NullMarked;
