/** Internal: choosing among few connected pieces, as an exact cover with packing. */
@NullMarked
package org.opsched.solver.cover;

import org.jspecify.annotations.NullMarked;
