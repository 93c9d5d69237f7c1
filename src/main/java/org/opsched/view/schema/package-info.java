/** Internal: takes tables, keys, types and views from a script, which may be a dump. */
@NullMarked
package org.opsched.view.schema;

import org.jspecify.annotations.NullMarked;
