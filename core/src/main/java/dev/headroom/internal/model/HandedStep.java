package dev.headroom.internal.model;

import dev.headroom.Operation;
import java.util.List;

/**
 * A step without an id of its own, whose verdict a writer was handed.
 *
 * @param operation which step
 * @param lines its lines, if they were the reason for its refusal
 * @param verdict with its shortfalls, but without its movements
 * @param at when it was decided
 */
public record HandedStep(Operation operation, List<Charge> lines, Verdict verdict, long at) {}
