package dev.headroom.internal.model;

import java.util.List;

/**
 * Changes to an item that its history does not show, so that a late count can undo them.
 *
 * @param claims each is a signed change of what a request is owed and of the lots that it has
 * @param lots each as it was before a change; a new named lot with the age 0
 */
public record Changes(List<Debt> claims, List<LotInfo> lots) {}
