package org.opsched.io.content;

import java.math.BigDecimal;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.Optional;

/** What the readers need of the caller's {@code ReadOptions}, which explains each. */
public record ReadSettings(
    Charset charset,
    Optional<BigDecimal> rowCost,
    Optional<String> costAttribute,
    Optional<String> edgeCostAttribute,
    Optional<Path> cluster,
    Optional<Path> pins,
    boolean sharedOutputs) {}
