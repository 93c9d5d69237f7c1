/** Takes tables, keys, types and views from a script, which may be a dump. Internal. */
@NullMarked
package org.opsched.view.schema;

import org.jspecify.annotations.NullMarked;
