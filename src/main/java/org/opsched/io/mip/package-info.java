/** Internal: a placement problem as a mixed integer programme, in the LP and MPS formats. */
@NullMarked
package org.opsched.io.mip;

import org.jspecify.annotations.NullMarked;
