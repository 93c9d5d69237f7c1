/** Internal: costs and exchanges from DataFusion's plans in PostgreSQL's JSON format. */
@NullMarked
package org.opsched.io.datafusion;

import org.jspecify.annotations.NullMarked;
